import numpy as np
import pytest

import lab2048

SHAPES = [(4, 4), (2, 3), (3, 2), (3, 4), (2, 2)]


def obvious_slide(board, action, highest):
    turns = (1, 2, 3, 0)[action]
    rows, reward = [], 0
    for row in np.rot90(board, turns).tolist():
        tiles, slid = [cell for cell in row if cell], []
        while tiles:
            slid.append(tiles.pop(0))
            if tiles and tiles[0] == slid[-1] < highest:
                slid[-1] = tiles.pop(0) + 1
                reward += 2 ** slid[-1]
        rows.append(slid + [0] * (len(row) - len(slid)))
    return np.rot90(rows, -turns), reward


@pytest.mark.parametrize("highest", [15, 16])
@pytest.mark.parametrize("shape", SHAPES)
def test_slides_are_the_obvious_ones(shape, highest):
    boards = np.random.default_rng(1).choice([0, 0, 1, 2, 14, 15, highest], (150, *shape))
    slides = lab2048.slides(boards, largest_tile=2**highest)
    for index, action in np.ndindex(150, 4):
        after, reward = obvious_slide(boards[index], action, highest)
        assert np.array_equal(slides.afterstates[index, action], after)
        assert slides.rewards[index, action] == reward
        assert slides.legal[index, action] == (after != boards[index]).any()


def test_any_layout_and_leading_dimensions_do(boards):
    turned = boards.reshape(5, 8, 4, 4).swapaxes(2, 3)[:, ::2]
    slides = lab2048.slides(turned)
    assert slides.afterstates.shape == (5, 4, 4, 4, 4)
    assert np.array_equal(
        slides.afterstates[3, 2], lab2048.slides(turned[3, 2].tolist()).afterstates
    )
    assert lab2048.slides(boards[:0]).legal.shape == (0, 4)
    assert lab2048.rollouts(boards[:0], 3).moves.shape == (0, 3)


def test_a_spawn_is_one_tile_on_a_uniform_empty_cell():
    after = np.array([[16, 0, 3], [0, 0, 1]])
    added = lab2048.spawn(np.broadcast_to(after, (30_000, 2, 3)), seed=1) - after
    assert ((added != 0).sum(axis=(1, 2)) == 1).all()
    assert np.allclose((added != 0).mean(axis=0), (after == 0) / 3, atol=0.01)
    assert (added == 2).sum() / 30_000 == pytest.approx(0.1, abs=0.01)


def test_a_seed_repeats_and_a_generator_moves_on(boards):
    rng = np.random.default_rng(1)
    assert np.array_equal(lab2048.spawn(boards, 1), lab2048.spawn(boards, 1))
    assert not np.array_equal(lab2048.spawn(boards, rng), lab2048.spawn(boards, rng))


@pytest.mark.parametrize("repeats", [2000, 20_000])
def test_rollouts_are_grouped_by_their_start(repeats):
    opening = lab2048.parse_board("2 . . ./. . . ./. . . ./. . . .")
    doomed = lab2048.parse_board("8 16 8 16/16 8 16 8/8 16 8 16/16 8 16 .")
    games = lab2048.rollouts([opening, doomed], repeats, seed=1)
    assert games.moves[0].mean() == pytest.approx(118, abs=4)
    assert games.scores[0].mean() == pytest.approx(1090, abs=50)
    assert not games.moves[1].any()


def test_rollouts_take_a_policy_and_a_depth():
    opening = np.eye(4, dtype=int)
    assert lab2048.rollouts(opening, 200, policy="guided", seed=1).moves.mean() > 200
    assert (lab2048.rollouts(opening, 200, depth=5, seed=1).moves == 5).all()


def test_text_goes_both_ways():
    board = lab2048.parse_board("65536 . 4/. 8 .", "3x2")
    assert board.tolist() == [[16, 0, 2], [0, 3, 0]]
    assert np.array_equal(lab2048.parse_board(lab2048.format_board(board), "3x2"), board)


@pytest.mark.parametrize(
    ("board", "error", "words"),
    [
        (np.zeros((4, 4)), TypeError, "whole numbers"),
        ("2 2/. .", TypeError, "parse_board"),
        (np.zeros(16, int), ValueError, r"not \(16,\)"),
        (np.zeros((5, 4), int), ValueError, "from 2 to 4"),
        ([[0, 256], [0, 0]], ValueError, r"cell \[0, 1\] is 256.*exponents"),
        ([[0, 0], [-1, 0]], ValueError, "is -1"),
        ([[0, 0], [17, 0]], ValueError, "is 17"),
    ],
)
def test_what_is_no_board_is_refused(board, error, words):
    for function in (lab2048.slides, lab2048.rollouts):
        with pytest.raises(error, match=words):
            function(board)


@pytest.mark.parametrize(
    "argument", [{"repeats": 0}, {"repeats": 10**7}, {"depth": 0}, {"policy": ""}]
)
def test_a_bad_argument_of_rollouts_is_named(boards, argument):
    with pytest.raises(ValueError, match=f"`{next(iter(argument))}`"):
        lab2048.rollouts(boards, **argument)
