"""Markdown as HTML for the page. Nothing in it loads, runs or leads to someone else's site."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from patchexplainer.model.text.template import without_comments

LONGEST = 6_000  # characters of a description
# All the HTML that the App writes. It quotes other people's inside code spans.
_OUR_TAG = re.compile(r"(</?(?:details|summary|sub)>)")


def written_html(text: str) -> Markup:
    """People's text, whose HTML is shown as they typed it."""
    cut = f"{text[:LONGEST]}\n\n…" if len(text) > LONGEST else text
    return Markup(_parser().render(cut, {"is_ours": False, "url": ""}))


def suggested_html(text: str, url: str = "") -> Markup:
    """A review or a suggested description. Only links into the pull request at `url` work."""
    return Markup(_parser().render(text, {"is_ours": True, "url": url}))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    rules = {"html_block": _html, "html_inline": _html, "image": _image, "link_open": _link}
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return parser


def _html(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    text = without_comments(tokens[at].content)
    if env["is_ours"]:
        pieces = _OUR_TAG.split(text)
        return "".join(each if _OUR_TAG.fullmatch(each) else escape(each) for each in pieces)
    return f"<p>{escape(text)}</p>" if tokens[at].block and text.strip() else str(escape(text))


def _image(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, _env: Any) -> str:
    return str(escape(f"[image: {tokens[at].content}]" if tokens[at].content else "[image]"))


def _link(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    address = str(tokens[at].attrs["href"])
    is_live = env["url"] and address.startswith(f"{env['url']}/")
    return f'<a {"href" if is_live else "title"}="{escape(address)}">'
