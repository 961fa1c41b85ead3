"""Unified diff text to our records.

unidiff reads the hunks, one file at a time under a dummy header, because it misreads many real
headers: quoted paths, copies, emptied files, paths that hold ` b/`.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from patchexplainer.model.context.diff.header import read_header
from patchexplainer.model.context.diff.mail import split_patches
from patchexplainer.model.context.diff.series import combine
from patchexplainer.model.errors import InputError
from patchexplainer.model.records import Commit, FileChange, Hunk

MAX_DIFF_BYTES = 50_000_000
MAX_DIFF_LINES = 1_000_000

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_COLOURED_HEADER = re.compile(r"^\x1b\[[0-9;]*m(?:diff |--- |@@ )", re.MULTILINE)
_LINE_END = re.compile(r"(?<!\r)\r++(?:\n|\Z)")
_COMBINED = re.compile(r"^(?:diff --(?:cc|combined) |@@@ -\d)", re.MULTILINE)
_GIT_FILE = re.compile(r"^(?:diff --git |Submodule .+ [0-9a-f]{7,64}\.\.)", re.MULTILINE)
_PLAIN_FILE = re.compile(r"^(?:--- .+\n\+\+\+ .+\n@@ -|Binary files .+ differ$)", re.MULTILINE)
_SUBPROJECT = re.compile(r"[-+]Subproject commit [0-9a-f]{40,64}(?:-dirty)?")


def decode_text(data: bytes) -> str:
    """A saved file's text: UTF-8, or UTF-16 as PowerShell writes it, without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def read_diff(text: str) -> tuple[FileChange, ...]:
    """The files of a diff. A series of patches gives its overall change."""
    return read_patches(text)[0]


def read_patches(text: str) -> tuple[tuple[FileChange, ...], tuple[Commit, ...]]:
    """The files of a diff, and the messages of `git show`, `git log -p` or `git format-patch`."""
    if text.count("\n") > MAX_DIFF_LINES:
        raise InputError(f"the diff has more than {MAX_DIFF_LINES:,} lines; pass a smaller one")
    if _COLOURED_HEADER.search(text):  # otherwise escape codes are the files' own content
        text = _COLOUR.sub("", text)
    patches = split_patches(_unix_lines(text))
    series = [list(_read_files(diff)) for _, diff in patches]
    commits = tuple(commit for commit, _ in patches if commit)
    if not any(series) and not commits and text.strip():
        raise InputError("the text is not a unified diff; make one with `git diff` or `diff -u`")
    return combine(series), commits


def read_hunks(patch: str) -> tuple[Hunk, ...]:
    """The hunks of one file, from its first `@@` line on, as GitHub's `patch` field holds them."""
    return _read_hunks(_unix_lines(patch), "a file")


def is_submodule(hunks: tuple[Hunk, ...]) -> bool:
    """Whether the hunks move a submodule, for a source that gives no file modes."""
    return len(hunks) == 1 and all(_SUBPROJECT.fullmatch(line) for line in hunks[0].lines)


def _unix_lines(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text


def _read_files(diff: str) -> Iterator[FileChange]:
    if _COMBINED.search(diff):
        raise InputError(
            "the diff is a combined diff of a merge or a conflict; "
            "compare with one parent instead, as in `git diff MERGE^ MERGE`"
        )
    pattern = _GIT_FILE if _GIT_FILE.search(diff) else _PLAIN_FILE
    starts = [match.start() for match in pattern.finditer(diff)]
    for start, end in zip(starts, [*starts[1:], len(diff)], strict=False):
        header, marker, rest = diff[start:end].partition("\n@@ ")
        file = read_header(header, has_hunks=bool(marker))
        hunks = _read_hunks(f"@@ {rest}", repr(file.path)) if marker else ()
        if is_submodule(hunks):
            yield replace(file, content="submodule")
        else:
            yield replace(file, hunks=hunks)


def _read_hunks(text: str, name: str) -> tuple[Hunk, ...]:
    if not text.strip():
        return ()
    try:
        parsed = PatchSet(f"--- a/file\n+++ b/file\n{text}")[0]
        # unidiff passes over a hunk header that it cannot read.
        if len(parsed) != text.count("\n@@ ") + 1:
            raise UnidiffParseError("Unreadable hunk header")
    except (UnidiffParseError, ValueError) as error:
        cause = str(error).partition(":")[0].lower()
        raise InputError(f"the diff of {name} is truncated or damaged ({cause})") from error
    return tuple(
        Hunk(
            old_start=hunk.source_start,
            new_start=hunk.target_start,
            heading=hunk.section_header.strip(),
            lines=tuple(
                line.line_type + line.value.removesuffix("\n")
                for line in hunk
                if line.line_type in (" ", "+", "-")
            ),
        )
        for hunk in parsed
    )
