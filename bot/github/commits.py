"""What each commit of a pull request changes. A suggestion can do without any of it.

Sizes are a part of a query that is sent anyway. Only the REST API lists a commit's files.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.files import listed_files
from patchexplainer.bot.github.pull import repository_path
from patchexplainer.model.context.account.survival import commit_files
from patchexplainer.model.records import Commit, CommitFile, worth_listing, worth_sizing

PATIENCE_SECONDS = 3
_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
_SIZE = "... on Commit { additions deletions }"


def size_selection(commits: Sequence[Commit], ids: Sequence[str]) -> str:
    """A selection on the repository. Asking by id means that a push cannot mix two heads."""
    places = (place for place in worth_sizing(commits) if _OBJECT_ID.fullmatch(ids[place]))
    return " ".join(f'c{place}: object(oid: "{ids[place]}") {{ {_SIZE} }}' for place in places)


def with_sizes(commits: Sequence[Commit], answer: Any) -> tuple[Commit, ...]:
    sizes = (answer.get(f"c{place}") for place in range(len(commits)))
    return tuple(
        replace(commit, added=size["additions"], removed=size["deletions"]) if size else commit
        for commit, size in zip(commits, sizes, strict=True)
    )


async def with_files(
    github: GitHub, ref: PullRef, commits: Sequence[Commit], ids: Sequence[str]
) -> tuple[Commit, ...]:
    places = worth_listing(commits)
    lists = await asyncio.gather(*(_files(github, ref, ids[place]) for place in places))
    files = dict(zip(places, lists, strict=True))
    return tuple(replace(commit, files=files.get(at, ())) for at, commit in enumerate(commits))


async def _files(github: GitHub, ref: PullRef, id: str) -> tuple[CommitFile, ...]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            answer = await github.get(repository_path(ref) + "/commits/{id}", id=id)
    except (Refused, Unavailable, TimeoutError):
        return ()
    entries = {entry["filename"]: entry for entry in answer.get("files") or ()}
    files = await asyncio.to_thread(lambda: commit_files(listed_files(list(entries.values()))))
    # A large file comes with its counts but without its patch.
    return tuple(
        replace(f, added=entries[f.path]["additions"], removed=entries[f.path]["deletions"])
        for f in files
    )
