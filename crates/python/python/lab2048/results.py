"""Games that have been read and compared."""

import io
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lab2048 import _native, _tables
from lab2048._checks import PathLike, names
from lab2048._config import Config, source
from lab2048._listener import Listener
from lab2048.plots import Plots

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """What `run`, `load` and `compare` return. It prints as `lab compare` does.

    It describes the games that it read, whatever is played into their folders later. What needs
    those files again, as `decisions` and `compare` do, raises `ValueError` once the games are gone.
    """

    def __init__(self, paths: list[Path], how: dict[str, Any], summary: str | None = None) -> None:
        self._how, self._native = how, _native.Results(paths, how, Listener(quiet=True))
        if summary not in (None, self.table(format="csv")):
            raise ValueError(f"the games of {paths} have changed since they were pickled")
        self._files = None if how["columns"] else _tables.games_files(paths)
        self.paths = paths
        """The folders and files that were read."""
        self.folder = self._native.folder()
        """The result folder, if there is exactly one."""

    @cached_property
    def games(self) -> "pd.DataFrame":
        """`games.csv`: a row for each game. With several inputs, the column `input` says whose.

        If an input is another program's file, it has `agent` and the numbers that the lab read.
        """
        if self._files:
            return _tables.read_games(self._files, self._native)
        return _tables.understood_games(self._native)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """`summary.csv`: a row for each agent, with its intervals and its test."""
        return _tables.read_table(io.BytesIO(self.table(format="csv").encode()))

    @cached_property
    def decisions(self) -> _tables.Decisions:
        """Every move as arrays. What the agents thought is there if `record = "decisions"` was set."""
        with tempfile.TemporaryDirectory() as scratch:
            export = Path(scratch, "moves.csv")
            self._native.export(export)
            return _tables.read_moves(export, self.paths[0])

    @property
    def findings(self) -> list[str]:
        """Sentences on who leads, and on which differences are established."""
        return self._native.findings()

    @property
    def notes(self) -> list[str]:
        """Sentences on the limits of the data."""
        return self._native.notes()

    def table(
        self,
        name: str | None = None,
        columns: str | Sequence[str] = (),
        *,
        format: Literal["brief", "table", "csv", "json", "markdown", "latex"] = "table",
    ) -> str:
        """The text of `lab compare --table NAME --columns ... --format ...`, or of every table."""
        return self._native.render(format, name, names(columns))

    def plot(
        self,
        out: PathLike | None = None,
        *,
        formats: str | Sequence[str] = (),
        figures: Config | None = None,
        only: str | Sequence[str] = (),
    ) -> Plots:
        """Draws the plots and writes the report, as `lab plot` does.

        Args:
            out: The folder for all files. By default they go to `plots/` and `report.html`, beside
                the games of a single input or else in the current folder.
            formats: Any of `svg`, `png` and `pdf`.
            figures: Draws only the `figures` tables of this config, which needs no agents.
            only: Draws these plots, or `all`, in place of the eight most telling, and no report.
        """
        config = None if figures is None else source(figures)
        files = self._native.plot(out, names(formats), config, names(only))
        return Plots([file.absolute() for file in files])

    def __repr__(self) -> str:
        return self.table().rstrip()

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self.paths, self._how, self.table(format="csv"))
