import threading
import traceback

import numpy as np
import pytest

import lab2048


def room(afterstates, points=100.0):
    return points * (afterstates == 0).sum(axis=(1, 2))


def player(more="", kind="mcts:budget.simulations=60,"):
    return lab2048.Player(f"{kind}evaluator.kind=mine{more}")


def test_values_reach_the_afterstates_that_they_belong_to(boards):
    lab2048.evaluator("mine")(room)
    slides = lab2048.slides(boards)
    expected = slides.rewards + 7 * (slides.afterstates == 0).sum(axis=(2, 3))
    values = player(",evaluator.points=7", "greedy:").analyze(boards).values
    assert np.array_equal(values, np.where(slides.legal, expected, np.nan), equal_nan=True)


@pytest.mark.parametrize("kind", ["mcts", "flat", "expectimax"])
def test_an_evaluator_searches_as_its_twin_in_rust_does(boards, kind):
    lab2048.evaluator("mine")(lambda afterstates: np.zeros(len(afterstates)))
    spec = f"{kind}:budget.simulations=100,evaluator.kind="
    ours, theirs = (lab2048.Player(spec + name).analyze(boards) for name in ("mine", "zero"))
    assert np.array_equal(ours.values, theirs.values, equal_nan=True)
    assert np.array_equal(ours.visits, theirs.visits)


def test_leaves_of_many_games_come_in_one_call_on_the_callers_thread():
    sizes, threads = [], set()

    @lab2048.evaluator("mine")
    def counted(afterstates):
        sizes.append(len(afterstates))
        threads.add(threading.get_ident())
        return room(afterstates)

    agent = {"kind": "mcts", "budget.simulations": 30, "evaluator.kind": "mine"}
    config = {"size": "3x2", "games": 64, "agents": {"a": agent}}
    together = lab2048.run(config, "together", threads=2).games
    mean, sizes = np.mean(sizes), []
    alone = lab2048.run(config, "alone", set={"agents.a.evaluator.games": 1}).games
    assert together.final_board.equals(alone.final_board)
    assert mean > 8 * np.mean(sizes) and threads == {threading.get_ident()}


def test_priors_steer_the_search():
    @lab2048.evaluator("mine")
    def likes_the_bottom(afterstates):
        return np.zeros(len(afterstates)), 1.0 + 999 * afterstates[:, 3].any(axis=1)

    analysis = player(",selection=puct,expand=board,exploration=1000,scaling=none").analyze(
        ". . . ./. 2 . ./. . . ./. . . ."
    )
    assert analysis.visits[2] > analysis.visits.sum() / 2


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda n: np.zeros((n, 1)), ValueError, r"must have the shape \(\d+,\), not \(\d+, 1\)"),
        (lambda n: 0.0, ValueError, r"not \(\)"),
        (lambda n: None, TypeError, "not NoneType"),
        (lambda n: np.zeros(n, complex), TypeError, "not complex"),
        (lambda n: np.full(n, np.nan), ValueError, "the value nan.*afterstate:\n"),
        (lambda n: np.full(n, 1e300), ValueError, "the value 1e\\+300"),
        (lambda n: (np.zeros(n), -np.ones(n)), ValueError, "the prior -1"),
        (lambda n: (np.zeros(n), np.ones((n, 4))), ValueError, "its priors must"),
    ],
)
def test_a_wrong_answer_is_a_clear_error(boards, answer, error, words):
    lab2048.evaluator("mine")(lambda afterstates: answer(len(afterstates)))
    with pytest.raises(error, match=f"`mine`.*{words}"):
        player().analyze(boards)


def test_an_exception_keeps_its_traceback_and_the_finished_games():
    last_game = 2

    @lab2048.agent("fragile")
    class Fragile:
        def __init__(self):
            self.moves = 0

        def choose(self, turn):
            self.moves += 1
            if self.moves == 2:
                games.append(turn.board)
            if len(games) > last_game + 1:
                raise ZeroDivisionError("mine")
            return turn.legal.argmax()

    games = []
    config = {"size": "2x2", "games": 5, "agents": {"a": {"kind": "fragile"}}}
    with pytest.raises(ZeroDivisionError, match="agent `a` failed in game 3") as caught:
        lab2048.run(config, "out", threads=1)
    assert traceback.extract_tb(caught.tb)[-1].name == "choose"
    assert sorted(lab2048.load("out").games.game) == [0, 1, 2]
    last_game = 9
    assert len(lab2048.run(config, "out").games) == 5


