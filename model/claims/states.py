"""Rule: what "now" holds is not gone from the code, and what "no longer" holds is not new in it."""

import re

from patchexplainer.model.claims.direction import count
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import masked

_PRESENCE = re.compile(
    r"(?:(?:support|list|export|us|includ|requir|call|defin|install)ed|set|available)(?: in .*)?"
)
_STATE = re.compile(r"\b(?:(?P<now>now)|no longer) ")
# After any of these, the sentence may be back at how things were.
_TURN = re.compile(
    r"[,;:(]|\b(?:instead|rather|than|from|previously|without|not|no|but|and|or|when|if|unless|so"
    r"|that|which|since|because|as|like|in place|only|for|after|before|on|with\w*)\b"
    r"|\b(?:remov|replac|drop|delet|omit|skip|ignor|reject|exclud|deprecat|strip|disabl|unus|gone)"
)


def wrong_state(sentence: str, evidence: Evidence) -> str:
    plain = masked(sentence)
    for state in _STATE.finditer(plain):
        turn = _TURN.search(plain, state.end())
        told = sentence[state.end() : turn.start() if turn else None]
        if _PRESENCE.fullmatch(told.strip(" .")):  # "`x` is now listed" is about its subject
            told = "has " + sentence[: state.start()].rpartition(",")[2]
        if state["now"] and (name := _gone(told, evidence)):
            return f"tells of {name} as present, but the change removes it"
        if not state["now"] and (name := _new(told, evidence)):
            return f"tells of {name} as gone, but the change brings it in"
    return ""


def _gone(told: str, evidence: Evidence) -> str:
    staying = (evidence.added, evidence.near, evidence.places)
    for span in code_spans(told):
        if count(span, evidence.removed) and not any(count(span, bag) for bag in staying):
            return span
    return ""


def _new(told: str, evidence: Evidence) -> str:
    """To no longer call `flush`, the old code must have had one."""
    is_use = re.match(r"(?:has|call|use|import|set|pass|include|export|support|list)e?s? ", told)
    before = (evidence.removed, evidence.near, evidence.words)
    for span in code_spans(told)[:1] if is_use else ():
        if count(span, evidence.added) and not any(count(span, bag) for bag in before):
            return span
    return ""
