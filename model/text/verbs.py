"""Recognise a sentence that starts with a verb, so that it can be worked into one of ours."""

import re
from itertools import pairwise

# Verbs that seldom open a comment as a noun or an adjective.
_VERBS = frozenset(
    """accept add allow append apply avoid build calculate cancel capture check choose clamp clear
    close collect compare compute configure convert copy create decode defer delete detect
    determine disable discard drain drop emit enable encode enforce ensure escape exclude expand
    expose extract fail fall fetch find flush format forward generate get give guard handle hold
    ignore include indicate initialize insert invoke keep let load look make mark merge move
    normalize notify omit parse pass perform pick prefer preserve prevent propagate provide raise
    read register reject release remember remove render replace report represent require reset
    resolve restore retry return reuse rewrite route run save select send set skip specify split
    start stop store strip suppress take tell throw track transform treat trim try update use
    validate verify wait wrap write""".split()
)
# Verbs by which a subject tells what its commit does.
_CHANGES = frozenset(
    """add adjust allow avoid bump clarify convert correct create delete deprecate disable drop
    enable ensure expose extract fix handle ignore implement improve include introduce make migrate
    lower move pass preserve prevent raise reduce refactor reject remove rename replace restore
    simplify skip stop update upgrade use""".split()
)
_OPENING = re.compile(
    r"(Do not |Don't |Never |Only |Always )?([A-Za-z][a-z]+) "
    r"(?!(?:is|are|was|were|has|have|can|cannot|may|must|should|will|would|does|of|that is)\b)(.+)"
)


def infinitive(sentence: str) -> str:
    """`to keep the slot.` from `Keep the slot.`; empty unless the sentence is such an order."""
    match = _OPENING.fullmatch(sentence)
    if (
        not match
        or match[2].lower() not in _VERBS
        or re.search(r"[;—]| --? |, and |\bso we\b", sentence)
    ):
        return ""
    before = (match[1] or "").lower()
    start = "not to " if before in ("do not ", "don't ") else f"to {before}"
    return f"{start}{match[2].lower()} {match[3]}"


def predicate(sentence: str) -> str:
    """`keeps the slot.` from `Keeps the slot.`; empty unless the sentence lacks its subject."""
    match = _OPENING.fullmatch(sentence)
    if not match or match[1] or not (verb := match[2].lower()).endswith("s"):
        return ""
    is_verb = not _VERBS.isdisjoint([verb[:-1], verb[:-2], f"{verb[:-3]}y"])
    is_verb = is_verb or match[3].partition(" ")[0] in ("the", "a", "an", "all", "each", "every")
    return f"{verb} {match[3]}" if is_verb and verb not in _VERBS else ""


def third_person(order: str) -> str:
    """`Adds retries` from `Add retries`. A text with two verbs, or none, stays as it is."""
    first, _, rest = order.partition(" ")
    verb, words = first.lower(), rest.lower().split()
    has_second = any(a == "and" or a[-1] == "," for a, b in pairwise(words) if b in _CHANGES)
    if verb not in _CHANGES or not words or has_second:
        return order
    ending = "ies" if verb.endswith("y") else "es" if verb.endswith(("x", "ch", "s")) else "s"
    return f"{first.removesuffix('y')}{ending} {rest}"
