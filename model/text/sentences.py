"""Cut people's prose into sentences, and compare what two texts say."""

import re
from functools import lru_cache

from patchexplainer.model.text import words
from patchexplainer.model.text.phrases import Phrases

# What opens a sentence: a capital in Latin or Cyrillic, a script without capitals, or a name.
_OPENING = r"[A-ZÀ-ÞА-ЯЁ\u0590-\uffdf`\"(\[]|[a-z]\w*[_A-Z(]"
_END = re.compile(rf"(?<=[.!?。])[\"')”]?\s+(?={_OPENING})|(?<=[。！？])")
_ABBREVIATIONS = frozenset("e.g. i.e. etc. vs. cf. approx. incl. resp. sec. no.".split())
_COMMON = frozenset(
    words.stems("now add added fix update use make change feat chore commit patch pr")
)
_REASON = Phrases(
    "because/since/otherwise/previously/currently/would/could/unused/deprecated/race/regression; "
    "so that/the/it/we/a/an/they/this; , so; in order to; due/used/led/lead/leads/leading to; "
    "to/this/which/that/and avoid*/prevent*/allow*/ensure*/let/lets/keep/keeps/reduce*/improve*; "
    "to/this/which/that/and match/matches/help/helps/enable*/fix/fixes/support/supports/make*; "
    "avoids/avoiding/prevents/preventing/allowing/cause/causes/caused/causing; result* in; "
    "no longer used/necessary; fails/failed/failing/crash*/leak*/panic*/broke*/breaks/wrong*; "
    "incorrect*/bug/need/needs/needed/require/requires/must/cannot/can't/was/were/didn't; did not"
)
_LEANS_BACK = Phrases(
    "it/it's/they/these/those/that/that's/also/and/but/however/instead/so/then/now/otherwise; "
    "thus/therefore/hence/additionally/besides/same/both/such; while at it; because of th*; "
    "to fix/avoid/do/solve this/that/these/those/them; "
    "the reason/problem/issue/fix/idea/former/latter/function/method/option/flag/value"
)
LONGEST_SENTENCE = 360


def sentences(paragraph: str) -> list[str]:
    found: list[str] = []
    text, start = " ".join(paragraph[:4_000].split()), 0
    for end in _END.finditer(text):
        sentence = text[start : end.end()].strip()
        is_open = sentence.count("`") % 2 or sentence.count("(") > sentence.count(")")
        is_quoted = sentence.count('"') % 2 and '"' in text[end.end() :]
        is_open = is_open or is_quoted or sentence.count("“") > sentence.count("”")
        last = sentence[-10:].lower().rpartition(" ")[2].lstrip("(")
        if sentence and not (is_open or last in _ABBREVIATIONS):
            found.append(sentence)
            start = end.end()
    return [*found, text[start:]] if text[start:] else found


def finished(sentence: str) -> str:
    """With a capital letter, unless it starts with a name from the code, and a full stop."""
    sentence = sentence.strip().rstrip(":;, ")
    first, space, _ = sentence.partition(" ")
    if space and first.removesuffix(",").isalpha() and first.islower():
        sentence = sentence[0].upper() + sentence[1:]
    return sentence if sentence.rstrip("\"')”").endswith((".", "!", "?", "。")) else sentence + "."


@lru_cache(maxsize=8)  # many sentences are held against one long text
def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, with identifiers split and endings cut."""
    versions = re.findall(r"(?<![\d.])\d{1,9}+(?:\.\d{1,9}+)++", text)
    return frozenset(stem for stem in (*words.stems(text), *versions) if len(stem) > 1) - _COMMON


def news(text: str, known: str) -> int:
    """How many meaningful words `text` has that `known` has not."""
    return len(stems(text) - stems(known))


def repeats(text: str, known: str) -> bool:
    return news(text, known) <= max(1, len(stems(text)) // 4)


def gives_reason(text: str) -> bool:
    return _REASON.is_in(text)


def leans_back(sentence: str) -> bool:
    """Whether it starts by pointing at an earlier sentence."""
    return _LEANS_BACK.opens(sentence) and not sentence.lower().startswith("instead of")
