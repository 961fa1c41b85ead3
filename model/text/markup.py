"""Reduce Markdown and reStructuredText to words and code spans."""

import re

from patchexplainer.model.text.safe import split_code

_ROLE = re.compile(
    r"(?::[\w:+-]{1,40}:|(?<!\S)\{[a-z:]{1,20}\})`[~!]?([^`<]{1,200}?)(?: ?<[^`>]{1,200}>)?`"
)
_TRACKED = re.compile(r"(?::(?:issue|pr|pull):|\{(?:issue|pr|pull)\})`#?(\d+)`")
_STANDARD = re.compile(r":(rfc|pep):`(\d+)[^`]{0,60}`")
_RST_LINK = re.compile(r"`([^`<]{1,200}?) ?<[^`>]{1,300}>`__?")
_TAG = re.compile(r"</?(?:a|b|br|i|img|em|p|span|strong|sub|sup|details|summary)\b[^<>]{0,300}>")
_EXPRESSION = re.compile(r"(?<!\S)\$\{\{[^{}`]{1,100}\}\}")
_IMAGE = re.compile(r"!\[[^\[\]]{0,300}\]\([^()]{0,500}\)")
_EMPTY_LINK = re.compile(r"(?<!\S)\[\]\(https?:[^()]{0,500}\)")
_LINK = re.compile(r"\[([^\[\]]{1,300})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,100}\])")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,2}|_(?!_))(?=\w)([^*_]{1,200})(?<=\S)\1(?![\w*])")


def plain(text: str) -> str:
    text = _STANDARD.sub(lambda role: f"{role[1].upper()} {role[2]}", " ".join(text.split()))
    text = _TRACKED.sub(r"#\1", text)
    text = _RST_LINK.sub(r"\1", _ROLE.sub(r"`\1`", text.replace("``\\-``", "`` to ``")))
    text = _LINK.sub(r"\1", _EMPTY_LINK.sub("", _IMAGE.sub("", text)))
    pieces = (
        (f"`` {piece} ``" if "`" in piece else f"`{piece}`") if is_code else _unmarked(piece)
        for piece, is_code in split_code(text)
    )
    return "".join(pieces).strip()


def _unmarked(text: str) -> str:
    return _EXPRESSION.sub(r"`\g<0>`", _EMPHASIS.sub(r"\2", _TAG.sub("", text)))
