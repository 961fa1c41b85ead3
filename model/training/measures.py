"""Whether one set of scores is really above another."""

import math

import numpy as np
from scipy import stats

from patchexplainer.model.adapters.comparison import Measure, Verdict
from patchexplainer.model.evaluation.scores import CONFIDENCE, Values, estimate
from patchexplainer.model.training.held_out import MIN_HELD_OUT

# Five changes that all go one way are still chance once in sixteen times.
_FEWEST_DIFFERING = 6
_MARGIN = 1.2  # the spread is itself an estimate
_USUAL_NEED = 100  # where too few scores differ to show their spread


def measure(before: Values, after: Values, resolution: float, held_out: int = 0) -> Measure:
    """An interval around zero that reaches further than `resolution` means too little data.

    `held_out` is the number of changes that gave these scores, if only some of them have one.
    """
    count = len(before)
    scale = max(held_out / count, 1) if count else 1
    if count < MIN_HELD_OUT:
        means = (round(float(each.mean()), 2) if count else 0.0 for each in (before, after))
        return Measure(
            count, "too_few", next(means), next(means), None, _round(_USUAL_NEED * scale)
        )
    low, high = _interval(after - before)
    differing, reach = np.count_nonzero(after - before), (high - low) / 2
    verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "unclear"
    needed = 0.0
    if verdict == "unclear" and reach > resolution:
        needed = _MARGIN * count * (reach / resolution) ** 2
    elif verdict != "unclear" and differing < _FEWEST_DIFFERING:
        needed = count * 2 * _FEWEST_DIFFERING / int(differing)
    if differing < _FEWEST_DIFFERING and count < _USUAL_NEED:
        needed = max(needed, _USUAL_NEED)
    return Measure(
        count=count,
        verdict="too_few" if needed else verdict,
        before=round(float(before.mean()), 2),
        after=round(float(after.mean()), 2),
        interval=(round(low, 2), round(high, 2)),
        needed=_round(needed * scale),
    )


def _interval(gains: Values) -> tuple[float, float]:
    """The bootstrap's, which is too narrow for few changes, widened as Student's t would."""
    found, count, tail = estimate(gains), len(gains), (1 + CONFIDENCE) / 2
    widening = stats.t.ppf(tail, count - 1) / stats.norm.ppf(tail) * math.sqrt(count / (count - 1))
    low, high = found.mean + widening * (np.array([found.low, found.high]) - found.mean)
    return float(low), float(high)


def _round(count: float) -> int:
    """Upwards, and to no more digits than an estimate deserves."""
    step = 10 if count < 200 else 50
    return step * math.ceil(count / step)
