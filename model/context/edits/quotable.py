"""Edits are read from the raw files, so they may quote only what the redacted diff shows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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
    files = {file.path: file for file in without_possible_keys(context).files if file.path in raw}
    paths = {edit.path for edit in edits} & files.keys()
    words = {path: _words(raw[path], files[path]) for path in paths}
    for edit in edits:
        if edit.path in words:
            yield _cleaned(edit, *words[edit.path])


def _words(change: FileChange, file: FileContext) -> tuple[set[str], set[str]]:
    """The words that the file's redacted diff shows, and those that were taken out of any line."""
    lines = [line for hunk in file.hunks for line in hunk.lines]
    originals = (line for hunk in change.hunks for line in hunk.lines)
    hidden = {
        word
        for original, line in zip(originals, lines, strict=False)
        if original != line
        for word in set(_WORD.findall(original)) - set(_WORD.findall(line))
    }
    return set(_WORD.findall(" ".join([file.path, file.old_path or "", *lines]))), hidden


def _cleaned(edit: Edit, shown: set[str], hidden: set[str]) -> Edit:
    def value(text: str) -> str:
        words = _WORD.findall(text)
        return text if shown.issuperset(words) and hidden.isdisjoint(words) else REDACTED

    def label(text: str) -> str:
        return text if hidden.isdisjoint(_WORD.findall(text)) else REDACTED

    name, owner, note = clean_all((label(edit.name), label(edit.owner), label(edit.note)))
    # What is moved or renamed has places and names for its forms, which the lines need not spell.
    form = label if edit.action in ("moved", "renamed") else value
    old, new = clean_all((form(edit.old), form(edit.new)))
    condition = value(edit.condition)
    return replace(edit, name=name, owner=owner, note=note, old=old, new=new, condition=condition)
