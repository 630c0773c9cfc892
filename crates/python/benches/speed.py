"""Measures the environment beside pgx, a search beside mctx, and evaluators and rules in Python.

pip install ./crates/python pgx mctx
cargo build --release --example own_agent
taskset -c 0 python crates/python/benches/speed.py

The rivals take turns, and each figure is the median of its turns.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium
import numpy as np
import tomli_w
from numpy.typing import NDArray

import lab2048

BOARDS, STEPS, TURNS, GAMES = 1024, 400, 5, 1024
# Our environment plays its steps several times over, so that its turns are as long as pgx's.
REPLAYS = 10
RUST_LAB = Path(__file__).parents[3] / "target/release/examples/own_agent"

Measure = Callable[[], float]


def random_legal(masks: Any, rng: np.random.Generator) -> NDArray[np.int32]:
    actions: NDArray[np.int32] = (rng.random((BOARDS, 4)) * masks).argmax(axis=1).astype(np.int32)
    return actions


def our_environment() -> Measure:
    """Replays random legal actions, so that only the environment is timed."""
    envs = gymnasium.make_vec("lab2048/Game-v0", BOARDS, autoreset_mode="SameStep")
    rng, info, plan = np.random.default_rng(1), envs.reset(seed=1)[1], []
    for _ in range(STEPS):
        plan.append(random_legal(info["action_mask"], rng))
        info = envs.step(plan[-1])[4]

    def steps_a_second() -> float:
        seconds = 0.0
        for _ in range(REPLAYS):
            envs.reset(seed=1)
            started = time.perf_counter()
            for actions in plan:
                envs.step(actions)
            seconds += time.perf_counter() - started
        return BOARDS * STEPS * REPLAYS / seconds

    return steps_a_second


def pgx_environment(resets: bool) -> Measure:
    """The same, compiled. Without pgx's wrapper that `resets` games, finished boards stay idle."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("2048")
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init) if resets else env.step))
    first_keys, *keys = jax.random.split(jax.random.PRNGKey(1), (STEPS + 1, BOARDS))
    first = jax.jit(jax.vmap(env.init))(first_keys)
    rng, state, plan = np.random.default_rng(1), first, []
    for key in keys:
        plan.append((jax.device_put(random_legal(np.asarray(state.legal_action_mask), rng)), key))
        state = step(state, *plan[-1])

    def steps_a_second() -> float:
        state, started = first, time.perf_counter()
        for actions, key in plan:
            state = step(state, actions, key)
        jax.block_until_ready(state)
        return BOARDS * STEPS / (time.perf_counter() - started)

    return steps_a_second


def search(play: Callable[[Path, Path], object], scratch: Path, scores: set[int]) -> Measure:
    """Times whole runs by the clock, less a run of two games for the start-up and the plots."""

    def run(games: int) -> tuple[float, int, int]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        agent = {"kind": "mcts", "budget": {"simulations": 100}, "evaluator": {"kind": "room"}}
        config = folder / "room.toml"
        config.write_text(tomli_w.dumps({"games": games, "agents": {"mcts": agent}}))
        started = time.perf_counter()
        play(config, folder / "out")
        seconds = time.perf_counter() - started
        played = lab2048.load(folder / "out").games
        return seconds, int(played["simulations"].sum()), int(played["score"].sum())

    def simulations_a_second() -> float:
        (idle, few, _), (seconds, many, score) = run(2), run(GAMES)
        scores.add(score)
        return (many - few) / (seconds - idle)

    return simulations_a_second


