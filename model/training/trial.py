"""Suggests for held-out changes before and after training, and scores the titles."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from patchexplainer.model.adapters.comparison import Measure, Sample
from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.records import Preferences, Suggestion
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.training.held_out import MIN_HELD_OUT
from patchexplainer.model.training.measures import measure

_RESOLUTION = 3.0  # points of BLEU
_DESCRIPTIONS = 2
_QUOTE_LENGTH = 400
_SPARING = Preferences(describe="never")  # a chat model writes no description; the parser does


@dataclass(frozen=True, slots=True)
class Side:
    suggester: Suggester
    adapter: Path | None

    def suggest(self, examples: Sequence[Example]) -> list[Suggestion]:
        contexts = (example.context for example in examples)
        return list(
            self.suggester.suggest_many(contexts, adapter=self.adapter, preferences=_SPARING)
        )


@dataclass(frozen=True, slots=True)
class Pair:
    example: Example
    before: Suggestion
    after: Suggestion

    @property
    def scores(self) -> tuple[float, float]:
        written = self.example.title
        return bleu(written, self.before.title), bleu(written, self.after.title)

    @property
    def is_described_anew(self) -> bool:
        return self.before.description.text != self.after.description.text


def suggest_both(
    examples: Sequence[Example], before: Side, after: Side, seconds: float
) -> list[Pair]:
    """In rounds, so that both sides have answered the same changes when the time is up."""
    deadline, pairs = time.monotonic() + seconds, list[Pair]()
    for start in range(0, len(examples), MIN_HELD_OUT):
        some = examples[start : start + MIN_HELD_OUT]
        pairs += map(Pair, some, before.suggest(some), after.suggest(some))
        if time.monotonic() >= deadline:
            break
    return pairs


def measure_titles(pairs: Sequence[Pair]) -> Measure:
    before, after = np.array([pair.scores for pair in pairs]).reshape(-1, 2).T
    return measure(before, after, _RESOLUTION)


def choose_samples(pairs: Sequence[Pair]) -> tuple[Sample, ...]:
    """Of the titles that changed the best, the middle and the worst; then changed descriptions."""
    changed = [pair for pair in pairs if pair.before.title != pair.after.title] or list(pairs[:1])
    changed.sort(key=lambda pair: pair.scores[0] - pair.scores[1])
    places = sorted({0, len(changed) // 2, len(changed) - 1}) if changed else []
    described = [pair for pair in pairs if pair.is_described_anew][:_DESCRIPTIONS]
    return (*(_title(changed[place]) for place in places), *map(_description, described))


def _title(pair: Pair) -> Sample:
    change, before, after = pair.example, pair.before.title, pair.after.title
    return Sample(change.repository, change.commit, "title", change.title, before, after)


def _description(pair: Pair) -> Sample:
    change = pair.example
    written = f"{change.title}\n{change.body}".strip()
    before, after = pair.before.description.text, pair.after.description.text
    cut = written if len(written) <= _QUOTE_LENGTH else f"{written[:_QUOTE_LENGTH]}…"
    return Sample(change.repository, change.commit, "description", cut, before, after)
