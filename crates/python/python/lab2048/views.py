"""What agents and rules in Python are shown.

For a rule with `batched = True`, every field has one more axis in front, with a row for each game.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab2048._checks import Boards

Floats = NDArray[np.float32]

MOVE_NAMES = ("up", "right", "down", "left")
_LEAST = np.finfo(np.float64).min


class Draws:
    """The generator of a batched rule. Each row's numbers come from that row's own game."""

    def __init__(self, seeds: NDArray[np.uint64]) -> None:
        self._state = seeds

    def random(self, size: int | None = None) -> NDArray[np.float64]:
        """For each row one number from 0 to 1, or `size` of them."""
        if size is not None:
            return np.stack([self.random() for _ in range(size)], axis=-1)
        # SplitMix64, since numpy's generators cannot draw from many seeds at once.
        self._state = bits = self._state + np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        numbers: NDArray[np.float64] = ((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) / 2**53
        return numbers


@dataclass(frozen=True, eq=False)
class Turn:
    """What an agent sees when it is its move. The arrays have a place for each of the four."""

    board: Boards
    """The true tiles, unless the agent has a `downgrade`."""
    legal: NDArray[np.bool_]
    afterstates: Boards
    rewards: NDArray[np.int64]
    rng: np.random.Generator
    """Seeded for this game. Results repeat only if all draws come from it."""
    four_chance: float
    """The chance that a spawn is a 4, in the game that the agent believes in."""


@dataclass(frozen=True, eq=False)
class Moves:
    """The moves of one board in the search tree. The arrays have a place for each of the four.

    Values count from a lost game, which is 0 here whatever the evaluator's `lost` is.
    """

    legal: NDArray[np.bool_]
    afterstates: Boards
    """Empty boards where a move is illegal."""
    visits: Floats
    worths: Floats
    """The reward plus the afterstate's value, or NaN for a move that is illegal or unevaluated."""
    scaled_worths: Floats
    """The same over the search's scale. An unevaluated move counts as `untried` says."""
    priors: Floats
    depth: int | NDArray[np.int64]
    """The number of moves between the root and this board."""
    own_value: float | Floats
    """What a `policy_value` evaluator said of this board, or NaN."""
    rng: np.random.Generator | Draws
    """Seeded for this game, in `select`. Results repeat only if all draws come from it."""

    def best(self, scores: NDArray[Any]) -> Any:
        """The legal move of highest score. The first wins a tie."""
        return _best(scores, self.legal, "a legal move")


@dataclass(frozen=True, eq=False)
class Spawns:
    """The spawns on one afterstate: for each empty cell in order, the 2 and then the 4.

    The arrays have 30 places, and those that are left over have the probability 0.
    """

    afterstate: Boards
    probabilities: Floats
    visits: Floats
    values: Floats
    """Those of the boards that they give, or NaN for one that has none yet."""
    own_value: float | Floats
    """What the evaluator said of the afterstate itself, or NaN."""
    own_visits: float | Floats
    """The simulations behind that."""
    rng: np.random.Generator | Draws
    """Seeded for this game, in `pick`. Results repeat only if all draws come from it."""

    def best(self, scores: NDArray[Any]) -> Any:
        """The possible spawn of highest score. The first wins a tie."""
        return _best(scores, self.probabilities > 0, "a possible spawn")


@dataclass(frozen=True, eq=False)
class Visit:
    """How one descent of the search turned out, at one of its moves."""

    afterstate: Boards
    action: int
    depth: int
    outcome: float
    """The rewards from this move down, plus the value found at the end."""
    scaled_outcome: float
    visits: int
    """How many simulations the outcome stands for."""


def _best(scores: NDArray[Any], allowed: NDArray[np.bool_], what: str) -> Any:
    # Minus infinity is raised, so that it still beats what is not allowed.
    masked = np.where(allowed, np.maximum(scores, _LEAST, dtype=np.float64), -np.inf)
    if np.isnan(masked).any():
        raise ValueError(f"{what} has the score NaN: {scores}")
    return masked.argmax(axis=-1)
