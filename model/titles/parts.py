"""A title as a prefix and a text, and the words of either."""

import re
from functools import lru_cache
from typing import Literal

from patchexplainer.model.context.account.marks import TICKET as TICKET

Form = Literal["conventional", "area", "bracket", "ticket", "none"]

TYPES = (
    "feat",
    "fix",
    "docs",
    "style",
    "refactor",
    "perf",
    "test",
    "build",
    "ci",
    "chore",
    "revert",
)
TYPED = re.compile(r"(?P<type>[A-Za-z]+)(?:\((?P<scope>[^()]{1,60})\))?(?P<breaking>!)?: ")

_AREA = (
    r"(?!(?i:fix|fixe[sd]|add|added|update|remove|use|revert) )"  # "Fix flaky test: x" has none
    r"[\w.*/{}+@-]{1,50}(?:(?:, ?| )[\w.*/{}+@-]{1,50}){0,2}"
)
_PREFIX = re.compile(
    rf"(?:\[[^\[\]]{{1,40}}\]:? ?)++|{TICKET.pattern}(?::| -)? "
    rf"|[A-Za-z]+(?:\([^()]{{1,60}}\)!?|!): |{_AREA}: (?:[\w./-]{{1,40}}: )?"
)
_FIRST_PREFIX = re.compile(r"(?:\[[^\[\]]*\]:? ?)+|[^:]+: ")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_ENDING = re.compile(r"(?:at(?:ions?|ing|ed|es?)|ions?|ing|ie[sd]|e[sd]|ly|e|y|(?<!s)s)$")
_SMALL = frozenset(
    "a an the to of in on at by for from with and or as is are be it its this that into "
    "when if not no so than then via per we our can should will has have was were but "
    "also only all any some more up out do does don doesn t s instead after before while "
    "during which there".split()
)


def split_title(title: str) -> tuple[str, str]:
    """The prefix, with its trailing space, and the rest."""
    match = _PREFIX.match(title)
    if match is None or not title[match.end() :].strip():
        return "", title
    return match[0], title[match.end() :].lstrip()


def split_prefixes(title: str) -> tuple[str, str]:
    """Like `split_title`, but a type that follows other prefixes replaces them: `[x] fix: y`."""
    first = _FIRST_PREFIX.match(split_title(title)[0])
    rest = title[first.end() :] if first else ""
    if first and form_of(split_title(rest)[0]) == "conventional":
        inner, text = split_prefixes(rest)
        says_more = form_of(first[0]) == "conventional" and len(first[0]) > len(inner)
        return first[0] if says_more else inner, text
    return split_title(title)


def form_of(prefix: str) -> Form:
    if not prefix:
        return "none"
    if TICKET.match(prefix.lstrip("[")):
        return "ticket"
    if prefix.startswith("["):
        return "bracket"
    typed = TYPED.match(prefix)
    if typed and (typed["type"].lower() in TYPES or typed["scope"] or typed["breaking"]):
        return "conventional"
    return "area"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A crude stem: enough for `caches`, `cached` and `caching` to meet."""
    word = word.lower()
    short = _ENDING.sub("", word)
    short = short if len(short) >= 3 else word[:3]
    return short[:-1] if len(short) > 3 and short[-1] == short[-2] else short


def stems(text: str) -> list[str]:
    """The stems of a text's content words, with identifiers split into theirs."""
    return [stem(word) for word in _WORD.findall(text) if word.lower() not in _SMALL]


def overlap(first: str, second: str) -> float:
    """From 0 to 1: the stems that two texts share."""
    a, b = set(stems(first)), set(stems(second))
    return 2 * len(a & b) / max(len(a) + len(b), 1)
