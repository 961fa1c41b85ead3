"""How a new adapter did on held-out changes, beside what was in use when it was trained."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["better", "worse", "unclear", "too_few"]


@dataclass(frozen=True, slots=True)
class Measure:
    """One score from 0 to 100, before and after, on the same changes."""

    count: int
    verdict: Verdict
    before: float = 0.0
    after: float = 0.0
    interval: tuple[float, float] | None = None  # 95%, of the paired difference
    needed: int = 0  # for too few: about how many held-out changes would tell


@dataclass(frozen=True, slots=True)
class Sample:
    """A held-out change's title or description, three times."""

    repository: str
    commit: str
    part: Literal["title", "description"]
    written: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Comparison:
    against: str  # the adapter in use, or a model that had none; empty for the shipped adapter
    titles: Measure  # the BLEU of the titles that would be suggested
    rankers: dict[str, Measure]  # how often each refitted ranker puts a right candidate first
    kept: tuple[str, ...]  # those of them that the adapter holds
    held_out: int  # for the titles, of which fewer are counted if the time ran out
    descriptions_changed: int = 0
    samples: tuple[Sample, ...] = ()
    rankers_only: bool = False
    failure: str = ""  # why titles could not be suggested

    @property
    def has_better_ranker(self) -> bool:
        return any(each.verdict == "better" for each in self.rankers.values())

    @property
    def is_gain(self) -> bool:
        """New weights of the model have to show in the titles, whatever the rankers gain."""
        if self.rankers_only and self.has_better_ranker:
            return self.titles.verdict != "worse" and not self.failure
        return self.titles.verdict == "better"
