"""The prose of a commit message or body, without trailers, listings and talk about the review."""

import re
from collections.abc import Iterator

from patchexplainer.model.context.account.breaking import before_footers
from patchexplainer.model.context.account.references import is_only_references
from patchexplainer.model.context.account.routine import mentions_its_review
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.sentences import (
    LONGEST_SENTENCE,
    gives_reason,
    leans_back,
    news,
    sentences,
)
from patchexplainer.model.text.template import own_words, without_comments

_LONGEST = 10_000
_TRAILER = re.compile(
    r"(?:[\w-]+-(?:by|id|on|with|to|session)|cc|refs?|references?|related(?: to)?|see(?: also)?|"
    r"link|fix(?:e[sd])?|close[sd]?|resolve[sd]?|bug|issue|ticket|pr|test(?:s|ed| plan)?|conflicts"
    r"|release notes?)"
    r" ?: "
    r"|(?:refs?|see|related to|part of|fix(?:e[sd])?|close[sd]?|resolve[sd]?) \S*\d\S*$"
    r"|\(cherry picked|\W*generated (?:with|by)|\[\w+\]: |\[(?:skip ci|ci skip)\]|-{3,}$|https?://\S+$",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"(?:this|that|these|those|it|here)\b(?! (?:change|commit|pr|patch))", re.I
)
_LABEL = re.compile(
    r"^(?:motivation|problem|why|summary|reason|rationale|context|background|description|solution"
    r"|root cause|modifications?|result|(?:issue|bug|fix)(?=:(?: [^\d\s]+){6})):\s*",
    re.IGNORECASE,
)
_ANNOUNCING = frozenset(
    "this these here like e.g. e.g example such so error errors cases via get says was".split()
)
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]++(?![\w(])")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_POINTER = re.compile(
    r"https?://\S+|(?<!\S)\S*#\d*(?!\w)|\b[A-Z]{2,10}-\d+\b|\b[0-9a-f]{7,40}\b"
    r"|(?i:\b(?:see|refs?|towards?|context|details|related|issue|(?:fixe|close|resolve)[sd]?|wip"
    r"|todo|tbd|n/a)\b)"
)
_BOILERPLATE = re.compile(
    r"by submitting|i (?:hereby |have read|confirm|agree)|thanks? (?:you )?for|this reverts commit"
    r"|(?:please )?(?:briefly )?(?:describe|explain|summari[sz]e) "
    r"(?:here|your|the changes?|what|why)"
    r"|please (?:include|provide|fill|read|make sure|ensure)|no description",
    re.IGNORECASE,
)
_SIGNATURE = re.compile(r"[\w-]+: ")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) +")
_POINTING_ASIDE = re.compile(r" ?\(([^()]{1,300})\)")
_DANGLES = re.compile(
    r"\b(?:with|to|of|the|an?|and|or|but|in|at|by|from|for|into|as|than|see|so|that|which|when"
    r"|where|while|if|unless|because|since|is|are)$",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\bas (?:suggested|requested|discussed)\b|\brebas"
    r"|\b(?:previous|earlier|last|prior|next|following|first|second|later) (?:commit|patch|push)"
    r"|\bthis reverts\b|\bthanks?\b|\bplease\b|\bchangelog\b|\bwip\b|\btodo\b|\?$"
    r"|^(?:in tests|tested|verified|see|refs?|cc|follow-?up|related|part of)\b"
    r"|\b(?:all )?tests? (?:still )?pass"
    r"|\b(?:not sure|no idea|i (?:think|guess|believe|hope|suspect)|maybe|hopefully|let's see)\b"
    r"|\bthe following\b|\bas follows\b|\bas mentioned\b"
    # "The log below" points into the message, and "below zero" does not.
    r"|\b(?:above|below)\b(?! (?:[\d`$-]|(?:zero|one|an?|the|its|their)\b))"
    r"|\bignore (?:all |any )?(?:previous|prior)\b",
    re.IGNORECASE,
)


def read_body(message: str, template: str = "") -> tuple[str, ...]:
    """Each paragraph, and each list item as `- text`, less the sentences that cannot be shown."""
    blocks = list(_blocks(before_footers(message), template))
    found: list[str] = []
    is_gap = False
    for place, (text, is_item) in enumerate(blocks):
        kept = []
        opens_a_list = any(is_item for _, is_item in blocks[place + 1 : place + 2])
        for sentence in _without_references(plain(text.replace('\\"', '"'))):
            shown = _shown(sentence, is_item=is_item, opens_a_list=opens_a_list)
            # After something was left out, `This` would point at the wrong thing.
            if shown and not (is_gap and (_POINTS_BACK.match(shown) or leans_back(shown))):
                kept.append(shown)
                is_gap = False
            else:
                is_gap = True
        if kept:
            found.append("- " * is_item + " ".join(kept))
    return tuple(found)


