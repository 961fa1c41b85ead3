"""One thing that can be said about a change, and the phrasing that all such things share."""

from collections.abc import Iterable
from dataclasses import dataclass
from posixpath import basename, dirname

from patchexplainer.model.text.safe import code, prose


@dataclass(frozen=True, slots=True)
class Point:
    """A true sentence in safe Markdown. The heaviest are shown, in order of weight."""

    text: str
    weight: float
    source: str = ""  # for "Based on", where the words are the author's
    trails: bool = False  # comes after the others whatever its weight, as tests do
    edit: str = ""  # for an edit within one place, the words that do not name the place


# The scale of weights. A point below MINOR is shown only when there is little else to say.
REVERT = 100
BREAKING = 90
INTERFACE = 80
AUTHOR = 70
BEHAVIOUR = 60
DEPENDENCY = 50
DETAIL = 40
TESTS = 35
MINOR = 30
FILLER = 10

FROM_COMMENTS = "comments in the diff"
FROM_COMMITS = "commit messages"
FROM_CHANGELOG = "the changelog entry"


def series(items: Iterable[str], most: int = 3, rest: str = "") -> str:
    """`a, b and 4 more`, or `a, b and <rest>` where the count would not be certain."""
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most + 1:
        distinct = [*distinct[:most], rest or f"{len(distinct) - most} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), distinct[-1]]))


def names(items: Iterable[str], most: int = 3, rest: str = "") -> str:
    return series((code(shorten(item, 100)) for item in items), most, rest)


def plural(noun: str, count: int) -> str:
    if count == 1:
        return noun
    if noun.endswith("y") and not noun.endswith("ey"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith("s") else "s")


def quoted(text: str) -> str:
    return f"“{prose(text)} ”".replace(" ”", "”")


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def short_path(path: str) -> str:
    """The path, or as much of its end as is pleasant to read."""
    if len(path) <= 40:
        return path
    name = basename(path)
    return name if len(name) > 14 else f"{basename(dirname(path))}/{name}".lstrip("/")
