"""The chance of a 4 holds wherever Python meets the game."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lab2048

EMPTY = np.zeros((2, 2), np.uint8)


@pytest.mark.parametrize(("chance", "exponent"), [(0, 1), (1, 2)])
def test_spawns_follow_it(chance, exponent):
    spawned = lab2048.spawn([EMPTY] * 100, four_chance=chance)
    assert (spawned.max(axis=(1, 2)) == exponent).all()
    scores = lab2048.rollouts(EMPTY, 1000, depth=2, four_chance=chance).scores
    assert set(scores.tolist()) == {0, 2 ** (exponent + 1)}
    env = copy.deepcopy(lab2048.GameEnv(four_chance=chance))
    assert {tile for seed in range(50) for tile in env.reset(seed=seed)[0].flat} == {0, exponent}
    boards, _ = lab2048.GameVectorEnv(50, four_chance=chance).reset(seed=1)
    assert set(boards.flat) == {0, exponent}


def test_a_player_plans_for_it():
    def value(player):
        return np.nanmax(player.analyze("4 ./. 4").values)

    config = {"size": "2x2", "four_chance": 1, "agents": {"a": {"kind": "optimal"}}}
    players = [
        pickle.loads(pickle.dumps(lab2048.Player("optimal", size="2x2", four_chance=1))),
        lab2048.Player({"kind": "optimal"}, size="2x2", four_chance=1),
        lab2048.Player("a", config=config),
    ]
    # With 4s alone, the game is that of 2s alone with every tile doubled.
    twos = lab2048.Player("optimal", size="2x2", four_chance=0).analyze("2 ./. 2").values
    for player in players:
        assert player.four_chance == 1 and value(player) == pytest.approx(2 * np.nanmax(twos))
    assert value(lab2048.Player("optimal", size="2x2")) != pytest.approx(value(players[0]))


def test_an_agent_is_told_of_it():
    seen = []

    @lab2048.agent("listener")
    class Listener:
        def choose(self, turn):
            seen.append(turn.four_chance)
            return turn.legal.argmax()

    for spec in ["listener", "listener:model.four_chance=0.25"]:
        lab2048.Player(spec, four_chance=0.5).analyze("2 . . ./. . . ./. . . ./. . . .")
    assert seen == [0.5, 0.25]


def test_a_book_of_another_chance_is_refused():
    book = "book --agent random --tile-sum 20 --positions 2 --four-chance 0.5 --out b.txt"
    subprocess.run([sys.executable, "-m", "lab2048", *book.split()], check=True)
    lab2048.GameEnv(start=Path("b.txt"), four_chance=0.5)
    with pytest.raises(ValueError, match=r"four_chance = 0\.5, not 0\.1"):
        lab2048.GameEnv(start=Path("b.txt"))


@pytest.mark.parametrize("chance", [-0.1, 10, float("nan"), "0.1", True])
def test_what_is_no_chance_is_refused(chance):
    for call in [
        lambda: lab2048.spawn(EMPTY, four_chance=chance),
        lambda: lab2048.rollouts(EMPTY, four_chance=chance),
        lambda: lab2048.GameEnv(four_chance=chance),
        lambda: lab2048.Player("random", four_chance=chance),
    ]:
        with pytest.raises((TypeError, ValueError), match="`four_chance` must be"):
            call()
