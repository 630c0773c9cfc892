"""The lab's own CSV files as DataFrames and arrays."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lab2048 import _native
from lab2048._checks import Boards
from lab2048.extensions import MOVE_NAMES

# Pandas is slow to import, and neither the environments nor the command need it.
if TYPE_CHECKING:
    import pandas as pd

HEADER = b"agent,game,seed,score,"
TEXT_COLUMNS = ("agent", "table", "kind", "baseline", "size", "final_board", "board")
# The apostrophe that keeps a spreadsheet from running a name as a formula.
GUARD = r"^'(?='* *[=+\-@\t\r\n＝＋－＠])"


@dataclass(frozen=True, eq=False)
class Decisions:
    """The moves of a run, with a row of each array for each move, in the order of `games.csv`."""

    agent: NDArray[np.object_]
    game: NDArray[np.int64]
    move_number: NDArray[np.int64]
    board: Boards
    """`(n, height, width)`: the position before the move."""
    action: NDArray[np.int64]
    reward: NDArray[np.int64]
    future_score: NDArray[np.int64]
    """The points of the game's later moves: a target for the value of this move's afterstate."""
    values: NDArray[np.float32]
    """`(n, 4)`: each move's reward plus the value of its afterstate, or NaN if none is recorded."""
    visits: NDArray[np.int64]
    """`(n, 4)`: the simulations that each value rests on."""

    def __len__(self) -> int:
        return len(self.action)


def read_table(source: Path | io.BytesIO) -> "pd.DataFrame":
    import pandas as pd

    table = pd.read_csv(
        source,
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for column in table.columns:
        if pd.api.types.is_string_dtype(table[column].dropna()):
            table[column] = table[column].str.replace(GUARD, "", regex=True)
    return table


def games_files(paths: list[Path]) -> dict[Path, bytes] | None:
    """What each `games.csv` holds now, if all are in result folders and as the lab wrote them."""
    files = {path: _games_file(path) for path in paths}
    if not all(file.with_name("manifest.json").is_file() for file in files.values()):
        return None
    contents = {path: file.read_bytes() for path, file in files.items()}
    return contents if all(it.startswith(HEADER) for it in contents.values()) else None


def read_games(files: dict[Path, bytes], understood: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    tables = [read_table(io.BytesIO(_whole_lines(content))) for content in files.values()]
    if len(files) > 1:
        inputs = zip(tables, files, strict=True)
        return pd.concat([it.assign(input=str(path)) for it, path in inputs], ignore_index=True)
    # The file may hold games that the comparison leaves out.
    return tables[0].merge(understood[["agent", "game"]].astype({"game": np.int64}))


def understood_games(results: _native.Results) -> "pd.DataFrame":
    import pandas as pd

    tables = [pd.DataFrame({"agent": name, **dict(columns)}) for name, columns in results.games()]
    return pd.concat(tables, ignore_index=True)


def read_moves(export: Path, run: Path) -> Decisions:
    size = json.loads(_games_file(run).with_name("manifest.json").read_bytes())["size"]
    moves = read_table(export)
    games = moves.groupby(["agent", "game"], sort=False)["reward"]
    values = moves.reindex(columns=[f"value_{name}" for name in MOVE_NAMES])
    visits = moves.reindex(columns=[f"visits_{name}" for name in MOVE_NAMES]).fillna(0)
    return Decisions(
        agent=moves["agent"].to_numpy(object, copy=True),
        game=moves["game"].to_numpy(np.int64, copy=True),
        move_number=moves["move_number"].to_numpy(np.int64, copy=True),
        board=_native.parse_boards(moves["board"].tolist(), size),
        action=moves["move"].map(MOVE_NAMES.index).to_numpy(np.int64, copy=True),
        reward=moves["reward"].to_numpy(np.int64, copy=True),
        future_score=(games.transform("sum") - games.cumsum()).to_numpy(np.int64, copy=True),
        values=np.array(values, np.float32, order="C"),
        visits=np.array(visits, np.int64, order="C"),
    )


def _games_file(path: Path) -> Path:
    return path / "games.csv" if path.is_dir() else path


def _whole_lines(content: bytes) -> bytes:
    """A run that is under way may be in the middle of a line. An editor may leave one unended."""
    header, _, _ = content.partition(b"\n")
    ended, _, last = content.rpartition(b"\n")
    return content if last.count(b",") >= header.count(b",") else ended
