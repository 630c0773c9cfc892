"""The Rust half. Every array that it takes has been through `_checks.packed`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from lab2048._checks import Boards, PathLike
from lab2048._config import Source
from lab2048.extensions import Kind
from lab2048.player import Node

__all__ = [
    "VERSION",
    "Games",
    "Network",
    "Player",
    "Results",
    "built_in_names",
    "command",
    "format_board",
    "parse_boards",
    "read_boards",
    "rollouts",
    "run",
    "shape_of",
    "slides",
    "spawn",
]

_Flags: TypeAlias = NDArray[np.bool_]
_Integers: TypeAlias = NDArray[np.int64]
_Listener: TypeAlias = Callable[[str, str], None]
_View: TypeAlias = tuple[Boards, NDArray[np.int8], _Integers, _Integers]

VERSION: str

def shape_of(size: str) -> tuple[int, int]: ...
def parse_boards(texts: Sequence[str], size: str) -> Boards: ...
def read_boards(path: PathLike, size: str, four_chance: float) -> Boards: ...
def format_board(boards: Boards) -> str: ...
def slides(boards: Boards, largest_tile: int) -> tuple[Boards, _Integers, _Flags]: ...
def spawn(afterstates: Boards, four_chance: float, seed: int) -> Boards: ...
def rollouts(
    afterstates: Boards,
    repeats: int,
    is_guided: bool,
    depth: int | None,
    four_chance: float,
    seed: int,
) -> tuple[_Integers, _Integers]: ...
def built_in_names(role: str) -> list[str]: ...
def command(arguments: Sequence[str], kinds: Sequence[Kind]) -> int: ...
def run(
    source: Source, how: Mapping[str, object], kinds: Sequence[Kind], listener: _Listener
) -> Path: ...

@final
class Games:
    def __new__(
        cls,
        count: int,
        book: Boards,
        four_chance: float,
        largest_tile: int,
        ends_on_illegal: bool,
        limits: tuple[int, int],
    ) -> Self: ...
    def seed(self, slots: Sequence[tuple[int, int, int]], stride: int) -> None: ...
    def reset(self, slots: Sequence[int], boards: Boards | None, game: int | None) -> None: ...
    def step(
        self, first: int, actions: _Integers, restarts: bool, at_once: bool, refuses_illegal: bool
    ) -> tuple[tuple[NDArray[np.float64], _Flags, _Flags, _Flags], _View, _View | None]: ...
    def view(self, first: int, count: int) -> _View: ...

@final
class Player:
    def __new__(
        cls,
        agent: str,
        rules: tuple[str, float, int],
        source: Source | None,
        kinds: Sequence[Kind],
        listener: _Listener,
    ) -> Self: ...
    def rules(self) -> tuple[str, float, int]: ...
    def unit(self) -> Literal["score", "lifetime", "merit"]: ...
    def analyze(self, boards: Boards, seed: int, keep_tree: bool) -> dict[str, NDArray[Any]]: ...
    def tree(self, node: type[Node], max_nodes: int) -> Node | None: ...

@final
class Results:
    def __new__(
        cls, paths: Sequence[Path], how: Mapping[str, object], listener: _Listener
    ) -> Self: ...
    def folder(self) -> Path | None: ...
    def games(self) -> list[tuple[str, list[tuple[str, NDArray[np.float64]]]]]: ...
    def recorded_names(self) -> list[str]: ...
    def findings(self) -> list[str]: ...
    def notes(self) -> list[str]: ...
    def render(self, format: str, table: str | None, columns: Sequence[str]) -> str: ...
    def plot(
        self,
        out: PathLike | None,
        formats: Sequence[str],
        figures: Source | None,
        only: Sequence[str],
    ) -> list[Path]: ...
    def check_unchanged(self) -> None: ...
    def export(self, file: Path) -> int: ...

@final
class Network:
    def __new__(cls, path: PathLike) -> Self: ...
    def weights(self) -> NDArray[np.float32]: ...
    def recipe(self) -> tuple[str, str, str, int | None]: ...
    def indices(self, afterstates: Boards) -> _Integers: ...
    def save(self, weights: NDArray[np.float32], path: PathLike) -> None: ...
