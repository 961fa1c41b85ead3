"""Reads a chat model's reply into a title and blocks of plain words and code spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from patchexplainer.model.text.safe import longest_ticks

Kind = Literal["paragraph", "item", "heading", "summary", "end", "listing"]

LONGEST_REPLY = 20_000
_FENCED = re.compile(r"\A(`{3,})(?:markdown|md|text)?[ \t]*\n(.*)\n\1\s*\Z", re.DOTALL)
_TITLE_LABEL = re.compile(
    r"\A(?:[#>-]+ )?(?:\**(?:(?:suggested|pr|pull request) )*title(?:\**:|:\**|\**$)\**)?\s*", re.I
)
_BODY_LABEL = re.compile(r"\A\s*(?:-{3,}\s+)?\**(?:pr )?(?:description|body)(?:\**:|:\**)\**", re.I)
# The request's sections stand in tags, and a small model answers in kind.
_TAGGED = re.compile(r"\A<title>(.*?)</title>\s*(?:<(description|body)>(.*?)(?:</\2>|\Z))?", re.S)
_WRAPPED = re.compile(r"(\*\*|[\"'`])((?:(?!\1).)+)\1")
_SUMMARY = re.compile(r"(?<!`)(?:<details[^<>]*>\s*)?<summary>(.{0,200}?)</summary>", re.DOTALL)
_END = re.compile(r"(?<!`)</details>")
_HIDDEN = re.compile(r"(?<!`)<!--.*?(?:-->|\Z)|(?<!`)</?(?:details|br ?/?|b|i|p)>", re.DOTALL)
_BOX = re.compile(r"\[[ xX]\] ")
_LEAD = re.compile(r"\*\*([^*`]{1,40}?)(?:[:：]\*\*|\*\*[:：]) ?")
_BOLD = re.compile(r"\*\*[^*]{1,100}(?<![.。])\*\*:?")
# The collapsed part travels through the parser as headings of the two deepest levels.
_SUMMARY_TAG, _END_TAG = "h6", "h5"


@dataclass(frozen=True, slots=True)
class Block:
    """`summary` opens the collapsed part and `end` closes it. A `listing` is never shown."""

    kind: Kind
    text: str = ""
    lead: str = ""  # a bold opening such as "Breaking"
    nested: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    title: str
    blocks: tuple[Block, ...]


def read_reply(reply: str) -> Reply:
    text = reply[:LONGEST_REPLY].replace("\r\n", "\n").strip()
    text = fenced[2] if (fenced := _FENCED.match(text)) else text
    lines = _TAGGED.sub(r"\1\n\n\3", text).split("\n")
    for place, line in enumerate(lines):
        title = _TITLE_LABEL.sub("", line.strip(), count=1)
        # A line that ends in a colon announces the title.
        if title and not title.startswith("```") and not title.endswith(":"):
            rest = lines[place + 1 :]
            in_fence = place and lines[place - 1].startswith("```") and rest[:1] == ["```"]
            body = _BODY_LABEL.sub("", "\n".join(rest[bool(in_fence) :]))
            wrapped = _WRAPPED.fullmatch(title)
            return Reply(wrapped[2] if wrapped else title, tuple(_blocks(body)))
    return Reply("", ())


def _blocks(body: str) -> Iterator[Block]:
    body = re.sub(r"(?m)^#{5,6} ", "#### ", body)
    body = _SUMMARY.sub(lambda found: f"\n\n###### {' '.join(found[1].split())}\n\n", body)
    body = _HIDDEN.sub("", _END.sub("\n\n##### end\n\n", body))
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(body)
    depth, row = 0, list[str]()
    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        depth += token.nesting * token.type.startswith("list_item")
        if token.type in ("fence", "code_block"):
            yield Block("listing", token.content)
        elif token.type == "tr_close" and row:
            yield Block("item", " — ".join(filter(None, row)))
            row = []
        elif token.type == "inline" and before.type == "td_open":
            row.append(_plain(token.children or ()))
        elif token.type == "inline" and before.type != "th_open":
            yield from _inline_blocks(token, before, depth)


def _inline_blocks(token: Token, opening: Token, depth: int) -> Iterator[Block]:
    text = _plain(token.children or ())
    if opening.type == "heading_open":
        kinds: dict[str, Kind] = {_SUMMARY_TAG: "summary", _END_TAG: "end"}
        yield Block(kinds.get(opening.tag, "heading"), text)
        return
    first = token.content.partition("\n")[0].strip()
    if not depth and _BOLD.fullmatch(first):
        heading, _, text = text.partition("\n")
        yield Block("heading", heading)
    elif depth and _BOX.match(text):
        yield Block("listing", text)
        return
    lead = found[1] if (found := _LEAD.match(token.content)) else ""
    if lead and text.startswith(lead):
        yield Block("item" if depth else "paragraph", text[len(lead) + 1 :], lead, depth > 1)
    elif text:
        yield Block("item" if depth else "paragraph", text, nested=depth > 1)


def _plain(tokens: Sequence[Token]) -> str:
    """Without emphasis. A link's address is spelt out, so that the checker sees it."""
    parts, address = [], ""
    for token in tokens:
        if token.type == "code_inline":
            ticks, pad = "`" * (longest_ticks(token.content) + 1), " " * ("`" in token.content)
            parts.append(f"{ticks}{pad}{token.content}{pad}{ticks}")
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "link_open":
            address = "" if token.markup == "autolink" else f" ({token.attrs['href']})"
        elif token.type in ("link_close", "image"):
            parts.append(f"{token.content} ({token.attrs['src']})" if token.attrs else address)
        else:
            parts.append(
                token.markup if token.markup in ("_", "__") else token.content
            )  # as in __init__
    return "".join(parts).strip()
