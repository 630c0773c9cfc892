"""Gives arguments the shape and type that the Rust half expects, or says what is wrong."""

import numbers
import operator
import os
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lab2048 import _native

Boards = NDArray[np.uint8]
PathLike = str | os.PathLike[str]
Positions = str | Sequence[str] | os.PathLike[str] | ArrayLike
Number = TypeVar("Number", bound=np.generic)

MAX_SEED = 2**64 - 1


def whole_number(name: str, value: SupportsIndex, low: int, high: int = MAX_SEED) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"`{name}` must be a whole number, not {value!r}")
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"`{name}` must be from {low} to {high}, not {number}")
    return number


def one_of(name: str, value: Any, choices: Sequence[Any]) -> None:
    if value not in choices:
        raise ValueError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {value!r}")


def chance(four_chance: float) -> float:
    if isinstance(four_chance, bool) or not isinstance(four_chance, numbers.Real):
        raise TypeError(f"`four_chance` must be a number, not {four_chance!r}")
    if not 0 <= float(four_chance) <= 1:
        raise ValueError(f"`four_chance` must be from 0 to 1, not {four_chance}")
    return float(four_chance)


def max_exponent(largest_tile: int) -> int:
    one_of("largest_tile", largest_tile, (32768, 65536))
    return int(largest_tile).bit_length() - 1


def packed(array: NDArray[Any], dtype: type[Number]) -> NDArray[Number]:
    """The array in the one layout that Rust reads: in C order, aligned, and of this very type."""
    is_packed = array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned
    return array if is_packed else np.array(array, dtype, order="C")


def board_array(boards: ArrayLike, highest: int = 16) -> tuple[Boards, tuple[int, ...]]:
    """Returns an `(n, height, width)` array, and the leading dimensions that `n` stands for."""
    if isinstance(boards, str):
        raise TypeError("expected an array of exponents; `lab2048.parse_board` reads text")
    array = np.asarray(boards)
    if array.dtype.kind not in "iu":
        raise TypeError(f"a board holds whole numbers, its tiles' exponents, not {array.dtype}")
    if array.ndim < 2 or not all(2 <= side <= 4 for side in array.shape[-2:]):
        raise ValueError(
            f"boards have the shape (..., height, width), each side from 2 to 4, not {array.shape}"
        )
    if array.size and (array.min() < 0 or array.max() > highest):
        place = np.argwhere((array < 0) | (array > highest))[0].tolist()
        if array[tuple(place)] == 16:
            raise ValueError(f"cell {place} holds 65536, but the `largest_tile` here is 32768")
        raise ValueError(
            f"cell {place} is {array[tuple(place)]}, but a board holds exponents from 0 to "
            f"{highest}: 1 for the tile 2, and {highest} for {2**highest}"
        )
    flat = packed(array, np.uint8).reshape(-1, *array.shape[-2:])
    return flat, array.shape[:-2]


def positions(
    boards: Positions, size: str, four_chance: float, highest: int
) -> tuple[Boards, tuple[int, ...]]:
    """Like `board_array`, for boards of a known game, which may be text or a file's `Path`."""
    if isinstance(boards, os.PathLike):
        boards = _native.read_boards(boards, size, four_chance)
    elif isinstance(boards, str):
        boards = _native.parse_boards([boards], size)[0]
    elif isinstance(boards, list | tuple) and all(isinstance(text, str) for text in boards):
        boards = _native.parse_boards(boards, size)
    flat, leading = board_array(boards, highest)
    if flat.shape[1:] != (shape := _native.shape_of(size)):
        raise ValueError(f"a {size} board has the shape {shape}, not {flat.shape[1:]}")
    return flat, leading


def names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
