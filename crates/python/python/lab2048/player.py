"""Asking any agent about boards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lab2048 import _native
from lab2048._checks import Boards, Positions, chance, max_exponent, one_of, positions, whole_number
from lab2048._config import Config, source
from lab2048._listener import Listener
from lab2048.extensions import registered


@dataclass(frozen=True, eq=False)
class Node:
    """A node of a search tree. Boards and afterstates alternate from the root down."""

    board: Boards = field(repr=False)
    """The tiles as the search saw them, so the large ones are halved if it downgrades."""
    action: int | None
    """The move that led here, if this is an afterstate."""
    reward: float
    """The reward of that move, as the search counted it."""
    probability: float | None
    """The chance of the spawn that led here, if one did."""
    value: float
    """What is still to come from here, without the reward on the way in."""
    visits: int
    hidden_children: int
    """How many children were left out."""
    children: list["Node"] = field(default_factory=list, repr=False)
    prior: float | None = None
    """That of the move that led here, if the search uses priors."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """What an agent makes of one board, or of each in an array of them."""

    action: NDArray[np.int64]
    """`(...)`: its move, or -1 where the game is over."""
    values: NDArray[np.float64]
    """`(..., 4)`: each move's reward plus the value of its afterstate, or NaN if it has none."""
    visits: NDArray[np.int64]
    """`(..., 4)`: the simulations that each value rests on."""
    rewards: NDArray[np.float32]
    """`(..., 4)`: each move's reward as the search counts it, or NaN if it is illegal."""
    policy: NDArray[np.float32]
    """`(..., 4)`: the search's target for training a policy, or NaN if it grows no tree."""
    value: NDArray[np.float64]
    """`(...)`: its value of the board, or NaN if it has none."""
    descents: NDArray[np.int64]
    """`(...)`: the walks from the root, which papers call simulations."""
    simulations: NDArray[np.int64]
    """`(...)`: the evaluations of leaves."""
    depth: NDArray[np.int64]
    """`(...)`: the most moves that its tree looks ahead, or 0 without a tree."""
    nodes: NDArray[np.int64]
    """`(...)`: the nodes of its tree."""
    tree: Node | None = None
    """The top of the search tree, if that was asked for."""


class Player:
    """An agent, with whatever it needs loaded, trained or solved.

    Args:
        agent: A spec as `lab analyze --agent` takes it, such as `"mcts:budget.simulations=100"`,
            or the agent's table as a dict. With a `config`, it is the name of one of its agents.
        size: `WIDTHxHEIGHT`. It is 4x4 unless this or the config says otherwise.
        four_chance: The chance that a spawn is a 4. It is 0.1 unless this or the config says so.
        largest_tile: 65536 unless this or the config says 32768, which keeps 32768s from merging.
        config: An experiment's name, path or dict.
    """

    def __init__(
        self,
        agent: str | Mapping[str, Any],
        *,
        size: str | None = None,
        four_chance: float | None = None,
        largest_tile: int | None = None,
        config: Config | None = None,
    ) -> None:
        if isinstance(agent, Mapping):
            if config is not None:
                raise TypeError("with a `config`, the agent is the name of one of its agents")
            agent, config = "agent", {"agents": {"agent": agent}}
        elif not isinstance(agent, str):
            raise TypeError(f'an agent is a spec such as "mcts", or a dict, not {agent!r}')
        one_of("largest_tile", largest_tile, (None, 32768, 65536))
        four_chance = None if four_chance is None else chance(four_chance)
        rules = {"size": size, "four_chance": four_chance, "largest_tile": largest_tile}
        overrides = {key: value for key, value in rules.items() if value is not None}
        given = None if config is None else source(config, overrides)
        played = {"size": "4x4", "four_chance": 0.1, "largest_tile": 65536} | overrides
        self._arguments: tuple[Any, Any, Any] = (agent, tuple(played.values()), given)
        self._build()

    @property
    def size(self) -> str:
        """The size of the boards that it plays on."""
        return self._native.rules()[0]

    @property
    def four_chance(self) -> float:
        """The chance that a spawn is a 4."""
        return self._native.rules()[1]

    @property
    def largest_tile(self) -> int:
        """The tile that no longer merges."""
        return self._native.rules()[2]

    @property
    def unit(self) -> Literal["score", "lifetime", "merit"]:
        """What its values measure: points, how long the game lasts, or nothing but an order."""
        return self._native.unit()

    def analyze(
        self, boards: Positions, *, seed: int = 1, tree: int = 0, keep_tree: bool = False
    ) -> Analysis:
        """Searches each board. A Python evaluator gets the leaves of many boards at once.

        Args:
            boards: One board or many, as text, exponents or the `Path` of a file of boards.
            seed: With a board's place in the array, it settles the agent's random draws.
            tree: For a single board, how many of the most visited nodes to return.
            keep_tree: Takes each place of the array for one game from call to call, so that its
                search goes on from the last one's tree. Only the first such call reads the `seed`.
        """
        flat, leading = positions(
            boards, self.size, self.four_chance, max_exponent(self.largest_tile)
        )
        if whole_number("tree", tree, 0, 2**32) and len(flat) != 1:
            raise ValueError(f"a tree is given for a single board, not for {len(flat)}")
        arrays = self._native.analyze(flat, whole_number("seed", seed, 0), bool(keep_tree))
        root = None
        if tree and arrays["action"][0] >= 0 and not (root := self._native.tree(Node, tree)):
            raise ValueError("this agent grows no tree; `mcts` does")
        shaped = {name: it.reshape(leading + it.shape[1:])[()] for name, it in arrays.items()}
        return Analysis(**shaped, tree=root)

    def _build(self) -> None:
        self._native = _native.Player(*self._arguments, registered(), Listener())

    def __getstate__(self) -> dict[str, Any]:
        return {"_arguments": self._arguments}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build()
