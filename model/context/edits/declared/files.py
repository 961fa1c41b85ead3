"""Files that come, go or are renamed."""

from patchexplainer.model.context.edits.declared.notes import is_legal, note_from
from patchexplainer.model.context.edits.lines import EVERY_LINE
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.remarks import file_comments
from patchexplainer.model.records import Edit, FileChange


def file_edits(change: FileChange, note: str = "") -> list[Edit]:
    """A new or deleted file claims every line, so its edit comes after the file's others."""
    match change.status:
        case "added" | "copied":
            return [
                Edit(
                    "file",
                    "added",
                    change.path,
                    note=note,
                    old_lines=EVERY_LINE if change.status == "copied" else (),
                    new_lines=EVERY_LINE,
                )
            ]
        case "deleted":
            return [Edit("file", "removed", change.path, old_lines=EVERY_LINE)]
        case "renamed":
            return [
                Edit("file", "renamed", change.path, old=change.old_path or "", new=change.path)
            ]
    return []


def file_note(file: Analysed) -> str:
    if file.change.status != "added" or not file.parsed:
        return ""
    comments = (comment for comment in file_comments(file.parsed.new) if not is_legal(comment))
    return next(filter(None, map(note_from, comments)), "")