def race(unit: str, ours: dict[str, Measure], theirs: dict[str, Measure]) -> None:
    rivals = ours | theirs
    turns = [{name: measure() for name, measure in rivals.items()} for _ in range(TURNS)]
    for name in rivals:
        print(f"{name}: {median(turn[name] for turn in turns):,.0f} {unit} a second")
    for our, their in product(ours, theirs):
        ratios = sorted(turn[our] / turn[their] for turn in turns)
        print(f"{our} / {their}: {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


def race_evaluators(scratch: Path) -> None:
    batches: list[int] = []
    scores: set[int] = set()

    def in_python(line: Callable[[NDArray[np.uint8]], Any]) -> Measure:
        def room(afterstates: NDArray[np.uint8]) -> Any:
            batches.append(len(afterstates))
            return line(afterstates)

        def play(config: Path, out: Path) -> None:
            batches.clear()
            lab2048.evaluator("room")(room)
            lab2048.run(config, out, threads=1, quiet=True)

        return search(play, scratch, scores)

    def in_rust(config: Path, out: Path) -> None:
        arguments = ["run", str(config), "--out", str(out), "--threads", "1"]
        subprocess.run([RUST_LAB, *arguments], check=True, capture_output=True)

    points = np.full(16, 100, np.float32)
    ours = {
        "numpy sum": in_python(lambda boards: 100.0 * (boards == 0).sum(axis=(1, 2))),
        "numpy product": in_python(lambda boards: (boards == 0).reshape(-1, 16) @ points),
    }
    race("simulations", ours, {"Rust": search(in_rust, scratch, scores)})
    assert len(scores) == 1, "the three evaluators must play the same games"
    print(f"mean batch over {GAMES} games, 256 in flight: {np.mean(batches):.0f} afterstates")


def race_rules() -> None:
    """One selection rule, asked about one game, about each of many, and about all at once."""

    class Cubic:
        def select(self, moves: lab2048.Moves) -> Any:
            doubt = np.cbrt(moves.visits.sum(axis=-1, keepdims=True) / (moves.visits + 1))
            return moves.best(moves.scaled_worths + 0.2 * doubt)

    class Batched(Cubic):
        batched = True

    lab2048.selection("each")(Cubic)
    lab2048.selection("batched")(Batched)
    boards, _ = gymnasium.make_vec("lab2048/Game-v0", 256).reset(seed=1)

    def rule(settings: str, count: int) -> Measure:
        search = "mcts:preset=uct,scaling=root,evaluator.kind=heuristic,budget.descents=100"
        player = lab2048.Player(f"{search},{settings}")

        def descents_a_second() -> float:
            started = time.process_time()
            descents = int(player.analyze(boards[:count]).descents.sum())
            return descents / (time.process_time() - started)

        return descents_a_second

    ours = {"each": rule("selection=each", 64), "batched": rule("selection=batched", 256)}
    race("descents", ours, {"one game": rule("selection=each,games=1", 16)})


def race_searches() -> None:
    """Gumbel search of the same boards, with the same network and the same number of descents."""
    import jax
    import mctx
    import pgx

    boards, descents, rng = 256, 64, np.random.default_rng(1)
    first, second = (rng.normal(0, 0.1, shape).astype(np.float32) for shape in [(256, 64), (64, 5)])

    def network(one_hot: Any, library: Any) -> tuple[Any, Any]:
        """The values and the logits, in numpy or in JAX."""
        inputs = one_hot.reshape(-1, 256).astype(library.float32)
        outputs = library.maximum(inputs @ first, 0) @ second
        return 100 * abs(outputs[:, 4]), outputs[:, :4]

    @lab2048.policy_value("small")
    def small(exponents: NDArray[np.uint8]) -> tuple[Any, Any]:
        values, logits = network(exponents[..., None] == np.arange(16, dtype=np.uint8), np)
        return values, np.exp(logits)

    def judged(state: Any) -> dict[str, Any]:
        values, logits = network(state.observation[..., :16], jax.numpy)
        logits = jax.numpy.where(state.legal_action_mask, logits, -1e9)
        return {"value": values * ~state.terminated, "prior_logits": logits}

    def step(_: None, key: Any, actions: Any, state: Any) -> tuple[Any, Any]:
        state = jax.vmap(env.step)(state, actions, jax.random.split(key, boards))
        found = {"reward": state.rewards[:, 0], "discount": 1.0 - state.terminated}
        return mctx.RecurrentFnOutput(**found, **judged(state)), state

    def theirs(state: Any) -> Any:
        root, illegal = (
            mctx.RootFnOutput(embedding=state, **judged(state)),
            ~state.legal_action_mask,
        )
        return mctx.gumbel_muzero_policy(None, key, root, step, descents, illegal).action

    env, key = pgx.make("2048"), jax.random.PRNGKey(1)
    state = jax.vmap(env.init)(jax.random.split(key, boards))
    exponents = np.asarray(state.observation).argmax(axis=-1).astype(np.uint8)
    ours = lab2048.Player(f"mcts:preset=gumbel,evaluator.kind=small,budget.descents={descents}")

    def timed(search: Callable[[], object]) -> Measure:
        def descents_a_second() -> float:
            started = time.perf_counter()
            for _ in range(REPLAYS):
                search()
            return boards * descents * REPLAYS / (time.perf_counter() - started)

        search()
        return descents_a_second

    compiled = jax.jit(theirs)
    rival = timed(lambda: jax.block_until_ready(compiled(state)))
    race("descents", {"gumbel": timed(lambda: ours.analyze(exponents))}, {"mctx with pgx": rival})


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the Python package.")
    parser.add_argument("--only", choices=["environment", "evaluator", "rule", "search"])
    only = parser.parse_args().only
    if only in (None, "environment"):
        rivals = {"pgx": pgx_environment(True), "pgx with no resets": pgx_environment(False)}
        race("steps", {"lab2048": our_environment()}, rivals)
    if only in (None, "search"):
        race_searches()
    if only in (None, "rule"):
        race_rules()
    if only in (None, "evaluator"):
        with tempfile.TemporaryDirectory() as scratch:
            race_evaluators(Path(scratch))


if __name__ == "__main__":
    main()
