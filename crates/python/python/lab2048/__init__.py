"""2048 environments, search and experiments, with the work done in Rust.

A board is a `(height, width)` array of exponents: 0 for an empty cell, 1 for the tile 2, 11 for
2048. The actions are 0 up, 1 right, 2 down and 3 left. Importing the package registers the
Gymnasium environment `lab2048/Game-v0`.
"""

import gymnasium

from lab2048 import _native
from lab2048._command import main
from lab2048._tables import Decisions
from lab2048.boards import Rollouts, Slides, format_board, parse_board, rollouts, slides, spawn
from lab2048.envs import GameEnv
from lab2048.experiments import compare, load, plot, run
from lab2048.extensions import agent, backup, chance, evaluator, policy_value, selection
from lab2048.network import Network
from lab2048.player import Analysis, Node, Player
from lab2048.plots import Plot, Plots
from lab2048.results import Results
from lab2048.vector import GameVectorEnv
from lab2048.views import Moves, Spawns, Turn, Visit

__version__ = _native.VERSION

__all__ = [
    "Analysis",
    "Decisions",
    "GameEnv",
    "GameVectorEnv",
    "Moves",
    "Network",
    "Node",
    "Player",
    "Plot",
    "Plots",
    "Results",
    "Rollouts",
    "Slides",
    "Spawns",
    "Turn",
    "Visit",
    "agent",
    "backup",
    "chance",
    "compare",
    "evaluator",
    "format_board",
    "load",
    "main",
    "parse_board",
    "plot",
    "policy_value",
    "rollouts",
    "run",
    "selection",
    "slides",
    "spawn",
]

gymnasium.register(
    "lab2048/Game-v0",
    entry_point="lab2048.envs:GameEnv",
    vector_entry_point="lab2048.vector:GameVectorEnv",
)
