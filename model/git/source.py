"""A local commit, range, branch or staged change as a Snapshot."""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.context.needs import history_paths
from patchexplainer.model.context.style.history import read_landing
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.base_files import read_base_files, read_lint_settings
from patchexplainer.model.git.branches import (
    bases_of,
    before_landing,
    branch_name,
    current_user,
    default_branch,
    is_proposal,
    nearest_base,
)
from patchexplainer.model.git.files import Span, line_counts, read_commit_files, read_files
from patchexplainer.model.git.log import (
    MAX_COMMITS,
    Logged,
    Person,
    author_of,
    commits_between,
    read_commit,
)
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.uncommitted import untracked_files, with_edits_staged
from patchexplainer.model.records import Snapshot, Words, worth_listing, worth_sizing

_DEEPEN = "fetch more of this shallow clone, as with `git fetch --unshallow`"


def read_change(
    repository: Repository, change: str | None = None, *, messages: bool = True
) -> Snapshot:
    """A commit, a branch or `BASE..HEAD`; by default, the current branch."""
    names = revisions_in(repository, change) if change else ()
    if len(names) == 2:
        base, head = map(repository.resolve, names)
        snapshot = _read_range(
            repository, base, head, _topic(repository, names[1]), f"{names[1]} against {names[0]}"
        )
        snapshot = _routed(snapshot, *(branch_name(repository, name) for name in names))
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
    return replace(snapshot, range="the staged change", is_committed=False)


def read_uncommitted(repository: Repository) -> Snapshot:
    if not repository.in_work_tree:
        raise InputError(f"{repository.path} is in no work tree, so it has no uncommitted edits")
    snapshot = _read_edits(repository, repository.find("HEAD"), _topic(repository, "HEAD"))
    if not snapshot.files:
        raise InputError("there are no uncommitted edits; a new file counts after `git add`")
    return snapshot


def read_proposal(repository: Repository, base: str | None = None) -> tuple[Snapshot, str]:
    """The current branch's commits as a pull request would hold them, and the name of its base."""
    head, branch = repository.resolve("HEAD"), branch_name(repository, "HEAD")
    if not branch:
        raise InputError("no branch is checked out; make one with `git switch -c NAME`")
    base = base or repository.ask("config", f"branch.{branch}.gh-merge-base")
    if not base:
        below = (each for each in bases_of(repository, "HEAD", head) if each.commit != head)
        base = next((each.name for each in below), default_branch(repository))
    if base == branch:
        raise InputError(f"{branch} is the base itself; make a branch, or give --base")
    # The pull request is against the remote's copy, which may lack commits of the local one.
    tip = nearest_base(repository, base, head, remote=True) or nearest_base(repository, base, head)
    if not tip:
        raise InputError(
            f"there is no branch {base[:100]!r} here; fetch it, or give another --base"
        )
    snapshot = _read_range(
        repository, tip, head, _topic(repository, "HEAD"), f"{branch} against {base}"
    )
    if not snapshot.files:
        raise InputError(f"{branch} has no committed change that {base} lacks")
    return _routed(snapshot, base, branch), base


def read_span(
    repository: Repository, span: Span, base: str | None, author: Person, words: Words
) -> Snapshot:
    """The change over `span`, with the history, template and attributes of the commit `base`."""
    template, attributes = read_base_files(repository, base)
    files, left_out = read_files(repository, span, attributes)
    past = repository.timeline.past(
        base if files else None, author, history_paths(files, attributes)
    )
    lint = read_lint_settings(repository, base)
    return Snapshot(files, words, past, template, attributes, left_out, lint_settings=lint)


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
    for place in worth_listing(messages):
        files = read_commit_files(repository, spans[places.index(place)])
        messages[place] = replace(messages[place], files=files)
    return Words(tuple(messages), branch=branch)


