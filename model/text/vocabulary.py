"""English words that titles use, grouped by the claim that they make."""

import re

from patchexplainer.model.text.words import stem, stems


def _group(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


ADDS = _group("add introduce implement create expose provide include")
REMOVES = _group("remove delete drop")
RENAMES = _group("rename")
REPLACES = _group("replace switch migrate convert")
MOVES = _group("move extract")
BUMPS = _group("bump upgrade")
FIXES = _group("fix correct resolve repair")
NEGATES = _group("avoid prevent stop skip ignore disable don never")
ALLOWS = _group("allow support enable accept handle")
VAGUE = _group("update improve change refactor simplify clean cleanup tweak adjust rework make")
VERBS = frozenset().union(
    ADDS, REMOVES, RENAMES, REPLACES, MOVES, BUMPS, FIXES, NEGATES, ALLOWS, VAGUE,
    _group("use set check ensure return pass keep preserve run document clarify mention revert"),
)  # fmt: skip

# They name a kind of thing, so they need not stand in the change.
GENERIC = VERBS | _group(
    "test doc documentation comment method function class option parameter argument field type "
    "code file dependency version config configuration workflow ci new helper logic handling "
    "value property flag example section link note missing case api usage module properly "
    "correctly message variable constant call"
)

# Each asserts a cause or an effect that only the change or its author can vouch for.
CLAIMS = _group(
    "leak race deadlock crash panic overflow underflow segfault regression vulnerability security "
    "flaky flake hang infinite corruption injection performance faster speed slow optimize "
    "deprecate deprecated breaking revert compatibility warning build compilation broken"
)


def opening_verb(text: str) -> str:
    """The stem of the first word."""
    return stem(re.split(r"[\s']", text, maxsplit=1)[0])


def content(text: str) -> list[str]:
    """The stems that say what a text is about."""
    return [each for each in stems(text) if each not in GENERIC]
