"""Shorter forms of a title's text, for a repository that limits its length."""

import re
from collections.abc import Iterator

from patchexplainer.model.text.words import stems

# What follows one of these adds to the statement, which is still true without it.
_ADDITION = re.compile(r"[,;] | (?:and|so|because|instead of|rather than|by|via|using) | [-–—] ")
_TRAILING_MARKS = re.compile(r"(?: [(\[][^()\[\]]*[)\]])+$")
_ARTICLE = re.compile(r"(?<= )(?:an?|the) ")
_FEWEST_WORDS = 2


def shorter(text: str, *, gently: bool) -> Iterator[str]:
    """The longest first. Gently, only articles and additions go; otherwise, any last words."""
    marks = found[0] if (found := _TRAILING_MARKS.search(text)) else ""
    text = text.removesuffix(marks)
    for form in (text, _ARTICLE.sub("", text)) if gently else (_ARTICLE.sub("", text),):
        ends = [each.start() for each in re.finditer(_ADDITION if gently else " ", form)]
        for end in (len(form), *reversed(ends)):
            words = form[:end].rstrip(",;:").split()
            is_whole = form[:end].count("`") % 2 == 0 and form[:end].count("(") == form[:end].count(
                ")"
            )
            if len(words) >= _FEWEST_WORDS and is_whole and stems(words[-1]):
                yield " ".join(words) + marks
