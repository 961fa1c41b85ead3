"""Cut people's prose into sentences, and compare what two texts say."""

import re
from functools import lru_cache

from patchexplainer.model.text import words

# What opens a sentence: a capital in Latin or Cyrillic, a script without capitals, or a name.
_OPENING = r"[A-ZÀ-ÞА-ЯЁ\u0590-\uffdf`\"(\[]|[a-z]\w*[_A-Z(]"
_END = re.compile(rf"(?<=[.!?。])[\"')”]?\s+(?={_OPENING})|(?<=[。！？])")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|etc|vs|cf|approx|incl|resp|sec|no)\.$", re.IGNORECASE)
_COMMON = frozenset(
    words.stems("now add added fix update use make change feat chore commit patch pr")
)
_REASON = re.compile(
    r"\b(?:because|since|so that|so (?:the|it|we|a|an|they|this)|otherwise|in order to|due to|"
    r"(?:to|this|which|that|and) (?:avoid|prevent|allow|ensure|let|keep|reduce|improve|match|"
    r"help|enable|fix|support|make)s?|avoid(?:s|ing)|prevent(?:s|ing)|allowing|caus(?:e[sd]?|ing)|"
    r"(?:led|leads?|leading) to|result(?:s|ed|ing) in|previously|currently|used to|would|could|"
    r"no longer (?:needed|used|necessary)|unused|deprecated|fail(?:s|ed|ing)|crash\w*|leak\w*|"
    r"panic\w*|race|regression|broke\w*|breaks|wrong\w*|incorrect\w*|bug|needs?|needed|"
    r"requires?|must|cannot|can't|was|were|did not|didn't)\b|, so\b",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(
    r"(?:it|they|these|those|that|also|and|but|however|instead(?! of)|so|then|now|otherwise|thus"
    r"|therefore|hence|additionally|besides|while at it|same|both|such|because of th\w+"
    r"|to (?:fix|avoid|do|solve) th\w+|the (?:reason|problem|issue|fix|idea|former|latter)"
    r"|the (?:function|method|option|flag|value))\b",
    re.IGNORECASE,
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
        if sentence and not (is_open or _ABBREVIATION.search(sentence[-10:])):
            found.append(sentence)
            start = end.end()
    return [*found, text[start:]] if text[start:] else found


def finished(sentence: str) -> str:
    """With a capital letter, unless it starts with a name from the code, and a full stop."""
    sentence = sentence.strip().rstrip(":;, ")
    if re.match(r"[a-z]+[ ,]", sentence):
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
    return bool(_REASON.search(text))


def leans_back(sentence: str) -> bool:
    """Whether it starts by pointing at an earlier sentence."""
    return bool(_LEANS_BACK.match(sentence))
