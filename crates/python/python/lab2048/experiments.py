"""What `lab run`, `lab compare` and `lab plot` do, as functions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lab2048 import _native
from lab2048._checks import PathLike, names, whole_number
from lab2048._config import Config, source
from lab2048._listener import Listener
from lab2048.extensions import registered
from lab2048.plots import Plots
from lab2048.results import Results

Input = PathLike | Results


def run(
    config: Config,
    out: PathLike | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    only: str | Sequence[str] = (),
    threads: int | None = None,
    fresh: bool = False,
    vouch: str | Sequence[str] = (),
    quiet: bool = False,
) -> Results:
    """Plays an experiment's games, and writes its tables, plots and report.

    The games that are already in the folder are not played again. After Ctrl-C or an exception,
    the same call carries on.

    Args:
        config: A name from `lab list`, a TOML file, or a dict with the same keys.
        out: The result folder. It is `results/NAME` by default, and a dict is named `python`.
        games: Replaces the config's number of games.
        seed: Replaces its seed.
        set: Replaces other values by their paths, as in `{"agents.uct.exploration": 0.3}`.
        only: Plays only these tables or variants.
        threads: By default, one for each core.
        fresh: Deletes the games of the agents in `only`, or else of all, and plays them again.
        vouch: Keeps the games of these tables or variants, though their code has changed.
        quiet: Prints no notes and no progress.

    Raises:
        ValueError: If the config cannot be used, or the folder holds another experiment, or the
            games of an agent that has changed.
        RuntimeError: If the work began and could not go on. An exception from your own code is
            raised as it is, with a note that names the agent, the game and the board.
    """
    numbers = {key: value for key, value in [("games", games), ("seed", seed)] if value is not None}
    if threads is not None:
        threads = whole_number("threads", threads, 1, 2**32)
    folder = None if out is None else Path(out)
    how = {"out": folder, "only": names(only), "fresh": fresh, "threads": threads}
    given = source(config, {**(set or {}), **numbers})
    return load(_native.run(given, {**how, "vouch": names(vouch)}, registered(), Listener(quiet)))


def load(path: PathLike) -> Results:
    """Reads a result folder, finished or not, or a CSV file with a row for each game."""
    return compare(path)


def compare(
    *inputs: Input | Sequence[Input],
    baseline: str | None = None,
    by: str | None = None,
    pool: bool = False,
    columns: Mapping[str, str] | None = None,
    vouch: str | Sequence[str] = (),
    dropped: bool = False,
) -> Results:
    """Tests the agents of result folders, CSV files or `Results` against a baseline.

    Args:
        baseline: The agent that the others are tested against. By default it is the first.
        by: Tests each agent against the baseline table's variant with the same value of this.
        pool: Joins the games of agents that have the same name in several inputs, such as seeds.
        columns: The files' names for the lab's columns, as in `{"score": "r"}`.
        vouch: Pools these agents though their code differs. Where their play does, they count as
            separate trainings.
        dropped: Includes the agents that have been dropped from a run's config.
    """
    how = {"baseline": baseline, "by": by, "pool": pool, "vouch": names(vouch), "dropped": dropped}
    return Results(_paths(inputs), {**how, "columns": list((columns or {}).items())})


def plot(
    *inputs: Input | Sequence[Input],
    out: PathLike | None = None,
    formats: str | Sequence[str] = (),
    figures: Config | None = None,
    only: str | Sequence[str] = (),
    pool: bool = False,
    columns: Mapping[str, str] | None = None,
) -> Plots:
    """Draws the agents of these inputs. It is short for `compare(...).plot(...)`."""
    results = inputs[0] if len(inputs) == 1 and not pool and not columns else None
    if not isinstance(results, Results):
        results = compare(*inputs, pool=pool, columns=columns)
    return results.plot(out, formats=formats, figures=figures, only=only)


def _paths(given: object) -> list[Path]:
    if isinstance(given, Results):
        given._native.check_unchanged()
        return given.paths
    if isinstance(given, str | os.PathLike):
        return [Path(given).absolute()]
    if isinstance(given, Sequence | Iterator):
        return [path for each in given for path in _paths(each)]
    raise TypeError(f"an input is a folder, a CSV file or `Results`, not {type(given).__name__}")
