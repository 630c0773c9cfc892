import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import lab2048

ID = "lab2048/Game-v0"
CORNER = "4 2/. ."


@pytest.mark.parametrize("arguments", [{}, {"size": "3x2"}, {"largest_tile": 32768}])
def test_gymnasiums_checker_passes(arguments):
    check_env(gymnasium.make(ID, **arguments).unwrapped)


def test_a_seed_gives_the_labs_games_in_turn(recorded):
    moves, env = recorded.decisions, gymnasium.make(ID)
    for row in recorded.games.query("agent == 'NA'").itertuples():
        board, info = env.reset(seed=7 if row.game == 0 else None)
        for index in np.flatnonzero((moves.agent == "NA") & (moves.game == row.game)):
            assert np.array_equal(board, moves.board[index])
            assert np.array_equal(info["action_mask"], lab2048.slides(board).legal)
            board, reward, terminated, _, info = env.step(moves.action[index])
            assert reward == moves.reward[index]
        assert terminated and (info["game"], info["score"]) == (row.game, row.score)
    assert row.game == 5


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_boards_of_one_seed_share_out_its_games(mode):
    envs, single = (
        gymnasium.make_vec(ID, 70, size="2x2", autoreset_mode=mode),
        lab2048.GameEnv(size="2x2"),
    )
    assert isinstance(envs, lab2048.GameVectorEnv)
    boards, info = envs.reset(seed=3)
    openings = dict(enumerate(boards))
    for _ in range(80):
        boards, _, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert (info["game"] % 70 == np.arange(70)).all()
        openings = dict(zip(info["game"].tolist(), boards, strict=True)) | openings
    assert set(range(140)) <= set(openings)
    for number, board in openings.items():
        assert np.array_equal(board, single.reset(seed=3, options={"game": number})[0])


def assert_alike(ours, theirs):
    """Gymnasium's own comparison does not look into arrays of objects."""
    assert type(ours) is type(theirs)
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        assert_alike([ours[key] for key in ours], [theirs[key] for key in ours])
    elif isinstance(ours, tuple | list) or getattr(ours, "dtype", None) == np.object_:
        for pair in zip(ours, theirs, strict=True):
            assert_alike(*pair)
    else:
        assert data_equivalence(ours, theirs)


def twins(mode=AutoresetMode.NEXT_STEP, **arguments):
    """Does the same to a native vector and to Gymnasium's loop, and checks that they agree."""
    arguments = {"size": "2x2", **arguments}
    native = gymnasium.make_vec(ID, 5, autoreset_mode=mode, **arguments)
    loop = gymnasium.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **arguments)
    assert native.observation_space == loop.observation_space
    assert native.action_space == loop.action_space

    def both(method, *args, **kwargs):
        ours, theirs = (
            getattr(envs, method)(*copy.deepcopy(args), **copy.deepcopy(kwargs))
            for envs in (native, loop)
        )
        assert_alike(ours, theirs)
        return ours

    both("reset", seed=[4, 9, 2, 0, 7])
    return both


@pytest.mark.parametrize(
    "arguments", [{}, {"max_episode_steps": 9}, {"max_illegal": 2}, {"start": [CORNER, "8 ./. 2"]}]
)
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_vector_steps_as_gymnasiums_loop_does(mode, arguments):
    both, endings = twins(mode, **arguments), 0
    for actions in np.random.default_rng(1).integers(0, 4, (200, 5)):
        _, _, terminated, truncated, _ = both("step", actions)
        ended = terminated | truncated
        endings += ended.sum()
        if ended.any() and mode is AutoresetMode.DISABLED:
            both("reset", options={"reset_mask": ended})
    assert endings > 20


