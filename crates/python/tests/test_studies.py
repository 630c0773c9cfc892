"""Studies and swept games, from a dict."""

import pytest

import lab2048

CONFIG = {
    "size": "2x2",
    "sweep": {"four_chance": [0, 0.5]},
    "book": {"agent": "optimal", "positions": 20},
    "study": {"reference": "optimal"},
    "agents": {"hopeful": {"kind": "greedy", "evaluator": {"kind": "exact", "bias": 3}}},
}


def test_a_study_of_a_swept_game_measures_a_known_bias(tmp_path):
    results = lab2048.run(CONFIG, out=tmp_path / "r")
    games = results.games
    assert games.groupby("param.four_chance").size().tolist() == [20, 20]
    assert (games["regret"] == 0).all()
    assert ((games["value"] - games["reference_value"] - 3).abs() < 1e-4).all()
    assert results.summary["bias"].round(3).tolist() == [3, 3]
    assert results.decisions.board.shape == (40, 2, 2)


def test_boards_of_several_sizes_make_no_array(tmp_path):
    config = {"games": 1, "sweep": {"size": ["2x2", "3x2"]}, "agents": {"a": {"kind": "random"}}}
    with pytest.raises(ValueError, match="2x2 and 3x2"):
        _ = lab2048.run(config, out=tmp_path / "r").decisions


def test_a_player_has_the_rules_of_its_own_game():
    player = lab2048.Player("hopeful[four_chance=0.5]", config=CONFIG)
    assert player.four_chance == 0.5


def test_the_games_and_moves_of_every_training_are_read(tmp_path):
    config = {
        "games": 2,
        "networks": {"n": {"patterns": "01 45", "episodes": 5, "sweep": {"seed": [1, 2]}}},
        "agents": {"a": {"kind": "greedy", "evaluator": {"kind": "ntuple", "network": "n"}}},
    }
    results = lab2048.run(config, out=tmp_path / "r")
    assert results.games["agent"].tolist() == 2 * ["a[network.seed=1]"] + 2 * ["a[network.seed=2]"]
    assert len(results.decisions) == results.games["moves"].sum()
