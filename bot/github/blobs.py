"""Many files' text in one query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.model.context.syntax.budget import MAX_FILE_BYTES

_SMALL_BATCH = 20
_BLOB = "... on Blob { oid isBinary isTruncated byteSize text }"


@dataclass(frozen=True, slots=True)
class Blob:
    id: str
    binary: bool
    text: str | None  # None: binary, or too large


async def query_repository(
    github: GitHub, node: str, selection: str, variables: dict[str, tuple[str, Any]]
) -> Any:
    """Query one repository. Each variable has its type, so no value is written into the query."""
    declared = "".join(f", ${name}: {kind}" for name, (kind, _) in variables.items())
    query = f"query($node: ID!{declared}) {{ node(id: $node) {{ ... on Repository {{ {selection}"
    values = {name: value for name, (_, value) in variables.items()}
    repository = (await github.graphql(query + " } } }", node=node, **values))["node"]
    if not repository:
        raise Refused(404, "the repository is out of this installation's reach")
    return repository


class Blobs:
    """Files by `COMMIT:PATH`. One that does not exist, or is a submodule, is None."""

    def __init__(self, github: GitHub, node: str) -> None:
        self._github, self._node = github, node
        self._found: dict[str, Blob | None] = {}

    def __getitem__(self, name: str) -> Blob | None:
        return self._found[name]

    def text(self, name: str) -> str | None:
        blob = self[name]
        return blob.text if blob else None

    async def read(self, names: Iterable[str], also: str = "") -> Any:
        """Read the files. `also` is one more selection on the repository, to save a request."""
        wanted = [name for name in dict.fromkeys(names) if name not in self._found]
        if not wanted and not also:
            return {}
        try:
            return await self._read(wanted, also)
        except Unavailable:
            if len(wanted) <= _SMALL_BATCH:
                raise
        # GitHub ends a query after ten seconds, and would end this one again.
        for start in range(_SMALL_BATCH, len(wanted), _SMALL_BATCH):
            await self._read(wanted[start : start + _SMALL_BATCH], "")
        return await self._read(wanted[:_SMALL_BATCH], also)

    async def _read(self, names: list[str], also: str) -> Any:
        variables = {f"b{place}": ("String!", name) for place, name in enumerate(names)}
        parts = [f"{alias}: object(expression: ${alias}) {{ {_BLOB} }}" for alias in variables]
        data = await query_repository(self._github, self._node, " ".join([also, *parts]), variables)
        for alias, (_, name) in variables.items():
            self._found[name] = _blob(data[alias]) if data[alias] else None
        return data


def _blob(fields: Any) -> Blob:
    whole = not fields["isTruncated"] and fields["byteSize"] <= MAX_FILE_BYTES
    return Blob(fields["oid"], bool(fields["isBinary"]), fields["text"] if whole else None)
