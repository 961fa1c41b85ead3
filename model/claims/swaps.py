"""Rule: where a sentence goes from one thing to another, so does the diff."""

import re
from collections.abc import Iterator

from patchexplainer.model.claims.direction import count, occurrences
from patchexplainer.model.claims.evidence import Bag, Evidence
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.numbers import NUMBER, holds
from patchexplainer.model.claims.reading import actions, head, masked, topics
from patchexplainer.model.claims.values import settings
from patchexplainer.model.records import Edit

_VALUE = r"(?:`_*`|v?\d[\d.,]*\d|v?\d|\w+_\w+|true|false)(?: ?[^\W\d]{1,12}|%)??"
_FROM_TO = [
    re.compile(pattern.replace("OLD", f"(?P<old>{_VALUE})").replace("NEW", f"(?P<new>{_VALUE})"))
    for pattern in (
        r"\b(?:from|von|de|da|van|с) (?:the )?OLD"
        r" (?:to|auf|zu|nach|a|à|para|naar|на|до) (?:the )?NEW(?!\w)",
        r"\bto NEW,? (?:up |down )?from OLD(?!\w)",
        r"OLD ?(?:→|->|=>) ?NEW(?!\w)",
        r"[从由] ?OLD ?\w{0,3}[为到至成] ?NEW",
        r"OLD ?(?:から|에서) ?NEW ?(?:に|へ|으?로)",
        r"NEW,? \(?(?:instead of|rather than|in place of|statt|au lieu de|вместо|was) OLD(?!\w)",
    )
]
_OLD, _NEW = r"(?P<old>[^,;:]+?)", r"(?P<new>[^,;:]+)"
_LEAD_IN = r"(?:.* from |.*?\b(?:call|reference|link)s? to )?"
_EXCHANGE = re.compile(rf"{_LEAD_IN}{_OLD} (?:to|with|by|for|in favou?r of) {_NEW}")
# Exchanges in a sentence that has a subject, or is in another language.
_TOLD = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:switch|migrat|mov|pass|go|chang)\w* from {_OLD} to {_NEW}",
        r"(?P<new>`_+`) (?:now )?(?:replaces|supersedes) (?P<old>[^,;:]+)",
        r"\bnow (?P<new>[^,;:]+?),? (?:instead of|rather than) (?P<old>[^,;:]+)",
        r"^[A-Za-z]+(?<!ing) (?P<new>[^,;:]+?),? (?:instead of|rather than) (?P<old>[^,;:]+)",
        r"(?P<old>`_+`)[^`、。]{0,8}を ?(?P<new>`_+`)[^`、。]{0,6}[にへ](?:置|リネーム|改名|変更)",
        r"(?P<old>`_+`) ?(?:重命名|改名|更名|替换)[为成] ?(?P<new>`_+`)",
        r"(?i:renombr|renome|renomm|reemplaz|substitu|remplac|ersetzt|benennt|переимен|замен)\w*"
        r"[^`]{0,25}(?P<old>`_+`) \w{1,5} (?P<new>`_+`)",
    )
]


def wrong_swap(sentence: str, evidence: Evidence) -> str:
    for old, new in exchanges(sentence):
        if _is_backwards(old, new, evidence):
            return f"goes from {old} to {new}, which the change does not"
    for action in actions(sentence):
        if action.verb in ("change", "raise", "lower"):
            target = re.search(rf"\bto ({_VALUE})(?!\w)", masked(action.clause))
            new = action.clause[slice(*target.span(1))] if target else ""
            if new and _count(new, evidence.removed) and not _is_kept(new, evidence):
                return f"gives {new} as the new value, which is the old one"
    return ""


def exchanges(sentence: str) -> Iterator[tuple[str, str]]:
    """What goes and what comes, for each exchange that the sentence tells of."""
    for pattern in (*_FROM_TO, *_TOLD):
        for match in pattern.finditer(masked(sentence)):
            yield sentence[slice(*match.span("old"))], sentence[slice(*match.span("new"))]
    for action in actions(sentence):
        if action.verb == "swap" and (found := _EXCHANGE.match(masked(action.clause))):
            old, new = (head(action.clause[slice(*found.span(side))]) for side in ("old", "new"))
            yield old, new


def _is_backwards(old: str, new: str, evidence: Evidence) -> bool:
    added, removed = evidence.added, evidence.removed
    old_gain, new_gain = (_count(side, added) - _count(side, removed) for side in (old, new))
    if old_gain > 0 > new_gain or _is_set_the_other_way(old, new, evidence):
        return True
    if not all(code_spans(side) or NUMBER.search(side) for side in (old, new)):
        return False
    # A new value that only the old lines have, or an old one that only the new lines have.
    if new_gain < 0 and not _is_kept(new, evidence):
        return True
    if code_spans(old) and removed.text == "" and _count(old, evidence.near):
        return True  # it stays, and the new one only joins it
    values = not code_spans(old) and not code_spans(new)
    stated = _count(old, evidence.words) or _count(old, evidence.near) or _count(old, removed)
    return values and bool(removed.text) and not _count(new, added) and not stated


def _is_set_the_other_way(old: str, new: str, evidence: Evidence) -> bool:
    said = tuple(found[1] if (found := NUMBER.search(side)) else side for side in (old, new))
    changes = {(setting.old, setting.new) for setting in settings(evidence)}
    if said in changes:
        return False
    return said[::-1] in changes or bool(
        exchanging(new, old, evidence) and not exchanging(old, new, evidence)
    )


def exchanging(old: str, new: str, evidence: Evidence) -> list[Edit]:
    """The edits that put one name or value in the other's place."""
    goes, comes = ((code_spans(side) or NUMBER.findall(side) or [""])[0] for side in (old, new))

    def has_only(text: str, one: str, other: str) -> bool:
        return one in text and occurrences(one, text) > 0 == occurrences(other, text)

    return [
        edit
        for edit in (evidence.context.edits if goes and comes else ())
        if has_only(edit.old, goes, comes) and has_only(edit.new or edit.name, comes, goes)
    ]


def _is_kept(side: str, evidence: Evidence) -> bool:
    return any(_count(side, bag) for bag in (evidence.added, evidence.near, evidence.places))


def _count(side: str, bag: Bag) -> int:
    spans = code_spans(side)
    if spans and not NUMBER.fullmatch(spans[0]):
        return sum(count(span, bag) for span in spans)
    if number := NUMBER.search(side):
        plain = number[1].replace(",", "")
        return 2 if plain in bag.numbers else holds(bag, plain, side[number.end() :])
    return sum(bag.stems[each] for each in topics(side))
