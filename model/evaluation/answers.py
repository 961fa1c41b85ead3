"""The preview's counts in plain words, for the terminal and the page alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from patchexplainer.model.evaluation.preview import Outcome, Preview, Reason, Silence

WRITERS = ("This writer", "Other writer")
PHRASES: dict[Reason | Silence, str] = {
    "title": "suggests another title",
    "description": "suggests a description",
    "request": "asks the author for a description",
    "unsupported": "points out a claim that the diff does not bear out",
    "untold": "points out a change that goes unmentioned",
    "style": "points out a title that breaks a rule",
    "template": "points out a required section that is empty",
    "mistake": "reports a mistake in the options file",
    "other": "has something else to suggest",
    "nothing_to_add": "has nothing to add",
    "bot": "leaves a bot's pull request alone",
    "options": "is told by the options to leave it out",
}
OUTCOMES: dict[Outcome, str] = {
    "spoken": "Would have spoken",
    "undecided": "Would have, if the description was empty",
    "silent": "Would have stayed silent",
}
_LOG_IN = (
    "Git does not keep descriptions: for the real count, run this in a clone from GitHub, after "
    "'gh auth login' or with GITHUB_TOKEN set."
)


@dataclass(frozen=True, slots=True)
class Count:
    """A row of the opening table: an outcome, or one of the reasons under it."""

    outcome: Outcome
    label: str
    counts: tuple[int, ...]  # for each writer
    is_total: bool = False


def headline(preview: Preview) -> list[str]:
    """The answer in a sentence, and then any that qualify it."""
    first, *others = preview.tallies
    count = len(preview.pulls)
    noun = "pull request" if preview.pulls[0].number else "commit"
    last = f"the last {count} {noun}s" if count > 1 else f"the last 1 {noun}"
    is_whole = preview.read_from == "github"
    opening = "It" if is_whole else "Going by git alone, it"
    sentences = [f"{opening} would have spoken on {first.spoken} of {last}."]
    if first.undecided:
        sentences.append(f"It would have on {first.undecided} more if their description was empty.")
    for other in others:
        differing = sum(not pull.is_agreed for pull in preview.pulls)
        sentences.append(
            f"The other writer would have spoken on {other.spoken}; the two differ on {differing}."
        )
    return sentences if is_whole else [*sentences, _LOG_IN]


def counts(preview: Preview) -> list[Count]:
    tallies = preview.tallies
    rows = _section("spoken", [t.spoken for t in tallies], [t.reasons for t in tallies])
    if any(each.undecided for each in tallies):
        rows += _section("undecided", [t.undecided for t in tallies], [t.if_empty for t in tallies])
    return rows + _section("silent", [t.silent for t in tallies], [t.silences for t in tallies])


def _section(outcome: Outcome, totals: list[int], why: Sequence[Mapping[Any, int]]) -> list[Count]:
    rows = [Count(outcome, OUTCOMES[outcome], tuple(totals), is_total=True)]
    for key in dict.fromkeys(key for each in why for key in each):
        rows.append(Count(outcome, PHRASES[key], tuple(each.get(key, 0) for each in why)))
    return rows