def _shown(sentence: str, *, is_item: bool, opens_a_list: bool) -> str:
    if is_item:
        return sentence if stands_alone(f"it says {sentence}") and " " in sentence else ""
    if sentence.endswith(":") and opens_a_list:
        return sentence if len(sentence.split()) >= 3 else ""
    if sentence.endswith(":"):
        return f"{sentence[:-1]}." if _shows_fault(sentence) else ""
    return sentence if stands_alone(sentence) else ""


def paragraphs(message: str, template: str = "") -> list[list[str]]:
    """The sentences of each paragraph of prose, up to the first that is no use on its own."""
    found: list[list[str]] = []
    gap = cut = False
    for text, is_item in _blocks(before_footers(message), template):
        usable: list[str] = []
        is_rest, cut = cut and not text[:1].isupper(), bool(_DANGLES.search(text))
        for sentence in (
            [] if is_item or is_rest else _without_references(plain(text.replace('\\"', '"')))
        ):
            if not (stands_alone(sentence) or (not (usable or found) and _shows_fault(sentence))):
                break
            usable.append(sentence)
        if not (usable or is_item) and (len(text) > 80 or text.endswith(":")):
            break  # what follows builds on a paragraph that cannot be shown
        # After something was left out, `This` would point at the wrong thing.
        if usable and not (gap and _POINTS_BACK.match(usable[0])):
            found.append(usable)
        gap = not usable or text.endswith(":") or not text.endswith(usable[-1][-10:])
    return found


def items(message: str, template: str = "") -> list[str]:
    """The first sentence of each list item."""
    blocks = _blocks(before_footers(message), template)
    texts = (plain(text) for text, is_item in blocks if is_item)
    firsts = (first for text in texts for first in sentences(text)[:1])
    # An item that starts with a name usually completes the sentence above the list.
    return [
        first for first in firsts if re.match(r"[A-Za-z][a-z]+ ", first) and stands_alone(first)
    ]


def written_words(body: str, template: str) -> str:
    """The prose of a pull request's body, without pointers elsewhere and a form's own wording."""
    said = (sentence for text, _ in _blocks(body, template) for sentence in sentences(plain(text)))
    return " ".join(_POINTER.sub("", text) for text in said if not _BOILERPLATE.match(text))


def says_something(written: str, title: str) -> bool:
    """Whether such prose tells a reviewer more than the title does."""
    new = news(written, title) + len(_UNSPACED.findall(written)) // 4
    return new >= 3 or (new >= 1 and len(written.split()) >= 10)


def stands_alone(sentence: str) -> bool:
    words = len(sentence.split()) + len(_UNSPACED.findall(sentence)) // 2
    return (
        words >= 3
        and (not sentence.isascii() or len(_PLAIN_WORD.findall(sentence)) >= 2)
        and len(sentence) <= LONGEST_SENTENCE
        and not sentence.endswith((",", "{", ";", ":", "...", "…"))
        and sentence.count("(") == sentence.count(")")
        and not _DANGLES.search(sentence)
        and not _ASIDE.search(sentence)
        and not mentions_its_review(sentence)
    )


def _without_references(text: str) -> list[str]:
    """The sentences, less `Fixes #12.` and `(see #12)`. "Does not fix #12" stays whole."""
    text = _POINTING_ASIDE.sub(lambda aside: "" if is_only_references(aside[1]) else aside[0], text)
    return [sentence for sentence in sentences(text) if not is_only_references(sentence)]


def _shows_fault(sentence: str) -> bool:
    """A whole account of a fault, with a colon only because its traceback follows."""
    words = sentence.removesuffix(":").lower().split()
    is_whole = len(words) >= 8 and _ANNOUNCING.isdisjoint(words[-3:])
    return is_whole and gives_reason(sentence) and stands_alone(sentence.removesuffix(":"))


def _blocks(message: str, template: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph or list item as one line, with whether it is an item."""
    text = re.sub(
        r"(```|~~~).*?(?:\1|\Z)", "\n\n", without_comments(message)[:_LONGEST], flags=re.DOTALL
    )
    block: list[str] = []
    is_item = is_cut = False
    for line in (*own_words(text, template).splitlines(), ""):
        bare = _LABEL.sub("", line.strip())
        item = _ITEM.match(bare)
        listing = not (block or item) and line.startswith(("  ", "\t"))
        continues = block and not block[-1].endswith((".", ":")) and not _SIGNATURE.match(bare)
        apart = bare[:2] in ("> ", "| ", "$ ") or _TRAILER.match(bare)
        skipped = not bare or listing or (apart and not (continues and bare[0].islower()))
        # The rest of a sentence goes with its start.
        skipped = skipped or (is_cut and bare[0].islower())
        is_cut = bool(skipped and bare) and not (listing or bare.endswith("."))
        if block and (item or skipped):
            yield re.sub(r"(?<=[a-z]-)\n", "", "\n".join(block)).replace("\n", " "), is_item
            block = []
        if not skipped:
            is_item = bool(item) or (is_item and bool(block))
            block.append(bare[item.end() :] if item else bare)
