"""The games behind an environment, and what both environments do alike."""

import pickle
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from lab2048 import _native
from lab2048._checks import (
    MAX_SEED,
    Boards,
    Positions,
    chance,
    max_exponent,
    one_of,
    packed,
    positions,
    whole_number,
)
from lab2048._picture import picture
from lab2048.boards import format_board, slides

Illegal = Literal["ignore", "terminate", "raise"]
Info = dict[str, Any]
Flags = NDArray[np.bool_]
# The boards, their action masks, the scores and the games' numbers.
View = tuple[Boards, NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]]

RENDER_MODES = ["ansi", "human", "rgb_array"]
# A random policy is cut short by this in fewer than one in a trillion positions.
MAX_ILLEGAL = 100


class Games:
    """A slot for each board, in Rust, and the arguments that both environments take, checked."""

    def __init__(
        self,
        count: int,
        size: str,
        start: Positions | None,
        four_chance: float,
        largest_tile: int,
        illegal: Illegal,
        max_illegal: int,
        max_steps: int = MAX_SEED,
    ) -> None:
        one_of("illegal", illegal, ("ignore", "terminate", "raise"))
        self.size, self.largest_tile, self.refuses_illegal = size, largest_tile, illegal == "raise"
        self.shape, self.highest = _native.shape_of(size), max_exponent(largest_tile)
        self.four_chance = chance(four_chance)
        book = np.zeros((0, *self.shape), np.uint8) if start is None else self._starts(start)
        limits = (max_steps, whole_number("max_illegal", max_illegal, 1))
        self.native = _native.Games(
            count, book, self.four_chance, largest_tile, illegal == "terminate", limits
        )
        self.has_started = False

    def space(self) -> Space[Any]:
        return Box(0, self.highest, self.shape, np.uint8)

    def started(self) -> _native.Games:
        if not self.has_started:
            raise ResetNeeded("call `reset` first")
        return self.native

    def options(self, options: Info, count: int) -> tuple[Boards | None, int | None]:
        """The start positions of `count` boards and the game's number, as `reset` was given them."""
        for name in options:
            one_of("options", name, ("board", "game"))
        game = whole_number("game", options["game"], 0, 2**63 - 1) if "game" in options else None
        if options.get("board") is None:
            return None, game
        boards = self._starts(options["board"])
        if len(boards) not in (1, count):
            raise ValueError(f"`board` holds {len(boards)} positions for {count} games")
        return boards.repeat(count // len(boards), axis=0), game

    def reset(self, slots: Sequence[int], boards: Boards | None, game: int | None) -> None:
        self.native.reset(slots, boards, game)
        self.has_started = True

    def _starts(self, given: Positions) -> Boards:
        boards, _ = positions(given, self.size, self.four_chance, self.highest)
        if not len(boards):
            raise ValueError("at least one start position is needed")
        is_over = ~slides(boards, largest_tile=self.largest_tile).legal.any(axis=1)
        if is_over.any():
            raise ValueError(f"start position {is_over.argmax()} has no legal move")
        return boards


def fingerprint(generator: np.random.Generator) -> object:
    """Equal only as long as the generator is neither replaced, nor set, nor drawn from."""
    state = generator.bit_generator.state
    # The states of the other kinds hold arrays, which `==` cannot compare.
    return generator, state if state["bit_generator"] == "PCG64" else pickle.dumps(state)


def frame(board: Boards, render_mode: str | None) -> Any:
    if render_mode == "rgb_array":
        return picture(board)
    if render_mode == "human":
        print(format_board(board), end="\n\n")
    return format_board(board) if render_mode == "ansi" else None


def checked_actions(given: Any, shape: tuple[int, ...]) -> NDArray[np.int64]:
    actions = np.asarray(given)
    if actions.dtype.kind not in "iu":
        raise TypeError(f"an action is a whole number from 0 to 3, not {actions.dtype}")
    if actions.shape != shape:
        wanted = f"{shape[0]} actions" if shape else "one action"
        raise ValueError(f"expected {wanted}, not an array of shape {actions.shape}")
    return packed(actions, np.int64).reshape(-1)
