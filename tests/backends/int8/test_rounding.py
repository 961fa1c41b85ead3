import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.backends.int8.rounding import rotation, rounded


@given(st.integers(0, 2**32), st.sampled_from([2, 48, 64, 960]), st.sampled_from([0, 1, 500]))
def test_rounded_rows_are_close_and_never_overflow_sixteen_bits(seed, channels, outlier):
    random = np.random.default_rng(seed)
    weight = random.standard_normal((20, channels), np.float32)
    weight[:, random.integers(channels)] *= outlier
    weight[0] = 0
    rows, scales = rounded(weight)
    assert 255 * np.abs(rows[:, ::2].astype(int) + rows[:, 1::2]).max() < 2**15
    turn = rotation(channels)
    restored = ((rows * scales[:, None]).reshape(-1, len(turn)) @ turn.T).reshape(weight.shape)
    assert np.linalg.norm(restored - weight) < 0.02 * np.linalg.norm(weight)
