"""Evaluators that say how their values are to be read, and networks of boards."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lab2048

BOARD = "2 2 . ./. 4 . ./. 4 . ./. . . 8"
LATE = "1024 1024 256 64/8 16 32 64/4 2 . ./2 . . ."


def room(boards, offset=0.0):
    return 100.0 * (boards == 0).sum(axis=(1, 2)) + offset


def same(a, b):
    return np.array_equal(a, b, equal_nan=True)


@pytest.fixture
def network():
    """It has a constant reward and downgrades, and some of its values are below 0."""
    recipe = ["--patterns", "0123 4567 0145", "--moves", "3000", "--downgrade", "256"]
    command = [sys.executable, "-m", "lab2048", "train", *recipe, "--out", "net.safetensors"]
    subprocess.run(command, check=True, capture_output=True)
    network = lab2048.Network("net.safetensors")
    network.weights += np.random.default_rng(1).normal(0, 99, len(network.weights))
    network.save("net.safetensors")
    return network


def test_a_value_below_a_lost_game_is_refused_until_that_is_stated():
    lab2048.evaluator("room")(room)
    lab2048.evaluator("low", lost=-2000.0)(room)

    def values(more):
        return lab2048.Player(f"expectimax:budget.depth=2,{more}").analyze(BOARD).values

    with pytest.raises(RuntimeError, match="lost"):
        values("evaluator.kind=room,evaluator.offset=-2000")
    expected = values("evaluator.kind=room") - 2000
    for stated in ("low", "room,evaluator.lost=-2000"):
        assert values(f"evaluator.offset=-2000,evaluator.kind={stated}") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("keywords", "reward"),
    [
        ({}, 2176),
        ({"move_reward": 3}, 3),
        ({"point_reward": 0.5}, 1088),
        ({"move_reward": 3, "point_reward": 0.5}, 1091),
        ({"downgrade": 1024}, 1152),
    ],
)
def test_an_evaluator_states_its_reward_and_its_downgrading(keywords, reward):
    lab2048.evaluator("told", **keywords)(lambda boards: np.zeros(len(boards)))
    lab2048.evaluator("plain")(lambda boards: np.zeros(len(boards)))
    keys = {f"evaluator.{key}": value for key, value in keywords.items()}
    board = "1024 1024 . ./64 64 . ./. . . ./. . . ."
    for table in ({"evaluator.kind": "told"}, {"evaluator.kind": "plain", **keys}):
        found = lab2048.Player({"kind": "greedy", **table}).analyze(board)
        assert found.values[3] == found.rewards[3] == reward


@pytest.mark.parametrize("agent", ["greedy:", "expectimax:budget.depth=2,", "mcts:"])
def test_a_wrapped_network_plays_exactly_as_the_built_in_one(network, boards, agent):
    assert (network.values(boards) < 0).any()
    lab2048.evaluator("plain")(network.values)
    lab2048.evaluator("wrapped", network=network)(lambda boards: network.values(boards))
    built_in, *others = (
        lab2048.Player(f"{agent}evaluator.kind={kind}")
        for kind in ("ntuple,evaluator.weights=net.safetensors", "plain", "wrapped")
    )
    expected = built_in.analyze(boards)
    for other in others:
        found = other.analyze(boards)
        assert same(found.values, expected.values) and same(found.visits, expected.visits)
        assert other.unit == "lifetime"


def test_decisions_have_the_reward_that_the_search_used(network):
    lab2048.evaluator("room", lost=-5.0, point_reward=0.5, downgrade=256)(room)
    agents = {
        "constant": {
            "kind": "greedy",
            "evaluator": {"kind": "ntuple", "weights": "net.safetensors"},
        },
        "points": {"kind": "mcts", "budget.descents": 4, "discount": 0.5, "evaluator.kind": "room"},
    }
    Path("book.txt").write_text(LATE)
    config = {"games": 2, "record": "decisions", "book": "book.txt", "agents": agents}
    results = lab2048.run(config, "out")
    moves, manifest = results.decisions, json.loads((results.folder / "manifest.json").read_text())
    assert [it["values"]["move_reward"] for it in manifest["agents"]] == [32, 0]

    slides, is_constant = lab2048.slides(moves.searched_board), moves.agent == "constant"
    assert (moves.searched_board != moves.board).any()
    rewards = np.where(is_constant[:, None], 32, slides.rewards / 2)
    assert same(moves.rewards, np.where(slides.legal, rewards, np.nan))
    assert same(moves.lost, np.where(is_constant, 0, -5))
    assert moves.unit.tolist() == np.where(is_constant, "lifetime", "merit").tolist()
    valued = is_constant[:, None] & ~np.isnan(moves.values)
    expected = network.values(slides.afterstates[valued]).clip(0)
    assert (moves.values - moves.rewards)[valued] == pytest.approx(expected, abs=0.01)

    for agent, discount, lost in [("constant", 1, 0), ("points", 0.5, -5)]:
        rows = np.flatnonzero((moves.agent == agent) & (moves.game == 1))
        later = moves.rewards[rows, moves.action[rows]][1:]
        first = lost + (later * discount ** np.arange(len(later))).sum()
        assert moves.future_value[rows[[0, -1]]] == pytest.approx([first, lost])
    searched = ~is_constant & (slides.legal.sum(axis=1) > 1)
    visits = moves.visits[searched]
    assert moves.policy[searched] == pytest.approx(visits / visits.sum(axis=1, keepdims=True))
    assert np.isnan(moves.policy[is_constant]).all() and np.isfinite(moves.value[searched]).all()


def test_a_network_of_boards_costs_one_row_a_descent_and_its_policy_steers(boards):
    sizes = []

    @lab2048.policy_value("net", lost=-1.0, move_reward=0.0)
    def net(boards):
        sizes.append(len(boards))
        return np.full((len(boards), 1), -0.5), np.tile([1, 1, 997, 1], (len(boards), 1))

    player = lab2048.Player("mcts:preset=alphazero,evaluator.kind=net,budget.descents=20")
    found, can_go_down = player.analyze(boards), lab2048.slides(boards).legal[:, 2]
    assert len(sizes) == 21 and sizes[0] == len(boards) and (found.descents == 20).all()
    assert (found.policy[can_go_down, 2] == 1).all() and (found.depth > 0).all()
    assert np.median(found.value) == -0.5 and player.unit == "merit"
    priors = {it.action: it.prior for it in player.analyze(BOARD, tree=9).tree.children}
    assert priors[2] == pytest.approx(0.997)


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda n: np.zeros(n), TypeError, r"`\(values, policy\)`"),
        (lambda n: (np.zeros(n), np.ones(n)), ValueError, r"policy must have the shape \(1, 4\)"),
        (lambda n: (np.full(n, np.nan), np.ones((n, 4))), ValueError, "nan.*this board"),
        (lambda n: (np.zeros(n), -np.ones((n, 4))), RuntimeError, "softmax"),
        (lambda n: (-np.ones(n), np.ones((n, 4))), RuntimeError, "lost"),
    ],
)
def test_a_wrong_answer_about_boards_is_a_clear_error(answer, error, words):
    lab2048.policy_value("net")(lambda boards: answer(len(boards)))
    with pytest.raises(error, match=words):
        lab2048.Player("mcts:evaluator.kind=net").analyze(BOARD)


def test_a_wrong_statement_is_refused_at_once(network):
    for keywords in ({"lost": np.nan}, {"move_reward": -1}, {"downgrade": 1000}):
        with pytest.raises(ValueError, match=next(iter(keywords))):
            lab2048.policy_value("net", **keywords)
    with pytest.raises(ValueError, match="says itself"):
        lab2048.evaluator("net", lost=-1)(network.values)


def test_a_player_keeps_the_tree_of_each_game(boards):
    lab2048.evaluator("room")(room)
    player = lab2048.Player("mcts:evaluator.kind=room,evaluator.games=16,budget.descents=50")
    first = player.analyze(boards, keep_tree=True)
    assert same(first.visits, player.analyze(boards).visits)
    player.analyze(boards, keep_tree=True)
    after = lab2048.slides(boards).afterstates[np.arange(len(boards)), first.action]
    following = lab2048.spawn(after, seed=1)
    kept, fresh = (player.analyze(following, keep_tree=keep).visits for keep in (True, False))
    assert (kept.sum(axis=1) > fresh.sum(axis=1)).sum() > 10
    with pytest.raises(ValueError, match="reuse = true"):
        lab2048.Player("mcts:preset=uct").analyze(BOARD, keep_tree=True)
