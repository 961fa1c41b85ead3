"""The changed files of a commit, a range or the index, within the size limits."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from patchexplainer.model.context.account.survival import commit_files
from patchexplainer.model.context.diff.importance import ranked
from patchexplainer.model.context.diff.parse import MAX_DIFF_BYTES, MAX_DIFF_LINES, read_diff
from patchexplainer.model.context.needs import content_paths
from patchexplainer.model.context.syntax.budget import MAX_FILE_BYTES
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import CommitFile, FileChange, Status

MAX_FILES = 3_000  # whose lines are read; GitHub lists no more
MAX_BLOB_BYTES = 8_000_000
_MAX_LISTING_BYTES = 100_000_000
_MAX_COUNTED_BYTES = 100_000_000  # of all the versions of files that one count compares
_SUBMODULE = b"160000"
_STATUSES: dict[bytes, Status] = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_COMMON = ("--ignore-submodules=none", "--no-ext-diff", "--no-textconv", "--no-color")
# Exact renames are found from ids alone, so the listing works where blobs are missing.
_LISTING = ("--raw", "-z", "--no-abbrev", "-M100%")
_PATCH = ("-p", "-U3", "-M", "-l1000")
_COUNT = ("--numstat", "-M", "-l1000")
_COUNTED = re.compile(rb"^(\d+)\t(\d+)\t", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Span:
    """What to compare: two commits. No `old` is the empty tree, and no `new` the index."""

    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class _Listed:
    file: FileChange
    names: tuple[bytes, ...]  # as git spells them, which need not be UTF-8
    old_blob: str | None
    new_blob: str | None


def changed_paths(repository: Repository, span: Span) -> set[str]:
    return {entry.file.path for entry in _list(repository, span)}


def line_counts(repository: Repository, spans: Sequence[Span]) -> list[tuple[int, int] | None]:
    """The lines that each span adds and removes; None past the limits or for a missing blob."""
    counts: list[tuple[int, int] | None] = []
    files_left, bytes_left = MAX_FILES, _MAX_COUNTED_BYTES
    for span in spans:
        counts.append(None)
        listing, whole = _diff(repository, span, _LISTING, (), 1000 * files_left)
        listed = _parse_listing(listing) if whole else None
        if listed is None or len(listed) > files_left:
            continue
        files_left -= len(listed)
        blobs = [id for entry in listed for id in (entry.old_blob, entry.new_blob) if id]
        sizes = [size for size in repository.sizes(blobs) if size is not None]
        too_large = max(sizes, default=0) > MAX_BLOB_BYTES or sum(sizes) > bytes_left
        if too_large or len(sizes) < len(blobs):
            continue
        bytes_left -= sum(sizes)
        output, whole = _diff(repository, span, _COUNT, (), _MAX_LISTING_BYTES)
        if whole:
            rows = _COUNTED.findall(output)
            counts[-1] = sum(int(row[0]) for row in rows), sum(int(row[1]) for row in rows)
    return counts


def read_commit_files(repository: Repository, span: Span) -> tuple[CommitFile, ...]:
    """The files of a commit that `line_counts` could count."""
    patch, whole = _diff(repository, span, _PATCH, (), MAX_DIFF_BYTES)
    return commit_files(read_diff(patch.decode(errors="replace"))) if whole else ()


def read_files(
    repository: Repository, span: Span, attributes: str
) -> tuple[tuple[FileChange, ...], tuple[str, ...]]:
    """The files, and phrases for those whose lines were not read."""
    listed = _list(repository, span)
    skipped = _unreadable(repository, listed, attributes)
    readable = [entry for entry in listed if entry.file.path not in skipped]
    files = {}
    if readable:
        pathspecs = _pathspecs(readable, [e for e in listed if e.file.path in skipped])
        files = {file.path: file for file in _read_patch(repository, span, pathspecs)}
    seen = {*files, *(file.old_path for file in files.values() if file.status == "renamed")}
    for entry in listed:
        if entry.file.path not in seen:
            files[entry.file.path] = replace(entry.file, content="unread")
            skipped.setdefault(entry.file.path, "past the limit on the diff's size")
    old_blobs = {entry.file.old_path or entry.file.path: entry.old_blob for entry in listed}
    new_blobs = {entry.file.path: entry.new_blob for entry in listed}
    ordered = sorted(files.values(), key=lambda file: file.path)
    for file in content_paths(ordered, attributes):
        blobs = old_blobs.get(file.old_path or file.path), new_blobs.get(file.path)
        before, after = (repository.text(id, MAX_FILE_BYTES) if id else None for id in blobs)
        files[file.path] = replace(file, before=before, after=after)
    return tuple(files[file.path] for file in ordered), _phrases(skipped)


def _diff(
    repository: Repository, span: Span, options: Sequence[str], paths: Sequence[str], limit: int
) -> tuple[bytes, bool]:
    if span.new is None:
        old = span.old or repository.empty_tree
        staged = ("diff-index", "--cached", "--ita-invisible-in-index", *_COMMON, *options, old)
        output = repository.run(*staged, "--", *paths)
        return output[:limit], len(output) <= limit
    arguments = ("diff-tree", "--stdin", "-r", "--root", "--no-commit-id", *_COMMON, *options)
    request = f"{span.new} {span.old}" if span.old else span.new
    if not paths:
        return repository.pipe(*arguments).diff(request, limit)
    with closing(repository.new_pipe(*arguments, "--", *paths)) as pipe:
        return pipe.diff(request, limit)


def _list(repository: Repository, span: Span) -> list[_Listed]:
    output, whole = _diff(repository, span, _LISTING, (), _MAX_LISTING_BYTES)
    if len(output) >= _MAX_LISTING_BYTES:
        raise InputError("the change has too many files to list; describe a part of it")
    if not whole:
        raise InputError("git cannot list the change's files; check the clone with `git fsck`")
    return _parse_listing(output)


def _parse_listing(output: bytes) -> list[_Listed]:
    fields = iter(output.split(b"\0")[:-1])
    listed = []
    for record in fields:
        old_mode, new_mode, old_id, new_id, letter = record[1:].split()
        names = (next(fields), next(fields)) if letter[:1] == b"R" else (next(fields),)
        old_path, path = (name.decode(errors="replace") for name in (names[0], names[-1]))
        if letter == b"U":
            raise InputError(f"{path} has a merge conflict; resolve it and stage the result")
        status = _STATUSES.get(letter[:1], "modified")
        file = FileChange(path, status, old_path if status == "renamed" else None)
        listed.append(_Listed(file, names, _blob(old_mode, old_id), _blob(new_mode, new_id)))
    return listed


def _blob(mode: bytes, id: bytes) -> str | None:
    return id.decode() if mode != _SUBMODULE and id.strip(b"0") else None


def _unreadable(repository: Repository, listed: list[_Listed], attributes: str) -> dict[str, str]:
    """Why each path cannot be diffed."""
    skipped = {}
    if len(listed) > MAX_FILES:
        for file, _ in ranked([entry.file for entry in listed], attributes)[MAX_FILES:]:
            skipped[file.path] = f"past the limit of {MAX_FILES:,} files"
    blobs = [
        (entry.file.path, id)
        for entry in listed
        if entry.file.path not in skipped
        for id in (entry.old_blob, entry.new_blob)
        if id
    ]
    for (path, _), size in zip(blobs, repository.sizes([id for _, id in blobs]), strict=True):
        if size is None:
            skipped[path] = "missing from this clone"
        elif size > MAX_BLOB_BYTES:
            skipped[path] = f"over {MAX_BLOB_BYTES // 1_000_000} MB"
    return skipped


def _pathspecs(readable: list[_Listed], skipped: list[_Listed]) -> list[str]:
    """Name whichever side is shorter, to stay within the system's limit on arguments."""
    magic, entries = (
        ("exclude,literal", skipped) if len(skipped) <= len(readable) else ("literal", readable)
    )
    return [f":({magic}){os.fsdecode(name)}" for entry in entries for name in entry.names]


def _read_patch(repository: Repository, span: Span, paths: list[str]) -> tuple[FileChange, ...]:
    patch, whole = _diff(repository, span, _PATCH, paths, MAX_DIFF_BYTES)
    if not whole and len(patch) < MAX_DIFF_BYTES:
        raise InputError("git cannot read the change's files; check the clone with `git fsck`")
    if patch.count(b"\n") > MAX_DIFF_LINES:
        patch, whole = b"\n".join(patch.split(b"\n", MAX_DIFF_LINES)[:-1]), False
    if not whole:
        patch = patch[: patch.rfind(b"\ndiff --git ") + 1]
    return read_diff(patch.decode(errors="replace"))


def _phrases(skipped: dict[str, str]) -> tuple[str, ...]:
    by_reason: dict[str, list[str]] = {}
    for path, reason in skipped.items():
        by_reason.setdefault(reason, []).append(path)
    return tuple(
        f"the lines of {paths[0] if len(paths) == 1 else f'{len(paths):,} files'} ({reason})"
        for reason, paths in by_reason.items()
    )
