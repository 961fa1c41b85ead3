"""The latest changes of a pull request's title and body, as GitHub has recorded them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.pull import nodes

# The body's versions come newest first, and `diff`, despite its name, holds a version's whole text.
_QUERY = """
query Revisions($repository: ID!, $number: Int!) {
  node(id: $repository) {
    ... on Repository {
      pullRequest(number: $number) {
        userContentEdits(first: 25) { nodes { id editedAt deletedAt diff editor { __typename } } }
        timelineItems(last: 25, itemTypes: [RENAMED_TITLE_EVENT]) {
          nodes { ... on RenamedTitleEvent { id previousTitle currentTitle actor { __typename } } }
        }
      }
    }
  }
}
"""


@dataclass(frozen=True, slots=True)
class Revision:
    id: str
    field: str  # "title" or "body"
    before: str | None  # None: someone has deleted that version from the history
    after: str | None
    by_bot: bool


async def read_revisions(github: GitHub, ref: PullRef) -> list[Revision]:
    """Each field's, oldest first. There are none if GitHub will not show them."""
    try:
        data = await github.graphql(_QUERY, repository=ref.node, number=ref.number)
    except Refused as error:
        if error.status != 403:
            raise
        return []
    pull = (data["node"] or {}).get("pullRequest") or {}
    versions = nodes(pull.get("userContentEdits"))[::-1]
    versions.sort(key=lambda version: version["editedAt"])  # the order is not promised
    return [
        *(
            Revision(e["id"], "title", e["previousTitle"], e["currentTitle"], _is_bot(e["actor"]))
            for e in nodes(pull.get("timelineItems"))
        ),
        *(
            Revision(new["id"], "body", _text(old), _text(new), _is_bot(new["editor"]))
            for old, new in pairwise(versions)
        ),
    ]


def _text(version: Any) -> str | None:
    return None if version["deletedAt"] else version["diff"] or ""


def _is_bot(actor: Any) -> bool:
    return bool(actor and actor["__typename"] == "Bot")
