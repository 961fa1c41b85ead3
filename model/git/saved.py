"""A diff file as a Snapshot, with whole files and history where a repository has them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.context.diff.parse import MAX_DIFF_BYTES, decode_text, read_patches
from patchexplainer.model.context.needs import content_paths, history_paths
from patchexplainer.model.context.syntax.budget import MAX_FILE_BYTES
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.base_files import read_base_files, read_lint_settings
from patchexplainer.model.git.branches import current_user, default_branch, nearest_base
from patchexplainer.model.git.log import MAX_COMMITS, Person, author_of, log
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import FileChange, Hunk, Snapshot, Words

_COMMIT_ID = re.compile(r"^(?:\x1b\[[0-9;]*m)?(?:From|commit) ([0-9a-f]{7,64})\b", re.MULTILINE)


def read_saved(
    data: bytes, repository: Repository | None = None, *, guessed: bool = False
) -> Snapshot:
    """With `guessed`, the repository counts only if the diff's files are in it."""
    if len(data) > MAX_DIFF_BYTES:
        raise InputError(f"the diff is over {MAX_DIFF_BYTES // 1_000_000} MB; pass a smaller one")
    text = decode_text(data)
    files, commits = read_patches(text)
    if not files:
        hint = "; for a merge, save `git show --first-parent`" if commits else ""
        raise InputError(f"the diff is empty: it changes no files{hint}")
    snapshot = Snapshot(files, Words(commits[:MAX_COMMITS]))
    if repository is None:
        return snapshot
    bases, author = _origins(repository, text)
    if not bases:
        return snapshot
    # Several bases may fit, as when the diff only adds files. The first is the likeliest.
    base = max(bases, key=lambda base: _fit(repository, base, files))
    if guessed and not _fit(repository, base, files):
        return snapshot
    template, attributes = read_base_files(repository, base)
    filled = {file.path: _fill(repository, base, file) for file in content_paths(files, attributes)}
    files = tuple(filled.get(file.path, file) for file in files)
    past = repository.timeline.past(base, author, history_paths(files, attributes))
    lint = read_lint_settings(repository, base)
    return Snapshot(files, snapshot.words, past, template, attributes, lint_settings=lint)


def _origins(repository: Repository, text: str) -> tuple[list[str], Person]:
    """The commits that the diff may have been made from, and its author."""
    ids = [id for name in _COMMIT_ID.findall(text)[:MAX_COMMITS] if (id := repository.find(name))]
    if ids:
        commits = log(repository, ids, "--no-walk", "--reverse")
        parents = [parent for commit in commits for parent in commit.parents[:1]]
        return [parent for parent in parents if parent not in ids], author_of(commits)
    head = repository.find("HEAD")
    if head is None:
        return [], Person()
    default = nearest_base(repository, default_branch(repository), head)
    fork = default and repository.ask("merge-base", default, head)
    bases = [base for base in (head, fork, repository.find(f"{head}^")) if base]
    return list(dict.fromkeys(bases)), current_user(repository)


def _fit(repository: Repository, base: str, files: Sequence[FileChange]) -> int:
    """How many of the first few files the diff applies to at `base`."""
    fits = 0
    for file in files[:20]:
        if file.status != "added":
            fits += _fill(repository, base, file).before is not None
        elif file.path.isprintable():
            folder = file.path.rpartition("/")[0]
            here, parent = repository.sizes([f"{base}:{file.path}", f"{base}:{folder}"])
            fits += here is None and parent is not None
    return fits


def _fill(repository: Repository, base: str, file: FileChange) -> FileChange:
    before = repository.text(f"{base}:{file.old_path or file.path}", MAX_FILE_BYTES)
    after = None if before is None else _apply(before, file.hunks)
    return file if after is None else replace(file, before=before, after=after)


def _apply(text: str, hunks: Sequence[Hunk]) -> str | None:
    """The text after the hunks, or None where they do not match it exactly."""
    lines = text.split("\n")
    ending = "\r" if lines[0].endswith("\r") else ""
    result: list[str] = []
    done = 0
    for hunk in hunks:
        old = [line[1:] for line in hunk.lines if line[0] != "+"]
        start = hunk.old_start - bool(old)
        if start < done or [line.rstrip("\r") for line in lines[start : start + len(old)]] != old:
            return None
        result += lines[done:start] + [line[1:] + ending for line in hunk.lines if line[0] != "-"]
        done = start + len(old)
    return "\n".join(result + lines[done:])
