"""A commit message or body as the paragraphs, list items and headings that a reader sees."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["paragraph", "item", "heading", "quote", "code"]

HIDDEN = "\ufffc"  # stands for code or HTML, whose words are not the author's claim
TRAILER = re.compile(r"[A-Za-z][\w-]*(?:\([^()]*\))?!?: |BREAKING CHANGE")

_LONGEST = 20_000
# Names have underscores, trailers have rules under them, and nested brackets are slow to parse.
_LEFT_AS_TEXT = ["emphasis", "lheading", "link", "image"]
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
HEDGE = (
    r"(?:not|cannot|no|never|yet|only|almost|half|maybe|perhaps|(?:partial|part|probab|possib"
    r"|hopeful|like|most|eventual|potential)ly)"
)
# No sentence ends on one of these, so the next line goes on with it.
_UNFINISHED = re.compile(
    rf"(?:[,:;(“—–-]|\.\.\.|…|\b(?:e\.g|i\.e|vs)\.|['’](?:t|ll|d)|\b(?:{HEDGE}"
    r"|(?:do|does|did|wo|ca)nt|nor|neither|longer|still|also|just|quite|fully|really|actually"
    r"|completely|entirely|will|would|shall|should|can|could|may|might|must|do|does|did|is|are"
    r"|was|were|be|to|of|for|with|a|an|the|and|or|but|that|which|if|unless|until|when|than|then"
    r"|helps?|towards?|todo|fixme|says?|said))$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Block:
    """`lines` keep their code spans. `words` are the same lines with code and HTML hidden."""

    kind: Kind
    lines: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


@lru_cache(maxsize=256)  # a message is read for its references and for its footers
def read_blocks(text: str) -> tuple[Block, ...]:
    """In order, without comments. A listing or a piece of HTML is a block with no lines."""
    if len(text) > _LONGEST:  # a paragraph that is cut short could say the opposite
        text = text[:_LONGEST].replace("\r\n", "\n").rpartition("\n\n")[0]
    text = _COMMENT.sub(lambda comment: "" if comment[1] else comment[0], text)
    return tuple(_blocks(MarkdownIt("commonmark").disable(_LEFT_AS_TEXT).parse(text)))


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    within: list[str] = []
    for token in tokens:
        if token.nesting:
            within = [*within, token.tag] if token.nesting > 0 else within[:-1]
        elif token.type == "inline":
            yield Block(_kind(within), *_lines(token.children or ()))
        else:
            yield Block("code")


def is_unfinished(line: str) -> bool:
    """Whether a sentence cannot end here: `and does not`, `TODO:`."""
    return bool(_UNFINISHED.search(line.rstrip()[-30:]))


def _without_bold(text: str) -> str:
    return text if text.count("**") == 1 and "**kw" in text else text.replace("**", "")


def _kind(within: Sequence[str]) -> Kind:
    if "blockquote" in within:
        return "quote"
    if "li" in within:
        return "item"
    return "paragraph" if within[-1] == "p" else "heading"


def _lines(tokens: Sequence[Token]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    shown, words = [], []
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            piece = visible = "\n"
        elif token.type == "text":
            piece = visible = re.sub(r"\s+", " ", _without_bold(token.content))
        elif token.type == "code_inline":
            piece, visible = f"{token.markup}{token.content}{token.markup}", HIDDEN
        elif token.type == "html_inline":
            piece, visible = token.content.replace("\n", " "), HIDDEN
        else:
            continue  # the angle brackets around an address
        shown.append(piece)
        words.append(visible)
    return tuple("".join(shown).split("\n")), tuple("".join(words).split("\n"))
