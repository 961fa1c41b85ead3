"""The words of a text, cut to their stems so that texts can be compared."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_ENDING = re.compile(r"(?:at(?:ions?|ing|ed|es?)|ions?|ing|ie[sd]|e[sd]|ly|e|y|(?<!s)s)$")
_SMALL = frozenset(
    "a an the to of in on at by for from with and or as is are be it its this that into "
    "when if not no so than then via per we our can should will has have was were but "
    "also only all any some more up out do does don doesn t s instead after before while "
    "during which there".split()
)
_WORDS_A_LETTER = {"CJK": 0.5, "HIRAGANA": 0.2, "THAI": 0.25}


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A crude stem: enough for `caches`, `cached` and `caching` to meet."""
    word = word.lower()
    short = _ENDING.sub("", word)
    short = short if len(short) >= 3 else word[:3]
    return short[:-1] if len(short) > 3 and short[-1] == short[-2] else short


def spelled_words(text: str) -> list[str]:
    """All of a text's words, with identifiers split into theirs."""
    return _WORD.findall(text)


def stems(text: str) -> list[str]:
    """The stems of a text's content words, with identifiers split into theirs."""
    return [stem(word) for word in _WORD.findall(text) if word.lower() not in _SMALL]


def overlap(first: str, second: str) -> float:
    """From 0 to 1: the stems that two texts share."""
    a, b = set(stems(first)), set(stems(second))
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def word_count(text: str) -> float:
    """Chinese, Japanese and Thai put no spaces between words, so their letters are counted."""
    count = 0.0
    for token in text.split():
        for script, letters in groupby(token, _script) if not token.isascii() else [("", token)]:
            count += len(list(letters)) * _WORDS_A_LETTER[script] if script else 1
    return count


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "").partition(" ")[0]
    return name if name in _WORDS_A_LETTER else ""
