"""Rounding a matrix to eight bits, so that its products stay close to the exact ones.

A language model's activations have a few channels that are far larger than the rest, and one scale
for a whole token leaves the rest only a few levels. Rotating each block of channels spreads those
outliers. The weights get the same rotation, so the exact product does not change.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.tensors import Floats

LEVELS = 127  # on each side of zero
_BLOCK = 64


@cache
def rotation(channels: int) -> Floats:
    """The Hadamard matrix for each block of that many channels."""
    matrix = np.ones((1, 1))
    while len(matrix) < math.gcd(channels, _BLOCK):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / math.sqrt(2)
    return matrix.astype(np.float32)


def rounded(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The rotated rows as whole numbers, and each row's scale."""
    turn = rotation(weight.shape[1])
    rows = (weight.reshape(-1, len(turn)) @ turn).reshape(weight.shape)
    # AVX2 adds each two neighbouring products in 16 bits, and clips what does not fit. Keeping
    # the sum of the two weights in range prevents that, and so every CPU computes the same.
    pairs = rows[:, ::2] + rows[:, 1::2]
    scales = np.maximum(np.abs(rows).max(axis=1), np.abs(pairs).max(axis=1)) / LEVELS
    scales[scales == 0] = 1
    rows /= scales[:, None]
    return np.rint(rows, out=rows).astype(np.int8), scales
