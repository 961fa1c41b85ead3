"""Merged changes as examples, through the same context path as a live suggestion."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.build import build_context, history_of
from patchexplainer.model.context.secrets import redact
from patchexplainer.model.context.secrets.echoes import hidden_values, without_values
from patchexplainer.model.context.secrets.quoting import without_possible_keys
from patchexplainer.model.context.secrets.redaction import clean_words
from patchexplainer.model.context.style.history import read_landing
from patchexplainer.model.data.candidates import candidates
from patchexplainer.model.data.cleaning import clean_body, clean_title, is_worth_learning
from patchexplainer.model.data.example import Example, Kind
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.files import Span, changed_paths
from patchexplainer.model.git.log import (
    MAX_COMMITS,
    Landed,
    Logged,
    author_of,
    commits_between,
    read_commit,
)
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import merged_commits, read_logged, words_of
from patchexplainer.model.records import Snapshot, Words


def examples(
    repository: Repository,
    *,
    revision: str = "HEAD",
    since: int | None = None,
    before: int | None = None,
    limit: int | None = None,
    kind: Kind | None = None,
    name: str | None = None,
    private: bool = True,
) -> Iterator[Example]:
    """The cleaned changes that people merged up to `revision`, newest first."""
    if revision == "HEAD" and not repository.find(revision):
        return iter(())
    chosen = candidates(repository, repository.resolve(revision), since, before)
    name = name or repository.name
    mined = (mine_change(repository, landed, kind, name, private) for landed in chosen)
    return islice(filter(None, mined), limit)


def example_at(
    repository: Repository,
    commit: str,
    kind: Kind,
    *,
    name: str | None = None,
    private: bool = True,
) -> Example:
    """Any one commit against its first parent. Its title loses only issue numbers."""
    logged = read_commit(repository, commit)
    landing = read_landing(logged.message)
    merged = merged_commits(repository, logged) if logged.is_merge else []
    words = Words()
    if kind == "pull":
        originals = merged or _squashed_commits(repository, logged, landing.number)
        if not originals:
            raise InputError(
                f"the original commits of {logged.id[:10]} are not in {repository.path}; fetch "
                "them with `git fetch origin '+refs/pull/*/head:refs/pull/*/head'`"
            )
        words = words_of(repository, originals, landing.branch)
    snapshot = read_logged(repository, logged, author_of(merged or [logged]), words)
    title = plain_title(redact(landing.title))
    body = clean_body(landing.body, words, squashed=landing.number is not None)
    context = build_context(snapshot)
    name = name or repository.name
    return Example(name, logged.id, kind, logged.time, title, body, context, private)


def mine_change(
    repository: Repository, landed: Landed, wanted: Kind | None, name: str, private: bool
) -> Example | None:
    """A candidate's example, unless reading it shows that it would teach nothing."""
    commit, landing = landed.commit, landed.landing
    originals = [] if wanted == "commit" else original_commits(repository, landed)
    subjects = [plain_title(original.words.subject) for original in originals]
    if wanted is None and subjects == [plain_title(landing.title)]:
        originals = []  # the one subject is the answer, so only the diff is worth asking about
    if wanted == "pull" and not originals:
        return None
    words = words_of(repository, originals, landing.branch) if originals else Words()
    title = clean_title(landing.title, words)
    snapshot = read_logged(repository, commit, landed.author, words)
    if not snapshot.files or not is_worth_learning(title):
        return None
    history = history_of(snapshot)
    # A title that is already in the history rewards copying, which makes false titles.
    if not {title, plain_title(landing.title)}.isdisjoint(
        (*history.author, *history.files, *history.recent)
    ):
        return None
    context = build_context(snapshot, history)
    body = clean_body(landing.body, words, squashed=landing.number is not None)
    kind: Kind = "pull" if originals else "commit"
    example = Example(name, commit.id, kind, landed.time, title, body, context, private)
    return _without_keys(example, snapshot)


def _without_keys(example: Example, snapshot: Snapshot) -> Example:
    """A data set is kept and a model learns it by heart, so even a doubtful value stays out."""
    context = without_possible_keys(example.context)
    clean = partial(without_values, values=hidden_values(snapshot.files, context.files))
    context = replace(context, words=clean_words(context.words, clean))
    return replace(example, title=clean(example.title), body=clean(example.body), context=context)


def original_commits(repository: Repository, landed: Landed) -> list[Logged]:
    commit, number = landed.commit, landed.landing.number
    if commit.is_merge:
        commits = merged_commits(repository, commit)
        return commits if len(commits) <= MAX_COMMITS else []
    commits = _squashed_commits(repository, commit, number)
    # A pull request against a release branch also leads back through that branch's own changes.
    others = [at for at, c in enumerate(commits[:-1]) if _lands_a_pull(repository, c, number)]
    commits = commits[others[-1] + 1 :] if others else commits
    if not commits or len(commits) > MAX_COMMITS:
        return []
    # `(#12)` may number an issue, or a pull request of the project that this one forked from.
    paths = changed_paths(repository, Span(commit.parents[0], commit.id))
    spans = (Span(c.parents[0], c.id) for c in reversed(commits) if len(c.parents) == 1)
    return commits if any(paths & changed_paths(repository, span) for span in spans) else []


def _lands_a_pull(repository: Repository, commit: Logged, other_than: int | None) -> bool:
    number = read_landing(commit.message).number
    return number not in (None, other_than) and bool(repository.find(f"refs/pull/{number}/head"))


def _squashed_commits(repository: Repository, squash: Logged, number: int | None) -> list[Logged]:
    head = repository.find(f"refs/pull/{number}/head") if number and squash.parents else None
    commits = commits_between(repository, squash.parents[0], [head]) if head else []
    # A head that holds the squash itself would give away the answer, and what came after it.
    return [] if any(commit.id == squash.id for commit in commits) else commits
