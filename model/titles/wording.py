"""How far a title may depart from the words that the author chose."""

import re
from collections.abc import Sequence

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.subjects import SENTENCE_END, is_informative
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.text.words import stems
from patchexplainer.model.titles.checks import fault
from patchexplainer.model.titles.evidence import Evidence

_ASIDE = re.compile(r", (?:which|so|[a-z]+ing) |; | (?:--|—|because|so that|in order to) ")


def reworded(candidate: Candidate, subject: str, evidence: Evidence) -> str:
    """The model's text, if it keeps the meaning of the author's."""
    text = split_title(candidate.text)[1]
    if not candidate.complete or _polarity(text) != _polarity(subject) or fault(text, evidence):
        return ""
    if not _opens_alike(text, subject):
        return ""
    if any(not re.search(r"\w", word) and word not in subject.split() for word in text.split()):
        return ""  # only the punctuation of a name is left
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
    return own == theirs and not re.search(r"(?:[^s]s|[^e]ed|ing)$", theirs)


def _is_within(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(each in remaining for each in part)


def _polarity(text: str) -> tuple[str, list[str]]:
    negations = ("not", "no", "don't", "doesn't", "never", "without", "only", "unless")
    return words.opening_verb(text), [word for word in text.lower().split() if word in negations]
