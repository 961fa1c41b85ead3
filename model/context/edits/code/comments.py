"""Comments that change, and those that explain a new piece of code."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from tree_sitter import Node

from patchexplainer.model.context.edits.code.parts import MAX_QUOTE
from patchexplainer.model.context.edits.code.pieces import is_comment
from patchexplainer.model.context.edits.code.sites import Reading
from patchexplainer.model.context.edits.code.texts import differing_words
from patchexplainer.model.context.syntax.definitions import Definition, definitions_at
from patchexplainer.model.context.syntax.trees import Version
from patchexplainer.model.records import Action, Edit
from patchexplainer.model.text.sentences import LONGEST_SENTENCE, sentences

# These look like comments, but a compiler or the system acts on them.
_DIRECTIVES = ("//go:", "// +build", "//export ", "#!", "# frozen_string", "/// <reference")
# These are for tools or for later, and do not explain the code.
_REMARKS = (
    "todo",
    "fixme",
    "xxx",
    "noqa",
    "type:",
    "eslint",
    "@ts-",
    "nolint",
    "rubocop",
    "pylint",
)
_MAX_COMMENT_ROWS = 40
_MIN_NOTE_WORDS = 3
_MAX_DEPTH = 3  # from a word of a docstring up to its statement


def split_row(version: Version, row: int) -> tuple[bytes, str]:
    """A row's code, and the words of the comment that ends it."""
    start = version.offset(row)
    line = version.data[start : version.offset(row + 1)].rstrip()
    comment = _comment_at(version, start + len(line) - 1) if line else None
    if comment is None:
        return line.strip(), ""
    cut = max(comment.start_byte - start, 0)
    text = line[cut:].decode(errors="replace").strip()
    if text.startswith(_DIRECTIVES):
        return line.strip(), ""
    return line[:cut].strip(), text.lstrip("/*#!\"'").removesuffix("*/").removesuffix('"""').strip()


def _comment_at(version: Version, offset: int) -> Node | None:
    node = version.tree.root_node.descendant_for_byte_range(offset, offset + 1)
    for _ in range(_MAX_DEPTH):
        if node is None or (is_comment(version, node) and node.type != "doc_comment"):
            return node
        if not node.type.startswith(("string", "doc_comment", "escape", "*/", "/")):
            break
        node = node.parent
    return None


def comment_above(version: Version, row: int) -> range:
    """The rows of the comment directly above a row, if the change adds or removes all of it."""
    first = row
    while first and version.line(first - 1).strip() and not split_row(version, first - 1)[0]:
        first -= 1
    rows = range(first, row)
    return rows if len(version.changes(rows)) == len(rows) else range(row, row)


def comment_below(version: Version, row: int) -> range:
    """The changed rows without code that directly follow a row."""
    stop = row + 1
    while version.changes(range(stop, stop + 1)) and not split_row(version, stop)[0]:
        stop += 1
    return range(row + 1, stop)


def note_in(version: Version, rows: Sequence[int]) -> str:
    """The first sentence of the comment on the rows, if it is prose."""
    lines: list[str] = []
    for line in dropwhile(lambda text: not text, (split_row(version, row)[1] for row in rows)):
        if not line or line.startswith("@") or (lines and lines[-1].endswith(".")):
            break
        lines.append(line)
    first = next(iter(sentences(" ".join(lines))), "")
    is_prose = len(first.split()) >= _MIN_NOTE_WORDS and not first.endswith((";", "{", "}"))
    is_remark = first.lower().startswith(_REMARKS)
    return first if is_prose and not is_remark and len(first) <= LONGEST_SENTENCE else ""


def comment_edit(reading: Reading, old_rows: Sequence[int], new_rows: Sequence[int]) -> Edit | None:
    """For the comments on some rows of one run. With the same words, only the layout differs."""
    parsed = reading.scope.parsed
    old, new = (
        " ".join(split_row(version, row)[1] for row in rows).split()
        for version, rows in ((parsed.old, old_rows), (parsed.new, new_rows))
    )
    if old == new:
        return Edit("upkeep", "changed", reading.change.path, what="layout")
    action: Action = "changed" if old and new else "added" if new else "removed"
    version, rows = (parsed.new, new_rows) if new else (parsed.old, old_rows)
    edit = reading.edit_in(_subject(reading, version, rows[-1]), "comment", action)
    if action == "changed":
        before, after = differing_words(old, new)
        action = action if bool(before) == bool(after) else "added" if after else "removed"
        return replace(edit, action=action, old=before, new=after)
    text = " ".join(old or new)
    if reading.was_written(text) if new else reading.is_written(text):
        return None  # it has moved with its code
    text = text if len(text) <= MAX_QUOTE else ""
    return replace(edit, new=text, note=note_in(version, rows)) if new else replace(edit, old=text)


def _subject(reading: Reading, version: Version, row: int) -> Definition | None:
    """The definition that a comment stands on, or else the one that holds it."""
    following = range(row, min(row + _MAX_COMMENT_ROWS, len(version.starts) - 1))
    below = next((r for r in following if split_row(version, r)[0] or not version.line(r)), row)
    found = definitions_at(version, [below]) if below > row else []
    documented = [definition for definition in found if definition.rows.start == below]
    return documented[0] if documented else reading.scope.at(version, row)
