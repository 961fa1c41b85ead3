"""The unmerged branches that a branch was built on, when it does not track them.

A backup or a child shares commits with a branch just as its parent does. The reflogs tell them
apart, because they say on which branch each commit was made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patchexplainer.model.git.repository import Repository

_ONLY_MOVED = ("branch:", "reset:", "clone:", "Branch:")


@dataclass(frozen=True, slots=True)
class _Reflogs:
    made_on: dict[str, str]  # a commit, and the other local branch on which it was made
    own: set[str]  # the commits that were made on this branch, or merged into it


def stacked_on(
    repository: Repository, branch: str, head: str, landed: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each branch below `branch`, with the commits at which `head` may have left it.

    `landed` are the tips of the default branch.
    """
    line = repository.ask("rev-list", "--first-parent", head, "--not", *landed, "--").split()
    tips = list(_other_tips(repository, branch))
    if not (landed and line and tips):
        return
    logs = _read_reflogs(repository, branch)
    others = {name for name, _ in tips} - {logs.made_on.get(commit) for commit in logs.own}
    # A branch at the very same commit is a copy, unless the commit was made there.
    ends = {tip: name for name, tip in tips if name in others and tip != head}
    for commit in line:
        name = logs.made_on.get(commit) or ends.get(commit)
        if name in others and commit not in logs.own:
            others.remove(name)
            yield name, commit
            # The parent's later commits may have been merged in since.
            yield from (named for named in tips if named[0] == name)


def _other_tips(repository: Repository, branch: str) -> Iterator[tuple[str, str]]:
    """Of each local or remote branch, but for those that track `branch` or that it tracks."""
    fields = "--format=%(refname) %(objectname) %(upstream)"
    listed = repository.ask("for-each-ref", fields, "refs/heads", "refs/remotes")
    refs = [f"{line} ".split(" ")[:3] for line in listed.splitlines()]
    links = ({_short(ref), _short(upstream)} for ref, _, upstream in refs)
    related = {branch, "HEAD"}.union(*(link for link in links if branch in link))
    return ((_short(ref), tip) for ref, tip, _ in refs if _short(ref) not in related)


def _read_reflogs(repository: Repository, branch: str) -> _Reflogs:
    listed = repository.ask("log", "--walk-reflogs", "--format=%H %gD %gs", "--branches", "--")
    made_on: dict[str, str] = {}
    own: set[str] = set()
    rebased: set[str] = set()
    for line in listed.split("\n") if listed else ():
        commit, entry, action = f"{line} ".split(" ", 2)
        name = entry.rpartition("@{")[0].removeprefix("refs/heads/")
        if name != branch and action.startswith("commit"):
            made_on[commit] = name
        elif name == branch and not action.startswith(_ONLY_MOVED):
            (rebased if action.startswith("rebase") else own).add(commit)
    # A branch with no commits yet is rebased to its parent's tip.
    return _Reflogs(made_on, own | rebased.difference(made_on))


def _short(ref: str) -> str:
    """`refs/remotes/origin/a/b` and `refs/heads/a/b` are both `a/b`."""
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
