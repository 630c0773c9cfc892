import pytest

import lab2048

CONFIG = {
    "size": "3x2",
    "games": 6,
    "agents": {"other": {"kind": "random"}, "mine": {"kind": "greedy", "evaluator.kind": "net"}},
}


@pytest.fixture
def weights():
    weights = {"room": -100.0}

    @lab2048.evaluator("net")
    def net(afterstates):
        return 2000 + weights["room"] * (afterstates == 0).sum(axis=(1, 2))

    return weights


@pytest.mark.parametrize("search", [{}, {"kind": "mcts", "budget.time": "50us"}])
def test_other_weights_behind_the_same_source_are_refused(weights, search):
    changes = {f"agents.mine.{key}": value for key, value in search.items()}
    for games in [2, 3]:
        before = lab2048.run(CONFIG, "out", games=games, set=changes)
    weights["room"] = -99.0
    with pytest.raises(ValueError, match="agent `mine`: its answers"):
        lab2048.run(CONFIG, "out", set=changes)
    after = lab2048.run(CONFIG, "out", games=3, set=changes, fresh=True, only="mine")
    assert after.games[:3].think_ns.equals(before.games[:3].think_ns)
    assert not after.games[3:].think_ns.equals(before.games[3:].think_ns)


def test_other_source_is_refused_unless_it_is_vouched_for(weights):
    lab2048.run(CONFIG, "out")

    @lab2048.evaluator("net")
    def net(afterstates):
        return 2000 - 100.0 * (afterstates == 0).sum(axis=(1, 2))

    with pytest.raises(ValueError, match="`evaluator net` differs"):
        lab2048.run(CONFIG, "out", games=7)
    assert len(lab2048.run(CONFIG, "out", games=7, vouch="mine").games) == 14


def test_trainings_are_pooled_only_on_request(weights):
    for seed in [1, 2]:
        weights["room"] = 10.0 * seed
        lab2048.run(CONFIG, str(seed), seed=seed)
    with pytest.raises(ValueError, match="`mine` has other code"):
        lab2048.compare("1", "2", pool=True)
    summary = lab2048.compare("1", "2", pool=True, vouch="mine").summary.set_index("agent")
    assert (summary.games["mine"], summary.units["mine"]) == (12, 2)


def test_unrelated_dicts_share_no_table():
    lab2048.run({"games": 2, "agents": {"a": {"kind": "random"}}})
    second = lab2048.run({"games": 2, "agents": {"b": {"kind": "random"}}})
    assert set(second.games.agent) == set(second.summary.agent) == {"b"}
    assert set(lab2048.compare(second, dropped=True).summary.agent) == {"a", "b"}


def test_an_agent_need_not_cope_with_the_fixed_positions():
    @lab2048.agent("opener")
    class Opener:
        def choose(self, turn):
            assert turn.board.sum() <= 8
            return turn.legal.argmax()

    config = {"goal": {"moves": 1}, "games": 2, "agents": {"a": {"kind": "opener"}}}
    assert len(lab2048.run(config, "out").games) == 2


def test_a_mistake_in_a_dict_is_named_by_its_key():
    agents = {"a": {"kind": "random"}, "b": {"kind": "mcts", "expand": "all"}}
    with pytest.raises(ValueError, match=r"^agents\.b\.expand: "):
        lab2048.run({"agents": agents})
