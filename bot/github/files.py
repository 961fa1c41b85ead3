"""GitHub's list of changed files as our records, including those whose patch it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from rapidfuzz.distance import Indel

from patchexplainer.bot.github.blobs import Blob, Blobs
from patchexplainer.model.context.diff.importance import ranked
from patchexplainer.model.context.diff.parse import is_submodule, read_hunks
from patchexplainer.model.errors import InputError
from patchexplainer.model.records import FileChange, Hunk, Status

MOST_REBUILT = 100
MOST_REBUILT_LINES = 20_000  # comparing needs a bit for each pair of lines
_STATUSES: dict[str, Status] = {
    "added": "added",
    "removed": "deleted",
    "renamed": "renamed",
    "copied": "copied",
}
_ABSENT = Blob("", False, "")


@dataclass(frozen=True, slots=True)
class Sides:
    """The merge base and the head."""

    old: str
    new: str

    def of(self, file: FileChange) -> tuple[str, str]:
        return f"{self.old}:{file.old_path or file.path}", f"{self.new}:{file.path}"


def listed_files(entries: Sequence[Any]) -> list[FileChange]:
    """A file that came without a patch is "unread": it may be binary, empty, moved or too large."""
    files = {entry["filename"]: _file(entry) for entry in entries if entry["status"] != "unchanged"}
    return [files[path] for path in sorted(files)]


def _file(entry: Any) -> FileChange:
    status = _STATUSES.get(entry["status"], "modified")
    file = FileChange(entry["filename"], status, entry.get("previous_filename"))
    try:
        hunks = read_hunks(entry.get("patch") or "")
    except InputError:
        hunks = ()
    if is_submodule(hunks):
        return replace(file, content="submodule")
    return replace(file, hunks=hunks) if hunks else replace(file, content="unread")


def to_rebuild(files: Sequence[FileChange]) -> list[FileChange]:
    unread = [file for file, _ in ranked([file for file in files if file.content == "unread"], "")]
    return sorted(unread, key=lambda file: file.status == "renamed")[:MOST_REBUILT]


def rebuild(file: FileChange, sides: Sides, blobs: Blobs) -> FileChange:
    """Work out a missing patch from the file's two versions."""
    old_name, new_name = sides.of(file)
    old = _ABSENT if file.status == "added" else blobs[old_name]
    new = _ABSENT if file.status == "deleted" else blobs[new_name]
    if old is None or new is None:
        return file
    if old.id == new.id:
        return replace(file, content="text")
    if old.binary or new.binary:
        return replace(file, content="binary")
    if old.text is None or new.text is None:
        return file
    before, after = _lines(old.text), _lines(new.text)
    if min(len(before), len(after)) and max(len(before), len(after)) > MOST_REBUILT_LINES:
        return file
    return replace(file, content="text", hunks=_hunks(before, after))


class _Matcher(SequenceMatcher[str]):
    """difflib's grouping into hunks, without its comparison, which can take minutes."""

    def __init__(self, before: list[str], after: list[str]) -> None:
        numbers: dict[str, int] = {}
        old, new = ([numbers.setdefault(x, len(numbers)) for x in side] for side in (before, after))
        self._steps = Indel.opcodes(old, new).as_list()

    def get_opcodes(self) -> list[Any]:
        return self._steps


def _hunks(before: list[str], after: list[str]) -> tuple[Hunk, ...]:
    hunks = []
    for group in _Matcher(before, after).get_grouped_opcodes():
        lines: list[str] = []
        added: list[str] = []  # held back, as git lists a run's removed lines first
        for step, old_from, old_to, new_from, new_to in group:
            if step == "equal":
                lines += [*added, *(f" {line}" for line in before[old_from:old_to])]
                added = []
            else:
                lines += [f"-{line}" for line in before[old_from:old_to]]
                added += [f"+{line}" for line in after[new_from:new_to]]
        old_start, new_start = group[0][1] + bool(before), group[0][3] + bool(after)
        hunks.append(Hunk(old_start, new_start, "", tuple(x.rstrip("\r") for x in lines + added)))
    return tuple(hunks)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
