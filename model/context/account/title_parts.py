"""A title as a prefix and a text."""

import re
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
    rf"(?:\[[^\[\]]{{1,60}}\]:? ?)++|{TICKET.pattern}(?::| -)? "
    rf"|[A-Za-z]+(?:\([^()]{{1,60}}\)!?|!): |{_AREA}: (?:[\w./-]{{1,40}}: )?"
)
_FIRST_PREFIX = re.compile(r"(?:\[[^\[\]]*\]:? ?)+|[^:]+: ")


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
