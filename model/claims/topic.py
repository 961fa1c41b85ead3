"""Rules: a sentence is about things that the change or its author speaks of."""

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import actions, is_english, share_found, topics

_FEWEST_TOPICS = 3  # with fewer, one synonym would decide


def foreign_topic(sentence: str, evidence: Evidence) -> str:
    if not is_english(sentence) or not _is_in_english(evidence):
        return ""
    history = evidence.context.history
    known = evidence.spelling + " ".join((*history.files, *history.author)).lower()
    for action in actions(sentence):
        is_specific = action.verb in ("add", "remove") and len(topics(action.thing)) > 1
        if is_specific and not share_found(action.thing, known):
            return f"speaks of {action.thing}, which the change lacks"
    is_specific = len(topics(sentence)) >= _FEWEST_TOPICS and not code_spans(sentence)
    if is_specific and share_found(sentence, known) < 0.25:
        return "speaks of things that the change lacks"
    return ""


def earlier_change(sentence: str, evidence: Evidence) -> str:
    """A model is shown earlier titles for their style, and may tell one of those instead."""
    if code_spans(sentence):
        return ""  # its names tie it to this change
    history, said = evidence.context.history, set(topics(sentence))
    for title in filter(str.isascii, {*history.recent, *history.files, *history.author}):
        text = title.rpartition(": ")[2]
        about = topics(text)
        is_retold = len(about) >= _FEWEST_TOPICS and len(said.intersection(about)) >= 0.75 * len(
            about
        )
        if is_retold and share_found(text, evidence.spelling) <= 0.5:
            return "tells of an earlier change"
    return ""


def _is_in_english(evidence: Evidence) -> bool:
    """An English account of a change to Chinese text shares no words with it."""
    text = evidence.added.text + evidence.removed.text + evidence.own_words
    return 20 * len(text.encode("ascii", "ignore")) >= 19 * len(text)
