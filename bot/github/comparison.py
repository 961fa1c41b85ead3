"""A pull request's files, commits and merge base, as GitHub's REST API lists them."""

from dataclasses import dataclass
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.bot.github.pull import Pull, repository_path

COMPARED_FILES = 300
LISTED_COMMITS = 250
_TOO_LARGE = (406, 422)


@dataclass(frozen=True, slots=True)
class Comparison:
    files: list[Any]
    commits: list[Any]  # oldest first
    total_commits: int | None  # None: there may be more than are listed
    merge_base: str  # empty where it cannot be known


async def compare(github: GitHub, pull: Pull) -> Comparison:
    # Both ends are commit ids, read through the base repository, so a push cannot mix two heads
    # and a fork may be gone.
    try:
        answer = await github.get(f"{repository_path(pull.ref)}/compare/{pull.base}...{pull.head}")
    except (Refused, Unavailable) as error:
        if isinstance(error, Refused) and error.status not in _TOO_LARGE:
            raise
        # On a large diff the comparison fails every time, while the listings come in pages.
        return await _from_listings(github, pull)
    files = answer.get("files") or []
    if len(files) >= COMPARED_FILES:
        files = await _listing(github, pull, "files")
    merge_base = answer["merge_base_commit"]["sha"]
    return Comparison(files, answer["commits"], answer["total_commits"], merge_base)


async def _from_listings(github: GitHub, pull: Pull) -> Comparison:
    files = await _listing(github, pull, "files")
    commits = await _listing(github, pull, "commits")
    if len(commits) >= LISTED_COMMITS:
        return Comparison(files, commits, None, "")
    own = {commit["sha"] for commit in commits}
    if commits and pull.head not in own:
        raise Unavailable("GitHub's list of commits is not yet that of the pull request's head")
    # The branch starts at a commit of the base, and each merge of the base brings a newer one.
    parents = (parent["sha"] for commit in commits for parent in commit["parents"])
    outside = [parent for parent in parents if parent not in own]
    return Comparison(files, commits, len(commits), outside[-1] if outside else "")


async def _listing(github: GitHub, pull: Pull, what: str) -> list[Any]:
    path = f"{repository_path(pull.ref)}/pulls/{pull.ref.number}/{what}?per_page=100"
    return [entry async for entry in github.pages(path)]
