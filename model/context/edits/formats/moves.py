"""What leaves one file for its neighbour, as a Terraform variable can, is neither new nor gone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import dirname, splitext

from patchexplainer.model.context.edits.formats.known import format_of
from patchexplainer.model.context.edits.lines import numbered
from patchexplainer.model.records import Edit, FileChange


def with_moves(edits: Sequence[Edit], changes: Iterable[FileChange]) -> list[Edit]:
    """Each file is read alone, so its reader takes both ends of a move for breaking changes."""
    files = {change.path: change for change in changes if format_of(change.path)}
    suspects = [edit for edit in edits if edit.path in files and _may_have_moved(edit)]
    if not suspects or len(files) < 2:
        return [*edits]
    lines = {
        (path, mark): {number: text.strip() for number, text, _ in numbered(file, mark)}
        for path, file in files.items()
        for mark in "-+"
    }
    holders = defaultdict(set)
    for (path, mark), texts in lines.items():
        for text in texts.values():
            holders[_unit(path), mark, text].add(path)
    moved = set()
    for edit in suspects:
        mark, other = "-+" if edit.action == "removed" else "+-"
        first, last = (edit.old_lines or edit.new_lines)[0]
        own = (lines[edit.path, mark].get(number, "") for number in range(first, last + 1))
        head = next((text for text in own if edit.name in text and text[0] not in "#/"), None)
        if head and holders[_unit(edit.path), other, head] - {edit.path}:
            moved.add(edit)
    return _paired([replace(edit, breaking=False) if edit in moved else edit for edit in edits])


def _may_have_moved(edit: Edit) -> bool:
    is_named = edit.kind in ("definition", "setting") and edit.action in ("added", "removed")
    is_placed = bool(edit.name and (edit.old_lines or edit.new_lines))
    return is_named and is_placed and (edit.breaking or edit.path.endswith(".tf"))


def _unit(path: str) -> tuple[str, str]:
    """The files that are loaded together. A role's `main.yml` can become a folder `main`."""
    return dirname(path).removesuffix("/main"), splitext(path)[1]


def _paired(edits: Sequence[Edit]) -> list[Edit]:
    """In one Terraform module a name means one thing, whichever file declares it."""
    ends = defaultdict(list)
    for edit in edits:
        if edit.kind == "definition" and edit.path.endswith(".tf") and _may_have_moved(edit):
            ends[dirname(edit.path), edit.what, edit.name].append(edit)
    merged: dict[Edit, Edit] = {}
    for pair in ends.values():
        if sorted(edit.action for edit in pair) == ["added", "removed"]:
            come, gone = sorted(pair, key=lambda edit: edit.action)
            for end in pair:
                merged[end] = replace(
                    end, action="moved", old=gone.path, new=come.path, breaking=False
                )
    return [merged.get(edit, edit) for edit in edits]
