"""What a source should read for a change. Git and GitHub both obey it, so their prompts agree."""

from collections.abc import Sequence
from posixpath import dirname

from patchexplainer.model.context.diff.importance import ranked
from patchexplainer.model.context.edits.formats.known import format_of
from patchexplainer.model.context.facts.manifests import reader_for
from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.records import FileChange

MAX_CONTENT_FILES = 100
MAX_HISTORY_PATHS = 8


def content_paths(files: Sequence[FileChange], attributes: str) -> tuple[FileChange, ...]:
    """The files whose text before and after is worth reading, most important first."""
    wanted = [
        file
        for file, role in ranked(files, attributes)
        if file.content == "text"
        and file.hunks
        # An added or deleted file has its whole text in its hunk.
        and file.status not in ("added", "deleted")
        and role != "vendored"
        and (reader_for(file.path) or (_is_parsed(file.path) and role != "generated"))
    ]
    return tuple(wanted[:MAX_CONTENT_FILES])


def _is_parsed(path: str) -> bool:
    return bool(language_of(path) or format_of(path))


def history_paths(files: Sequence[FileChange], attributes: str) -> tuple[str, ...]:
    """Paths at the base whose earlier titles are likely to resemble this change's."""
    pairs = ranked(files, attributes)
    # Nearly every change touches the changelog, so its history tells nothing about this one.
    telling = [file for file, role in pairs if role != "changelog"] or [file for file, _ in pairs]
    paths = (
        dirname(file.path) if file.status == "added" else file.old_path or file.path
        for file in telling
    )
    return tuple(dict.fromkeys(path for path in paths if path))[:MAX_HISTORY_PATHS]
