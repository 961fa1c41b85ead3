"""What a comment says a thing is for: its first sentence, as plain text."""

import re
from itertools import dropwhile, takewhile

from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.sentences import sentences

_MAX_LENGTH = 240
_MAX_READ = 2000
_LEGAL = (
    "copyright",
    "licensed",
    "license",
    "licence",
    "spdx-",
    "all rights reserved",
    "(c) ",
    "©",
)
_LEGAL_OPENINGS = ("this file is part of", "created by")
# Meant for a tool or for the author.
_ASIDES = (
    *("todo", "fixme", "xxx", "hack", "note:", "mark:", "eslint", "prettier-", "biome-", "nolint"),
    *("rubocop:", "pylint:", "mypy:", "noqa", "type:", "go:", "+build", "frozen_string", "-*-"),
    *(
        "pragma",
        "istanbul ",
        "shellcheck",
        "/usr/",
        "/bin/",
        "deno-",
        "swiftlint:",
        ":nodoc",
        "ruff:",
    ),
)
_PARAGRAPH_ENDS = ("@", ":", "```", ">>>", "- ", "* ", "\\", "<param", "<p>", "Args:", "..", "#")
_OPENING_TAGS = ("@brief", "\\brief", "@description", "@fileoverview", "@file", "@summary")
# Each alternative captures the words to keep: of Javadoc, C#'s XML and Rust's links.
_DOC_TAGS = re.compile(
    r"\{@link\w* [\w.#]+ ([^{}]+)\}|\{@\w+ #?([^{}]*)\}"
    r'|<\w+ \w+="([^"<>]*)" ?/>|</?(?:summary|code|c|tt)>'
    r"|(?<!\S)\[(`[^`]+`)\](?![(\[])"
)


def note_from(comment: str) -> str:
    """Empty if the comment is a licence, a directive, a banner or code."""
    lines = [_unmarked(line) for line in comment[:_MAX_READ].splitlines()]
    kept = (line for line in lines if not _is_directive(line))
    start = dropwhile(lambda line: not line or line == "<summary>", kept)
    paragraph = " ".join(takewhile(_goes_on, start)).partition("</summary>")[0]
    if paragraph.lower().startswith(_LEGAL + _LEGAL_OPENINGS + _ASIDES):
        return ""
    text = _DOC_TAGS.sub(lambda match: "".join(filter(None, match.groups())), paragraph)
    first = next(iter(sentences(plain(text).replace("`", ""))), "")
    is_prose = " " in first and first[0].isalnum() and not first.endswith((";", "{", ",", "=", "-"))
    return first.removesuffix(":") if is_prose and len(first) <= _MAX_LENGTH else ""


def is_legal(comment: str) -> bool:
    return any(word in comment.lower() for word in _LEGAL)


def _unmarked(line: str) -> str:
    line = line.strip().removesuffix("*/").lstrip("/*#!").strip()
    for tag in _OPENING_TAGS:
        line = line.removeprefix(f"{tag} ")
    return line if any(map(str.isalnum, line)) or line.startswith("```") else ""


def _is_directive(line: str) -> bool:
    return line.startswith(("nolint", "go:", "eslint-", "rubocop:"))


def _goes_on(line: str) -> bool:
    is_role = line.startswith(":") and "`" in line.partition(" ")[0]
    return bool(line) and (is_role or not line.startswith(_PARAGRAPH_ENDS))
