"""Tell the labels that describe a change from those that report a process or set something off.

A contributor chooses the title and the paths, and so can steer which label is guessed. Only a label
that describes is therefore offered, and one is applied only on good evidence that it does no more.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from patchexplainer.model.text.words import stem

_NEARLY_ALL = 0.8
_LEAST_EARLY = 3

_PROCESS = frozenset(
    stem(word)
    for word in """
    accepted ack allow approval approved autoclose automerge autorelease awaiting backport blocked
    bypass cherry cherrypick cla dco deploy deployment exempt force hold ignore lgtm merge needs no
    not ok override pending priority publish queue ready reviewed rtm run safe ship shipit signed
    signoff size skip stale status triage trigger trusted urgent verified waiting wip
    """.split()
)
# Each names a part of the code in one repository, and starts a job or sets a version in another.
_AMBIGUOUS = frozenset(
    map(stem, "benchmark canary ci e2e hotfix major minor patch preview release semver".split())
)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z0-9]+(?![a-z])")
_EMOJI = re.compile(r"(?<!\w):\w+:")
_GROUP = re.compile(r"[^:/]+[:/]|\w-")  # `type: bug`, `kind/bug` or `C-bug`


@dataclass(frozen=True, slots=True)
class LabelUses:
    """How labels came and went on one merged pull request. Our own additions are in no list."""

    early: tuple[str, ...] = ()  # added by a person, nearer its opening than its merge
    late: tuple[str, ...] = ()  # added by a person after that
    automated: tuple[str, ...] = ()  # added by a bot
    dropped: tuple[str, ...] = ()  # taken off, and not put back


def describing(merged: Sequence[frozenset[str]], uses: Sequence[LabelUses]) -> set[str]:
    """The labels that may be offered: those that people give to some changes, and leave on."""
    by_people = Counter(name for each in uses for name in (*each.early, *each.late))
    automated = Counter(name for each in uses for name in each.automated)
    dropped = Counter(name for each in uses for name in each.dropped)
    return {
        name
        for name, kept in Counter(name for labels in merged for name in labels).items()
        if kept < _NEARLY_ALL * len(merged)
        and automated[name] <= by_people[name]
        and 2 * dropped[name] <= kept
        and not _has_word(name, _PROCESS)
    }


def may_apply(name: str, uses: Sequence[LabelUses], automation: Iterable[str]) -> bool:
    """Whether people add it on sight, not as a verdict, and no `automation` file names it."""
    early = sum(name in each.early for each in uses)
    late = sum(name in each.late for each in uses)
    mention = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
    return (
        early >= max(_LEAST_EARLY, 2 * late)
        and not _has_word(name, _AMBIGUOUS)
        and not any(map(mention.search, automation))
    )


def clash(name: str, other: str, merged: Sequence[frozenset[str]]) -> bool:
    """Whether a pull request has one or the other, as with `bug` and `enhancement`."""
    rarer = min(sum(each in labels for labels in merged) for each in (name, other))
    if not rarer:
        first, second = _GROUP.match(name), _GROUP.match(other)
        return bool(first and second and first[0] == second[0])
    both = sum(name in labels and other in labels for labels in merged)
    return 4 * both < rarer and not _has_word(other, _PROCESS)


def _has_word(name: str, stems: frozenset[str]) -> bool:
    words = _WORD.findall(_EMOJI.sub(" ", name)) or _WORD.findall(name)
    return not stems.isdisjoint(map(stem, words))