def _read_revision(repository: Repository, change: str | None, messages: bool) -> Snapshot:
    revision = "HEAD" if change is None else change
    commit = read_commit(repository, revision)
    branch = _topic(repository, revision)
    is_branch = change not in ("HEAD", "@") and (branch or is_proposal(repository, revision))
    if is_branch and (whole := _read_branch(repository, revision, commit.id, branch)):
        return whole
    commits = (commit.is_merge and merged_commits(repository, commit)) or [commit]
    if messages:
        branch = read_landing(commit.message).branch or branch
    words = words_of(repository, commits, branch)
    snapshot = read_logged(repository, commit, author_of(commits), words)
    before = f"{commit.parents[0][:10]}.." if commit.parents else ""
    return replace(snapshot, range=f"{before}{commit.id[:10]} (the commit at {revision})")


def _read_branch(repository: Repository, revision: str, head: str, branch: str) -> Snapshot | None:
    """None for a branch with nothing of its own, which stands for its last commit."""
    checked_out = branch == branch_name(repository, "HEAD") and head == repository.find("HEAD")
    # A branch with nothing beyond the one that it tracks is a copy of it, so the next base counts.
    for base in bases_of(repository, revision, head):
        names = f"{branch or revision} against {base.name}"
        if repository.ask("merge-base", base.commit, head) != head:
            return _routed(
                _read_range(repository, base.commit, head, branch, names), base.name, branch
            )
        if branch and checked_out and (edits := _read_uncommitted(repository, head, branch)):
            return edits
        if before := before_landing(repository, base.commit, head):
            return _routed(_read_range(repository, before, head, branch, names), base.name, branch)
    return None


def _read_uncommitted(repository: Repository, head: str, branch: str) -> Snapshot | None:
    if not repository.in_work_tree:
        return None
    snapshot = _read_edits(repository, head, branch)
    if not snapshot.files and (named := _untracked(repository)):
        raise InputError(
            f"{branch} has no commits or edits of its own, and git does not track {named}; "
            "use `git add`, or name HEAD for the last commit"
        )
    return snapshot if snapshot.files else None


def _read_edits(repository: Repository, head: str | None, branch: str) -> Snapshot:
    with with_edits_staged(repository) as edited:
        author = current_user(repository)
        snapshot = read_span(edited, Span(head, None), head, author, Words(branch=branch))
    left_out = snapshot.left_out
    if named := _untracked(repository):
        left_out += (f"{named} (not added to git)",)
    read = "the uncommitted edits" + (f" since {head[:10]}" if head else "")
    return replace(
        snapshot, left_out=left_out, range=read, is_committed=False, lacks_files=bool(named)
    )


def _untracked(repository: Repository) -> str:
    files = untracked_files(repository)
    return f"{len(files):,} files" if len(files) > 1 else "".join(files)


def _read_range(repository: Repository, base: str, head: str, branch: str, names: str) -> Snapshot:
    fork = repository.ask("merge-base", base, head)
    if not fork:
        advice = _DEEPEN if repository.is_shallow else "name a commit, or another BASE..HEAD"
        raise InputError(f"{base[:10]} and {head[:10]} share no history; {advice}")
    if fork == head:
        return Snapshot(())
    commits = commits_between(repository, base, [head])
    words = words_of(repository, commits, branch)
    snapshot = read_span(repository, Span(fork, head), base, author_of(commits), words)
    count = f"{len(commits):,} commit{'s' * (len(commits) > 1)}"
    snapshot = replace(snapshot, range=f"{fork[:10]}..{head[:10]} ({count} of {names})")
    if len(commits) > MAX_COMMITS:
        unread = f"the messages of {len(commits) - MAX_COMMITS:,} of {len(commits):,} commits"
        return replace(snapshot, left_out=(*snapshot.left_out, unread))
    return snapshot


def _routed(snapshot: Snapshot, base: str, head: str) -> Snapshot:
    return replace(snapshot, words=replace(snapshot.words, head=head, base=base))


def _topic(repository: Repository, revision: str) -> str:
    """The branch's name, unless it is the default branch, which says nothing of a change."""
    branch = branch_name(repository, revision)
    return branch if branch and branch != default_branch(repository) else ""
