"""The command, signals and threads, which take a process of their own to see."""

import multiprocessing
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import lab2048

LAB = Path(sys.executable).with_name("lab")


def lab(*arguments):
    return subprocess.run([LAB, *arguments], capture_output=True, text=True, check=False)


def interrupt(script):
    """Presses Ctrl-C once the script says that it is ready, and returns what it prints after."""
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-u", "-c", start + "import lab2048, threading, time\n" + script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[0]
        finally:
            process.kill()


def test_the_wheel_installs_the_command():
    assert lab("--version").stdout.startswith(f"lab {lab2048.__version__}")
    refused = lab("run", "nothing")
    assert refused.returncode == 2 and "Traceback" not in refused.stderr


def test_a_script_is_a_lab_with_its_own_kinds_on_a_cluster_too():
    Path("my lab.py").write_text(
        "import lab2048\n"
        "lab2048.evaluator('sum')(lambda afterstates: afterstates.sum(axis=(1, 2)))\n"
        "lab2048.main()\n"
    )
    Path("mine.toml").write_text('games = 2\n[agents.a]\nkind = "greedy"\nevaluator.kind = "sum"')
    mine = [sys.executable, str(Path("my lab.py").absolute())]
    subprocess.run([*mine, "run", "mine.toml"], check=True, capture_output=True)
    assert len(lab2048.load("results/mine").games) == 2
    submit = [*mine, "submit", "mine.toml", "--shards", "2", "--out", "far", "--dry-run"]
    assert f"exec {shlex.join(mine)} run" in subprocess.check_output(submit, text=True)


def test_ctrl_c_ends_a_callback_and_the_run_resumes():
    script = """
started, patience = [], 3
@lab2048.agent("sleepy")
class Sleepy:
    moves = 0
    def choose(self, turn):
        self.moves += 1
        if self.moves == 2:  # Only in a game: the lab's probes ask for one move.
            started.append(self)
        if len(started) > patience:
            print("ready")
            time.sleep(3600)
        return turn.legal.argmax()
config = {"size": "2x2", "games": 5, "agents": {"a": {"kind": "sleepy"}}}
try:
    lab2048.run(config, "out", threads=1)
except KeyboardInterrupt:
    started, patience = [], 9
    print(len(lab2048.load("out").games), len(lab2048.run(config, "out").games), len(started))
"""
    assert interrupt(script) == "3 5 2\n"


@pytest.mark.parametrize(
    "work",
    [
        "lab2048.run({'agents': {'a': {'kind': 'flat', 'budget.time': '60min'}}})",
        "player.analyze([[1, 0, 0, 0]] * 4)",
        "lab2048.rollouts([[1, 0, 0, 0]] * 4, 10**8, policy='guided')",
    ],
)
def test_ctrl_c_ends_work_in_rust_while_other_threads_run(work):
    script = f"""
player = lab2048.Player("flat:budget.time=60min")
threading.Timer(0.3, print, ["ready"]).start()
try:
    {work}
except KeyboardInterrupt:
    print("stopped")
"""
    assert interrupt(script) == "stopped\n"


def test_a_player_works_again_after_ctrl_c(boards):
    interrupts = [KeyboardInterrupt()]

    @lab2048.evaluator("mine")
    def once(afterstates):
        if interrupts:
            raise interrupts.pop()
        return afterstates[:, 0, 0]

    player = lab2048.Player("mcts:budget.simulations=50,evaluator.kind=mine")
    with pytest.raises(KeyboardInterrupt):
        player.analyze(boards)
    assert (player.analyze(boards).simulations >= 40).all()


def test_threads_may_each_have_a_player(boards):
    lab2048.evaluator("mine")(lambda afterstates: afterstates[:, 0, 0])
    answers = []

    def ask():
        player = lab2048.Player("mcts:budget.simulations=50,evaluator.kind=mine")
        answers.append(player.analyze(boards).visits)

    threads = [threading.Thread(target=ask) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(answers) == 3 and np.array_equal(answers[0], answers[2])


def first_action(player, board):
    return player.analyze(board).action


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_player_works_in_a_forked_process():
    player = lab2048.Player("optimal", size="2x2")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_action, (player, "4 2/. .")).get(timeout=60) == 2


def test_weights_are_read_changed_and_saved(boards):
    recipe = ["--patterns", "0123,0145", "--episodes", "20", "--reward", "score"]
    trained = lab("train", *recipe, "--out", "net.safetensors")
    assert trained.returncode == 0, trained.stderr
    network = lab2048.Network("net.safetensors")
    before = network.values(boards)
    network.weights *= 2
    network.save(Path("twice.safetensors"))
    assert before.any() and np.allclose(
        lab2048.Network("twice.safetensors").values(boards), 2 * before
    )

    Path("notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not a weights file"):
        network.save("notes.txt")
    with pytest.raises(ValueError, match="notes.txt: not a usable network"):
        lab2048.Network("notes.txt")
    network.weights[5] = np.nan
    with pytest.raises(ValueError, match="weight 5 is NaN"):
        network.save("twice.safetensors")
