"""Look for set phrases in a text, as whole words and in any case."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"[\w'’/-]+|[,`$]")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


class Phrases:
    """Built from a list such as `because; so that; this/which avoid*`.

    A slash separates the words that may stand in one place, and `*` allows any ending.
    """

    def __init__(self, listing: str) -> None:
        self._by_initial: dict[str, list[list[list[str]]]] = {}
        for phrase in listing.split(";"):
            places = [place.split("/") for place in phrase.split()]
            for initial in {word[0] for word in places[0]}:
                self._by_initial.setdefault(initial, []).append(places)

    def opens(self, text: str) -> bool:
        return self._is_at(words_in(text[:200]), 0)

    def is_in(self, text: str) -> bool:
        words = words_in(text)
        return any(self._is_at(words, start) for start in range(len(words)))

    def _is_at(self, words: Sequence[str], start: int) -> bool:
        for places in self._by_initial.get(words[start][0], ()) if words else ():
            found = words[start : start + len(places)]
            if len(found) == len(places) and all(map(_fits, found, places)):
                return True
        return False


def _fits(word: str, allowed: Sequence[str]) -> bool:
    return word in allowed or any(a[-1] == "*" and word.startswith(a[:-1]) for a in allowed)
