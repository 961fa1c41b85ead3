"""A release or a merge-down: a change that carries other changes from one branch to another.

A stacked branch carries merged pull requests too, and a feature may raise the version. So neither
is enough: the branch has to be a shared one, or the change nothing but the new version.
"""

from dataclasses import dataclass

from patchexplainer.model.context.account.changelog import released_entries
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.subjects import is_informative
from patchexplainer.model.context.style.history import is_noise, read_landing
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.writers.releases.branches import flows_down, is_shared, release_of
from patchexplainer.model.writers.releases.version import names_version, new_version, only_sets


@dataclass(frozen=True, slots=True)
class Held:
    title: str
    number: int | None = None  # of its pull request


@dataclass(frozen=True, slots=True)
class Bundle:
    head: str
    base: str
    version: str  # empty if none is known
    is_release: bool  # otherwise it is told as a merge of `head` into `base`
    held: tuple[Held, ...]  # oldest first
    from_changelog: bool = False


def read_bundle(context: Context) -> Bundle | None:
    words = context.words
    head, base = words.head or words.branch, words.base
    if head and head == base:  # a fork's copy of the branch
        head = ""
    raised, named = new_version(context), release_of(head)
    if not (raised or is_shared(head)):
        return None
    version, is_down = raised or named, flows_down(head, base)
    held = _held(context, version)
    pulls = sum(each.number is not None for each in held)
    if is_shared(head):
        # People also work on their fork's `dev` or `master`, so those need merged pull requests.
        carries = pulls >= (1 if version or is_down else 2) or bool(raised and named)
    else:
        carries = pulls >= 2 and not (words.head or words.branch)  # as between two tags
    is_release = bool(version) and not is_down
    if raised and only_sets(raised, context) and not pulls:
        entries = tuple(map(Held, released_entries(context.files, raised)))
        return Bundle(head, base, raised, is_release, entries, True) if entries or carries else None
    return (
        Bundle(head, base, version, is_release, held) if carries and (is_release or base) else None
    )


def _held(context: Context, version: str) -> tuple[Held, ...]:
    """The pull requests and, where it is plain which those are, the commits outside any."""
    history, commits = context.history, context.words.commits
    in_base = {*history.author, *history.files, *history.recent}
    read = [(commit, _as_held(commit)) for commit in commits]
    has_merged_pulls = any(commit.merge and each.number for commit, each in read)
    held = [
        each
        for commit, each in read
        if each.number
        or not (has_merged_pulls or commit.merge or _is_paperwork(each.title, version))
    ]
    undone = {plain_title(each.title[8:-1]) for each in held if each.title.startswith('Revert "')}
    undone &= {each.title for each in held}
    return tuple(
        each
        for each in dict.fromkeys(held)
        if each.title not in in_base
        and undone.isdisjoint((each.title, plain_title(each.title[8:-1])))
    )


def _as_held(commit: Commit) -> Held:
    landing = read_landing(f"{commit.subject}\n\n{commit.body}")
    return Held(landing.title or landing.branch, landing.number)


def _is_paperwork(subject: str, version: str) -> bool:
    is_bump = bool(version) and names_version(subject, version)
    return is_bump or is_noise(subject) or not is_informative(subject)
