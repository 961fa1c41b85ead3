"""A local commit, range, branch or staged change as a Snapshot."""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.context.history import read_landing
from patchexplainer.model.context.needs import history_paths
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.base_files import read_base_files
from patchexplainer.model.git.branches import (
    branch_name,
    current_user,
    default_branch,
    nearest_base,
)
from patchexplainer.model.git.files import Span, line_counts, read_files
from patchexplainer.model.git.log import (
    MAX_COMMITS,
    Logged,
    Person,
    author_of,
    commits_between,
    read_commit,
)
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import Snapshot, Words, worth_sizing

_DEEPEN = "fetch more of this shallow clone, as with `git fetch --unshallow`"


def read_change(
    repository: Repository, change: str | None = None, *, messages: bool = True
) -> Snapshot:
    """A commit, a branch or `BASE..HEAD`; by default, the current branch."""
    names = revisions_in(repository, change) if change else ()
    if len(names) == 2:
        base, head = map(repository.resolve, names)
        snapshot = _read_range(repository, base, head, _topic(repository, names[1]))
    else:
        snapshot = _read_revision(repository, change, messages)
    if not snapshot.files:
        raise InputError(f"{change or 'the latest change'} is empty: it changes no files")
    return snapshot if messages else replace(snapshot, words=replace(snapshot.words, commits=()))


def revisions_in(repository: Repository, change: str) -> tuple[str, ...]:
    """The two ends of a range, or the one revision."""
    if ".." not in change or repository.find(change):
        return (change,)
    base, _, head = change.partition("..." if "..." in change else "..")
    return base or "HEAD", head or "HEAD"


def read_staged(repository: Repository) -> Snapshot:
    if repository.is_bare:
        raise InputError(f"{repository.path} is a bare repository, so nothing can be staged in it")
    head = repository.find("HEAD")
    words = Words(branch=_topic(repository, "HEAD"))
    snapshot = read_span(repository, Span(head, None), head, current_user(repository), words)
    if not snapshot.files:
        raise InputError("the staged change is empty; stage something with `git add` first")
    return snapshot


def read_span(
    repository: Repository, span: Span, base: str | None, author: Person, words: Words
) -> Snapshot:
    """The change over `span`, with the history, template and attributes of the commit `base`."""
    template, attributes = read_base_files(repository, base)
    files, left_out = read_files(repository, span, attributes)
    past = repository.timeline.past(
        base if files else None, author, history_paths(files, attributes)
    )
    return Snapshot(files, words, past, template, attributes, left_out)


def read_logged(repository: Repository, commit: Logged, author: Person, words: Words) -> Snapshot:
    """The change from a commit's first parent to the commit."""
    if not commit.parents and repository.is_cut_off(commit.id):
        raise InputError(f"the parent of {commit.id[:10]} is not here; {_DEEPEN}")
    parent = commit.parents[0] if commit.parents else None
    return read_span(repository, Span(parent, commit.id), parent, author, words)


def merged_commits(repository: Repository, merge: Logged) -> list[Logged]:
    return commits_between(repository, merge.parents[0], merge.parents[1:])


def words_of(repository: Repository, commits: Sequence[Logged], branch: str) -> Words:
    messages = [commit.words for commit in commits[:MAX_COMMITS]]
    places = [place for place in worth_sizing(messages) if commits[place].parents]
    spans = [Span(commits[place].parents[0], commits[place].id) for place in places]
    for place, count in zip(places, line_counts(repository, spans), strict=True):
        if count:
            messages[place] = replace(messages[place], added=count[0], removed=count[1])
    return Words(tuple(messages), branch=branch)


def _read_revision(repository: Repository, change: str | None, messages: bool) -> Snapshot:
    revision = "HEAD" if change is None else change
    commit = read_commit(repository, revision)
    branch = _topic(repository, revision)
    if branch and change not in ("HEAD", "@"):
        base = nearest_base(repository, default_branch(repository), commit.id)
        # A branch that is merged, or has nothing of its own, stands for its last commit.
        if base and repository.ask("merge-base", base, commit.id) != commit.id:
            return _read_range(repository, base, commit.id, branch)
    commits = (commit.is_merge and merged_commits(repository, commit)) or [commit]
    if messages:
        branch = read_landing(commit.message).branch or branch
    words = words_of(repository, commits, branch)
    return read_logged(repository, commit, author_of(commits), words)


def _read_range(repository: Repository, base: str, head: str, branch: str) -> Snapshot:
    fork = repository.ask("merge-base", base, head)
    if not fork:
        advice = _DEEPEN if repository.is_shallow else "name a commit, or another BASE..HEAD"
        raise InputError(f"{base[:10]} and {head[:10]} share no history; {advice}")
    if fork == head:
        return Snapshot(())
    commits = commits_between(repository, base, [head])
    words = words_of(repository, commits, branch)
    snapshot = read_span(repository, Span(fork, head), base, author_of(commits), words)
    if len(commits) > MAX_COMMITS:
        unread = f"the messages of {len(commits) - MAX_COMMITS:,} of {len(commits):,} commits"
        return replace(snapshot, left_out=(*snapshot.left_out, unread))
    return snapshot


def _topic(repository: Repository, revision: str) -> str:
    """The branch's name, unless it is the default branch, which says nothing of a change."""
    branch = branch_name(repository, revision)
    return branch if branch and branch != default_branch(repository) else ""
