"""Which of a change's commits can speak for it, and how much of what they say still holds.

A commit's message contrasts the tree before it with the tree after it. Only where those are
much like the two ends of the whole change is the message true of the change.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from patchexplainer.model.claims.evidence import Evidence, identifiers
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.context.account.marks import read_marks, without
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.subjects import is_informative
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.text.sentences import LONGEST_SENTENCE, stems

_UPKEEP = re.compile(
    r"\b(?:tests?|testing|lint\w*|mypy|typos?|comments?|changelog|formatting|docs?|docstrings?|"
    r"imports?|ci|chore|nits?|style|clean ?up|unused|unnecessary|redundant|back|again|revert|"
    r"restore|conflicts?|coverage|wording|draft)\b",
    re.IGNORECASE,
)
_POLISH = re.compile(
    r"(?:try|attempt|tidy|simplify|refactor|cover|assert|update|oops)\b", re.IGNORECASE
)
_NARROWS = re.compile(r"(?i)\b(?:instead|only|limit|narrow|restrict|rework|rewr|undo|revert)")
_ONLY_TESTS = re.compile(r"(?i)tests?\b|(?:\S+: )?add(?:ed|s)? (?:\S+ ){0,3}tests?\b")


@dataclass(frozen=True, slots=True)
class Step:
    """A commit whose starting point is, for all that its message says, that of the change."""

    commit: Commit
    is_whole: bool  # it is what the title stands for, so `This` in its body means the change
    rework: float  # the share of its lines that later commits may have taken back

    @property
    def is_final(self) -> bool:
        return self.rework <= 0.1


def subject_text(subject: str) -> str:
    title = plain_title(subject[:500])
    return split_title(without(title, read_marks(title)))[1]


def is_upkeep(subject: str) -> bool:
    """Tests, lint and tidying: usually work on the pull request itself, which the diff hides."""
    words = re.sub(r"_|(?<=Test)", " ", subject[:500])
    return bool(_UPKEEP.search(words) or _POLISH.match(subject_text(subject)))


def main_steps(context: Context, own: Sequence[Commit], title: str) -> list[Step]:
    """The first commit and the one that does most of the work, where they are about the title."""
    every = [commit for commit in context.words.commits if not commit.merge]
    # A stacked branch starts with commits that are already merged.
    every = list(dropwhile(lambda c: c not in own and is_informative(c.subject), every))
    if len(every) == 1:
        return [Step(commit, is_whole=True, rework=0) for commit in own]
    wanted = stems(subject_text(title))
    total = sum(map(_size, every))
    reworked = (total - sum(file.added + file.removed for file in context.files)) / 2
    steps = []
    for place, commit in enumerate(every):
        shared = len(wanted & stems(subject_text(commit.subject))) / max(len(wanted), 1)
        is_most = _size(commit) > total / 2
        if place == 0:
            is_ours = shared >= 0.3 or is_most or not is_informative(commit.subject)
            # Tests that come first are described as failing, which they no longer do.
            is_ours = is_ours and (is_upkeep(title) or not _ONLY_TESTS.match(commit.subject))
        else:
            is_ours = shared >= (0.5 if is_most else 0.8) and _starts_afresh(commit, every[:place])
            is_ours = is_ours or (is_most and shared == 1)
        if is_ours and commit in own:
            steps.append(Step(commit, shared >= 0.5, _rework(commit, every[place + 1 :], reworked)))
    return sorted(steps, key=lambda step: not step.is_whole)[:2]


def _size(commit: Commit) -> int:
    return (commit.added or 0) + (commit.removed or 0)


def _starts_afresh(commit: Commit, earlier: Sequence[Commit]) -> bool:
    """Otherwise the fault that it tells of may be one that an earlier commit brought in."""
    if all(_ONLY_TESTS.match(other.subject) for other in earlier):
        return True
    return commit.added is not None and 4 * sum(map(_size, earlier)) <= _size(commit)


def _rework(commit: Commit, later: Sequence[Commit], reworked: float) -> float:
    """Lines that the commits have and the whole diff has not were written, then taken back."""
    if not later:
        return 0
    if any(_NARROWS.search(other.subject) and not is_upkeep(other.subject) for other in later):
        return 1
    if commit.added is None or any(other.added is None for other in later):
        return 0 if len(later) == 1 and _ONLY_TESTS.match(later[0].subject) else 1
    return min(reworked, sum(other.removed or 0 for other in later)) / max(commit.added, 1)


def read_code(context: Context) -> Evidence:
    """The change without its tests, which often outlive the approach they were written for."""
    files = tuple(file for file in context.files if file.role != "test")
    return Evidence(replace(context, files=files or context.files, facts=()))


def has_names(text: str, code: Evidence) -> bool:
    """Whether every identifier in the text is in the change or near it."""
    bags = code.added, code.removed, code.places, code.near
    known = {name.lower() for bag in bags for name in bag.names}
    spans = code_spans(text[: 4 * LONGEST_SENTENCE])
    named = [name for span in spans for name in identifiers(span)]
    return all(name.lower() in known for name in named if name[2:] and name.isidentifier())


def support(text: str, code: Evidence) -> float:
    """The share of the text's words that the changed lines and their places have too."""
    words = stems(text)
    shown = sum(code.is_changed(word) or word in code.places.stems for word in words)
    return shown / len(words) if words else 0.0
