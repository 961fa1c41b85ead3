"""Several ways to a title, timed on the same changes and compared in pairs."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np

from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.evaluation.scores import Estimate, estimate
from patchexplainer.model.records import Context

PLAIN, OURS = "transformers + peft", "ours"
WHOLE, BATCHED = "ours, the whole suggestion", "ours, batched"


@dataclass(frozen=True)
class Runner:
    title: Callable[[Context], str]
    count: int  # it takes only the first so many changes


@dataclass(frozen=True)
class Lap:
    seconds: float
    title: str


@dataclass(frozen=True)
class Margin:
    """A path against a baseline, on the changes that both took."""

    count: int
    seconds: float
    baseline_seconds: float
    bleu: float
    gain: Estimate  # its BLEU less the baseline's, paired by change
    same: int  # titles that are the baseline's

    @property
    def speed_up(self) -> float:
        return self.baseline_seconds / self.seconds

    @property
    def difference(self) -> str:
        gain = self.gain
        interval = "" if gain.low is None else f" ({gain.low:+.1f} to {gain.high:+.1f})"
        return f"{gain.mean:+.1f}{interval}"


@dataclass(frozen=True)
class Race:
    references: list[str]
    laps: dict[str, list[Lap]]
    prompt_tokens: float  # on average
    hardware: str
    floor_seconds: float | None = None

    def margin(self, path: str, baseline: str) -> Margin:
        count = min(len(self.laps[path]), len(self.laps[baseline]))
        own, other = self.laps[path][:count], self.laps[baseline][:count]
        scores, others = (
            np.array(list(map(bleu, self.references, [lap.title for lap in laps])))
            for laps in (own, other)
        )
        return Margin(
            count=count,
            seconds=mean(lap.seconds for lap in own),
            baseline_seconds=mean(lap.seconds for lap in other),
            bleu=float(scores.mean()),
            gain=estimate(scores - others),
            same=sum(a.title == b.title for a, b in zip(own, other, strict=True)),
        )


def take_turns(
    runners: Mapping[str, Runner], warm_up: Example, examples: Sequence[Example]
) -> dict[str, list[Lap]]:
    """The paths take turns on each change, so that a busy moment slows them all alike."""
    for runner in runners.values():
        runner.title(warm_up.context)
    laps: dict[str, list[Lap]] = {name: [] for name in runners}
    for place, example in enumerate(examples):
        for name, runner in runners.items():
            if place < runner.count:
                time.sleep(0.05)  # the last engine's threads spin for a while before they rest
                start = time.perf_counter()
                title = runner.title(example.context)
                laps[name].append(Lap(time.perf_counter() - start, title))
    return laps