def test_an_agent_plays_as_its_twin_in_rust_does_and_takes_parameters():
    @lab2048.agent("grabber")
    class Grabber:
        def __init__(self, whim=0.0):
            self.whim = whim

        def choose(self, turn):
            assert np.array_equal(turn.afterstates, lab2048.slides(turn.board).afterstates)
            worths = turn.rewards + self.whim * turn.rng.random(4)
            return np.where(turn.legal, worths, -1).argmax()

    agents = {
        "ours": {"kind": "grabber", "sweep": {"whim": np.array([0.0, 99.0])}},
        "theirs": {"kind": "greedy", "evaluator.kind": "zero"},
    }
    config = {"size": "3x2", "games": 4, "agents": agents}
    first, again = (lab2048.run(config, f"out{n}", threads=n).games for n in (1, 2))
    steady, whimsical, theirs = first.final_board.to_numpy().reshape(3, 4).tolist()
    assert steady == theirs != whimsical
    assert first.final_board.equals(again.final_board)


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (0, ValueError, "chose 0, but the legal actions are 2 down"),
        (-2, ValueError, "chose -2"),
        ("down", TypeError, "must return an action"),
        (2.0, TypeError, "must return an action"),
    ],
)
def test_an_agents_wrong_answer_is_a_clear_error(answer, error, words):
    lab2048.agent("mine")(type("Fixed", (), {"choose": lambda self, turn: answer}))
    with pytest.raises(error, match=words):
        lab2048.Player("mine", size="2x2").analyze("4 2/. .")


def test_a_selection_rule_steers_the_search_and_hears_of_it():
    heard = []

    @lab2048.selection("leaning")
    class Leaning:
        def __init__(self, towards=0):
            self.scores = np.arange(4) == towards

        def select(self, moves):
            assert np.array_equal(moves.legal, moves.afterstates.any(axis=(1, 2)))
            return moves.best(self.scores)

        def observe(self, visit):
            heard.append(visit)

    board = lab2048.parse_board(". . . ./. 2 . ./. . . ./. . . .")
    spec = "mcts:budget.simulations=60,evaluator.kind=zero,expand=board,selection=leaning,towards=3"
    assert lab2048.Player(spec).analyze(board).visits.argmax() == 3
    first = next(visit for visit in heard if visit.depth == 0)
    assert np.array_equal(first.afterstate, lab2048.slides(board).afterstates[first.action])


def test_a_callback_may_use_the_lab_itself(boards):
    inner = lab2048.Player("greedy:evaluator.kind=zero")

    @lab2048.agent("mine")
    class Proxy:
        def choose(self, turn):
            return inner.analyze(turn.board).action

    assert np.array_equal(
        lab2048.Player("mine").analyze(boards).action, inner.analyze(boards).action
    )


@pytest.mark.parametrize(
    ("register", "error", "words"),
    [
        (lambda: lab2048.evaluator(room), TypeError, "takes a name"),
        (lambda: lab2048.evaluator("a,b"), ValueError, "a name is"),
        (lambda: lab2048.evaluator("heuristic"), ValueError, "built-in"),
        (lambda: lab2048.selection("ucb1"), ValueError, "built-in"),
        (lambda: lab2048.agent("external"), ValueError, "built-in"),
        (lambda: lab2048.agent("a")(room), TypeError, "method `choose`"),
        (lambda: lab2048.evaluator("a")(lambda boards, k: 0), TypeError, "`k`.*needs a default"),
        (lambda: lab2048.evaluator("a")(lambda boards, games=1: 0), ValueError, "lab's own"),
    ],
)
def test_a_wrong_registration_is_refused_at_once(register, error, words):
    with pytest.raises(error, match=words):
        register()
