"""A merged change, staged afresh in a repository where nothing leads to its real message."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from patchexplainer.model.data.mine import example_at
from patchexplainer.model.evaluation.rows import Row
from patchexplainer.model.git.log import Person, author_of, read_commit
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import merged_commits

MAX_DIFF = 5_000


@dataclass(frozen=True)
class Change:
    repository: str
    commit: str
    parent: str
    author: Person
    git_dir: Path
    diff: str
    reference: str


@dataclass(frozen=True)
class Scratch:
    home: Path
    folder: Path
    env: Mapping[str, str]  # no key or setting of the caller's is in it
    commit: str  # the staged change again, named `wip`
    diff: str


def small_change(repository: Repository, row: Row) -> Change | None:
    """None for a first commit, an empty change, or a diff of MAX_DIFF characters or more."""
    commit = read_commit(repository, row.commit)
    if not commit.parents:
        return None
    parent = commit.parents[0]
    diff = repository.run("diff-tree", "-p", "-M", parent, commit.id).decode(errors="replace")
    if not 0 < len(diff) < MAX_DIFF:
        return None
    author = author_of((commit.is_merge and merged_commits(repository, commit)) or [commit])
    reference = row.reference or example_at(repository, commit.id, "commit").title
    return Change(row.repository, commit.id, parent, author, repository.git_dir, diff, reference)


@contextmanager
def staged(change: Change) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
        folder = Path(home, "repositories", Path(change.repository).name)
        yield Scratch(Path(home), folder, env, _stage(change, folder, env), change.diff)


def _stage(change: Change, folder: Path, env: Mapping[str, str]) -> str:
    """The clone lends its objects but no reference, so nothing leads to the real commit.

    Only the changed files are checked out: no tool reads others, and a partial clone may lack them.
    """

    def git(*arguments: str, stdin: bytes = b"") -> bytes:
        return subprocess.check_output(["git", *arguments], cwd=folder, env=env, input=stdin)

    folder.mkdir(parents=True)
    git("init", "--quiet", "--initial-branch=main")
    (folder / ".git/objects/info/alternates").write_text(f"{change.git_dir / 'objects'}\n")
    if (change.git_dir / "shallow").exists():
        (folder / ".git/shallow").write_bytes((change.git_dir / "shallow").read_bytes())
    git("update-ref", "HEAD", change.parent)
    git("read-tree", change.commit)
    changed = git("diff", "--cached", "--name-only", "--diff-filter=d", "-z")
    git("checkout-index", "--stdin", "-z", stdin=changed)
    git("config", "user.name", change.author.name or "author")
    git("config", "user.email", change.author.email or "author@example.com")
    tree = f"{change.commit}^{{tree}}"
    return git("commit-tree", "-p", change.parent, "-m", "wip", tree).decode().strip()
