"""Changes that leave behaviour alone: to documentation, comments or whitespace only."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tree_sitter import Node

from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.context.syntax.trees import Parsed, Version, side
from patchexplainer.model.records import Fact, FileChange, Role

# These look like comments, but a compiler or the system acts on them.
_DIRECTIVES = ("//go:", "// +build", "//export ", "#!", "# frozen_string", "/// <reference")
# Examples in documentation that the language's test runner executes.
_DOC_TESTS = {
    "rust": re.compile(rb"//[/!] ?```.*?//[/!] ?```", re.DOTALL),
    "python": re.compile(rb">>> .*"),
}


def cosmetic_facts(files: Sequence[tuple[FileChange, Role, Parsed | None]]) -> list[Fact]:
    kinds = set()
    for file, role, parsed in files:
        kinds.add(kind := _kind(file, role, parsed))
        if kind == "code":
            return []
    if kinds and kinds <= {"whitespace", "docs whitespace"}:
        return [Fact("whitespace_only"), *([] if "whitespace" in kinds else [Fact("docs_only")])]
    if kinds == {"comments"}:
        return [Fact("comments_only")]
    return [Fact("docs_only")] if kinds and "whitespace" not in kinds else []


def _kind(file: FileChange, role: Role, parsed: Parsed | None) -> str:
    edited = file.status == "modified" and file.content == "text" and bool(file.hunks)
    if role == "changelog" or (role == "docs" and is_prose(file.path)):
        if file.old_path and not is_prose(file.old_path):
            return "code"
        return "docs whitespace" if edited and _same_lines(file) else "docs"
    if not edited:
        return "code"
    if parsed is None:
        # Without a tree, a line of code could be the inside of a string.
        return "whitespace" if not language_of(file.path) and _same_lines(file) else "code"
    if parsed.old.foreign_changes() or parsed.new.foreign_changes():
        return "code"
    if not _same_tokens(parsed, comments=False):
        return "code"
    if _same_tokens(parsed, comments=True):
        return "whitespace"
    tests = _DOC_TESTS.get(parsed.new.language.name)
    runs_differently = tests and tests.findall(parsed.old.data) != tests.findall(parsed.new.data)
    return "docs" if runs_differently else "comments"


def _same_lines(file: FileChange) -> bool:
    """Equal but for blank lines and the ends of lines. Indentation often has a meaning."""
    before, after = (
        [line.rstrip() for hunk in file.hunks for line in side(hunk, mark) if line.strip()]
        for mark in "-+"
    )
    return before == after


def _same_tokens(parsed: Parsed, *, comments: bool) -> bool:
    if not parsed.runs:
        return False
    first, last = parsed.runs[0], parsed.runs[-1]
    before = _tokens(parsed.old, first.old.start, last.old.stop, comments)
    after = _tokens(parsed.new, first.new.start, last.new.stop, comments)
    return all(old == new for old, new in zip_longest(before, after))


def _tokens(version: Version, first: int, stop: int, comments: bool) -> Iterator[object]:
    """The tokens from just before the first change to just after the last, with their depths."""
    start, end = version.offset(first - 1), version.offset(stop + 1)
    stack = [(version.tree.root_node, 0)]
    while stack:
        version.budget.check()
        node, depth = stack.pop()
        if node.end_byte <= start or node.start_byte >= end:
            continue
        if _is_comment(version, node):
            yield from version.text(node).split() if comments else ()
        elif node.child_count and not _is_literal(node):
            stack += [(child, depth + 1) for child in reversed(node.children)]
        elif depth and (text := version.text(node)).strip():
            yield depth, node.type, text.replace("\r\n", "\n")


def _is_literal(node: Node) -> bool:
    return node.type != "concatenated_string" and ("string" in node.type or "heredoc" in node.type)


def _is_comment(version: Version, node: Node) -> bool:
    if node.type.endswith("comment"):
        text = version.text(node)
        return not text.startswith(_DIRECTIVES) and "#include" not in text
    is_docstring = node.type == "expression_statement" and version.language.name == "python"
    return is_docstring and [child.type for child in node.children] == ["string"]
