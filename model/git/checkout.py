"""What a command run inside a clone needs to know beside the change itself."""

from collections.abc import Sequence
from pathlib import Path

from patchexplainer.model.git.branches import branch_name, default_branch, nearest_base
from patchexplainer.model.git.repository import Repository

_MAX_BYTES = 1_000_000


def settled_file(repository: Repository, paths: Sequence[str]) -> str:
    """The first of `paths` that the default branch has; as edited, where that is checked out."""
    default = default_branch(repository)
    is_out = branch_name(repository, "HEAD") == default and repository.in_work_tree
    head = repository.find("HEAD")
    tip = head and nearest_base(repository, default, head)
    for path in paths:
        if is_out and (file := _top(repository) / path).is_file() and file == file.resolve():
            with file.open("rb") as stream:
                return stream.read(_MAX_BYTES).decode(errors="replace")
        if tip and (text := repository.text(f"{tip}:{path}", _MAX_BYTES)) is not None:
            return text
    return ""


def has_edits(repository: Repository) -> bool:
    """Whether any tracked file differs from the last commit."""
    status = ("--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
    return repository.in_work_tree and bool(repository.run_in_work_tree(*status))


def pull_remote(repository: Repository) -> str:
    """The address of the remote that pull requests go to, chosen as `gh` chooses it."""
    names = repository.ask("remote").split()
    chosen = [n for n in names if repository.ask("config", f"remote.{n}.gh-resolved") == "base"]
    usual = [name for name in ("upstream", "github", "origin") if name in names]
    name = next(iter([*chosen, *usual, *names]), None)
    return repository.ask("remote", "get-url", "--", name) if name else ""


def _top(repository: Repository) -> Path:
    up = repository.run_in_work_tree("rev-parse", "--show-cdup").decode().strip()
    return (repository.path / up).resolve()
