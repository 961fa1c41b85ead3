"""A repository's newest merged pull requests."""

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.pull import nodes

_LARGEST_PAGE = 100
# GitHub cannot order by the time of merging, and any comment would reshuffle UPDATED_AT.
_QUERY = """
query Merged($repository: ID!, $size: Int!, $after: String) {
  node(id: $repository) {
    ... on Repository {
      pullRequests(
        states: MERGED, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: DESC}
      ) {
        nodes { number }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}
"""


async def newest_merged(github: GitHub, name: str, count: int) -> list[PullRef]:
    """Up to `count` of the repository `owner/name`, the last to be opened first."""
    found = await github.get(f"/repos/{name}")
    numbers: list[int] = []
    after = None
    while len(numbers) < count:
        size = min(count - len(numbers), _LARGEST_PAGE)
        data = await github.graphql(_QUERY, repository=found["node_id"], size=size, after=after)
        if not data["node"]:
            raise Refused(404, f"{name} is gone, or out of reach")
        page = data["node"]["pullRequests"]
        numbers += [node["number"] for node in nodes(page)]
        if not page["pageInfo"]["hasNextPage"]:
            break
        after = page["pageInfo"]["endCursor"]
    return [PullRef(found["id"], found["node_id"], found["full_name"], each) for each in numbers]
