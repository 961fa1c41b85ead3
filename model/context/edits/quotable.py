"""Edits are read from the raw files, so they may quote only what the redacted diff shows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.lines import JOINING_WORDS, numbered
from patchexplainer.model.context.secrets.looks import REDACTED
from patchexplainer.model.context.secrets.quoting import without_possible_keys
from patchexplainer.model.context.secrets.redaction import clean_all
from patchexplainer.model.records import Context, Edit, FileChange, FileContext

_WORD = re.compile(r"\w+")


def quotable(
    edits: Sequence[Edit], changes: Iterable[FileChange], context: Context
) -> Iterator[Edit]:
    """Each edit, with a placeholder for any text of it that could hold a secret or a key."""
    raw = {change.path: change for change in changes}
    files = (file for file in without_possible_keys(context).files if file.path in raw)
    redacted = {file.path: _Redacted(raw[file.path], file) for file in files}
    return (redacted[edit.path].clean(edit) for edit in edits if edit.path in redacted)


class _Redacted:
    """Which words a file's redacted diff shows, and which were taken out of each line."""

    def __init__(self, change: FileChange, file: FileContext) -> None:
        lines = [line for hunk in file.hunks for line in hunk.lines]
        self._shown = _words(" ".join([file.path, file.old_path or "", *lines])) | JOINING_WORDS
        originals = (line for hunk in change.hunks for line in hunk.lines)
        differing = [was for was, line in zip(originals, lines, strict=False) if was != line]
        self._hidden = _words(" ".join(differing)) - self._shown
        self._taken = {
            (mark, number): _words(was) - _words(line)
            for mark in ("-+" if differing else "")
            for (number, was, _), (_, line, _) in zip(
                numbered(change, mark), numbered(file, mark), strict=True
            )
            if was != line
        }

    def clean(self, edit: Edit) -> Edit:
        # A password may be a word that other lines show, such as `postgres`.
        taken = {
            word
            for (mark, number), words in self._taken.items()
            for first, last in (edit.old_lines if mark == "-" else edit.new_lines)
            if first <= number <= last
            for word in words
        }

        def value(text: str) -> str:
            return (
                text if (words := _words(text)) <= self._shown and not words & taken else REDACTED
            )

        def label(text: str) -> str:
            return text if self._hidden.isdisjoint(_words(text)) else REDACTED

        # Places, names and traits need not be spelled in the lines.
        is_named = edit.kind == "definition" and edit.action in ("moved", "changed")
        form = label if is_named or edit.action == "renamed" else value
        note = edit.note if taken.isdisjoint(_words(edit.note)) else ""
        texts = (*map(label, (edit.name, edit.owner, note)), form(edit.old), form(edit.new))
        name, owner, note, old, new, condition = clean_all((*texts, value(edit.condition)))
        return replace(
            edit, name=name, owner=owner, note=note, old=old, new=new, condition=condition
        )


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))
