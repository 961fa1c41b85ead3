"""Each subject of a change with several commits, weighed against the final diff."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from patchexplainer.model.context.account.subjects import plain_subject
from patchexplainer.model.context.account.title_parts import TYPED, split_title
from patchexplainer.model.records import MAX_SIZED_COMMITS, Commit, FileContext
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import stems
from patchexplainer.model.titles.evidence import Evidence

_SIDE_WORK = re.compile(
    r"\[?(?:tests?|docs?|style)[(:\]]|(?:\S+: )?(?:cover |(?:\S+ ){0,2}?(?:test_|(?:tests?|specs?"
    r"|change ?log|docs?|documentation|readme|comments?|typos?|lint\w*|formatting|licen[sc]e"
    r"|coverage)\b(?! ?[.(=-])))|.* (?:tests?|coverage)$",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"^(?:re-?(?:word|run|gen|order|nam|vert|stor|fin)|clarif|indent|mov|inlin|try|polish|appl)"
    r"|\b(?:also|more|again|back|too|another|others?|remaining|nits?|wording)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Size:
    added: int = 0
    removed: int = 0

    @classmethod
    def of(cls, parts: Sequence[Commit] | Sequence[FileContext]) -> "Size":
        return cls(sum(p.added or 0 for p in parts), sum(p.removed or 0 for p in parts))

    @property
    def lines(self) -> int:
        return self.added + self.removed

    def likeness(self, other: "Size") -> float:
        """From 0 to 1, where both counts are the same."""
        apart = abs(self.added - other.added) + abs(self.removed - other.removed)
        return 1 - apart / max(self.lines + other.lines, 1)


@dataclass(frozen=True, slots=True)
class Account:
    """One subject, with the commits that carry it."""

    subject: str
    opens: bool  # it is the branch's first commit
    size: Size | None
    support: float  # about the share of its telling words that the final change has
    undone: bool  # later commits may have taken out most of its lines
    later: tuple[Commit, ...]

    @property
    def prefix(self) -> str:
        return split_title(self.subject)[0]

    @property
    def text(self) -> str:
        return split_title(self.subject)[1]

    @property
    def verb(self) -> str:
        return words.opening_verb(self.text)

    @property
    def kind(self) -> str:
        """The type in its prefix, such as `fix`."""
        return self.prefix.strip("[").partition("(")[0].rstrip("]!: ").lower()

    @property
    def is_side_work(self) -> bool:
        return bool(_SIDE_WORK.match(self.subject)) and not (self.opens and self.kind == "fix")

    @property
    def stands_alone(self) -> bool:
        """Whether it reads as a title that the diff bears out, and not as one more step."""
        step = self.verb in words.VAGUE or _FOLLOW_UP.search(self.text)
        return self.support >= 0.5 and not step


def read_accounts(evidence: Evidence) -> list[Account]:
    """Oldest first."""
    commits = _written(evidence)
    names = [plain_subject(commit.subject) for commit in commits]
    sized = all(commit.added is not None for commit in commits)
    # What the commits remove and the final diff does not is the branch's own work, taken back.
    reworked = Size.of(commits).removed - Size.of(evidence.context.files).removed
    accounts = []
    for subject in evidence.said[:MAX_SIZED_COMMITS]:
        places = [place for place, name in enumerate(names) if name == subject]
        if not places:
            continue
        size, later = Size.of([commits[place] for place in places]), commits[places[-1] + 1 :]
        undone = not sized or 2 * min(reworked, Size.of(later).removed) >= max(size.added, 1)
        support = _support(subject, evidence)
        accounts.append(
            Account(subject, places[0] == 0, size if sized else None, support, undone, later)
        )
    return accounts


def carries_other_work(evidence: Evidence) -> bool:
    """Whether the commits hold lines that the diff lacks, as those of a stacked branch do.

    However a branch rewrites itself, its commits' net lines add up to those of its diff.
    """
    commits, context = _written(evidence), evidence.context
    if any(c.added is None for c in commits) or any(f.content == "unread" for f in context.files):
        return False
    own, final = Size.of(commits), Size.of(context.files)
    return abs(own.added - own.removed - final.added + final.removed) > 0.3 * final.lines + 2


def is_scoped_elsewhere(account: Account, evidence: Evidence) -> bool:
    typed = TYPED.match(account.subject)
    scope = stems(typed["scope"] or "") if typed else []
    return bool(scope) and not any(
        each in evidence.places.stems or evidence.is_changed(each) for each in scope
    )


def _written(evidence: Evidence) -> tuple[Commit, ...]:
    """Without merges, and without the empty commits that only open a pull request."""
    commits = evidence.context.words.commits
    return tuple(c for c in commits if not c.merge and (c.added, c.removed) != (0, 0))


def _support(subject: str, evidence: Evidence) -> float:
    text = split_title(subject)[1]
    if not text.isascii():
        return 0.4  # another language's words say nothing either way
    bags = (evidence.added, evidence.removed, evidence.places, evidence.near)
    about = [each for each in words.content(text) if each not in words.CLAIMS]
    return sum(any(each in bag.stems for bag in bags) for each in about) / (len(about) + 1)
