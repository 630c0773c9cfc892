"""Evaluators, agents and rules of MCTS that are written in Python.

A decorator registers its function or class under a name, which `run`, `Player` and `main` then
accept wherever they accept a built-in one. Registering a name again replaces it. A keyword argument
whose default is a `bool`, `int`, `float` or `str` becomes a parameter that a config can set, sweep
and tune.

Each game gets a new instance of a class. A rule that sets `batched = True` has one instance for all
games instead, whose methods take and return arrays with a row for each game that is waiting.

The code is only ever called on the thread that called the lab, so it need not be thread-safe.
"""

import inspect
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, SupportsIndex, TypeVar

from lab2048 import _adapters, _native
from lab2048._checks import one_of
from lab2048.network import Network
from lab2048.views import Moves, Spawns, Turn

Argument = bool | int | float | str
Arguments = list[tuple[str, Argument]]
Start = Callable[[Arguments, int], object]

# The keys that the lab itself reads in the same table of a config.
_OF_EVALUATORS = {"kind", "games", "lost", "move_reward", "point_reward", "downgrade", "unit"}
_OF_AGENTS = {"kind", "like", "sweep", "downgrade", "endgame"}
_OF_RULES = {"kind", "like", "sweep", "games", "evaluator", "budget"}


class Agent(Protocol):
    """What `agent` asks of a class."""

    def choose(self, turn: Turn, /) -> SupportsIndex: ...


class Selection(Protocol):
    """What `selection` asks of a class."""

    def select(self, moves: Moves, /) -> Any: ...


class Backup(Protocol):
    """What `backup` asks of a class."""

    def value(self, moves: Moves, /) -> Any: ...


class Chance(Protocol):
    """What `chance` asks of a class."""

    def pick(self, spawns: Spawns, /) -> Any: ...


EvaluatorT = TypeVar("EvaluatorT", bound=Callable[..., Any])
AgentT = TypeVar("AgentT", bound=Agent)
SelectionT = TypeVar("SelectionT", bound=Selection)
BackupT = TypeVar("BackupT", bound=Backup)
ChanceT = TypeVar("ChanceT", bound=Chance)


def evaluator(
    name: str,
    *,
    lost: float | None = None,
    move_reward: float | None = None,
    point_reward: float | None = None,
    downgrade: int | None = None,
    network: Network | None = None,
) -> Callable[[EvaluatorT], EvaluatorT]:
    """Registers a function as `evaluator.kind = name`, for any agent that searches.

    It takes an `(n, height, width)` array of afterstates, which come from many games at once. It
    returns their `(n,)` values: what is still to come, without the slide's own reward. It may return
    `(values, priors)`, with a weight of at least 0 for each afterstate. The search divides the
    weights of one board's moves by their sum.

    Args:
        name: What configs call it.
        lost: What a lost game is worth, which is 0 unless given. A value below it stops the run.
        move_reward: The reward for every move. If given, it takes the place of the move's points.
        point_reward: The reward for each point that a move scores, for values on another scale.
        downgrade: The tile from which it wants to see boards with their large tiles halved.
        network: The network whose values it gives, in place of those four. They are then read as
            `ntuple` reads them, with 0 for a value below 0. `network.values` says this by itself.
    """
    _check_name("evaluator", name)
    keywords = (lost, move_reward, point_reward, downgrade)
    if not isinstance(network, Network | None):
        raise TypeError(f"`network` must be a `lab2048.Network`, not {network!r}")

    def register(function: EvaluatorT) -> EvaluatorT:
        owner = network or _network_of(function)
        if owner is not None and any(keyword is not None for keyword in keywords):
            raise ValueError(f"the network of `{name}` says itself how its values are to be read")
        adapter = partial(_adapters.of_afterstates, is_network=owner is not None)
        _register_function("evaluator", name, function, adapter, _stated(*keywords, owner))
        return function

    return register


def policy_value(
    name: str,
    *,
    lost: float | None = None,
    move_reward: float | None = None,
    point_reward: float | None = None,
    downgrade: int | None = None,
) -> Callable[[EvaluatorT], EvaluatorT]:
    """Registers a network of boards, such as that of AlphaZero or PPO, as `evaluator.kind = name`.

    It takes an `(n, height, width)` array of boards to move in, which come from many games at once.
    It returns `(values, policy)`: the `(n,)` values, the next move's reward included, and `(n, 4)`
    weights of at least 0. The search drops illegal moves, and divides the others by their sum. The
    keywords are those of `evaluator`.
    """
    _check_name("evaluator", name)
    stated = _stated(lost, move_reward, point_reward, downgrade)

    def register(function: EvaluatorT) -> EvaluatorT:
        _register_function("policy_value", name, function, _adapters.of_boards, stated)
        return function

    return register


def agent(name: str) -> Callable[[type[AgentT]], type[AgentT]]:
    """Registers a class as `kind = name`.

    Its method `choose` takes a `Turn`, and returns a legal action.
    """
    return _class_decorator("agent", name, "choose")


def selection(name: str) -> Callable[[type[SelectionT]], type[SelectionT]]:
    """Registers a class as the rule `selection = name` of `mcts`.

    Its method `select` takes `Moves`, and returns the legal action that a descent follows. If it
    has a method `observe`, that takes a `Visit` for each move of each descent. If it sets
    `uses_priors = True`, the search asks the evaluator for priors.
    """
    return _class_decorator("selection", name, "select")


def backup(name: str) -> Callable[[type[BackupT]], type[BackupT]]:
    """Registers a class as the rule `backup = name` of `mcts`.

    Its method `value` takes `Moves`, of which at least one has a worth, and returns the board's
    value. That is finite, and not scaled.
    """
    return _class_decorator("backup", name, "value")


