"""Turns Rust's arrays into what the user's code expects, and checks what that code returns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab2048._checks import Boards, packed
from lab2048.boards import format_board
from lab2048.views import MOVE_NAMES, Draws, Floats, Moves, Spawns, Turn, Visit

Function = Callable[[Boards], Any]

# For each set of moves, given as one bit for each.
_LEGAL = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.bool_)


def of_afterstates(
    title: str, function: Function, afterstates: Boards, is_network: bool
) -> tuple[Floats, Floats | None]:
    answer, shape = function(afterstates), (len(afterstates),)
    has_priors = isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[0]) > 0
    values, priors = answer if has_priors else (answer, None)
    values = _finite(title, "value", values, shape, afterstates, "afterstate")
    if priors is not None:
        priors = _finite(title, "prior", priors, shape, afterstates, "afterstate")
    # A network may predict less than nothing, which `ntuple` reads as 0 too.
    return np.maximum(values, 0) if is_network else values, priors


def of_boards(title: str, function: Function, boards: Boards) -> tuple[Floats, Floats]:
    answer, count = function(boards), len(boards)
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise TypeError(f"{title} must return `(values, policy)`, not {type(answer).__name__}")
    values = np.asarray(answer[0])
    # That is what a network's last layer gives.
    values = values[:, 0] if values.shape == (count, 1) else values
    values = _finite(title, "value", values, (count,), boards, "board")
    # The search checks the weights, once it has dropped those of illegal moves.
    return values, _numbers(title, "policy", answer[1], (count, 4))


def _numbers(title: str, what: str, given: Any, shape: tuple[int, ...]) -> Floats:
    array = np.asarray(given)
    if array.dtype.kind not in "fiub":
        found = array.dtype if array.ndim else type(given).__name__
        raise TypeError(f"{title} must return its {what} as numbers, not {found}")
    if array.shape != shape:
        raise ValueError(
            f"{title} was given {shape[0]} positions, so its {what} must have the shape {shape}, "
            f"not {array.shape}"
        )
    with np.errstate(over="ignore"):
        return packed(array, np.float32)


def _finite(
    title: str, what: str, given: Any, shape: tuple[int, ...], boards: Boards, noun: str
) -> Floats:
    numbers = _numbers(title, f"{what}s", given, shape)
    is_sound = np.isfinite(numbers) if what == "value" else np.isfinite(numbers) & (numbers >= 0)
    if not is_sound.all():
        index = is_sound.argmin()
        wanted = "a finite 32-bit number" + (" of at least 0" if what == "prior" else "")
        raise ValueError(
            f"{title} gave the {what} {np.asarray(given)[index]}, which is not {wanted}, to this "
            f"{noun}:\n{format_board(boards[index])}"
        )
    return numbers


class AgentAdapter:
    """One game's agent."""

    def __init__(self, title: str, agent: Any, seed: int) -> None:
        self.title, self.agent, self.rng = title, agent, np.random.default_rng(seed)

    def choose(self, boards: Boards, rewards: NDArray[np.int64], legal: int, chance: float) -> int:
        turn = Turn(boards[0], _LEGAL[legal].copy(), boards[1:], rewards, self.rng, chance)
        return _choice(self.title, self.agent.choose(turn), _LEGAL[legal])


class RuleAdapter:
    """One game's rule, or that of all games if it is `batched`."""

    def __init__(self, title: str, rule: Any, role: str) -> None:
        self.title, self.rule, self.is_chance = title, rule, role == "chance"
        self.rng, self.is_seeded = np.random.default_rng(0), False

    def answer_all(
        self,
        question: str,
        adapters: list["RuleAdapter"],
        afterstates: Boards,
        numbers: Floats,
        seeds: NDArray[np.uint64],
    ) -> Floats:
        """The `choice` or the `value` for each game that waits, from the rule of that game."""
        count, title = len(adapters), self.title
        method = "value" if question == "value" else "pick" if self.is_chance else "select"
        view: Callable[..., Any] = Spawns if self.is_chance else Moves
        unpack = _spawns if self.is_chance else _moves
        allowed, fields = unpack(afterstates, numbers.reshape(count, -1))
        if getattr(self.rule, "batched", False):
            answers = getattr(self.rule, method)(view(*fields, Draws(seeds)))
        else:
            fields = [it.tolist() if it.ndim == 1 else it for it in fields]
            rows = zip(adapters, seeds.tolist(), *fields, strict=True)
            answers = [
                getattr(it.rule, method)(view(*row, it.seeded(seed))) for it, seed, *row in rows
            ]
        if question == "value":
            values = _numbers(title, "values", answers, (count,))
            if not np.isfinite(values).all():
                raise ValueError(f"{title} gave the value {values[np.isfinite(values).argmin()]}")
            return values
        return _choices(title, answers, allowed)

    def seeded(self, seed: int) -> np.random.Generator:
        if seed and not self.is_seeded:
            self.rng, self.is_seeded = np.random.default_rng(seed), True
        return self.rng

    def observe(self, afterstates: Boards, numbers: tuple[int, int, float, float, int]) -> None:
        self.rule.observe(Visit(afterstates[0], *numbers))


def _moves(afterstates: Boards, rows: Floats) -> tuple[NDArray[np.bool_], list[Any]]:
    """The legal moves, and the fields of `Moves`."""
    legal, *by_move = (rows[:, first : first + 4] for first in range(0, 20, 4))
    afterstates = afterstates.reshape(len(rows), 4, *afterstates.shape[1:])
    return legal > 0, [legal > 0, afterstates, *by_move, rows[:, 20].astype(np.int64), rows[:, 21]]


def _spawns(afterstates: Boards, rows: Floats) -> tuple[NDArray[np.bool_], list[Any]]:
    """The possible spawns, and the fields of `Spawns`."""
    by_spawn = [rows[:, first : first + 30] for first in range(0, 90, 30)]
    return by_spawn[0] > 0, [afterstates, *by_spawn, rows[:, 90], rows[:, 91]]


def _choices(title: str, answers: Any, allowed: NDArray[np.bool_]) -> Floats:
    count, places = allowed.shape
    if isinstance(answers, list) and len(answers) == count:
        checked = [_choice(title, *row) for row in zip(answers, allowed, strict=True)]
        return np.array(checked, np.float32)
    numbers, array = _numbers(title, "choices", answers, (count,)), np.asarray(answers)
    is_whole = array.dtype.kind in "iu"
    if not (is_whole and (allowed & (array[:, None] == np.arange(places))).any(axis=1).all()):
        return _choices(title, list(array), allowed)
    return numbers


def _choice(title: str, answer: Any, allowed: NDArray[np.bool_]) -> int:
    is_move = len(allowed) == len(MOVE_NAMES)
    is_whole = not isinstance(answer, bool | np.bool_) and hasattr(answer, "__index__")
    if not is_whole or getattr(answer, "shape", ()) != ():
        wanted = "an action from 0 to 3" if is_move else "the number of a spawn"
        raise TypeError(f"{title} must return {wanted}, not {answer!r}")
    choice: int = answer.__index__()
    if not (0 <= choice < len(allowed) and allowed[choice]):
        places = np.flatnonzero(allowed)
        names = ", ".join(f"{n} {MOVE_NAMES[n]}" if is_move else str(n) for n in places)
        what = "legal actions" if is_move else "possible spawns"
        raise ValueError(f"{title} chose {choice}, but the {what} are {names}")
    return choice
