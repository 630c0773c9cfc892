"""The Gymnasium environment `lab2048/Game-v0`."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from lab2048._checks import Boards, Positions, one_of, whole_number
from lab2048._games import (
    MAX_ILLEGAL,
    RENDER_MODES,
    Flags,
    Games,
    Illegal,
    Info,
    View,
    checked_actions,
    fingerprint,
    frame,
)


class GameEnv(gymnasium.Env[Boards, SupportsIndex]):
    """One game of 2048.

    An observation is a `(height, width)` array of exponents. The actions are 0 up, 1 right, 2 down
    and 3 left, and the reward is the sum of the tiles that the move made. `info` holds
    `action_mask`, `score`, `game` and `illegal`.

    `np_random` decides the spawns. Left as a seed made it, it gives the lab's games of that seed.
    Once it is replaced or drawn from, all spawns to come follow from a new seed, drawn from it.

    Args:
        size: `WIDTHxHEIGHT`, each from 2 to 4.
        start: One position or several, as text, exponents or the `Path` of a book. The seed
            shuffles them, and the games start from each in turn, as in an experiment.
        four_chance: The chance that a spawn is a 4, from 0 to 1.
        largest_tile: 65536, or 32768 to keep two 32768s from merging.
        illegal: A move that changes nothing has the reward 0 and spawns no tile. It is otherwise
            ignored, or terminates the game, or raises `ValueError`.
        max_illegal: Truncates a game after this many illegal actions in a row.
        render_mode: `ansi` gives text, `human` prints it, and `rgb_array` gives a picture.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        *,
        size: str = "4x4",
        start: Positions | None = None,
        four_chance: float = 0.1,
        largest_tile: int = 65536,
        illegal: Illegal = "ignore",
        max_illegal: int = MAX_ILLEGAL,
        render_mode: str | None = None,
    ) -> None:
        one_of("render_mode", render_mode, (None, *RENDER_MODES))
        self._join(
            Games(1, size, start, four_chance, largest_tile, illegal, max_illegal), 0, render_mode
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        """Starts game 0 of `seed`, with the spawns that it has in the lab, or else the next game.

        The option `game` chooses the game's number, and `board` its start position.
        """
        boards, game = self._games.options(options or {}, 1)
        if seed is None:
            self._follow_np_random()
        else:
            seed = whole_number("seed", seed, 0)
            self._seed_np_random(seed)
            self._games.native.seed([(self._slot, seed, 0)], 1)
        self._games.reset([self._slot], boards, game)
        return self._observe(self._view(), illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Boards, float, bool, bool, Info]:
        """Slides and spawns. A game that has ended stays as it is until `reset`."""
        games, actions = self._games.started(), checked_actions(action, ())
        self._follow_np_random()
        outcome, view, _ = games.step(
            self._slot, actions, False, False, self._games.refuses_illegal
        )
        reward, terminated, truncated, illegal = outcome
        board, info = self._observe(view, illegal.item())
        return board, reward.item(), terminated.item(), truncated.item(), info

    def action_masks(self) -> Flags:
        """Which of the four actions are legal, in the form that sb3-contrib asks for."""
        mask: Flags = self._view()[1][0].astype(np.bool_)
        return mask

    def render(self) -> Any:
        """Shows the board as `render_mode` says."""
        return frame(self._view()[0][0], self.render_mode)

    def _join(self, games: Games, slot: int, render_mode: str | None) -> None:
        """Makes this the environment of one slot, which may be a vector environment's."""
        self._games, self._slot, self.render_mode = games, slot, render_mode
        self.observation_space, self.action_space = games.space(), Discrete(4)
        self._seen: object = None

    def _seed_np_random(self, seed: int | None) -> None:
        super().reset(seed=seed)
        self._seen = fingerprint(self.np_random)

    def _follow_np_random(self) -> None:
        if self._seen != fingerprint(self.np_random):
            self._games.native.seed([(self._slot, int(self.np_random.integers(2**63)), 0)], 1)
            self._seen = fingerprint(self.np_random)

    def _view(self) -> View:
        return self._games.started().view(self._slot, 1)

    def _observe(self, view: View, illegal: bool) -> tuple[Boards, Info]:
        if self.render_mode == "human":
            self.render()
        boards, masks, scores, numbers = view
        info = {"action_mask": masks[0], "score": scores.item(), "game": numbers.item()}
        return boards[0], {**info, "illegal": illegal}
