"""Picks the merged changes that are worth mining, from their messages alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from patchexplainer.model.context.style.history import Landing, is_bot
from patchexplainer.model.data.cleaning import clean_title, is_worth_learning
from patchexplainer.model.git.log import Landed, walk
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.text.body import has_ours


@dataclass(frozen=True, slots=True)
class MergedPull:
    """A merged pull request as GitHub has it, which git's messages only approximate."""

    number: int
    title: str
    body: str
    branch: str
    last_message: str | None  # of its last commit, if it has several
    excluded: bool  # a bot's, or it holds our own suggestion


def candidates(
    repository: Repository,
    tip: str,
    since: int | None = None,
    before: int | None = None,
    pulls: Mapping[str, MergedPull] | None = None,
) -> Iterator[Landed]:
    """Newest first. `pulls` are by the commit that merged them."""
    for landed in walk(repository, tip):
        # Dates can be out of order, so an early one does not end the search.
        if not is_within(landed.time, since, before):
            continue
        pull = pulls.get(landed.commit.id) if pulls else None
        if pull and _is_whole(landed, pull):
            landing = Landing(pull.title, pull.body, pull.number, pull.branch)
            landed = replace(landed, landing=landing)
        if not (pull and pull.excluded) and _is_usable(landed):
            yield landed


def is_within(time: int, since: int | None, before: int | None) -> bool:
    return (since is None or time >= since) and (before is None or time < before)


def _is_whole(landed: Landed, pull: MergedPull) -> bool:
    """Not so for the last of several rebased commits, which GitHub also calls the merge."""
    return landed.commit.message.strip() != (pull.last_message or "").strip()


def _is_usable(landed: Landed) -> bool:
    return (
        bool(landed.commit.parents)  # a first commit imports a project; it is no change to one
        and not is_bot(landed.author.name)
        and not has_ours(landed.landing.body)
        and is_worth_learning(clean_title(landed.landing.title))
    )
