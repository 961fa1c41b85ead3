"""A secret that its name gave away in one line is hidden wherever else it is repeated."""

import re
from collections.abc import Iterable, Set

from patchexplainer.model.context.secrets import hide
from patchexplainer.model.context.secrets.looks import VALUE, could_be_key
from patchexplainer.model.records import FileChange, FileContext

# `postgres` and `test-user` are passwords too, but mean something else in other places.
_DISTINCTIVE = re.compile(r"[A-Za-z][a-z]{11,}|[A-Za-z]{4,}\d{3,}")


def hidden_values(changes: Iterable[FileChange], files: Iterable[FileContext]) -> frozenset[str]:
    """The distinctive values that the hunks of `changes` have and those of `files` hide."""
    cleaned = {file.path: file.hunks for file in files}
    return frozenset(
        value
        for change in changes
        for old, new in zip(change.hunks, cleaned.get(change.path, ()), strict=False)
        for original, line in zip(old.lines, new.lines, strict=False)
        if original != line
        for value in set(VALUE.findall(original[1:])) - set(VALUE.findall(line[1:]))
        if _DISTINCTIVE.fullmatch(value) or could_be_key(value)
    )


def without_values(text: str, values: Set[str]) -> str:
    found = VALUE.finditer(text) if values else ()
    return hide(text, (value.span() for value in found if value[0] in values))
