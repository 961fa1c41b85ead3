"""Rule: a value goes up, down, on or off as the sentence says, and ends where it says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from patchexplainer.model.claims.bound import states
from patchexplainer.model.claims.evidence import Bag, Evidence, Run, identifiers, without_comment
from patchexplainer.model.claims.numbers import NUMBER, holds
from patchexplainer.model.claims.reading import Action, actions, topics
from patchexplainer.model.claims.switches import negations
from patchexplainer.model.text.words import stems

_LITERAL = re.compile(r"(?<![A-Za-uw-z_\d.])(\d{1,18}(?:\.\d{1,18})*|true|false)\b", re.IGNORECASE)
_PLAIN_VALUE = r"(?P<value>(?i:true|false)\b|\d[\d.,]*\d|\d|(?<=[\"'])[\w:./-]+(?=[\"']))"
_QUOTED = re.compile(rf"`(?P<key>[\w.-]*\w) ?[:=] ?[\"']?{_PLAIN_VALUE}[\"']?`")
_TOLD = re.compile(
    r"`(?P<key>[\w.-]*\w)`(?: (?!was|used|previously)\w+){0,2}?"
    r" (?:(?:is |are )?(?:now )?set to|defaults? to|is now|to|starts (?:out )?(?:as|at))"
    r" (?P<value>`[\w:./\"'-]*\w[\"']?`|\d[\d.,]*\d|\d|true\b|false\b)"
)
_SWITCH = re.compile(r"([\w.\"-]+) ?[:=] ?(?:[\w.]+ )?(true|false)[,;]?", re.IGNORECASE)
_MOST_SETTINGS = 500
_MOST_LINES = 50  # of a run; a longer one is a rewrite, and not values being set


@dataclass(frozen=True, slots=True)
class Setting:
    """A line in which one literal changed, and nothing else."""

    key: frozenset[str]  # the stems of the rest of the line
    old: str
    new: str
    is_plain: bool  # `true` turns it on for users; not so for `skipChecks`, or in a new test


def wrong_value(sentence: str, evidence: Evidence) -> str:
    for action in actions(sentence):
        is_setting = action.verb not in ("add", "remove", "swap", "move")
        if is_setting and (named := contradicted(action, evidence)):
            return f"does not fit the value, which goes from {named[0].old} to {named[0].new}"
    return ""


def contradicted(action: Action, evidence: Evidence) -> list[Setting]:
    """The settings that an action names, if none of them goes as it says."""
    named = _named(action, evidence)
    return named if all(_contradicts(action, setting, evidence) for setting in named) else []


def misquoted_value(sentence: str, evidence: Evidence) -> str:
    """A key that the sentence gives a value, where the key's lines hold only other values."""
    for pattern in (_QUOTED, _TOLD):
        for match in pattern.finditer(sentence):
            key, value = identifiers(match["key"])[-1], match["value"].strip("`'\"")
            bags = (evidence.added, evidence.near, evidence.removed)
            new, near, old = ([s for s in bag.text.split("\n") if key in s] for bag in bags)
            given = re.compile(rf"{re.escape(key)}\b\W{{0,3}}(?:\w+ ?)?[:=] ?[\"']?{_PLAIN_VALUE}")
            held = [found["value"] for line in new or near if (found := given.search(line))]
            rest = sentence[match.end() :]
            lines = (*new, *near, *(old if pattern is _QUOTED else ()))  # a quote may be of the old
            if held and not any(states(line, value, rest) for line in lines):
                return f"gives {key} the value {value}, but the change has {held[0]}"
    return ""


def _named(action: Action, evidence: Evidence) -> list[Setting]:
    """The settings that the action's object names best, if it names any mostly."""
    about = set(topics(action.thing))
    if len(settings(evidence)) == _MOST_SETTINGS:
        return []  # the one that is meant may be among those that were not read
    scored = [(len(about & setting.key), setting) for setting in settings(evidence)]
    best = max((score for score, _ in scored), default=0)
    named = [each for score, each in scored if score == best and 2 * score >= len(about) > 0]
    if not named and action.verb in ("raise", "lower") and "version" in action.thing:
        named = [each for each in settings(evidence) if "." in each.new]
    return list({(each.old, each.new, each.is_plain): each for each in named}.values())


def _contradicts(action: Action, setting: Setting, evidence: Evidence) -> bool:
    if not setting.new[0].isdigit():
        opposite = "disable" if setting.new.lower() == "true" else "enable"
        return action.verb == opposite and setting.is_plain
    target = re.search(rf"\bto `?v?{NUMBER.pattern}", action.clause)
    if target:
        number, rest = target[1].replace(",", ""), action.clause[target.end() :]
        if not holds(Bag.of([setting.new]), number, rest) and not _is_set(number, action, evidence):
            return True
    old, new = (_order(value, setting) for value in (setting.old, setting.new))
    return action.verb == ("lower" if new > old else "raise")


def _is_set(number: str, action: Action, evidence: Evidence) -> bool:
    """Whether the number arrives anywhere but at a key that the action does not name."""
    about = set(stems(action.thing))
    keys = [setting.key for setting in settings(evidence) if setting.new == number]
    return evidence.added.has_number(number) and (not keys or any(about & key for key in keys))


def _order(value: str, setting: Setting) -> tuple[float, ...]:
    """`0.25` is less than `0.5`, but version `3.10` is more than `3.9`."""
    is_share = all(re.fullmatch(r"0\.\d+|\d+", each) for each in (setting.old, setting.new))
    return (float(value),) if is_share else tuple(map(float, value.split(".")))


def _new_switches(run: Run) -> Iterator[Setting]:
    for line in run.added[:_MOST_LINES] if not run.removed else ():
        if switch := _SWITCH.fullmatch(without_comment(line).strip()):
            yield _setting(switch[1], "unset", switch[2], is_trial=run.file.role == "test")


@lru_cache(maxsize=4)  # each sentence of a text asks about the same change
def settings(evidence: Evidence) -> tuple[Setting, ...]:
    return tuple(islice(_changed_literals(evidence), _MOST_SETTINGS))


def _changed_literals(evidence: Evidence) -> Iterator[Setting]:
    for run in evidence.runs:
        if len(run.removed) > _MOST_LINES:
            continue
        yield from _new_switches(run)
        before = {tuple(parts[::2]): parts[1::2] for parts in map(_LITERAL.split, run.removed)}
        for parts in map(_LITERAL.split, run.added[:_MOST_LINES]):
            pairs = zip(before.get(tuple(parts[::2]), ()), parts[1::2], strict=False)
            changed = [(old, new) for old, new in pairs if old != new]
            if len(changed) == 1 and changed[0][0][0].isdigit() == changed[0][1][0].isdigit():
                yield _setting(" ".join(parts[::2]), *changed[0])


def _setting(key: str, old: str, new: str, *, is_trial: bool = False) -> Setting:
    names = " ".join(filter(stems, key.split()))  # a "no" on its own is prose
    return Setting(frozenset(stems(key)), old, new, not (is_trial or negations(names)))
