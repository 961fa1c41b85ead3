"""Rule: what is said to be enabled, disabled, on or off is left so by the edit of its setting."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import Action, actions, head, masked, with_switch_verbs
from patchexplainer.model.claims.switches import Switch, named_switches, only_new_switch

_STATE = r"(?:(?:turned|switched) )?(?P<state>on|off|enabled|disabled|true|false)"
# "`x` is now off", "`x`, which is on by default", "`x` (default: off)"
_TOLD = re.compile(
    r"(?:,? (?:which|that|and(?: it)?)| \(|,| [-–—])? ?(?:\b(?:is|are)|'s)? ?(?P<now>\bnow )?"
    rf"(?:(?P<first>\bdefaults? to |\bdefault:? ))?\b{_STATE}"
    r"(?P<last> by default)?(?=$|[.,;)]| (?:and|so|to|because|since)\b)"
)
_SUBJECT_START = re.compile(r".*(?:[,;:] |\b(?:and|but|with) |\b(?:[Aa]dd|[Ii]ntroduce)(?:s|ed)? )")
_BY_DEFAULT = re.compile(r"\b(?:by|as(?: the)?|per) default\b")
# Then the setting is the means or the exception, and not what is turned.
_CONDITION = re.compile(
    r"\b(?:when|whenever|if|unless|only|via|with|through|using|by|behind|once|except|to [a-z]+)\b"
)


@dataclass(frozen=True, slots=True)
class Claim:
    thing: str
    on: bool
    by_default: bool
    may_be_past: bool = False  # "`x` is on by default" can be the reason for turning it off
    is_anywhere: bool = False  # it names a place, as in "for the tests", so any file may be meant


def wrong_switch(sentence: str, evidence: Evidence) -> str:
    sentence = with_switch_verbs(sentence)
    claims = [claim for action in actions(sentence) for claim in turned(action)]
    for switch in contradicting(claims or list(stated(sentence)), evidence):
        return f"does not fit {switch.own_name}, which the change sets to {switch.value}"
    return ""


def turned(action: Action) -> Iterator[Claim]:
    """ "Enable `x` by default". In "add an option to enable `x`", the verb is "add"."""
    if action.verb not in ("enable", "disable"):
        return
    thing = _BY_DEFAULT.split(action.thing)[0]
    rest, defaults = _BY_DEFAULT.subn("", masked(action.clause)[len(thing) :].partition(",")[0])
    if not _CONDITION.search(rest):
        is_anywhere = bool(rest.strip(" ."))
        yield Claim(thing, action.verb == "enable", bool(defaults), is_anywhere=is_anywhere)


def stated(sentence: str) -> Iterator[Claim]:
    """States that follow the name of their subject."""
    plain = masked(sentence)
    for state in _TOLD.finditer(plain):
        by_default = bool(state["first"] or state["last"])
        lead = _SUBJECT_START.match(plain, 0, state.start())
        thing = sentence[lead.end() if lead else 0 : state.start()].strip()
        if (by_default or state["now"]) and (head(thing) == thing or code_spans(head(thing))):
            on = state["state"] in ("on", "enabled", "true")
            yield Claim(head(thing), on, by_default, may_be_past=not state["now"])


def contradicting(claims: Sequence[Claim], evidence: Evidence) -> Iterator[Switch]:
    """For each claim that none of the switches which it names bears out, one of those."""
    for claim in claims:
        is_pronoun = claim.thing.lower() in ("it", "this", "the option", "the feature")
        named = only_new_switch(evidence) if is_pronoun else named_switches(claim.thing, evidence)
        if not claim.is_anywhere:
            named = _defaults(named) if claim.by_default else _defaults(named, or_all=True)
        if claim.may_be_past and not all(map(is_new_option, named)):
            continue
        if named and all(switch.leaves_on(claim.thing) != claim.on for switch in named):
            yield named[0]


def is_new_option(switch: Switch) -> bool:
    return switch.edit.action == "added" and switch.edit.public and switch.edit.kind != "argument"


def _defaults(named: list[Switch], *, or_all: bool = False) -> list[Switch]:
    """Tests and examples set a switch both ways, so they count only where nothing else sets it."""
    shipped = [switch for switch in named if switch.is_shipped]
    return [each for each in shipped if each.edit.public] or shipped or (named if or_all else [])
