"""English for edits to logic: what a piece of code now does, or no longer does."""

from collections.abc import Callable
from typing import NamedTuple

from patchexplainer.model.records import Edit, EditKind
from patchexplainer.model.text.safe import code
from patchexplainer.model.writers.builtin.description.phrases import (
    VERBS,
    at,
    change,
    is_shown,
    when,
)
from patchexplainer.model.writers.builtin.description.points import Point
from patchexplainer.model.writers.grammar import JOINTS

# What a guard does: with and without something to quote.
_OUTCOMES = {
    "returns": ("returns {}", "returns early"),
    "raises": ("raises {}", "raises an error"),
    "skips": ("skips the item", "skips the item"),
    "stops": ("leaves the loop", "leaves the loop"),
    "exits": ("exits with {}", "exits"),
    "calls": ("calls {}", ""),
    "sets": ("sets {}", ""),
}
_LOGIC = {
    "narrowed": "now also requires {}",
    "widened": "now also holds when {}",
    "dropped": "no longer tests {}",
}


class Does(NamedTuple):
    """The rest of a sentence whose subject is the code, such as `no longer` and `calls f`."""

    adverb: str
    text: str
    verb: str = ""  # comes before `text`, and is said once for neighbours: "calls `f` and `g`"


def _guard(point: Point) -> Does | str:
    edit, value = point.first, point.first.new or point.first.old
    condition = code(edit.condition)
    if edit.what == "catches":
        return _starts_or_stops(edit, f"catches {condition if edit.condition else 'errors'}")
    if not edit.condition:
        return ""
    if edit.what == "runs":
        around = f" around {code(value)}" * is_shown(value)
        if edit.action == "added" and around:
            return Does("now", f"runs {code(value)} only when {condition}")
        where = at(point, "in" if around else JOINTS[edit.action])
        return f"{VERBS[edit.action]} the condition {condition}{around}{where}"
    with_value, plain = _OUTCOMES.get(edit.what, ("", ""))
    if outcome := with_value.format(code(value)) if is_shown(value) else plain:
        return _starts_or_stops(edit, f"{outcome} when {condition}")
    branch = f"a branch for {condition}{at(point, JOINTS[edit.action])}"
    return f"{VERBS[edit.action]} {branch}{f' that runs {code(value)}' * is_shown(value)}"


def _condition(point: Point) -> Does | str:
    edit = point.first
    if edit.what not in _LOGIC or not edit.condition:
        return _exchange(edit, "checks")
    kept = edit.new if edit.what == "dropped" else edit.old
    subject = f"The check {code(kept)}" if is_shown(kept) else "A check"
    return f"{subject}{at(point)} {_LOGIC[edit.what].format(code(edit.condition))}"


def _call(point: Point) -> Does | str:
    edit, call = point.first, point.first.new or point.first.old
    if edit.action == "changed":
        return _exchange(edit, "uses")
    called = code(call if is_shown(call) else edit.name)
    return _deed(edit, "calls", called)


def _argument(point: Point) -> Does | str:
    edit, value = point.first, point.first.new or point.first.old
    if edit.action == "changed":
        return _exchange(edit, "passes", f" to {code(edit.name)}")
    passes = f"passes {code(value)} to {code(edit.name)}"
    return _starts_or_stops(edit, passes) if is_shown(value) else ""


def _value(point: Point) -> Does | str:
    edit, value = point.first, point.first.new or point.first.old
    if edit.what == "result":
        return _exchange(edit, "returns")
    if edit.action == "changed":
        return f"{change(code(edit.name), edit)}{at(point)}"
    target = f" to {code(value)}" if is_shown(value) else ""
    return _deed(edit, "sets", f"{code(edit.name)}{target}")


def _exchange(edit: Edit, verb: str, rest: str = "") -> Does | str:
    if not (is_shown(edit.old) and is_shown(edit.new)):
        return ""
    return Does("now", f"{verb} {code(edit.new)}{rest} instead of {code(edit.old)}")


def _deed(edit: Edit, verb: str, thing: str) -> Does:
    """One with a condition keeps its verb, or the condition would seem to hold for the others."""
    if edit.condition:
        return _starts_or_stops(edit, f"{verb} {thing}{when(edit)}")
    return _starts_or_stops(edit, thing)._replace(verb=verb)


def _starts_or_stops(edit: Edit, text: str) -> Does:
    return Does("now" if edit.action == "added" else "no longer", text)


WORDINGS: dict[EditKind, Callable[[Point], Does | str]] = {
    "guard": _guard,
    "condition": _condition,
    "call": _call,
    "argument": _argument,
    "value": _value,
}
