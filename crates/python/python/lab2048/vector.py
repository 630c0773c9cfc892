"""Many games in one Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from lab2048._checks import MAX_SEED, Boards, Positions, one_of, whole_number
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
from lab2048.envs import GameEnv

MAX_ENVS = 2**22


class GameVectorEnv(VectorEnv[Boards, Any, Any]):
    """`num_envs` games that are stepped in one call to Rust, and behave as in a `SyncVectorEnv`.

    It takes the arguments of `GameEnv`, and these:

    Args:
        autoreset_mode: When a game that has ended is replaced. By default that is at the next
            step, which ignores its action. With `SameStep`, its last board and info are in
            `final_obs` and `final_info`. With `Disabled`, it stays as it is until `reset`.
        max_episode_steps: Truncates a game after this many actions, illegal ones included.
    """

    metadata = {**GameEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        size: str = "4x4",
        start: Positions | None = None,
        four_chance: float = 0.1,
        largest_tile: int = 65536,
        illegal: Illegal = "ignore",
        max_illegal: int = MAX_ILLEGAL,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        self.num_envs = count = whole_number("num_envs", num_envs, 1, MAX_ENVS)
        max_steps = MAX_SEED if max_episode_steps is None else max_episode_steps
        max_steps = whole_number("max_episode_steps", max_steps, 1)
        one_of("render_mode", render_mode, (None, *RENDER_MODES))
        if not isinstance(autoreset_mode, AutoresetMode):
            one_of("autoreset_mode", autoreset_mode, [mode.value for mode in AutoresetMode])
        self.autoreset_mode, self.render_mode = AutoresetMode(autoreset_mode), render_mode
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._games = Games(
            count, size, start, four_chance, largest_tile, illegal, max_illegal, max_steps
        )
        self.single_observation_space, self.single_action_space = self._games.space(), Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._every_board = np.ones(count, np.bool_)
        self._seen: object = None
        # Each board as an environment, once `call` needs that, and the seed of its `np_random`.
        self._boards: list[GameEnv] = []
        self._seeds: dict[int, int] = {}
        # Looking at every board's generator is slow, so it waits until someone has had them.
        self._has_lent_generators = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Boards, Info]:
        """Starts a game on every board, or on those of the option `reset_mask`.

        One seed for all boards shares out the lab's games: board `i` plays `i`, `i + num_envs` and
        so on. Otherwise each board is reset as a `GameEnv` is, with its own seed from a list, or
        with `seed + i` beside a mask. The option `board` may hold a position for each board.
        """
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        chosen = self._every_board.copy() if mask is None else self._checked_mask(mask)
        slots = np.flatnonzero(chosen).tolist()
        boards, game = self._games.options(options, self.num_envs)
        seeds = self._seeds_of(slots, seed)
        if mask is not None or not isinstance(seed, int | np.integer):
            self._follow_np_random()
            self._games.native.seed([(slot, own, 0) for slot, own in seeds.items()], 1)
        else:
            super().reset(seed=seeds[0])
            self._seen = fingerprint(self.np_random)
            self._games.native.seed([(slot, seeds[0], slot) for slot in slots], self.num_envs)
        self._seeds |= seeds
        for slot in seeds if self._boards else ():
            self._boards[slot]._seed_np_random(seeds[slot])
        self._games.reset(slots, None if boards is None else boards[chosen], game)
        boards, masks, scores, numbers = self._view()
        view = (boards, masks * chosen[:, None], scores * chosen, numbers * chosen)
        return self._observe(view, np.zeros(self.num_envs, np.bool_), chosen)

    def step(self, actions: ArrayLike) -> tuple[Boards, NDArray[np.float64], Flags, Flags, Info]:
        """Plays one action on each board. If any action is refused, none is played."""
        games = self._games.started()
        self._follow_np_random()
        (rewards, terminated, truncated, illegal), view, last_view = games.step(
            0,
            checked_actions(actions, (self.num_envs,)),
            self.autoreset_mode is not AutoresetMode.DISABLED,
            self.autoreset_mode is AutoresetMode.SAME_STEP,
            self._games.refuses_illegal,
        )
        boards, info = self._observe(view, illegal, self._every_board.copy())
        if last_view is not None:
            ended = terminated | truncated
            slots, finals = ended.nonzero()[0], np.empty(self.num_envs, object)
            finals[slots] = np.fromiter(last_view[0][slots], object, len(slots))
            info["illegal"], info["final_obs"] = illegal & ~ended, finals
            info["final_info"] = _info(last_view, illegal & ended, ended)
            info["_final_obs"] = info["_final_info"] = ended
        return boards, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Which actions are legal, as a `(num_envs, 4)` array of booleans."""
        return self._view()[1].astype(np.bool_)

    def render(self) -> Any:
        """A tuple with a frame for each board."""
        return tuple(frame(board, self.render_mode) for board in self._view()[0])

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Calls a method of each board's `GameEnv`, or reads an attribute of it."""
        found = [getattr(board, name) for board in self._boards_for(name)]
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Reads an attribute of each board's `GameEnv`."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Sets an attribute of each board's `GameEnv`, to its own value from a list or to one."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"{len(values)} values were given for {self.num_envs} boards")
        for board, value in zip(self._boards_for(name), values, strict=True):
            setattr(board, name, value)

    def _boards_for(self, attribute: str) -> list[GameEnv]:
        self._has_lent_generators |= attribute in ("np_random", "unwrapped")
        for slot in range(len(self._boards), self.num_envs):
            board = GameEnv.__new__(GameEnv)
            board._join(self._games, slot, self.render_mode)
            board._seed_np_random(self._seeds.get(slot))
            board.spec = self.spec
            self._boards.append(board)
        return self._boards

    def _follow_np_random(self) -> None:
        if self._seen != fingerprint(self.np_random):
            seeds = self.np_random.integers(2**63, size=self.num_envs).tolist()
            self._games.native.seed([(slot, seed, 0) for slot, seed in enumerate(seeds)], 1)
            self._seen = fingerprint(self.np_random)
        for board in self._boards if self._has_lent_generators else ():
            board._follow_np_random()

    def _checked_mask(self, given: ArrayLike) -> Flags:
        self._games.started()
        mask = np.array(given)
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"`reset_mask` must be an array of {self.num_envs} booleans")
        return mask

    def _seeds_of(self, slots: list[int], seed: Any) -> dict[int, int]:
        """The seed of each of these slots that is given one."""
        if seed is None:
            return {}
        if not np.ndim(seed):
            first = whole_number("seed", seed, 0)
            return {slot: (first + slot) & MAX_SEED for slot in slots}
        if len(seed) != self.num_envs:
            raise ValueError(f"{len(seed)} seeds were given for {self.num_envs} boards")
        return {at: whole_number("seed", seed[at], 0) for at in slots if seed[at] is not None}

    def _view(self) -> View:
        return self._games.started().view(0, self.num_envs)

    def _observe(self, view: View, illegal: Flags, valid: Flags) -> tuple[Boards, Info]:
        if self.render_mode == "human":
            self.render()
        return view[0], _info(view, illegal, valid)


def _info(view: View, illegal: Flags, valid: Flags) -> Info:
    """Gymnasium's wrappers look under `_key` for the boards to which `key` applies."""
    return {
        "action_mask": view[1],
        "score": view[2],
        "game": view[3],
        "illegal": illegal,
        "_action_mask": valid,
        "_score": valid,
        "_game": valid,
        "_illegal": valid,
    }
