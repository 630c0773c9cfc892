"""Two 32768s merge, and Python sees the true tiles."""

import copy
from pathlib import Path

import numpy as np
import pytest

import lab2048

# Only the two 32768s can merge.
STUCK = "32768 32768 2 4/4 2 8 16/8 4 16 32/16 8 32 64"


def test_two_32768s_merge_only_where_they_may():
    start = "32768 32768/. 2"
    env = lab2048.GameEnv(size="2x2", start=start)
    env.reset(seed=1)
    board, reward, *_ = env.step(3)
    assert (board[0, 0], reward) == (16, 65536) and board in env.observation_space
    assert np.array_equal(copy.deepcopy(env).step(1)[0], env.step(1)[0])
    env = lab2048.GameEnv(size="2x2", start=start, largest_tile=32768)
    env.reset(seed=1)
    assert env.step(3)[1] == 0


def test_a_player_follows_the_rule_that_it_is_given():
    assert lab2048.Player("greedy", largest_tile=32768).analyze(STUCK).action == -1
    config = {"largest_tile": 65536, "agents": {"a": {"kind": "greedy"}}}
    for player in [
        lab2048.Player("greedy"),
        lab2048.Player({"kind": "greedy"}),
        lab2048.Player("a", config=config),
    ]:
        assert player.largest_tile == 65536 and player.analyze(STUCK).action in (1, 3)
    with pytest.raises(ValueError, match="`largest_tile` here is 32768"):
        lab2048.Player("greedy", largest_tile=32768).analyze("65536 . . ./. . . ./. . . ./. . . .")


def test_an_agent_and_its_results_show_the_true_tiles():
    turns = []

    @lab2048.agent("leftist")
    class Leftist:
        def choose(self, turn):
            turns.append(turn)
            return np.flatnonzero(turn.legal)[-1]

    Path("book.txt").write_text(STUCK)
    config = {"games": 1, "largest_tile": 65536, "book": Path("book.txt").absolute()}
    results = lab2048.run({**config, "agents": {"a": {"kind": "leftist"}}})
    del turns[: -results.games.moves[0]]  # Before the game, the lab probes the agent.
    boards = np.array([turn.board for turn in turns])
    slides = lab2048.slides(boards)
    assert boards[:2, 0, 0].tolist() == [15, 16] and turns[0].rewards[3] == 65536
    for field in ("afterstates", "rewards", "legal"):
        assert np.array_equal([getattr(turn, field) for turn in turns], getattr(slides, field))
    assert np.array_equal(results.decisions.board, boards)
    assert results.decisions.reward[0] == results.games.max_tile[0] == 65536
    assert lab2048.parse_board(results.games.final_board[0]).max() == 16

    lab2048.Player("leftist:downgrade=4096", largest_tile=65536).analyze(boards[1])
    assert turns[-1].board.max() == 11 and np.array_equal(turns[-1].legal, turns[1].legal)
