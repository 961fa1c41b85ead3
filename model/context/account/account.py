"""One account of the author's words, for the title and the description alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod
from operator import mul
from typing import Literal

from patchexplainer.model.context.account.bodies import standing_body
from patchexplainer.model.context.account.changelog import changelog_entries
from patchexplainer.model.context.account.features import step_features
from patchexplainer.model.context.account.final_diff import FinalDiff
from patchexplainer.model.context.account.messages import read_body
from patchexplainer.model.context.account.pattern import joined
from patchexplainer.model.context.account.steps import Step, read_steps
from patchexplainer.model.context.account.subjects import has_draft, subject_parts
from patchexplainer.model.context.ranker import shipped
from patchexplainer.model.records import Context
from patchexplainer.model.text.sentences import sentences

Source = Literal["title", "commit", "changelog", "issue"]

LEAST_CHANCE = 0.4  # below this, a title drafted from the diff is the better bet
_SLIVER = 0.1  # of the main lines
_FIRST_CHANCE = 0.7
_ENTRY_CHANCE = 0.5  # a changelog entry is about the whole change, but is not worded as a title


@dataclass(frozen=True, slots=True)
class Statement:
    """One thing that the author says of the change."""

    text: str  # one line without prefix or marks; empty for a `wip` commit that has a body
    prefix: str = ""  # such as "fix(cache): "
    source: Source = "commit"
    body: tuple[str, ...] = ()  # paragraphs and list items ("- x") that are still true
    paths: tuple[str, ...] = ()  # empty where they are not known
    share: float = 0.0  # of the final diff's main lines, those that it accounts for
    stands: bool = True  # the final diff still bears it out
    side: bool = False  # about tests, docs or lint, or a follow-up to the branch's own work
    weight: float = 0.0  # its chance of being what the merged title says


@dataclass(frozen=True, slots=True)
class Account:
    statements: tuple[Statement, ...] = ()  # best first
    main: Statement | None = None  # None where nothing speaks for the change as a whole


def read_account(context: Context) -> Account:
    """The author's title leads if it says something, then a commit, then a lone changelog entry."""
    diff = FinalDiff(context)
    commits = sorted(_commits(diff), key=_rank)
    entries = list(_entries(context))
    leading = [
        *_title(diff),
        *(each for each in commits[:1] if _can_lead(each)),
        *(entries if len(entries) == 1 else ()),
    ]
    rest = [each for each in (*commits, *entries, *_issue(context)) if each not in leading]
    return Account((*leading, *sorted(rest, key=_rank)), next(iter(leading), None))


def _is_sound(statement: Statement) -> bool:
    return statement.stands and not statement.side


def _can_lead(statement: Statement) -> bool:
    """One that tells of most of the lines is true of the change, even if a title would differ."""
    least = LEAST_CHANCE / 2 if statement.share >= 0.5 else LEAST_CHANCE
    return _is_sound(statement) and statement.weight >= least


def _rank(statement: Statement) -> tuple[bool, float]:
    return not _is_sound(statement), -statement.weight


def _title(diff: FinalDiff) -> Iterator[Statement]:
    """It has no body, because the pull request's own body is never suggested back."""
    if has_draft(diff.context):
        prefix, text = subject_parts(diff.context.words.title)
        yield Statement(text, prefix, "title", paths=diff.paths, share=1.0, weight=1.0)


def _commits(diff: FinalDiff) -> Iterator[Statement]:
    steps = read_steps(diff)
    chances = _chances([step for step in steps if step.text], diff)
    sound = [step for step in chances if step.stands and not step.side]
    if sound and (whole := joined(max(sound, key=chances.__getitem__), sound)):
        prefix, text, parts = whole
        paths = tuple(dict.fromkeys(path for step in parts for path in step.paths))
        share = min(sum(step.share for step in parts), 1.0)
        weight = 1 - prod(1 - chances[step] for step in parts)
        yield Statement(text, prefix, "commit", (), paths, share, weight=weight)
    for step in steps:
        body = standing_body(step, diff)
        if step.text or body:
            told = Statement(step.text, step.prefix, "commit", body, step.paths, step.share)
            yield replace(told, stands=step.stands, side=step.side, weight=chances.get(step, 0.0))


def _chances(steps: Sequence[Step], diff: FinalDiff) -> dict[Step, float]:
    commits = [commit for commit in diff.context.words.commits if not commit.merge]
    if len(commits) == 1:
        return dict.fromkeys(steps, 1.0)
    if not any(commit.files for commit in commits):
        # The ranker was fitted to commits whose files are known. Without them, order is all.
        first = next((step for step in steps if step.stands and not step.side), None)
        return {step: _FIRST_CHANCE if step is first else 0.0 for step in steps}
    chances = map(shipped("subjects").chance, step_features(steps, diff))
    # Many a title is merged as the first subject left it, even where that tells of a sliver.
    scales = (min(_extent(s, diff) / _SLIVER + diff.support(s.text) ** 2, 1) for s in steps)
    return dict(zip(steps, map(mul, chances, scales), strict=True))


def _extent(step: Step, diff: FinalDiff) -> float:
    return max(step.reach, len(step.paths) / max(len(diff.paths), 1) / 2)


def _entries(context: Context) -> Iterator[Statement]:
    entries = changelog_entries(context.files)
    for entry in entries:
        first, *rest = sentences(entry)
        prefix, text = subject_parts(first.removesuffix("."))
        body, share = (" ".join(rest),) if rest else (), 1 / len(entries)
        yield Statement(text, prefix, "changelog", body, share=share, weight=_ENTRY_CHANCE * share)


def _issue(context: Context) -> Iterator[Statement]:
    """An issue tells what is wrong and not what was done, so it is never the main statement."""
    if (issue := context.words.issue) and issue.title.strip():
        prefix, text = subject_parts(issue.title)
        yield Statement(text, prefix, "issue", read_body(issue.body))
