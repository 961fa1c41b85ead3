"""Rule: a value that an author states is the one that the diff sets.

A number that the diff lacks proves nothing, as it may be a measurement. So the diff must also
show which other value took its place.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from patchexplainer.model.claims.bound import misstated, states
from patchexplainer.model.claims.edits import lines_of, squashed
from patchexplainer.model.claims.evidence import Bag, Evidence
from patchexplainer.model.claims.fault import Fault
from patchexplainer.model.claims.implied import Implied
from patchexplainer.model.claims.numbers import NUMBER, UNIT, holds
from patchexplainer.model.claims.reading import Action, topics
from patchexplainer.model.claims.switching import contradicting, is_new_option, stated, turned
from patchexplainer.model.claims.values import contradicted, settings
from patchexplainer.model.records import Lines
from patchexplainer.model.text.safe import code

_AS_TARGET = re.compile(r"(?:\bto|\bnow|=|→|->|\bdefault(?::| \w+)?) ?(?:version )?`?v?$")
_AS_ORIGIN = re.compile(r"\b(?:from|instead of|than|was|since|in|on|before|after) (?:\w+ )?`?v?$")
_FROM_TO = re.compile(
    r"(?<![\w.])v?(?P<old>\d+(?:\.\d+)*)[a-z]{0,2}`? ?(?:→|->|to) ?`?v?(?P<new>\d+(?:\.\d+)*)"
)
_GIVEN = re.compile(
    r"(?:the )?`(?P<key>[\w.-]+)(?:`(?: \w+)?(?: from `[^`]+`)? to `| ?[:=] ?)"
    r"[\"']?(?P<value>[\w-]+)[\"']?`"
)
_WORD = re.compile(r"[\"']?((?<=[\"'])[\w-]+(?=[\"'])|\d+|[Tt]rue|[Ff]alse)[\"']?")
_SETTING = ("value", "setting", "parameter", "argument", "entry", "statement")
_PRODUCT = re.compile(r"\*|<<")  # as in `5 * MINUTE`, whose value is not the number
_REMARK = re.compile(r" (?:which|because|since|so|as) (?!defaults)")


def wrong_value(action: Action, evidence: Evidence) -> Iterator[Fault]:
    if isinstance(action, Implied) and not action.thing:
        yield from _other_target(action, evidence)  # any other number may be a measurement
        yield from _other_state(action, evidence)
        return
    for wrong in misstated(f"{action.word} {action.clause}", evidence):
        new = wrong.edit.new.strip("\"'")
        reason = f"The diff sets {code(wrong.edit.name)} to {code(new)}."
        yield Fault(reason, wrong.value, _repair(wrong.value, new, action), lines_of(wrong.edit))
    if action.verb != "remove":
        yield from _other_target(action, evidence)
        yield from _other_literal(action, evidence)
        yield from _replaced_numbers(action, evidence)
    if action.verb in ("enable", "disable", "raise", "lower") and not _is_advice(action):
        for setting in contradicted(action, evidence)[:1]:
            reason = f"The value goes from {code(setting.old)} to {code(setting.new)}."
            yield Fault(reason, lines=_lines_with(setting.new, evidence))
    yield from _other_state(action, evidence)


def _other_state(action: Action, evidence: Evidence) -> Iterator[Fault]:
    """ "Enable `x` by default" or "`x` is now on", where the edit leaves it off."""
    is_turning = action.verb in ("enable", "disable")
    claims = turned(action) if is_turning else stated(action.clause)
    for claim in claims:
        for switch in contradicting([claim], evidence):
            # People also write "enable `x`" for an option that makes `x` possible.
            if claim.by_default or not is_turning or not is_new_option(switch):
                reason = f"The diff sets {code(switch.own_name)} to {code(switch.value)}."
                yield Fault(reason, lines=switch.lines)


def _other_target(action: Action, evidence: Evidence) -> Iterator[Fault]:
    """ "Timeout: 10 → 30", where that key does start from 10, but ends elsewhere."""
    for told in _FROM_TO.finditer(action.clause):
        old, value, rest = told["old"], told["new"], action.clause[told.end() :]
        about = set(topics(action.clause[: told.start()]))
        ends = {each.new for each in settings(evidence) if each.old == old and about & each.key}
        if len(ends) == 1 and not holds(evidence.added, value, rest):
            new = ends.pop()
            reason = f"The diff goes from {code(old)} to {code(new)}."
            yield Fault(reason, value, _repair(value, new, action), _lines_with(new, evidence))


def _other_literal(action: Action, evidence: Evidence) -> Iterator[Fault]:
    """ "Sets `LEVEL` to `debug`" or "Sets `level: debug`", where the edit has another word."""
    told = _GIVEN.match(action.clause) if action.verb == "change" and action.thing else None
    if not told or states(evidence.added.text, value := told["value"], ""):
        return
    edits = [each for each in evidence.edits.named(told["key"]) if each.action == "changed"]
    if len(edits) == 1 and (literal := _WORD.fullmatch(edits[0].new)):
        reason = f"The diff sets {code(edits[0].name)} to {code(literal[1])}."
        yield Fault(reason, value, (value, literal[1]), lines_of(edits[0]))


def _is_advice(action: Action) -> bool:
    """ "Disable `strict` to get the old behaviour" speaks to the reader."""
    return bool(re.match(r" to [a-z]", action.clause[len(action.thing) :]))


def _replaced_numbers(action: Action, evidence: Evidence) -> Iterator[Fault]:
    clause = _REMARK.split(action.clause)[0]
    for number in NUMBER.finditer(clause):
        value, rest = number[1].replace(",", ""), clause[number.end() :]
        before = clause[: number.start()]
        is_target = bool(_AS_TARGET.search(before[-30:]))
        present = (evidence.added, evidence.near, evidence.places)
        if any(holds(bag, value, rest) for bag in present) or _AS_ORIGIN.search(before[-30:]):
            continue
        if holds(evidence.removed, value, rest) and not is_target:
            continue
        others = _sibling_versions(value, before, evidence) if "." in value else set()
        if not others and (is_target or UNIT.match(rest) or _ends_on_key(before, rest, evidence)):
            others = _set_for(clause, value, evidence)
        if len(others := others - _told(evidence)) == 1:
            new = others.pop()
            reason = f"The diff has {code(new)}, not {code(value)}."
            yield Fault(reason, value, _repair(value, new, action), _lines_with(new, evidence))


def _ends_on_key(before: str, rest: str, evidence: Evidence) -> bool:
    """ "Use Node 22", where the number on a line with `node` changes."""
    word = topics("".join(before.split()[-1:])) if before.endswith((" ", " v")) else []
    is_last = not rest.strip("`.") and bool(word) and len(before.split()) <= 2
    return is_last and any(each.key.issuperset(word) for each in settings(evidence))


def _sibling_versions(version: str, before: str, evidence: Evidence) -> set[str]:
    """New ones that differ in the last place. A short one must share its line with a word."""
    series = version.rpartition(".")[0]
    new = evidence.added.numbers - evidence.removed.numbers
    siblings = {each for each in new if each.rpartition(".")[0] == series}
    if "." in series:
        return siblings
    about, lines = topics(before), evidence.added.text.lower().split("\n")
    named = Bag.of(line for line in lines if f"{series}." in line and any(w in line for w in about))
    return siblings & named.numbers


def _set_for(clause: str, value: str, evidence: Evidence) -> set[str]:
    """The numbers that are newly set for the keys which the clause names best."""
    about = squashed(clause)
    scored = [(sum(word in about for word in key), new) for key, new in _numbers_set(evidence)]
    best = max((score for score, _ in scored), default=0)
    return {new for score, new in scored if score == best > 0 and ("." in new) == ("." in value)}


@lru_cache(maxsize=4)
def _numbers_set(evidence: Evidence) -> list[tuple[list[str], str]]:
    """Each number that an edit brings in on its own, with the words of its key."""
    keyed = [(" ".join(each.key), each.new) for each in settings(evidence) if each.new[0].isdigit()]
    for edit in evidence.context.edits:
        numbers = NUMBER.findall(edit.new) if edit.kind in _SETTING else []
        if len(numbers) == 1 and numbers[0] not in edit.old and not _PRODUCT.search(edit.new):
            keyed.append((f"{edit.name} {edit.new}", numbers[0]))
    return [([word for word in topics(key) if len(word) > 2], new) for key, new in keyed]


@lru_cache(maxsize=4)  # each sentence of a text asks about the same change
def _told(evidence: Evidence) -> frozenset[str]:
    words = evidence.context.words
    return frozenset(NUMBER.findall(f"{words.title}\n{words.body}"))


def _lines_with(value: str, evidence: Evidence) -> tuple[Lines, ...]:
    stands = re.compile(rf"(?<![\d.]){re.escape(value)}(?!\.?\d)")
    for run in evidence.runs:
        for number, line in enumerate(run.added, run.new_start):
            if stands.search(line):
                return (Lines(run.file.path, number, number),)
    return ()


def _repair(told: str, new: str, action: Action) -> tuple[str, str]:
    """None where the sentence has a unit and the code seems to count in another."""
    has_unit = told.isdigit() and UNIT.match(action.clause.rpartition(told)[2])
    if has_unit and abs(len(told) - len(new)) > 1:
        return "", ""
    return told.strip("\"'").removeprefix("v"), new.lstrip("^~=").removeprefix("v")
