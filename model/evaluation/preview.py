"""What the App would have said on merged pull requests. The App decides; these are its results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from patchexplainer.model.records import Finding, FindingKind

# "request": it asks the author for a description. "mistake": it reports one in the options.
Reason = FindingKind | Literal["title", "description", "request", "mistake", "other"]
Silence = Literal["nothing_to_add", "bot", "options"]
Outcome = Literal["spoken", "undecided", "silent"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """One writer's result on one pull request. Two are equal if they offer and find the same."""

    # In Markdown, which also names the writer. Where the body is unknown, that of an empty one.
    review: str = field(default="", compare=False)
    reasons: tuple[Reason, ...] = ()
    if_empty: tuple[Reason, ...] = ()  # those that hold only if the unknown body was empty
    silence: Silence | None = None
    unasked: tuple[Finding, ...] = ()  # what `check` finds beyond those in the review
    findings: tuple[Finding, ...] = ()  # those in the review
    title: str = ""  # if one is offered
    description: str = ""

    @property
    def outcome(self) -> Outcome:
        return "spoken" if self.reasons else "undecided" if self.if_empty else "silent"


@dataclass(frozen=True, slots=True)
class Previewed:
    """A pull request as it was merged, with its secrets redacted."""

    number: int | None  # None: a commit that stands for a pull request
    commit: str
    url: str
    title: str
    body: str | None  # None: unknown, since git does not keep it
    message: str  # then the body of the commit that merged it
    verdicts: tuple[Verdict, ...]  # for each writer

    @property
    def name(self) -> str:
        return f"#{self.number}" if self.number else self.commit[:8]

    @property
    def is_agreed(self) -> bool:
        return len(set(self.verdicts)) == 1

    @property
    def outcome(self) -> Outcome:
        """That of the writer which says most."""
        outcomes = {verdict.outcome for verdict in self.verdicts}
        return (
            "spoken" if "spoken" in outcomes else "undecided" if outcomes - {"silent"} else "silent"
        )


@dataclass(frozen=True, slots=True)
class Tally:
    """One writer's counts of pull requests. A review can have several reasons."""

    spoken: int
    undecided: int
    silent: int
    reasons: dict[Reason, int]  # of the spoken
    if_empty: dict[Reason, int]  # of the undecided
    silences: dict[Silence, int]


@dataclass(frozen=True, slots=True)
class Preview:
    read_from: Literal["github", "git"]
    tallies: tuple[Tally, ...]  # for each writer
    notes: tuple[str, ...]  # on what the counts rest on
    pulls: tuple[Previewed, ...]  # newest first

    def having(self, outcome: Outcome) -> list[Previewed]:
        return [pull for pull in self.pulls if pull.outcome == outcome]


def tally(verdicts: Sequence[Verdict]) -> Tally:
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    reasons = Counter(reason for each in verdicts for reason in each.reasons)
    if_empty = Counter(reason for each in verdicts if not each.reasons for reason in each.if_empty)
    silences = Counter(each.silence for each in verdicts if each.silence)
    return Tally(
        outcomes["spoken"],
        outcomes["undecided"],
        outcomes["silent"],
        dict(reasons.most_common()),
        dict(if_empty.most_common()),
        dict(silences.most_common()),
    )
