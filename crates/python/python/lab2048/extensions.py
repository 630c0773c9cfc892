"""Evaluators, agents and selection rules that are written in Python.

A decorator registers its function or class under a name, which `run`, `Player` and `main` then
accept wherever they accept a built-in one. Registering a name again replaces it. A keyword argument
whose default is a `bool`, `int`, `float` or `str` becomes a parameter that a config can set, sweep
and tune.

The code is only ever called on the thread that called the lab, so it need not be thread-safe.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from lab2048 import _native
from lab2048._checks import Boards, packed
from lab2048.boards import format_board

Floats = NDArray[np.float32]
Argument = bool | int | float | str
Arguments = list[tuple[str, Argument]]

MOVE_NAMES = ("up", "right", "down", "left")
# For each set of moves, given as one bit for each.
_LEGAL = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.bool_)
# The keys that the lab itself reads in the same table of a config.
_RESERVED = {
    "evaluator": {"kind", "games"},
    "agent": {"kind", "like", "sweep", "downgrade", "endgame"},
    "selection": {"kind", "like", "sweep", "selection", "evaluator", "budget"},
}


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
    """The moves of one board in the search tree. The arrays have a place for each of the four."""

    legal: NDArray[np.bool_]
    afterstates: Boards
    """Empty boards where a move is illegal."""
    visits: Floats
    worths: Floats
    """The reward plus the afterstate's value, or NaN for a move that is illegal or unevaluated."""
    scaled_worths: Floats
    """The same over the search's scale. A legal move that is unevaluated counts as the best."""
    priors: Floats
    depth: int
    """The number of moves between the root and this board."""
    rng: np.random.Generator
    """Seeded for this game. Results repeat only if all draws come from it."""

    def best(self, scores: NDArray[Any]) -> int:
        """The legal move of highest score. The first wins a tie."""
        legal = np.flatnonzero(self.legal)
        if np.isnan(scores[legal]).any():
            raise ValueError(f"a legal move has the score NaN: {scores}")
        return int(legal[scores[legal].argmax()])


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


class Agent(Protocol):
    """What `agent` asks of a class."""

    def choose(self, turn: Turn, /) -> SupportsIndex: ...


class Selection(Protocol):
    """What `selection` asks of a class."""

    def select(self, moves: Moves, /) -> SupportsIndex: ...


EvaluatorT = TypeVar("EvaluatorT", bound=Callable[..., Any])
AgentT = TypeVar("AgentT", bound=Agent)
SelectionT = TypeVar("SelectionT", bound=Selection)


def evaluator(name: str) -> Callable[[EvaluatorT], EvaluatorT]:
    """Registers a function as `evaluator.kind = name`, for any agent that searches.

    It takes an `(n, height, width)` array of afterstates, which come from many games at once. It
    returns their `(n,)` values: the score that is still to come, without the slide's own reward.
    It may return `(values, priors)`, with a weight of at least 0 for each afterstate. The search
    divides the weights of one board's moves by their sum.
    """
    _check_name("evaluator", name)

    def register(function: EvaluatorT) -> EvaluatorT:
        def start(arguments: Arguments, _seed: int) -> object:
            return partial(_evaluate, name, partial(function, **dict(arguments)))

        if inspect.isclass(function) or not callable(function):
            raise TypeError(f"the evaluator `{name}` must be a function of afterstates")
        _register("evaluator", name, function, start)
        return function

    return register


def agent(name: str) -> Callable[[type[AgentT]], type[AgentT]]:
    """Registers a class as `kind = name`. Each game gets a new instance.

    Its method `choose` takes a `Turn`, and returns a legal action.
    """
    return _class_decorator("agent", name, "choose")


def selection(name: str) -> Callable[[type[SelectionT]], type[SelectionT]]:
    """Registers a class as the rule `selection = name` of `mcts`. Each game gets a new instance.

    Its method `select` takes `Moves`, and returns the legal action that a descent follows. If it
    has a method `observe`, that takes a `Visit` for each move of each descent. If it sets
    `uses_priors = True`, the search asks the evaluator for priors.
    """
    return _class_decorator("selection", name, "select")


@dataclass(frozen=True)
class Kind:
    """A registered name, as the Rust half reads it."""

    role: str
    name: str
    help: str
    source: str | None
    defaults: Arguments
    uses_priors: bool
    observes: bool
    start: Callable[[Arguments, int], object]


_kinds: dict[tuple[str, str], Kind] = {}


def registered() -> list[Kind]:
    return list(_kinds.values())


def _check_name(role: str, name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f'the decorator takes a name, as in `@lab2048.{role}("mine")`')
    if not re.fullmatch(r"[^\W\d][\w-]*", name):
        raise ValueError(f"a name is a letter, and then letters, digits, `_` or `-`, not {name!r}")
    if name in _native.built_in_names(role):
        raise ValueError(f"`{name}` is the name of a built-in {role}")