def test_the_native_vector_resets_and_calls_as_gymnasiums_loop_does():
    both, mask = twins(size="4x4", render_mode="ansi"), np.array([True, False, True, True, False])
    for method, args, kwargs in [
        ("reset", [], {"seed": [1, None, 3, None, 2**64 - 1]}),
        ("reset", [], {"seed": [5, 6, None, 8, 9], "options": {"reset_mask": mask}}),
        ("get_attr", ["np_random_seed"], {}),
        ("reset", [], {"seed": 20, "options": {"reset_mask": ~mask}}),
        ("get_attr", ["np_random_seed"], {}),
        ("reset", [], {"options": {"game": 12}}),
        ("reset", [], {"options": {"reset_mask": mask, "board": np.eye(4, dtype=int)}}),
        ("call", ["action_masks"], {}),
        ("call", ["step", 1], {}),
        ("call", ["reset"], {"seed": 3}),
        ("set_attr", ["np_random", [np.random.default_rng(n) for n in range(5)]], {}),
        ("set_attr", ["label", "mine"], {}),
        ("get_attr", ["label"], {}),
        ("render", [], {}),
    ]:
        both(method, *args, **kwargs)
        for action in range(4):
            both("step", np.full(5, action))


def test_no_number_of_the_info_is_unsigned():
    info = gymnasium.make_vec(ID, 3).reset(seed=1)[1]
    assert info["game"].dtype == info["score"].dtype == np.int64


def test_a_policy_that_repeats_an_illegal_action_is_cut_short():
    env, envs = gymnasium.make(ID, size="2x2", start=CORNER), lab2048.GameVectorEnv(2)
    env.reset(seed=1)
    assert [env.step(0)[2:4] for _ in range(100)] == [(False, False)] * 99 + [(False, True)]
    envs.reset(seed=1)
    assert any(envs.step([0, 0])[3].any() for _ in range(200))

    env = lab2048.GameEnv(start="2 . . ./. . . ./. . . ./. . . .", max_illegal=2)
    env.reset(seed=1)
    assert [env.step(action)[3] for action in (0, 2, 2)] == [False] * 3


def future(env, generator=None):
    """The boards that a copy of the environment comes to, in this game and in the next."""
    env = copy.deepcopy(env)
    if generator is not None:
        env.np_random = generator
    shape = env.action_space.shape
    boards = [env.step(np.full(shape, action))[0] for action in [0, 1, 2, 3] * 3]
    return np.array(boards).tobytes(), env.reset()[0].tobytes()


@pytest.mark.parametrize("make", [gymnasium.make, lambda name: gymnasium.make_vec(name, 3)])
@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_np_random_decides_the_spawns_of_a_copy(make, bits):
    env = make(ID)
    env.reset(seed=1)
    env.step(np.full(env.action_space.shape, 3))
    futures = [future(env, np.random.Generator(bits(seed))) for seed in (1, 2, 2)]
    assert futures[1] == futures[2] and future(env) == future(env)
    assert all(len(set(part)) == 3 for part in zip(future(env), *futures, strict=True))

    true_future = future(env)
    env.np_random.bit_generator.state = np.random.default_rng(2).bit_generator.state
    assert true_future != future(env) == future(env, np.random.default_rng(2))


def test_gymnasiums_vector_wrappers_work():
    """Each is alone, because Gymnasium before 1.2.1 cannot stack these two on any environment."""
    wrappers = gymnasium.wrappers.vector
    listed = wrappers.DictInfoToList(gymnasium.make_vec(ID, 3, size="2x2"))
    counted = wrappers.RecordEpisodeStatistics(gymnasium.make_vec(ID, 3, size="2x2"))
    listed.reset(seed=1), counted.reset(seed=1)
    returns, scores = [], []
    for actions in np.random.default_rng(1).integers(0, 4, (200, 3)):
        infos, info = listed.step(actions)[4], counted.step(actions)[4]
        for board in np.flatnonzero(info.get("_episode", [])):
            returns.append(info["episode"]["r"][board])
            scores.append(infos[board]["score"])
    assert len(returns) > 5 and returns == scores


def test_an_illegal_action_does_as_it_is_told():
    envs = {
        how: lab2048.GameEnv(size="2x2", start=CORNER, illegal=how)
        for how in ("ignore", "terminate", "raise")
    }
    start, *_ = [env.reset(seed=1)[0] for env in envs.values()]
    for how in ("ignore", "terminate"):
        board, reward, terminated, _, info = envs[how].step(0)
        assert np.array_equal(board, start) and info["illegal"]
        assert (reward, terminated) == (0, how == "terminate")
    with pytest.raises(ValueError, match="up is not a legal move"):
        envs["raise"].step(0)
    assert np.array_equal(envs["ignore"].step(2)[0], envs["raise"].step(2)[0])


