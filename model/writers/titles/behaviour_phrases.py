"""The wordings for edits inside a function's body, from the fullest to the shortest."""

from collections.abc import Iterator, Sequence

from patchexplainer.model.records import Edit
from patchexplainer.model.writers.titles.naming import code, is_quotable, places, value

Edits = Sequence[Edit]

# What a guard does: with the thing that it returns, raises, calls or sets, and without.
_GUARDS = {
    "returns": ("Return {}", "Return early"),
    "raises": ("Raise {}", "Raise an error"),
    "skips": ("", "Skip items"),
    "stops": ("", "Stop the loop"),
    "exits": ("", "Exit"),
    "calls": ("Call {}", ""),
    "sets": ("Set {}", ""),
    "runs": ("Only run {}", ""),
}


def guard(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if not first.condition:
        return
    test, alike = code(first.condition), [e for e in edits if e.condition == first.condition]
    if first.action == "removed":
        noun = "handling" if first.what in ("catches", "handles") else "check"
        yield from (f"Remove {test} {noun}{place}" for place in places(alike, "from"))
        return
    with_thing, without = _GUARDS.get(first.what, ("", ""))
    deeds = [with_thing.format(code(first.new)) if first.new else "", without]
    for place in places(alike):
        yield from (f"{deed}{place} if {test}" for deed in deeds if deed)
        yield f"{'Catch' if first.what == 'catches' else 'Handle'} {test}{place}"


def condition(edits: Edits) -> Iterator[str]:
    first = edits[0]
    alike = [edit for edit in edits if (edit.condition, edit.new) == (first.condition, first.new)]
    for place in places(alike):
        if first.condition and first.what == "dropped":
            yield f"Stop checking {code(first.condition)}{place}"
        elif first.condition:
            yield f"Also check {code(first.condition)}{place}"
        elif first.old and first.new:
            yield f"Check {code(first.new)} instead of {code(first.old)}{place}"


def call(edits: Edits) -> Iterator[str]:
    first = edits[0]
    for place in places([edit for edit in edits if edit.name == first.name]):
        if first.action == "added":
            yield f"Call {code(first.name)}{place}"
        elif first.action == "removed":
            yield f"Stop calling {code(first.name)}{place}"
        elif first.old and first.new:
            yield f"Use {code(first.new)} instead of {code(first.old)}{place}"


def argument(edits: Edits) -> Iterator[str]:
    first = edits[0]
    alike = [edit for edit in edits if (edit.name, edit.new) == (first.name, first.new)]
    old, new, callee = value(first.old), value(first.new), code(first.name)
    for place in places(alike):
        if first.action == "removed" and first.old:
            yield f"Stop passing {old} to {callee}{place}"
        elif first.old and first.new:
            yield f"Pass {new} instead of {old} to {callee}{place}"
        elif first.new:
            yield f"Pass {new} to {callee}{place}"


def result(edits: Edits) -> Iterator[str]:
    first = edits[0]
    for place in places(edits[:1], "from") if first.old and first.new else ():
        yield f"Return {value(first.new)} instead of {value(first.old)}{place}"


def statement(edits: Edits) -> Iterator[str]:
    first = edits[0]
    alike = [edit for edit in edits if (edit.old, edit.new) == (first.old, first.new)]
    noun = f" {first.what}" if first.what not in ("", "statement", "expression") else ""
    if not all(is_quotable(each) for each in (first.old, first.new) if each):
        return
    if first.old and first.new:
        yield from (f"Replace {value(first.old)} with {value(first.new)}{p}" for p in places(alike))
    elif first.action == "added" and first.new:
        yield from (f"Add {code(first.new)}{noun}{place}" for place in places(alike, "to"))
    elif first.action == "removed" and first.old:
        yield from (f"Remove {code(first.old)}{noun}{place}" for place in places(alike, "from"))
