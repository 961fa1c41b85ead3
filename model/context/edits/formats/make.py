"""Makefiles. A line's first word, or its first `:` or `=`, tells what it is."""

from collections.abc import Iterator

from patchexplainer.model.context.edits.formats.scripts import (
    Script,
    continued_lines,
    holder,
    joined,
    named,
)
from patchexplainer.model.context.edits.formats.texts import Text
from patchexplainer.model.context.edits.formats.tree import MAX_DEPTH, Entry, Guard
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

_BRANCHES = ("ifeq", "ifneq", "ifdef", "ifndef")


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-"), Text(file, "+")
    return Script(file, old, new).edits(_root(old, budget), _root(new, budget), budget)


def _root(text: Text, budget: Budget) -> Entry:
    groups: list[tuple[Entry, list[Entry]]] = []
    for span, line, guards in _statements(text, budget):
        if groups and groups[-1][0].noun == "target" and text.line(span[0]).startswith("\t"):
            own = guards[len(groups[-1][0].guards) :]
            groups[-1][1].append(named("command", "", span, line, own))
        elif not line.startswith(".PHONY"):
            groups.append((_entry(span, line, guards), []))
    entries = [
        _target(text, entry, recipe) if entry.noun == "target" else entry
        for entry, recipe in groups
    ]
    return holder("", "", (0, 0), entries)


def _statements(
    text: Text, budget: Budget
) -> Iterator[tuple[tuple[int, int], str, tuple[Guard, ...]]]:
    guards: list[Guard] = []
    defining = False
    for lines in continued_lines(text):
        budget.check()
        span, line = joined(lines)
        word = "" if lines[0][1].startswith("\t") else line.partition(" ")[0]
        if defining or word == "define":
            defining = word != "endef"
        elif word in _BRANCHES:
            guards.append(Guard("if", line, [*span]))
        elif word in ("else", "endif") and guards:
            guards.pop().lines.append(span[0])
            guards += [Guard("else", line, [*span])] * (word == "else")
        else:
            yield span, line, tuple(guards)
        if len(guards) > MAX_DEPTH:
            raise ValueError("nested too deeply")


def _entry(span: tuple[int, int], line: str, guards: tuple[Guard, ...]) -> Entry:
    code = line.partition(" #")[0]
    left, equals, value = code.partition("=")
    *modifiers, name = left.rstrip(":?! ").split() or [""]
    is_name = name and not {":", "+", "("} & {*name} and {*modifiers} <= {"export", "override"}
    if equals and is_name:
        return named("variable", name, span, value, guards)
    target, colon, needed = code.partition(":")
    is_rule = colon and not equals and target.count("(") == target.count(")")
    if is_rule and not target.startswith((".", "include ", "-include ")):
        return named("target", target.strip(), span, needed.lstrip(":"), guards)
    return named("command", "", span, code, guards)


def _target(text: Text, head: Entry, recipe: list[Entry]) -> Entry:
    lines = head.first, head.last
    body = [named("prerequisite", "", lines, name) for name in sorted(head.value.split())]
    if help_text := text.line(head.last).partition("## ")[2]:
        body.append(named("setting", "description", lines, help_text))
    is_declared = text.line(head.first - 1).split() == [".PHONY:", head.key]
    span = head.first - is_declared, recipe[-1].last if recipe else head.last
    return holder("target", head.key, span, body + recipe, head.guards)
