"""However an array lies in memory, it reads as its copy does."""

from pathlib import Path

import numpy as np
import pytest

import lab2048


def in_a_record(array):
    rows = np.zeros(array.shape, [("before", "u1"), ("value", array.dtype), ("after", "u2")])
    rows["value"] = array
    return rows["value"]


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = [
    in_a_record,
    unaligned,
    np.asfortranarray,
    lambda array: np.flip(np.flip(array).copy()),
    lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    lambda array: array.astype(array.dtype.newbyteorder()),
]

pytestmark = pytest.mark.parametrize("layout", LAYOUTS)


def test_values_and_priors(layout, boards):
    def room(afterstates):
        return np.float32(100) * (afterstates == 0).sum(axis=(1, 2), dtype=np.float32)

    lab2048.evaluator("copy")(lambda boards: (room(boards), room(boards) + 1))
    lab2048.evaluator("view")(lambda boards: (layout(room(boards)), layout(room(boards) + 1)))
    spec = "mcts:selection=puct,budget.simulations=40,evaluator.kind="
    copy, view = (lab2048.Player(spec + kind).analyze(boards) for kind in ("copy", "view"))
    assert np.array_equal(copy.values, view.values, equal_nan=True)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_boards_and_actions(layout, boards, dtype):
    def play(layout):
        starts, actions = layout(boards.astype(dtype)), np.arange(40, dtype=dtype) % 4
        envs = lab2048.GameVectorEnv(40, start=starts)
        first = envs.reset(seed=1)[0]
        envs.reset(options={"board": starts, "reset_mask": layout(actions < 2)})
        return first, envs.step(layout(actions))[0], lab2048.slides(starts).afterstates[:, 0]

    assert np.array_equal(play(layout), play(np.copy))


def test_weights(layout):
    network = lab2048.Network(
        Path(__file__).parents[2] / "lab/tests/fixtures/release/tiny.safetensors"
    )
    weights, network.weights = network.weights, layout(network.weights)
    network.save("again.safetensors")
    assert weights.any() and np.array_equal(lab2048.Network("again.safetensors").weights, weights)