def _class_decorator(role: str, name: str, method: str) -> Callable[[Any], Any]:
    _check_name(role, name)

    def register(kind: Any) -> Any:
        def start(arguments: Arguments, seed: int) -> object:
            return _Instance(f"the {role} `{name}`", kind(**dict(arguments)), seed)

        if not inspect.isclass(kind) or not callable(getattr(kind, method, None)):
            raise TypeError(f"the {role} `{name}` must be a class with a method `{method}`")
        _register(role, name, kind, start)
        return kind

    return register


def _register(role: str, name: str, code: Any, start: Callable[[Arguments, int], object]) -> None:
    summary = (code.__doc__ or "").strip().partition("\n")[0].rstrip(".") or "Written in Python"
    uses_priors, observes = bool(getattr(code, "uses_priors", False)), hasattr(code, "observe")
    defaults = _defaults(role, name, code)
    _kinds[role, name] = Kind(
        role, name, summary, _source(code), defaults, uses_priors, observes, start
    )


def _source(code: Any) -> str | None:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return None


def _defaults(role: str, name: str, code: Any) -> Arguments:
    parameters = list(inspect.signature(code).parameters.values())
    if role == "evaluator" and not parameters:
        raise TypeError(f"the evaluator `{name}` must take an array of afterstates")
    defaults: Arguments = []
    for parameter in parameters[role == "evaluator" :]:
        key, default = parameter.name, parameter.default
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if default is parameter.empty:
            raise TypeError(f"the argument `{key}` of the {role} `{name}` needs a default")
        if not isinstance(default, Argument) or parameter.kind is parameter.POSITIONAL_ONLY:
            continue
        if key in _RESERVED[role]:
            raise ValueError(f"`{key}` is a key of the lab's own, so `{name}` cannot take it")
        if isinstance(default, int) and not 0 <= default < 2**32:
            raise ValueError(f"a whole `{key}` is from 0 to 2**32 - 1; write {float(default)}")
        defaults.append((key, default))
    return defaults


def _evaluate(
    name: str, function: Callable[[Boards], Any], afterstates: Boards
) -> tuple[Floats, Floats | None]:
    answer = function(afterstates)
    has_priors = isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[0]) > 0
    values, priors = answer if has_priors else (answer, None)
    return (
        _numbers(name, "value", values, afterstates),
        None if priors is None else _numbers(name, "prior", priors, afterstates),
    )


def _numbers(name: str, what: str, given: Any, afterstates: Boards) -> Floats:
    array, count = np.asarray(given), len(afterstates)
    if array.dtype.kind not in "fiub":
        found = array.dtype if array.ndim else type(given).__name__
        raise TypeError(f"the evaluator `{name}` must return {what}s as numbers, not {found}")
    if array.shape != (count,):
        raise ValueError(
            f"the evaluator `{name}` was given {count} afterstates, so its {what}s must have "
            f"the shape ({count},), not {array.shape}"
        )
    with np.errstate(over="ignore"):
        numbers = packed(array, np.float32)
    is_sound = np.isfinite(numbers) if what == "value" else np.isfinite(numbers) & (numbers >= 0)
    if not is_sound.all():
        index = is_sound.argmin()
        wanted = "a finite 32-bit number" + (" of at least 0" if what == "prior" else "")
        raise ValueError(
            f"the evaluator `{name}` gave the {what} {array[index]}, which is not {wanted}, to "
            f"this afterstate:\n{format_board(afterstates[index])}"
        )
    return numbers


class _Instance:
    """One game's agent or rule. It turns Rust's arrays into what the user's class expects."""

    def __init__(self, title: str, instance: Any, seed: int) -> None:
        self.title, self.instance, self.rng = title, instance, np.random.default_rng(seed)

    def choose(self, boards: Boards, rewards: NDArray[np.int64], legal: int, chance: float) -> int:
        turn = Turn(boards[0], _LEGAL[legal].copy(), boards[1:], rewards, self.rng, chance)
        return self._checked(self.instance.choose(turn), legal)

    def select(self, afterstates: Boards, numbers: Floats, legal: int, depth: int) -> int:
        visits, worths, scaled, priors = numbers.reshape(4, 4)
        mask = _LEGAL[legal].copy()
        moves = Moves(mask, afterstates, visits, worths, scaled, priors, depth, self.rng)
        return self._checked(self.instance.select(moves), legal)

    def observe(self, afterstates: Boards, numbers: tuple[int, int, float, float, int]) -> None:
        self.instance.observe(Visit(afterstates[0], *numbers))

    def _checked(self, answer: Any, legal: int) -> int:
        if np.ndim(answer) or isinstance(answer, bool) or not isinstance(answer, SupportsIndex):
            raise TypeError(f"{self.title} must return an action from 0 to 3, not {answer!r}")
        action = answer.__index__()
        if not (0 <= action < 4 and legal >> action & 1):
            allowed = ", ".join(f"{n} {MOVE_NAMES[n]}" for n in np.flatnonzero(_LEGAL[legal]))
            raise ValueError(f"{self.title} chose {action}, but the legal actions are {allowed}")
        return action