def test_a_refused_step_plays_nothing():
    envs = lab2048.GameVectorEnv(2, size="2x2", start=CORNER)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([2, 2])
    envs.reset(seed=1)
    for actions, error, words in [
        ([2, 4], ValueError, "board 1: 4 is not an action"),
        ([2, -1], ValueError, "board 1: -1"),
        ([2, 256], ValueError, "board 1: 256"),
        ([2.0, 2.0], TypeError, "whole number"),
        ([2], ValueError, "expected 2 actions"),
    ]:
        with pytest.raises(error, match=words):
            envs.step(actions)
    assert envs.action_masks().tolist() == [[False, False, True, False]] * 2


def test_environments_with_different_seeds_spread_over_a_book():
    envs = gymnasium.make_vec(
        ID, 32, "sync", size="2x2", start=[f"{2**n} ./. 2" for n in (2, 3, 4)]
    )
    assert set(envs.reset(seed=1)[0][:, 0, 0]) == {2, 3, 4}


def test_games_start_from_a_book_or_a_given_board():
    Path("book.txt").write_bytes("\ufeff# two\r\n4 2/. .\r\n\r\n8 ./. 2\r\n".encode())
    envs = lab2048.GameVectorEnv(3, size="2x2", start=Path("book.txt"))
    config = {"size": "2x2", "games": 6, "book": "book.txt", "agents": {"a": {"kind": "random"}}}
    for seed in range(2):
        moves = lab2048.run(config, seed=seed, fresh=True).decisions
        starts = np.concatenate([envs.reset(seed=seed)[0], envs.reset()[0]])
        assert np.array_equal(starts, moves.board[moves.move_number == 0])
    assert envs.reset(options={"board": [[5, 0], [0, 0]]})[0][:, 0, 0].tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"size": "5x5"}, "not a board size"),
        ({"size": "2x2", "start": "2 4/4 2"}, "position 0 has no legal move"),
        ({"size": "2x2", "start": "65536 ./. .", "largest_tile": 32768}, "holds 65536"),
        ({"size": "3x2", "start": np.eye(3, 2, dtype=int)}, r"has the shape \(2, 3\)"),
        ({"start": []}, "at least one"),
        ({"largest_tile": 2048}, "`largest_tile`"),
        ({"illegal": "punish"}, "`illegal`"),
        ({"autoreset_mode": "never"}, "`autoreset_mode`"),
        ({"num_envs": 10**9}, "`num_envs`"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        lab2048.GameVectorEnv(**arguments)


def test_a_pickled_environment_plays_on_alike():
    envs = gymnasium.make_vec(ID, 4, size="3x2", max_episode_steps=50)
    envs.reset(seed=5)
    twin = copy.deepcopy(envs)
    for step, actions in enumerate(np.random.default_rng(1).integers(0, 4, (200, 4))):
        if step == 69:
            envs.np_random, twin.np_random = np.random.default_rng(3), np.random.default_rng(3)
        if step % 70 == 0:
            twin = pickle.loads(pickle.dumps(envs))
        assert data_equivalence(twin.step(actions), envs.step(actions))


def test_environments_work_in_subprocesses():
    workers = gymnasium.make_vec(ID, 2, "async", {"context": "spawn"})
    native = gymnasium.make_vec(ID, 2)
    for envs in (workers, native):
        envs.reset(seed=[1, 2])
    assert np.array_equal(workers.step([3, 2])[0], native.step([3, 2])[0])
    workers.close()


def test_rendering_shows_the_tiles(capsys):
    def frame(mode, start):
        env = lab2048.GameEnv(size="3x2", start=start, render_mode=mode)
        env.reset()
        return env.render()

    assert frame("ansi", "2 . 16/. . .") == " 2  . 16\n .  .  ."
    assert frame("human", "2 . 16/. . .") is None and "16" in capsys.readouterr().out
    first, second = frame("rgb_array", "2 . 16/. . ."), frame("rgb_array", "2 . 32/. . .")
    rows, columns, _ = np.nonzero(first != second)
    assert first.shape == (192, 288, 3) and rows.max() < 96 and columns.min() >= 192
