"""The weights of n-tuple networks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lab2048 import _native
from lab2048._checks import PathLike, packed, positions


class Network:
    """A network from a weights file, such as `lab train` writes.

    An afterstate's value is the sum of one weight for each pattern and symmetry.
    """

    def __init__(self, path: PathLike) -> None:
        self._native = _native.Network(path)
        patterns, reward, size, downgrade = self._native.recipe()
        self.weights: NDArray[np.float32] = self._native.weights()
        """The patterns' tables in order, each of 16 to the power of its cells. Change them freely."""
        self.patterns = patterns
        """The cells of each pattern, as `lab train --patterns` takes them."""
        self.reward = reward
        """What the values predict, as the recipe's key `reward` says."""
        self.size = size
        """The size of its boards."""
        self.downgrade = downgrade
        """The tile from which it wants large tiles halved, if there is one."""

    def indices(self, afterstates: ArrayLike) -> NDArray[np.int64]:
        """`(..., 8 * patterns)`: the places in `weights` that add up to each board's value."""
        flat, leading = positions(afterstates, self.size, 0.1, 15)
        count = len(self._native.indices(np.zeros((1, 4, 4), np.uint8)))
        return self._native.indices(flat).reshape(*leading, count)

    def values(self, afterstates: ArrayLike) -> NDArray[np.float32]:
        """`(...)`: each afterstate's value by the present weights, with no downgrading.

        Given to `lab2048.evaluator`, this method plays as the `ntuple` evaluator does.
        """
        found = self.weights[self.indices(afterstates)]
        found = found.reshape(*found.shape[:-1], found.shape[-1] // 8, 2, 4)
        # The order of the additions is that of Rust, since it decides the last bits.
        totals = (found[..., 0, :] + found[..., 1, :]).cumsum(axis=-2)[..., -1, :]
        values: NDArray[np.float32] = totals[..., ::2].sum(axis=-1) + totals[..., 1::2].sum(axis=-1)
        return values

    def save(self, path: PathLike) -> None:
        """Writes a file that `evaluator.weights` can name. It replaces only another weights file."""
        weights = np.asarray(self.weights)
        if weights.ndim != 1 or weights.dtype.kind not in "fiu":
            raise ValueError(
                f"the weights must be one row of numbers, not {weights.shape} of {weights.dtype}"
            )
        self._native.save(packed(weights, np.float32), path)
