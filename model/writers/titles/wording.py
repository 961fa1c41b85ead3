"""How far a title may depart from the words that the author chose."""

import re
from collections.abc import Sequence

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.context.account.subjects import SENTENCE_END, is_informative
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.titles.faults import garbled

_ASIDE = re.compile(r", (?:which|so|[a-z]+ing) |; | (?:--|—|because|so that|in order to) ")
_CLAUSE_END = re.compile(
    r"\W*$|[;:.]|, (?![\w-]+(?:,| and | or ))| [(-]| (?:and|but|so|to|for|in|on|by|with|when"
    r"|if|which|that|because|since|as|from|after|before|while|via"
    r"|using|instead|rather|where|during|at)\b"
)


def reworded(candidate: Candidate, subject: str, evidence: Evidence) -> str:
    """The model's text, if it keeps the meaning of the author's."""
    text = split_title(candidate.text)[1]
    if not candidate.complete or _polarity(text) != _polarity(subject) or garbled(text):
        return ""
    if not _opens_alike(text, subject):
        return ""
    if not _keeps_whole_words(text, subject) or _stops_within_a_clause(text, subject):
        return ""
    own, theirs = stems(text), stems(subject)
    if own == theirs and subject.count("`") > text.count("`"):
        return subject
    condensed = _is_within(own, theirs) and 2 * len(own) >= min(len(theirs), 8)
    # A terse subject may be told where it applies.
    terse = len(theirs) <= 3 and own[: len(theirs)] == theirs
    placed = terse and all(each in evidence.places.stems for each in own[len(theirs) :])
    return text if (condensed or placed) and is_informative(text) else ""


def shortened(text: str, room: int) -> str:
    """A text that runs on, without its later sentences and its reasons."""
    if len(text) <= room:
        return text
    first = _ASIDE.split(SENTENCE_END.split(text, maxsplit=1)[0], maxsplit=1)[0].rstrip(",")
    return first if is_informative(first) and first.count("`") % 2 == 0 else text


def _opens_alike(text: str, subject: str) -> bool:
    """The model may not read "Disabled buttons…" as an order, nor cut words from a statement."""
    own, theirs = (imperative(each).lower().partition(" ")[0] for each in (text, subject))
    is_inflected = theirs.endswith(("s", "ed", "ing")) and not theirs.endswith(("ss", "eed"))
    return own == theirs and not is_inflected


def _keeps_whole_words(text: str, subject: str) -> bool:
    """Not so for `evictExpired` from `evict_expired`, or `()` from `$cache()`."""
    known = {*_bare_words(subject), *_bare_words(imperative(subject))}
    return all(word in known or word.isalpha() for word in _bare_words(text)) and all(
        span in subject for span in code_spans(text)
    )


def _bare_words(text: str) -> list[str]:
    return [word.strip("`.,:;") for word in text.lower().split()]


def _stops_within_a_clause(text: str, subject: str) -> bool:
    """Such as after the second of three things in a list."""
    ending = text.lower().replace("`", "")[-40:]
    _, found, rest = subject.lower().replace("`", "").partition(ending)
    return bool(found) and len(text) > 40 and not _CLAUSE_END.match(rest)


def _is_within(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(each in remaining for each in part)


def _polarity(text: str) -> tuple[str, list[str]]:
    negations = ("not", "no", "don't", "doesn't", "never", "without", "only", "unless")
    return words.opening_verb(text), [word for word in text.lower().split() if word in negations]