def chance(name: str) -> Callable[[type[ChanceT]], type[ChanceT]]:
    """Registers a class as the rule `chance = name` of `mcts`.

    Its method `pick` takes `Spawns`, and returns the number of the spawn that a descent follows.
    The afterstate's value is the mean by visits, unless a method `value` gives it from the `Spawns`.
    If it leaves spawns unseen on purpose, it sets `sees_every_spawn = False`.
    """
    return _class_decorator("chance", name, "pick")


@dataclass(frozen=True)
class Stated:
    """What an evaluator says of its values."""

    lost: float = 0.0
    move_reward: float = 0.0
    point_reward: float = 1.0
    downgrade: int | None = None
    network: _native.Network | None = None


@dataclass(frozen=True)
class Traits:
    """What a rule's class says of itself."""

    batched: bool = False
    uses_priors: bool = False
    observes: bool = False
    has_value: bool = False
    sees_every_spawn: bool = True


@dataclass(frozen=True)
class Kind:
    """A registered name, as the Rust half reads it."""

    role: str
    name: str
    help: str
    source: str | None
    defaults: Arguments
    start: Start
    stated: Stated = Stated()
    traits: Traits = Traits()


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


def _network_of(function: Any) -> Network | None:
    """The network, if this is its method `values`."""
    return function.__self__ if getattr(function, "__func__", None) is Network.values else None


def _stated(
    lost: float | None,
    move_reward: float | None,
    point_reward: float | None,
    downgrade: int | None,
    network: Network | None = None,
) -> Stated:
    def number(name: str, given: float | None, least: float, usual: float) -> float:
        if given is None:
            return usual
        if isinstance(given, bool) or not isinstance(given, numbers.Real):
            raise TypeError(f"`{name}` must be a number, not {given!r}")
        if not least <= float(given) <= 1e6:
            raise ValueError(f"`{name}` must be from {least:.0f} to 1000000, not {given}")
        return float(given)

    one_of("downgrade", downgrade, (None, 0, *(2**exponent for exponent in range(8, 16))))
    return Stated(
        number("lost", lost, -1e6, 0.0),
        number("move_reward", move_reward, 0, 0.0),
        number("point_reward", point_reward, 0, float(move_reward is None)),
        int(downgrade) if downgrade else None,
        None if network is None else network._native,
    )


def _register_function(role: str, name: str, function: Any, adapter: Any, stated: Stated) -> None:
    def start(arguments: Arguments, _seed: int) -> object:
        return partial(adapter, title, partial(function, **dict(arguments)))

    title = f"the evaluator `{name}`"
    is_function = callable(function) and not inspect.isclass(function)
    parameters = list(inspect.signature(function).parameters.values()) if is_function else []
    if not parameters:
        raise TypeError(f"{title} must be a function that takes an array of boards")
    defaults = _defaults(title, parameters[1:], _OF_EVALUATORS)
    kind = Kind(role, name, _summary(function), _source(function), defaults, start, stated)
    _kinds["evaluator", name] = kind


def _class_decorator(role: str, name: str, method: str) -> Callable[[Any], Any]:
    _check_name(role, name)
    title = f"the {role} `{name}`"

    def register(kind: Any) -> Any:
        def start(arguments: Arguments, seed: int) -> object:
            if role == "agent":
                return _adapters.AgentAdapter(title, kind(**dict(arguments)), seed)
            return _adapters.RuleAdapter(title, kind(**dict(arguments)), role)

        if not inspect.isclass(kind) or not callable(getattr(kind, method, None)):
            raise TypeError(f"{title} must be a class with a method `{method}`")
        parameters = list(inspect.signature(kind).parameters.values())
        reserved = _OF_AGENTS if role == "agent" else _OF_RULES | {role}
        defaults, traits = _defaults(title, parameters, reserved), _traits(kind)
        if traits.batched and traits.observes:
            raise TypeError(f"{title} is `batched`, so it has no game of its own to `observe`")
        _kinds[role, name] = Kind(
            role, name, _summary(kind), _source(kind), defaults, start, traits=traits
        )
        return kind

    return register


def _traits(kind: type) -> Traits:
    has_value = hasattr(kind, "value")
    return Traits(
        bool(getattr(kind, "batched", False)),
        bool(getattr(kind, "uses_priors", False)),
        hasattr(kind, "observe"),
        has_value,
        # A search that sees every spawn takes their exact mean, and would never ask for a `value`.
        bool(getattr(kind, "sees_every_spawn", not has_value)),
    )


def _summary(code: Any) -> str:
    return (code.__doc__ or "").strip().partition("\n")[0].rstrip(".") or "Written in Python"


def _source(code: Any) -> str | None:
    # The package's own code changes with its releases, and is not the user's.
    if _network_of(code):
        return None
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return None


def _defaults(title: str, parameters: list[inspect.Parameter], reserved: set[str]) -> Arguments:
    defaults: Arguments = []
    for parameter in parameters:
        key, default = parameter.name, parameter.default
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if default is parameter.empty:
            raise TypeError(f"the argument `{key}` of {title} needs a default")
        if not isinstance(default, Argument) or parameter.kind is parameter.POSITIONAL_ONLY:
            continue
        if key in reserved:
            raise ValueError(f"`{key}` is a key of the lab's own, so {title} cannot take it")
        if isinstance(default, int) and not 0 <= default < 2**32:
            raise ValueError(f"a whole `{key}` is from 0 to 2**32 - 1; write {float(default)}")
        defaults.append((key, default))
    return defaults
