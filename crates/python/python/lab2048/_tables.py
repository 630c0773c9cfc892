"""The lab's own CSV files as DataFrames and arrays."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lab2048 import _native
from lab2048._checks import Boards
from lab2048.views import MOVE_NAMES

# Pandas is slow to import, and neither the environments nor the command need it.
if TYPE_CHECKING:
    import pandas as pd

HEADER = b"agent,game,seed,score,"
BOARD_COLUMNS = ("final_board", "board", "searched_board")
TEXT_COLUMNS = ("agent", "table", "kind", "baseline", "size", "unit", *BOARD_COLUMNS)
# The apostrophe that keeps a spreadsheet from running a name as a formula.
GUARD = r"^'(?='* *[=+\-@\t\r\n＝＋－＠])"


@dataclass(frozen=True, eq=False)
class Decisions:
    """The moves of a run, with a row of each array for each move, in the order of `games.csv`.

    From `values` on, they need `record = "decisions"`, and are NaN where nothing is recorded. There
    a move is worth `lost + reward + discount * (its afterstate's value - lost)`.
    """

    agent: NDArray[np.object_]
    game: NDArray[np.int64]
    move_number: NDArray[np.int64]
    board: Boards
    """`(n, height, width)`: the position before the move."""
    action: NDArray[np.int64]
    reward: NDArray[np.int64]
    """The points of the move."""
    future_score: NDArray[np.int64]
    """The points of the game's later moves."""
    values: NDArray[np.float32]
    """`(n, 4)`: what the agent took each move to be worth."""
    visits: NDArray[np.int64]
    """`(n, 4)`: the simulations that each value rests on."""
    policy: NDArray[np.float32]
    """`(n, 4)`: the search's target for training a policy."""
    value: NDArray[np.float32]
    """The agent's value of the board."""
    rewards: NDArray[np.float32]
    """`(n, 4)`: each move's reward as the search counted it."""
    future_value: NDArray[np.float32]
    """What the later moves were worth by those rewards: a target for this move's afterstate."""
    searched_board: Boards
    """`(n, height, width)`: the position as the search saw it, which may be downgraded."""
    unit: NDArray[np.object_]
    """What the values measure: `score`, `lifetime` or `merit`."""
    lost: NDArray[np.float32]
    """What a lost game is worth."""
    discount: NDArray[np.float32]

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


def read_games(files: dict[Path, bytes], results: _native.Results) -> "pd.DataFrame":
    import pandas as pd

    tables = [read_table(io.BytesIO(_whole_lines(content))) for content in files.values()]
    if len(files) > 1:
        inputs = zip(tables, files, strict=True)
        return pd.concat([it.assign(input=str(path)) for it, path in inputs], ignore_index=True)
    # The file may hold games that the comparison leaves out.
    compared = understood_games(results)[["game"]].astype(np.int64)
    return tables[0].merge(compared.assign(agent=results.recorded_names()))


def understood_games(results: _native.Results) -> "pd.DataFrame":
    import pandas as pd

    tables = [pd.DataFrame({"agent": name, **dict(columns)}) for name, columns in results.games()]
    return pd.concat(tables, ignore_index=True)


def read_moves(export: Path, run: Path) -> Decisions:
    moves = read_table(export)
    size = _board_size(run, set(moves["agent"]))
    games = moves.groupby(["agent", "game"], sort=False)["reward"]
    single = moves.reindex(columns=["value", "lost", "discount", "searched_board", "unit"])
    value, lost, discount = np.array(single.iloc[:, :3], np.float32).T.copy()
    searched = single["searched_board"].astype(object).combine_first(moves["board"])

    def by_move(measure: str, dtype: Any = np.float32, empty: float = np.nan) -> NDArray[Any]:
        columns = moves.reindex(columns=[f"{measure}_{name}" for name in MOVE_NAMES])
        return np.array(columns.fillna(empty), dtype, order="C")

    action = moves["move"].map(MOVE_NAMES.index).to_numpy(np.int64, copy=True)
    move_number, rewards = moves["move_number"].to_numpy(np.int64, copy=True), by_move("reward")
    future = _future(rewards[np.arange(len(action)), action], discount, move_number)
    return Decisions(
        agent=moves["agent"].to_numpy(object, copy=True),
        game=moves["game"].to_numpy(np.int64, copy=True),
        move_number=move_number,
        board=_native.parse_boards(moves["board"].tolist(), size),
        action=action,
        reward=moves["reward"].to_numpy(np.int64, copy=True),
        future_score=(games.transform("sum") - games.cumsum()).to_numpy(np.int64, copy=True),
        values=by_move("value"),
        visits=by_move("visits", np.int64, 0),
        policy=by_move("policy"),
        value=value,
        rewards=rewards,
        future_value=(lost + future).astype(np.float32),
        searched_board=_native.parse_boards(searched.tolist(), size),
        unit=single["unit"].to_numpy(object, copy=True),
        lost=lost,
        discount=discount,
    )


def _board_size(run: Path, agents: set[str]) -> str:
    manifest = json.loads(_games_file(run).with_name("manifest.json").read_bytes())
    arenas = manifest.get("arenas", {})
    entries = (entry for entry in manifest["agents"] if entry["name"] in agents)
    size, *others = sorted({arenas.get(it.get("arena"), manifest)["size"] for it in entries})
    if others:
        raise ValueError(
            f"boards of {size} and {others[0]} do not fit one array; run each size by itself"
        )
    return str(size)


def _future(
    reward: NDArray[np.float32], discount: NDArray[np.float32], move_number: NDArray[np.int64]
) -> NDArray[np.float64]:
    """For each move, the discounted rewards of its game's later moves."""
    future = np.zeros(len(reward))
    # All games go back together, from their last moves.
    rows = np.flatnonzero(np.roll(move_number, -1) == 0)
    while len(rows := rows[move_number[rows] > 0]):
        future[rows - 1] = reward[rows] + discount[rows] * future[rows]
        rows -= 1
    return future


def _games_file(path: Path) -> Path:
    return path / "games.csv" if path.is_dir() else path


def _whole_lines(content: bytes) -> bytes:
    """A run that is under way may be in the middle of a line. An editor may leave one unended."""
    header, _, _ = content.partition(b"\n")
    ended, _, last = content.rpartition(b"\n")
    return content if last.count(b",") >= header.count(b",") else ended
