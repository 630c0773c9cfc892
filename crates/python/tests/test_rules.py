"""Rules of MCTS in Python, each held against its twin in Rust."""

import numpy as np
import pytest

import lab2048

SPEC = "mcts:evaluator.kind=heuristic,budget.descents=30,expand=board,"


class Best:
    def value(self, moves):
        return np.nanmax(moves.worths, axis=-1)


class Overdue:
    def pick(self, spawns):
        return spawns.best(spawns.probabilities / (spawns.visits + 1))


class Pessimist(Overdue):
    def value(self, spawns):
        return np.fmin(np.fmin.reduce(spawns.values, axis=-1), spawns.own_value)


class Whim:
    def select(self, moves):
        return moves.best(moves.rng.random(4))


def register(role, kind, batched):
    getattr(lab2048, role)("mine")(type("Mine", (kind,), {"batched": batched}))


def search(more, boards):
    return lab2048.Player(SPEC + more).analyze(boards)


@pytest.mark.parametrize("batched", [False, True])
def test_a_backup_searches_as_its_twin_in_rust_does(boards, batched):
    register("backup", Best, batched)
    ours, theirs, other = (search(f"backup={it}", boards).values for it in ("mine", "max", "mean"))
    assert np.array_equal(ours, theirs, equal_nan=True)
    assert not np.array_equal(ours, other, equal_nan=True)


@pytest.mark.parametrize("batched", [False, True])
def test_a_chance_rule_picks_the_spawns_and_may_value_them(boards, batched):
    register("chance", Overdue, batched)
    player = lab2048.Player(SPEC + "chance=mine,sharing=false")
    move = max(
        player.analyze("2 . . ./. . . ./. . . ./. . . .", tree=999).tree.children,
        key=lambda it: it.visits,
    )
    seen = [it for it in move.children if it.visits]
    assert len(seen) > 5 and all(it.board.max() == 1 for it in seen)
    means = search("chance=mine", boards).values
    register("chance", Pessimist, batched)
    assert np.nanmean(search("chance=mine", boards).values) < np.nanmean(means)


@pytest.mark.parametrize("batched", [False, True])
def test_a_rules_draws_do_not_depend_on_the_games_beside_it(boards, batched):
    register("selection", Whim, batched)
    together, alone = (search(f"selection=mine,games={n}", boards[:6]).visits for n in (6, 1))
    assert np.array_equal(together, alone) and len(np.unique(together, axis=0)) == 6
    assert (together[lab2048.slides(boards[:6]).legal] > 1).all()


def test_one_call_of_a_batched_rule_serves_all_games(boards):
    sizes = []

    @lab2048.backup("mine")
    class Counted(Best):
        batched = True

        def value(self, moves):
            sizes.append(len(moves.depth))
            return super().value(moves)

    search("backup=mine", boards)
    assert sizes[0] == len(boards) and np.mean(sizes) > len(boards) / 2


@pytest.mark.parametrize(
    ("role", "method", "answer", "error", "words"),
    [
        ("backup", "value", np.nan, ValueError, "gave the value nan"),
        ("backup", "value", None, TypeError, "as numbers"),
        ("chance", "pick", 29, ValueError, "chose 29, but the possible spawns are 0, 1"),
        ("chance", "pick", 0.5, TypeError, "the number of a spawn"),
        ("selection", "select", 7, ValueError, "chose 7, but the legal actions"),
    ],
)
@pytest.mark.parametrize("batched", [False, True])
def test_a_wrong_answer_is_a_clear_error(boards, role, method, answer, error, words, batched):
    def give(self, view):
        return np.full(len(view.visits), answer) if batched else answer

    register(role, type("Wrong", (), {method: give}), batched)
    with pytest.raises(error, match=f"`mine`.*{words}"):
        search(f"{role}=mine", boards)
