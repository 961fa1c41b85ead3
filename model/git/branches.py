"""Which branch is checked out, which is the default, and who the user is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from patchexplainer.model.git.log import Person
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.stacks import stacked_on

_REMOTES = ("upstream", "origin")
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_FORGE_REF = re.compile(r"refs/(?!heads/|remotes/|tags/|notes/|bisect/)[^/]+/")


@dataclass(frozen=True, slots=True)
class Base:
    name: str
    commit: str


def branch_name(repository: Repository, revision: str) -> str:
    """The branch that `revision` names, without its remote; empty for any other revision."""
    if revision in ("HEAD", "@"):
        return repository.ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    full = _full_name(repository, revision)
    match = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", full)
    return match[1] if match else ""


def default_branch(repository: Repository) -> str:
    for remote in _REMOTES:
        prefix = f"refs/remotes/{remote}/"
        if target := repository.ask("symbolic-ref", "--quiet", f"{prefix}HEAD"):
            return target.removeprefix(prefix)
    current = branch_name(repository, "HEAD")
    if repository.is_bare and copies_of(repository, current):
        return current
    names = (*_USUAL_DEFAULTS, repository.ask("config", "init.defaultBranch"))
    return next((name for name in names if name and copies_of(repository, name)), current)


def copies_of(repository: Repository, branch: str, *, remote: bool = False) -> list[str]:
    """The tips of a branch on the usual remotes and, unless `remote`, here."""
    names = _refs_of(branch)[: len(_REMOTES) if remote else None]
    return [commit for name in names if (commit := repository.find(name))]


def nearest_base(
    repository: Repository, branch: str, head: str, *, remote: bool = False
) -> str | None:
    """The copy of `branch` that lacks the fewest of `head`'s commits; any of them may be stale."""
    copies = dict.fromkeys(copies_of(repository, branch, remote=remote))
    return min(copies, key=lambda base: _distance(repository, base, head), default=None)


def is_proposal(repository: Repository, revision: str) -> bool:
    """Whether `revision` is a forge's name for a proposed branch, such as `pull/7/head`."""
    full = _full_name(repository, revision)
    if revision == "FETCH_HEAD":
        return True
    # A forge's trial merge, `pull/7/merge`, is already the whole change as one commit.
    return bool(_FORGE_REF.match(full)) and not full.endswith("/merge")


def bases_of(repository: Repository, revision: str, head: str) -> list[Base]:
    """What a branch may build on, nearest first: the default branch, and its parents."""
    default = default_branch(repository)
    bases = [Base(default, tip) for tip in copies_of(repository, default)]
    if branch := branch_name(repository, revision):
        below = stacked_on(repository, branch, head, [base.commit for base in bases])
        bases += [*_parents(repository, revision, head), *(Base(*parent) for parent in below)]
    nearest: dict[str, Base] = {}
    for base in sorted(dict.fromkeys(bases), key=lambda b: _distance(repository, b.commit, head)):
        nearest.setdefault(base.name, base)
    return list(nearest.values())


def before_landing(repository: Repository, base: str, head: str) -> str | None:
    """`base` as it was before a merge brought `head` into it; None if no merge commit did."""
    since = f"{head}..{base}"
    descendants = set(repository.ask("rev-list", "--ancestry-path", since, "--").split())
    line = repository.ask("rev-list", "--first-parent", "--reverse", since, "--").split()
    landing = next((commit for commit in line if commit in descendants), None)
    before = repository.find(f"{landing}^") if landing else None
    return None if before == head else before


def _parents(repository: Repository, revision: str, head: str) -> Iterator[Base]:
    """The places where a local branch may have left the branch that it is stacked on."""
    branch = branch_name(repository, revision)
    full = repository.ask("for-each-ref", "--format=%(upstream)", f"refs/heads/{branch}")
    parent = branch_name(repository, full) if branch and full else ""
    if not parent or parent == branch or _is_own_copy(repository, full, parent):
        return
    for ref in dict.fromkeys([full, *_refs_of(parent)]):
        if tip := repository.find(ref):
            yield Base(parent, tip)
            # If the parent has been amended or rebased since, only its reflog knows our start.
            if fork := repository.ask("merge-base", "--fork-point", ref, head):
                yield Base(parent, fork)


def _is_own_copy(repository: Repository, upstream: str, name: str) -> bool:
    """Whether the tracked branch is this very one, pushed under another name."""
    pushes = repository.ask("log", "--walk-reflogs", "--format=%gs", upstream, "--")
    return "update by push" in pushes and not repository.find(f"refs/heads/{name}")


def _distance(repository: Repository, base: str, head: str) -> tuple[int, int]:
    counts = repository.run("rev-list", "--count", "--left-right", f"{base}...{head}", "--")
    behind, ahead = map(int, counts.split())
    return ahead, -behind


def _refs_of(branch: str) -> list[str]:
    return [*(f"refs/remotes/{remote}/{branch}" for remote in _REMOTES), f"refs/heads/{branch}"]


def _full_name(repository: Repository, revision: str) -> str:
    if revision.startswith("-"):
        return ""
    return repository.ask("rev-parse", "--symbolic-full-name", revision)


def current_user(repository: Repository) -> Person:
    match = re.match(r"([^<]*) <([^>]*)>", repository.ask("var", "GIT_AUTHOR_IDENT"))
    return Person(match[1], match[2]) if match else Person()
