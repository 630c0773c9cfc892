"""Trains a network of boards on 4x4 by self-play with Gumbel search, in numpy alone.

The network maps a board to a value and a policy, as AlphaZero's does. It is one sparse layer: each
line and each square of four cells looks up five weights, which add up to the value and four logits.
The search runs in Rust, and calls the network with the leaves of 256 games at once.

    python self_play.py
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import lab2048

Array = NDArray[Any]

# An outer and an inner line, and a square in a corner, at an edge and in the middle.
PATTERNS = [(0, 1, 2, 3), (4, 5, 6, 7), (0, 1, 4, 5), (1, 2, 5, 6), (5, 6, 9, 10)]
TABLE, OUTPUTS = 16**4, 5
GAMES, STRETCH, LAMBDA, RATE = 256, 8, 0.7, 0.5
TEST_SEED = 1000
# Spawns explore enough, so there is no noise. Taking them in turn steadies the means of a search
# this small, and the larger `value_scale` lets it overrule a policy that is sure of itself.
SEARCH = "mcts:preset=gumbel,evaluator.kind=net,budget.descents=32,chance=stratified,value_scale=1"


class Network:
    """Each pattern is read in all eight symmetries of the board, which share its table."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.weights = 0.01 * rng.standard_normal((len(PATTERNS) * TABLE, OUTPUTS), np.float32)
        cells = np.arange(16).reshape(4, 4)
        views = [np.rot90(grid, turns) for grid in (cells, cells.T) for turns in range(4)]
        lookups = [(table, view) for table in range(len(PATTERNS)) for view in views]
        self.starts = np.array([table * TABLE for table, _ in lookups])
        # One matrix turns cells into places in the tables, and one adds up the weights found there.
        self.digits = np.zeros((16, len(lookups)), np.float32)
        sums = np.zeros((len(lookups), OUTPUTS, OUTPUTS), np.float32)
        steps = [-4, 1, 4, -1]  # From a cell to the next: up, right, down and left.
        for lookup, (table, view) in enumerate(lookups):
            self.digits[view.ravel()[list(PATTERNS[table])], lookup] = 16 ** np.arange(4)
            true_moves = [steps.index(int(view.flat[5 + step] - view.flat[5])) for step in steps]
            sums[lookup, range(OUTPUTS), [*true_moves, 4]] = 1
        self.sums = sums.reshape(-1, OUTPUTS)

    def places(self, boards: Array) -> Array:
        places: Array = (boards.reshape(-1, 16) @ self.digits).astype(np.intp) + self.starts
        return places

    def outputs(self, places: Array) -> tuple[Array, Array]:
        """The values, and the logits."""
        outputs = self.weights.take(places, axis=0).reshape(len(places), -1) @ self.sums
        return outputs[:, 4], outputs[:, :4]

    def evaluate(self, boards: Array) -> tuple[Array, Array]:
        values, logits = self.outputs(self.places(boards))
        return np.maximum(values, 0), np.exp(logits.clip(-30, 30))

    def play(self, boards: Array) -> Array:
        """The moves of the policy alone."""
        _, policy = self.evaluate(boards)
        actions: Array = (policy * lab2048.slides(boards).legal).argmax(axis=1)
        return actions

    def learn(self, boards: Array, returns: Array, policy: Array, rate: float) -> None:
        """One step on the squared error of the values and the cross-entropy of the policy."""
        places = self.places(boards)
        values, logits = self.outputs(places)
        shares = np.exp(logits.clip(-30, 30)) * lab2048.slides(boards).legal
        shares /= shares.sum(axis=1, keepdims=True)
        errors = np.column_stack([policy - shares, returns - values])
        steps = (errors @ self.sums.T).reshape(*places.shape, OUTPUTS)
        # Weights that many boards share move by their mean error, so common ones cannot overshoot.
        sharers = np.bincount(places.ravel())[places] * places.shape[1]
        np.add.at(self.weights, places, (rate * steps / sharers[..., None]).astype(np.float32))


class SelfPlay:
    """Games that never stop: one that is lost starts again."""

    def __init__(self, network: Network, player: lab2048.Player, seed: int) -> None:
        self.network, self.player, self.moves = network, player, 0
        self.envs = gymnasium.make_vec("lab2048/Game-v0", GAMES, autoreset_mode="SameStep")
        self.boards, _ = self.envs.reset(seed=seed)

    def learn_from_a_stretch(self, rate: float) -> None:
        """Plays a few moves of every game, and learns their λ-returns from the last to the first."""
        stretch = []
        for _ in range(STRETCH):
            boards, found = self.boards, self.player.analyze(self.boards, seed=self.moves)
            self.boards, _, is_lost, _, _ = self.envs.step(found.action)
            played = np.arange(GAMES), found.action
            stretch.append((boards, found, played, is_lost))
            self.moves += GAMES
        returns, _ = self.network.evaluate(self.boards)
        for boards, found, played, is_lost in reversed(stretch):
            outcomes = found.rewards[played] + np.where(is_lost, 0, returns)
            returns = (1 - LAMBDA) * found.values[played] + LAMBDA * outcomes
            self.network.learn(boards, returns, found.policy, rate)


def score(play: Callable[[Array], Array], games: int) -> str:
    """The mean score on a seed that training does not use, with its 95% interval."""
    envs = gymnasium.make_vec("lab2048/Game-v0", games, autoreset_mode="Disabled")
    boards, info = envs.reset(seed=TEST_SEED)
    is_over = np.zeros(games, np.bool_)
    while not is_over.all():
        actions = np.zeros(games, np.int64)
        actions[~is_over] = play(boards[~is_over])
        boards, _, is_over, _, info = envs.step(actions)
    return f"{info['score'].mean():6,.0f} ± {1.96 * info['score'].std(ddof=1) / games**0.5:5,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns 2048 by self-play.")
    parser.add_argument("--minutes", type=float, default=30, help="of CPU time, without the tests")
    parser.add_argument("--moves", type=int, help="in place of --minutes, for a run that repeats")
    parser.add_argument("--games", type=int, default=200, help="for each point of the curve")
    parser.add_argument("--reports", type=int, default=10, help="the points of the curve")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    network = Network(np.random.default_rng(arguments.seed))
    # A value is the number of moves left, which is smoother than the score and ranks moves alike.
    lab2048.policy_value("net", move_reward=1.0)(network.evaluate)
    player = lab2048.Player(SEARCH)
    self_play, seconds = SelfPlay(network, player, arguments.seed), 0.0

    def progress() -> float:
        done = self_play.moves if arguments.moves else seconds / 60
        return float(done / (arguments.moves or arguments.minutes))

    print("     moves  core-minutes     with search    policy alone")
    for report in range(arguments.reports + 1):
        while progress() < report / arguments.reports:
            started = time.process_time()
            self_play.learn_from_a_stretch(RATE * (1 - 0.9 * progress()))
            seconds += time.process_time() - started
        searched = score(lambda boards: player.analyze(boards).action, arguments.games)
        alone = score(network.play, arguments.games)
        print(f"{self_play.moves:10,}  {seconds / 60:12.1f}  {searched}  {alone}", flush=True)


if __name__ == "__main__":
    main()
