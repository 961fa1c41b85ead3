"""What the checker knows about a title that was drafted without the author's messages."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import overlap, stems
from patchexplainer.model.titles.evidence import Evidence

_QUALIFIER = re.compile(r" (?:when|if|on|after|before|during|while|unless|without|for|with) ")
_NEGATION = re.compile(r"\b(?:not|no|never|only|don't|without)\b", re.IGNORECASE)
_VERB_GROUPS = {
    "adds": words.ADDS,
    "removes": words.REMOVES,
    "swaps": words.RENAMES | words.REPLACES | words.MOVES,
    "fixes": words.FIXES,
    "negates": words.NEGATES,
    "allows": words.ALLOWS,
    "vague": words.VAGUE,
}


@dataclass(frozen=True, slots=True)
class Draft:
    """A title's text, from the model or composed from facts."""

    text: str
    prefix: str = ""
    confidence: float | None = None
    composed: bool = False
    whole: bool = False  # composed, and it covers the whole change


def signals(draft: Draft, rivals: Sequence[str], evidence: Evidence) -> dict[str, float]:
    """Each is about 0 to 1. `rivals` are the texts of all that the model wrote."""
    size = _size(evidence)
    shared = {"size": size, **_support(draft.text, evidence), **_agreement(draft, rivals)}
    verb = words.opening_verb(draft.text)
    if draft.composed:
        vague = verb in words.VAGUE and not draft.whole
        own = {"composed": 1.0, "whole": float(draft.whole), "composed_vague": float(vague)}
        own["composed_balance"] = _balance(verb, evidence)
        return own | {f"composed_{name}": shared[name] for name in ("size", "agreed", "main")}
    return {
        **shared,
        **_wording(draft.text, verb, evidence),
        **_setting(evidence),
        "confidence": math.exp(draft.confidence or 0),
    }


def _support(text: str, evidence: Evidence) -> dict[str, float]:
    about = words.content(text)
    lines = [set(stems(line)) for line in evidence.added.text.splitlines()[:400]]
    pairs = list(pairwise(about))
    return {
        "foreign": min(sum(not evidence.has_stem(each) for each in about), 3) / 2,
        "moved": _share([evidence.gain(each) != 0 for each in about]),
        "main": _share([each in evidence.main.stems for each in about]),
        "apart": min(sum(not any({a, b} <= line for line in lines) for a, b in pairs), 4) / 4,
        "stated": max((overlap(text, split_title(line)[1]) for line in evidence.said), default=0),
    }


def _agreement(draft: Draft, rivals: Sequence[str]) -> dict[str, float]:
    verb = words.opening_verb(draft.text)
    rival_stems = [set(stems(rival)) for rival in rivals]
    backing = [_share([each in own for own in rival_stems]) for each in stems(draft.text)]
    return {
        "agreed": sum(backing) / max(len(backing), 1),
        "least_agreed": min(backing, default=0),
        "verb_agreed": _share([words.opening_verb(rival) == verb for rival in rivals]),
    }


def _wording(text: str, verb: str, evidence: Evidence) -> dict[str, float]:
    history = evidence.context.history
    earlier = (split_title(title)[1] for title in (*history.author, *history.files))
    return {
        **{name: float(verb in group) for name, group in _VERB_GROUPS.items()},
        "balance": _balance(verb, evidence),
        "length": min(len(text.split()), 12) / 8,
        "terse": float(len(words.content(text)) <= 1),
        "qualified": float(bool(_QUALIFIER.search(text))),
        "negated": float(bool(_NEGATION.search(text))),
        "familiar": max((overlap(text, title) for title in earlier), default=0),
    }


def _setting(evidence: Evidence) -> dict[str, float]:
    files = evidence.context.files
    lines = [file.added + file.removed for file in files if file.role == files[0].role]
    return {
        "source": float(files[0].role == "source"),
        "prose": float(files[0].role == "docs"),
        "focus": lines[0] / max(sum(lines), 1),
        "changelog": float(bool(evidence.said)),
    }


def _size(evidence: Evidence) -> float:
    files = evidence.context.files
    lines = sum(file.added + file.removed for file in files if file.role == files[0].role)
    return min(math.log1p(lines) / 6, 1.2)


def _balance(verb: str, evidence: Evidence) -> float:
    """From -1 to 1: how far the line counts go the way that the verb says."""
    files = evidence.context.files
    added = sum(file.added for file in files if file.role == files[0].role)
    removed = sum(file.removed for file in files if file.role == files[0].role)
    sign = (verb in words.ADDS | words.ALLOWS) - (verb in words.REMOVES)
    return sign * (added - removed) / max(added + removed, 1)


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0
