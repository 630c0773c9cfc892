"""The rules of 2048 on numpy arrays.

A board is a `(height, width)` array of exponents: 0 for an empty cell, 1 for the tile 2, 11 for
2048. Each function takes one board or an array of them, with any leading dimensions.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lab2048 import _native
from lab2048._checks import Boards, board_array, chance, max_exponent, one_of, whole_number

Seed = int | np.random.Generator | None

MAX_ROLLOUTS = 100_000_000


@dataclass(frozen=True, eq=False)
class Slides:
    """What each of the four moves does. An illegal move leaves its board as it was."""

    afterstates: Boards
    """`(..., 4, height, width)`: the boards after the slide, and before the spawn."""
    rewards: NDArray[np.int64]
    """`(..., 4)`: the sum of the tiles that the merges made."""
    legal: NDArray[np.bool_]
    """`(..., 4)`: whether the move changes the board."""


@dataclass(frozen=True, eq=False)
class Rollouts:
    """How each rollout went."""

    scores: NDArray[np.int64]
    """`(..., repeats)`: the points that it scored."""
    moves: NDArray[np.int64]
    """`(..., repeats)`: the moves that it made."""


def parse_board(text: str, size: str = "4x4") -> Boards:
    """Reads tiles in any form that `lab analyze --board` does, such as `"2 . 4/. 8 ."` on 3x2."""
    board: Boards = _native.parse_boards([text], size)[0]
    return board


def format_board(board: ArrayLike) -> str:
    """Writes a board's tiles as aligned rows, which `parse_board` reads back."""
    return _native.format_board(board_array(board)[0])


def slides(boards: ArrayLike, *, largest_tile: int = 65536) -> Slides:
    """Slides each board up, right, down and left. Two of the `largest_tile` do not merge."""
    flat, leading = board_array(boards, max_exponent(largest_tile))
    afterstates, rewards, legal = _native.slides(flat, largest_tile)
    shape = (*leading, 4)
    return Slides(
        afterstates.reshape(shape + flat.shape[1:]), rewards.reshape(shape), legal.reshape(shape)
    )


def spawn(afterstates: ArrayLike, seed: Seed = None, *, four_chance: float = 0.1) -> Boards:
    """Puts a 2, or with `four_chance` a 4, on an empty cell of each board. A full board stays.

    The same whole `seed` gives the same draws, so pass a `numpy.random.Generator` in a loop.
    """
    flat, leading = board_array(afterstates)
    spawned = _native.spawn(flat, chance(four_chance), _draw(seed))
    return spawned.reshape(leading + flat.shape[1:])


def rollouts(
    afterstates: ArrayLike,
    repeats: int = 1,
    *,
    policy: Literal["uniform", "guided"] = "uniform",
    depth: int | None = None,
    four_chance: float = 0.1,
    seed: Seed = None,
) -> Rollouts:
    """Plays `repeats` games from each afterstate, starting with its spawn.

    A game stops when it is over or has made `depth` moves. The policies are those of the `rollout`
    evaluator. One call plays at most 100 million games, with tiles up to 32768.
    """
    flat, leading = board_array(afterstates, 15)
    repeats = whole_number("repeats", repeats, 1, MAX_ROLLOUTS // max(1, len(flat)))
    one_of("policy", policy, ("uniform", "guided"))
    if depth is not None:
        depth = whole_number("depth", depth, 1, 2**32 - 1)
    scores, moves = _native.rollouts(
        flat, repeats, policy == "guided", depth, chance(four_chance), _draw(seed)
    )
    return Rollouts(scores.reshape(*leading, repeats), moves.reshape(*leading, repeats))


def _draw(seed: Seed) -> int:
    return int(np.random.default_rng(seed).integers(2**63))
