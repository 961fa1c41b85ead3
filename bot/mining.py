"""An installed organisation's repositories, with their merged pull requests from the API."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import GitHub, open_session, web_url
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.pulls import applied_titles
from patchexplainer.model.context.style.history import is_bot
from patchexplainer.model.data.candidates import MergedPull
from patchexplainer.model.data.origins import Origin
from patchexplainer.model.errors import InputError
from patchexplainer.model.text.body import has_ours

T = TypeVar("T")

_LARGEST_PAGE = 100
_PAGES_TO_GROW = 20  # a failure may have been chance, or one stretch of heavy pull requests
_HAS_COMMITS = """
query($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { isEmpty }
}"""
_MERGED = """
query($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: MERGED, first: $size, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number title body headRefName
        author { __typename login }
        mergeCommit { oid }
        commits(last: 1) { totalCount nodes { commit { message } } }
      }
    }
  }
}"""


def organisation_origins(settings: Settings, organisation: str) -> list[Origin]:
    """Every repository with commits that the App may read in an organisation or account."""
    installation = asyncio.run(_find_installation(settings, organisation))

    def ask(question: Callable[[GitHub], Awaitable[T]]) -> T:
        async def session() -> T:
            async with open_session() as http:
                return await question(App(settings, http, patient=True).installation(installation))

        return asyncio.run(session())

    def pulls(listed: Mapping[str, Any]) -> dict[str, MergedPull]:
        applied = applied_titles(settings, listed["id"])
        return ask(lambda github: _merged_pulls(github, listed["full_name"], applied))

    origins = [
        Origin(
            # Built from our own setting, so that the token can go to no other host.
            location=f"{web_url(settings.github_url)}/{listed['full_name']}.git",
            name=listed["full_name"],
            private=listed["private"],
            token=lambda: ask(lambda github: github.credential.token()),
            pulls=partial(pulls, listed),
        )
        for listed in ask(_repositories)
    ]
    if not origins:
        raise InputError(f"the App can read no repository of {organisation} that has commits")
    return sorted(origins, key=lambda origin: origin.name)


async def _find_installation(settings: Settings, account: str) -> int:
    async with open_session() as http:
        github = App(settings, http, patient=True).github
        for path in ("/orgs/{account}/installation", "/users/{account}/installation"):
            try:
                return int((await github.get(path, account=account))["id"])
            except Refused as error:
                if error.status != 404:
                    raise
    raise InputError(f"the App is not installed on {account}")


async def _repositories(github: GitHub) -> list[Any]:
    found = []
    async for listed in github.pages("/installation/repositories?per_page=100", key="repositories"):
        owner, name = listed["full_name"].split("/")
        repository = (await github.graphql(_HAS_COMMITS, owner=owner, name=name))["repository"]
        if repository and not repository["isEmpty"] and not listed.get("disabled"):
            found.append(listed)
    return found


async def _merged_pulls(
    github: GitHub, full_name: str, applied: Mapping[int, str]
) -> dict[str, MergedPull]:
    owner, name = full_name.split("/")
    pulls, after, size, answered = {}, None, _LARGEST_PAGE, 0
    while True:
        try:
            data = await github.graphql(
                _MERGED, repeat=size == 1, owner=owner, name=name, size=size, after=after
            )
        except Unavailable:
            if size == 1:
                raise
            # GitHub ends a query after ten seconds, and would end the same one again.
            size, answered = max(size // 3, 1), 0
            continue
        answered += 1
        if answered % _PAGES_TO_GROW == 0:
            size = min(size * 2, _LARGEST_PAGE)
        if not data["repository"]:
            raise InputError(f"{full_name} is gone, or the App can no longer read it")
        page = data["repository"]["pullRequests"]
        for node in page["nodes"]:
            if node and node["mergeCommit"]:
                pulls[node["mergeCommit"]["oid"]] = _merged_pull(node, applied)
        if not page["pageInfo"]["hasNextPage"]:
            return pulls
        after = page["pageInfo"]["endCursor"]


def _merged_pull(node: Mapping[str, Any], applied: Mapping[int, str]) -> MergedPull:
    author = node["author"] or {"__typename": "User", "login": "ghost"}
    by_bot = author["__typename"] == "Bot" or is_bot(author["login"])
    commits = node["commits"]
    last = [entry["commit"]["message"] for entry in commits["nodes"] if entry]
    return MergedPull(
        number=node["number"],
        title=node["title"],
        body=node["body"],
        branch=node["headRefName"],
        last_message=last[0] if last and commits["totalCount"] > 1 else None,
        excluded=by_bot or node["number"] in applied or has_ours(node["body"]),
    )
