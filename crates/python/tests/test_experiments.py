import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab2048

TOML = 'size = "2x2"\ngames = 3\n[agents.a]\nkind = "random"\n[agents.b]\nkind = "random"\n'


def test_the_frames_are_the_folders_files(recorded):
    results = lab2048.load(recorded.folder)
    assert results.summary.agent.tolist() == results.games.agent.unique().tolist() == ["NA", "-x"]
    assert results.games.score.equals(pd.read_csv(recorded.folder / "games.csv").score)
    assert np.allclose(
        results.summary["mean"], results.games.groupby("agent", sort=False).score.mean()
    )
    assert (recorded.folder / "report.html").exists()
    assert results.findings and "-x" in repr(results)
    assert "\\toprule" in results.table("score", ["mean"], format="latex")
    assert pickle.loads(pickle.dumps(results)).summary.equals(results.summary)


def test_decisions_are_arrays_for_training(recorded):
    moves = recorded.decisions
    slides, greedy = lab2048.slides(moves.board), moves.agent == "-x"
    assert len(moves) == recorded.games.moves.sum()
    assert np.array_equal(moves.reward, slides.rewards[np.arange(len(moves)), moves.action])
    assert np.array_equal(
        (moves.future_score + moves.reward)[moves.move_number == 0], recorded.games.score
    )
    searched = greedy & (slides.legal.sum(axis=1) > 1)
    expected = np.where(slides.legal, slides.rewards, np.nan)
    assert np.array_equal(moves.values[searched], expected[searched], equal_nan=True)
    assert np.isnan(moves.values[~greedy]).all() and not moves.visits[~greedy].any()


def test_a_file_runs_into_its_own_folder_with_changes():
    Path("mine.toml").write_text(TOML)
    changes = {
        "description": 'a "quoted"\nline 🂡',
        "agents.b": {"kind": "flat", "budget": {"steps": 9}},
    }
    results = lab2048.run("mine.toml", games=2, seed=np.int64(9), set=changes, only="b")
    assert results.folder == Path("results/mine").absolute()
    assert results.games[["kind", "seed"]].to_numpy().tolist() == [["flat", 9]] * 2
    assert results.decisions.board.shape[1:] == (2, 2)
    with pytest.raises(ValueError, match="fresh"):
        lab2048.run(Path("mine.toml"))
    assert len(lab2048.run(Path("mine.toml"), fresh=True).games) == 6


def test_a_result_describes_its_own_games_whatever_is_played_into_its_folder_later():
    Path("mine.toml").write_text(TOML)
    before, twin = lab2048.run("mine.toml"), lab2048.run("mine.toml", "twin")
    unread, pickled = lab2048.load(before.folder), pickle.dumps(before)
    assert len(lab2048.run("mine.toml", games=5).games) == 10
    assert np.array_equal(before.decisions.board, twin.decisions.board)

    after = lab2048.run("mine.toml", seed=2, fresh=True)
    assert before.games.score.equals(twin.games.score) and (after.games.seed == 2).all()
    for use in (
        lambda: unread.decisions,
        lambda: lab2048.compare(before, twin),
        lambda: pickle.loads(pickled),
    ):
        with pytest.raises(ValueError, match="have changed"):
            use()
    with pytest.warns(RuntimeWarning, match="no report"):
        assert "mean-score" in lab2048.plot(before, out="old", formats="svg")


def test_inputs_are_compared(recorded):
    Path("theirs.csv").write_text("r;l\n10;1\n30;2\n")
    assert lab2048.compare("theirs.csv", columns={"score": "r"}).summary["mean"].tolist() == [20]
    games = lab2048.compare("theirs.csv", columns={"score": "r", "moves": "l"}).games
    assert games.to_dict("list") == {"agent": ["theirs"] * 2, "score": [10, 30], "moves": [1, 2]}
    Path("mine.csv").write_text("agent,score\nmine,10\nmine,30\n")
    summary = lab2048.compare([recorded, "mine.csv"], baseline="mine").summary
    assert summary.agent.tolist() == ["NA", "-x", "mine"] and (summary.difference[:2] > 0).all()


def test_a_folder_that_a_spreadsheet_has_saved_keeps_its_games(recorded):
    shutil.copytree(recorded.folder, "copy")
    file = Path("copy/games.csv")
    file.write_text(file.read_text(), encoding="utf-16", newline="\r\n")
    columns = ["agent", "game", "score", "max_tile"]
    ours, theirs = (it.games[columns].to_dict("list") for it in (recorded, lab2048.load("copy")))
    assert ours == theirs


def test_plots_are_files_that_show_in_a_notebook(recorded):
    shutil.copytree(recorded.folder, "copy", ignore=shutil.ignore_patterns("plots", "*.html"))
    plots = lab2048.plot("copy", formats="svg")
    assert plots["mean-score"].files == [Path("copy/plots/mean-score.svg").absolute()]
    assert plots.report == Path("copy/report.html").absolute() and plots.report.exists()
    assert plots._repr_html_().count("data:image/svg+xml;base64,") == len(plots) > 2
    assert list(recorded.plot("one", formats="svg", only="survival")) == ["survival"]
    paper = recorded.plot("paper", formats=["pdf"], figures={"figures": {"cost": {"x": "time"}}})
    assert list(paper) == ["cost"] and Path("paper/cost.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lab2048.run("quickstar"), ValueError, "did you mean `quickstart`"),
        (lambda: lab2048.run({"agents": {"a": {"kind": "mcst"}}}), ValueError, "`mcts`"),
        (lambda: lab2048.run({"agents": {"a": {"kind": None}}}), TypeError, "`agents.a.kind`"),
        (lambda: lab2048.run(3), TypeError, "a name, a path or a dict"),
        (lambda: lab2048.run("quickstart", threads=0), ValueError, "`threads`"),
        (lambda: lab2048.load("no\x1bwhere"), ValueError, r"no\\u\{1b\}where"),
        (lambda: lab2048.compare(pd.DataFrame({"score": [1]})), TypeError, "not DataFrame"),
        (lambda: lab2048.compare(), ValueError, "at least one"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(call, error, words):
    with pytest.raises(error, match=words):
        call()
    assert not list(Path().iterdir())
