"""Which local changes to read, as the command line and the Python API both ask for them."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from patchexplainer.model.context.diff.parse import MAX_DIFF_BYTES
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.saved import read_saved
from patchexplainer.model.git.source import read_change, read_staged, read_uncommitted, revisions_in
from patchexplainer.model.git.timeline import SHORT_WINDOW
from patchexplainer.model.records import Snapshot


@dataclass(frozen=True, slots=True)
class ChangeRequest:
    """With nothing set: the current branch of the repository around the working directory."""

    changes: tuple[str, ...] = ()  # commits, branches and BASE..HEAD ranges
    repo: str | Path | None = None
    staged: bool = False
    diff: str | Path | bytes | None = None  # a file, "-" for standard input, or the diff itself
    title: str = ""
    body: str = ""
    ignore_messages: bool = False
    uncommitted: bool = False  # the edits to tracked files, staged or not
    recent_only: bool = False  # search only the latest history, which is quicker

    @property
    def inputs(self) -> int:
        """In how many ways it names a change."""
        return bool(self.changes) + self.staged + self.uncommitted + (self.diff is not None)


def read_snapshots(request: ChangeRequest) -> Iterator[Snapshot]:
    """A snapshot for each change. Every revision is checked before the first is read."""
    if request.inputs > 1:
        raise InputError("give only one of CHANGE, --staged, --uncommitted and --diff")
    for snapshot in _read(request):
        yield with_draft(snapshot, request)


def with_draft(snapshot: Snapshot, request: ChangeRequest) -> Snapshot:
    """With the title and body that the request gives, and without the messages that it hides."""
    words = replace(
        snapshot.words,
        commits=() if request.ignore_messages else snapshot.words.commits,
        title=" ".join(_typed(request.title).split()) or snapshot.words.title,
        body=_typed(request.body) or snapshot.words.body,
    )
    return replace(snapshot, words=words)


def _read(request: ChangeRequest) -> Iterator[Snapshot]:
    if request.diff is not None:
        yield _read_diff(request.diff, request.repo)
        return
    with Repository(request.repo or ".") as repository:
        if request.recent_only:
            repository.timeline.window = SHORT_WINDOW
        if request.staged or request.uncommitted:
            yield read_staged(repository) if request.staged else read_uncommitted(repository)
            return
        for change in request.changes:
            for revision in revisions_in(repository, change):
                repository.resolve(revision)
        for name in request.changes or (None,):
            yield read_change(repository, name, messages=not request.ignore_messages)


def _read_diff(diff: str | Path | bytes, repo: str | Path | None) -> Snapshot:
    with ExitStack() as stack:
        repository = None
        if repo is not None:
            repository = stack.enter_context(Repository(repo))
        else:
            with suppress(InputError):  # a diff needs no repository
                repository = stack.enter_context(Repository())
        data = diff if isinstance(diff, bytes) else _read_file(diff)
        name = "the given diff" if isinstance(diff, bytes) or diff == "-" else f"the diff {diff}"
        return replace(read_saved(data, repository, guessed=repo is None), range=name)


def _read_file(path: str | Path) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read(MAX_DIFF_BYTES + 1)
        with open(path, "rb") as file:
            return file.read(MAX_DIFF_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the diff {path}: {error.strerror}") from error


def _typed(text: str) -> str:
    """Arguments that are not UTF-8 arrive as lone surrogates, which nothing later can encode."""
    return text.encode(errors="replace").decode()
