"""Commits as git lists them, and the changes that they landed on a branch."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from patchexplainer.model.context.diff.mail import read_message
from patchexplainer.model.context.style.history import Landing, read_landing
from patchexplainer.model.records import Commit

MAX_COMMITS = 250  # of one change; GitHub lists no more
CHUNK = 500
_MAX_MERGED_COMMITS = 20_000  # read for one chunk; a merge can bring in a whole other history
_FORMAT = "--format=%x00%P%x00%aN%x00%aE%x00%ct%x00%B%x00"
_FIELDS = 6


class CommitSource(Protocol):
    """What reading history needs of a `Repository`, which in turn keeps a cache of that history."""

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes: ...

    def resolve(self, revision: str) -> str: ...

    def is_cut_off(self, commit: str) -> bool: ...


@dataclass(frozen=True, slots=True)
class Person:
    name: str = ""
    email: str = ""


@dataclass(frozen=True, slots=True)
class Logged:
    """One commit."""

    id: str
    parents: tuple[str, ...]
    author: Person
    time: int
    message: str

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def words(self) -> Commit:
        return read_message(self.message, merge=self.is_merge)


@dataclass(frozen=True, slots=True)
class Landed:
    """A pull request's merge or squash, or a commit that arrived without one."""

    commit: Logged
    landing: Landing
    author: Person  # of a merge: whoever wrote the merged commits
    time: int  # when it reached the branch


def log(repository: CommitSource, revisions: Sequence[str], *options: str) -> list[Logged]:
    request = "".join(f"{revision}\n" for revision in revisions).encode()
    output = repository.run(
        "rev-list", "--encoding=UTF-8", _FORMAT, *options, "--stdin", stdin=request
    )
    fields = output.decode(errors="replace").split("\0")
    rows = (fields[at : at + _FIELDS] for at in range(0, len(fields) - 1, _FIELDS))
    return [
        Logged(head.split()[1], tuple(parents.split()), Person(name, email), int(time or 0), text)
        for head, parents, name, email, time, text in rows
    ]


def read_commit(repository: CommitSource, revision: str) -> Logged:
    return log(repository, [repository.resolve(revision)], "--max-count=1")[0]


def commits_between(repository: CommitSource, base: str, heads: Sequence[str]) -> list[Logged]:
    """The commits that `heads` have and `base` lacks, oldest first."""
    return log(repository, [*heads, f"^{base}"], "--date-order", "--reverse")


def author_of(commits: Sequence[Logged]) -> Person:
    """The author of the newest commit, passing over merges, which are often someone else's."""
    written = [commit for commit in commits if not commit.is_merge] or commits
    return written[-1].author


def walk(repository: CommitSource, tip: str) -> Iterator[Landed]:
    """Every change that landed up to `tip`, newest first."""
    parents: tuple[str, ...] = (tip,)
    while parents:
        for commit, changes in read_chunk(repository, parents[0], CHUNK):
            yield from changes
            parents = commit.parents


def read_chunk(
    repository: CommitSource, tip: str, size: int, known: Container[str] = ()
) -> list[tuple[Logged, list[Landed]]]:
    """First parents from `tip` back to a known one, each with what it landed; newest first."""
    line = log(repository, [tip], "--first-parent", f"--max-count={size}")
    line = line[: next((at for at, commit in enumerate(line) if commit.id in known), size)]
    merged: dict[str, Logged] = {}
    if sides := [parent for commit in line for parent in commit.parents[1:]]:
        sides += [f"^{parent}" for parent in line[-1].parents[:1]]
        commits = log(repository, sides, f"--max-count={_MAX_MERGED_COMMITS}")
        merged = {commit.id: commit for commit in commits}
        for commit in line:
            merged.pop(commit.id, None)
    # Oldest first, so that a commit belongs to the first merge that brought it in.
    return [(commit, _landed_by(commit, merged)) for commit in reversed(line)][::-1]


def _landed_by(top: Logged, unclaimed: dict[str, Logged]) -> list[Landed]:
    changes = []
    waiting = [top]
    while waiting:
        commit = waiting.pop()
        landing = read_landing(commit.message)
        if not commit.is_merge:
            changes.append(Landed(commit, landing, commit.author, top.time))
        elif landing.number is None and landing.title.lower().startswith("merge"):
            # A plain merge has no title of its own, so its commits speak for themselves.
            for parent in commit.parents[1:]:
                waiting += _claim_line(parent, unclaimed)
        else:
            own = _claim_all(commit.parents[1:], unclaimed)
            own.reverse()
            own.sort(key=lambda merged: merged.time)
            changes.append(Landed(commit, landing, author_of(own or [commit]), top.time))
    return changes[::-1]


def _claim_line(tip: str, unclaimed: dict[str, Logged]) -> list[Logged]:
    line = []
    while commit := unclaimed.pop(tip, None):
        line.append(commit)
        tip = commit.parents[0] if commit.parents else ""
    return line


def _claim_all(tips: Sequence[str], unclaimed: dict[str, Logged]) -> list[Logged]:
    claimed, waiting = [], list(tips)
    while waiting:
        line = _claim_line(waiting.pop(), unclaimed)
        claimed += line
        waiting += [parent for commit in line for parent in commit.parents[1:]]
    return claimed
