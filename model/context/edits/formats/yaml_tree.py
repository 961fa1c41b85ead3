"""YAML and JSON as a keyed tree, from libyaml's events. An alias stays a name, and never grows."""

from collections.abc import Iterator
from typing import Any

import yaml

from patchexplainer.model.context.edits.formats.tree import MAX_DEPTH, Entry, branch, leaf
from patchexplainer.model.context.syntax.budget import Budget

_NOT_STRINGS = frozenset(["", "~", *"true false yes no on off null".split()])
_CLOSING: frozenset[type] = frozenset([yaml.MappingEndEvent, yaml.SequenceEndEvent])
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def yaml_documents(text: str, budget: Budget) -> list[Entry]:
    parser = _Loader(text)
    try:
        return [*_Reader(parser.get_event, text.split("\n"), budget).documents()]
    except yaml.YAMLError as error:
        raise ValueError("not YAML") from error
    finally:
        parser.dispose()


def json_documents(text: str, budget: Budget) -> list[Entry]:
    """JSON is YAML, but for its tabs, its surrogate pairs and the comments that some files have."""
    lines = text.replace("\t", " ").split("\n")
    is_comment = (line.lstrip().startswith(("//", "/*", "*")) for line in lines)
    text = "\n".join("" if skip else line for line, skip in zip(lines, is_comment, strict=True))
    if text.strip() and not text.lstrip().startswith(("{", "[")):
        raise ValueError("not JSON")
    text = text.replace(", // ", ", #  ").replace("\\ud", "\\u0").replace("\\uD", "\\u0")
    return yaml_documents(text, budget)


class _Reader:
    def __init__(self, next_event: Any, lines: list[str], budget: Budget) -> None:
        self._next, self._lines, self._budget = next_event, lines, budget

    def documents(self) -> Iterator[Entry]:
        while event := self._next():
            if issubclass(type(event), yaml.NodeEvent):
                document = self._entry("", event.start_mark.line + 1, event, 0)
                if document.children or document.value:
                    yield document

    def _entry(self, key: str, first: int, event: Any, depth: int) -> Entry:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            return self._scalar(key, first, event)
        if kind is yaml.AliasEvent:
            return leaf(key, first, event.end_mark.line + 1, f"*{event.anchor}")
        if depth > MAX_DEPTH:
            raise ValueError("nested too deeply")
        self._budget.check()
        is_map, children = kind is yaml.MappingStartEvent, []
        while type(inner := self._next()) not in _CLOSING:
            line, name = inner.start_mark.line + 1, ""
            if is_map:
                if not hasattr(inner, "value"):
                    raise ValueError("a key that is not a scalar")
                name, inner = inner.value, self._next()
            children.append(self._entry(name, line, inner, depth + 1))
        last = inner.end_mark.line + 1 if event.flow_style else children[-1].last
        return branch(key, first, last, "map" if is_map else "list", children)

    def _scalar(self, key: str, first: int, event: Any) -> Entry:
        start, end, value = event.start_mark, event.end_mark, event.value
        is_typed = not event.style and (value[:1].isdigit() or value.lower() in _NOT_STRINGS)
        meaning = (value, is_typed, event.tag)
        if start.line != end.line:
            return leaf(key, first, end.line + bool(end.column), value, meaning)
        spelling = self._lines[start.line][start.column : end.column]
        return leaf(key, first, end.line + 1, spelling, meaning)
