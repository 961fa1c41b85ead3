"""Earlier titles from GitHub's commit history, as the git source would find them."""

import json
from collections.abc import Sequence
from typing import Any

from cachetools import TTLCache

from patchexplainer.bot.github.blobs import query_repository
from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import RateLimited, Refused, Unavailable
from patchexplainer.bot.github.pull import Pull, nodes
from patchexplainer.model.context.style.history import (
    AUTHOR_CANDIDATES,
    PATH_CANDIDATES,
    RECENT_CANDIDATES,
    read_landing,
)
from patchexplainer.model.context.style.merged_bodies import LONGEST_BODY
from patchexplainer.model.records import Past, PastChange

_Listing = tuple[str, str]  # "recent", "author" or "path", and its argument as JSON
_Changes = tuple[PastChange, ...]

_COMMIT = "oid message committedDate parents(first: 1) { totalCount }"
_NODES = f"""nodes {{
  {_COMMIT} author {{ name }}
  associatedPullRequests(first: 3) {{
    nodes {{
      title BODY author {{ __typename login }} repository {{ id }} mergeCommit {{ {_COMMIT} }}
    }}
  }}
}}"""
_SIZES = {"recent": RECENT_CANDIDATES, "author": AUTHOR_CANDIDATES, "path": PATH_CANDIDATES}
_TYPES = {"author": "CommitAuthor!", "path": "String!"}
_RECENT: _Listing = ("recent", "")
_LIMITED: _Listing = ("limited", "")  # marks a head whose history met a rate limit
_LARGEST_PAGE, _SMALL_PAGE = 100, 15


class HistoryCache(TTLCache[tuple[str, str, _Listing], _Changes]):
    """One installation's listings. Each is pinned to a commit, so none goes stale."""

    def __init__(self) -> None:
        super().__init__(maxsize=3000, ttl=3600, getsizeof=lambda changes: len(changes) + 1)


async def read_past(
    github: GitHub, cache: HistoryCache, pull: Pull, author: Any, paths: Sequence[str]
) -> tuple[Past, tuple[str, ...]]:
    """The history up to the base, and what was left out. `author` is a GraphQL CommitAuthor."""
    own = ("author", json.dumps(author))
    by_path = [("path", json.dumps(path)) for path in paths]
    wanted = [_RECENT, *([own] if author else []), *by_path]
    cached = {listing: cache.get((pull.ref.node, pull.base, listing)) for listing in wanted}
    found = {listing: changes for listing, changes in cached.items() if changes is not None}
    limited = (pull.ref.node, pull.head, _LIMITED)
    if limited not in cache:
        try:
            fresh = await _read_what_can_be(github, pull, [x for x in wanted if x not in found])
        except RateLimited:
            # The wait has to be obeyed. After it, do without the query that may have caused it.
            cache[limited] = ()
            raise
        cache.update({(pull.ref.node, pull.base, key): changes for key, changes in fresh.items()})
        found |= fresh
    own_changes, recent = found.get(own, ()), found.get(_RECENT, ())
    past = Past(own_changes, tuple(found.get(key, ()) for key in by_path), recent)
    if len(found) == len(wanted):
        return past, ()
    lost = "the author's and the files'" if _RECENT in found else "the repository's"
    return past, (f"{lost} history (GitHub timed out or refused)",)


async def _read_what_can_be(
    github: GitHub, pull: Pull, listings: list[_Listing]
) -> dict[_Listing, _Changes]:
    """GitHub ends a query after ten seconds, so each try asks for less, and the last for none."""
    recent = [listing for listing in listings if listing == _RECENT]
    tries = ((listings, _LARGEST_PAGE), (listings, _SMALL_PAGE), (recent, _SMALL_PAGE), (recent, 5))
    for some, most in tries:
        if not some:
            break
        try:
            return await _read(github, pull, some, most)
        except (Unavailable, Refused, LookupError, TypeError):  # the last two: a partial answer
            continue
    return {}


async def _read(
    github: GitHub, pull: Pull, listings: list[_Listing], most: int
) -> dict[_Listing, _Changes]:
    variables: dict[str, tuple[str, Any]] = {"base": ("GitObjectID!", pull.base)}
    parts = []
    for place, (kind, argument) in enumerate(listings):
        arguments = f"first: {min(_SIZES[kind], most)}"
        if kind in _TYPES:
            variables[f"h{place}"] = (_TYPES[kind], json.loads(argument))
            arguments += f", {kind}: $h{place}"
        fields = _NODES.replace("BODY", "body" if kind == "recent" else "")
        parts.append(f"h{place}: history({arguments}) {{ {fields} }}")
    selection = f"object(oid: $base) {{ ... on Commit {{ committedDate {' '.join(parts)} }} }}"
    base = (await query_repository(github, pull.ref.node, selection, variables))["object"]
    if not base:
        raise Unavailable("GitHub does not show the base commit yet")
    return {
        listing: _changes(nodes(base[f"h{place}"]), listing[0], pull, base["committedDate"])
        for place, listing in enumerate(listings)
    }


def _changes(commits: list[Any], kind: str, pull: Pull, until: str) -> _Changes:
    """GitHub lists the commits inside a merge too. Each stands for the merge that landed it."""
    landed: dict[str, tuple[str, PastChange]] = {}
    for commit in commits:
        if kind == "author" and _is_merge(commit):
            continue  # pressing the button is not writing the change
        merged = _merged_by(commit, pull.ref.node, until)
        top = merged["mergeCommit"] if merged else commit
        title = read_landing(top["message"]).title or (merged["title"] if merged else "")
        name = (commit["author"] or {}).get("name") or ""
        if merged and (opener := merged["author"]):
            name = opener["login"] + ("[bot]" if opener["__typename"] == "Bot" else "")
        body = _body(commit, top, pull.ref.node)[:LONGEST_BODY] if kind == "recent" else ""
        landed.setdefault(top["oid"], (top["committedDate"], PastChange(title, name, body)))
    newest_first = sorted(landed.values(), key=lambda pair: pair[0], reverse=True)
    return tuple(change for _, change in newest_first)


def _body(commit: Any, top: Any, repository: str) -> str:
    """The pull request's own body, which a merge or squash message often lacks."""
    for pull in nodes(commit["associatedPullRequests"]):
        is_its_own = (pull["mergeCommit"] or {}).get("oid") == top["oid"]
        if is_its_own and pull["repository"]["id"] == repository and pull["body"]:
            return str(pull["body"])
    return read_landing(top["message"]).body


def _merged_by(commit: Any, repository: str, until: str) -> Any:
    for pull in nodes(commit["associatedPullRequests"]):
        merge = pull["repository"]["id"] == repository and pull["mergeCommit"]
        if merge and _is_merge(merge) and merge["committedDate"] <= until:
            return pull
    return None


def _is_merge(commit: Any) -> bool:
    return bool(commit["parents"]["totalCount"] > 1)
