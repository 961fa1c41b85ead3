"""A merged change, made afresh in a repository where nothing leads to its real message."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.sampling import Change


def git(folder: Path | str, *arguments: str, stdin: str = "") -> str:
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    text = {"input": stdin, "errors": "surrogateescape"}
    return subprocess.check_output(["git", "-C", folder, *arguments], env=env, **text)


def borrow(change: Change, folder: Path) -> None:
    """A repository at the change's parent, set up for its author, with only the clone's objects."""
    if not folder.exists():
        folder.mkdir()
        git(folder, "init", "--quiet", "--initial-branch=main")
    (folder / ".git/objects/info/alternates").write_text(f"{change.git_dir}/objects\n")
    if (shallow := Path(change.git_dir, "shallow")).exists():
        shutil.copy(shallow, folder / ".git")
    git(folder, "update-ref", "HEAD", f"{change.commit}^")
    for key, field in (("user.name", "%an"), ("user.email", "%ae")):
        value = git(folder, "show", "-s", f"--format={field}", change.commit).strip()
        git(folder, "config", key, value or "author")


@contextmanager
def staged(change: Change) -> Iterator[Path]:
    """Only the changed files are checked out, as a partial clone may lack the others."""
    with TemporaryDirectory() as home:
        folder = Path(home, "repository")
        borrow(change, folder)
        git(folder, "read-tree", change.commit)
        changed = git(folder, "diff", "--cached", "--name-only", "--diff-filter=d", "-z")
        git(folder, "checkout-index", "--stdin", "-z", stdin=changed)
        yield folder
