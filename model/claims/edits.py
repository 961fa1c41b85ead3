"""Finds the typed edits that a sentence names. A Context without edits has none to find."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from patchexplainer.model.records import Edit, Lines

_NAMED = ("definition", "test", "parameter", "value", "setting", "dependency", "schema", "call")
_PART = re.compile(r"[^\s./:#\"'\[\]]+")


class EditIndex:
    def __init__(self, edits: Iterable[Edit]) -> None:
        self._by_last: dict[str, list[tuple[list[str], Edit]]] = defaultdict(list)
        for edit in edits:
            for path in filter(None, map(parts, _subjects(edit))):
                self._by_last[path[-1]].append((path, edit))

    def named(self, span: str) -> list[Edit]:
        """`image.tag` names `server.image.tag`, and `Cache.clear()` names `clear` of `Cache`."""
        path = parts(span.partition("(")[0])
        found = self._by_last.get(path[-1], ()) if path else ()
        return [edit for own, edit in found if own[-len(path) :] == path[-len(own) :]]


def parts(name: str) -> list[str]:
    return _PART.findall(squashed(name))


def squashed(text: str) -> str:
    """One spelling for `max_age`, `maxAge`, `max-age` and Markdown's `max\\_age`."""
    return text.lower().replace("_", "").replace("-", "").replace("\\", "")


def lines_of(edit: Edit) -> tuple[Lines, ...]:
    """Where an edit starts: in the new file, if it has lines there."""
    spans = (edit.new_lines or edit.old_lines)[:1]
    return tuple(Lines(edit.path, *span, old=not edit.new_lines) for span in spans)


def _subjects(edit: Edit) -> Iterator[str]:
    """What an edit is done to, by its new name and its old one."""
    if edit.kind == "file":
        yield from (edit.path, edit.old)
    elif edit.kind in ("argument", "entry"):
        yield re.split("[:=]", edit.new or edit.old)[0]
    elif edit.kind in _NAMED and edit.name:
        yield f"{edit.owner}.{edit.name}"
        if edit.action == "renamed":
            yield f"{edit.owner}.{edit.old}"
