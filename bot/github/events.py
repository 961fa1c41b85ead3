"""Webhook payloads, cut down to what a job needs. A job reads everything else afresh.

These are stored, so a new field needs a default.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from patchexplainer.bot.github.slash_commands import Command, read_command

# Only these start work on a pull request that we have not seen. Otherwise a bot that labels every
# old pull request would make us review them all.
STARTING = ("opened", "reopened", "synchronize", "ready_for_review")
FOLLOWING = ("edited", "labeled", "unlabeled", "converted_to_draft", "closed", "unlocked")
RERUN = "rerequested"  # GitHub sends it, unasked, to the App that wrote the check run
ACTIONS = {
    "pull_request": (*STARTING, *FOLLOWING),
    "issue_comment": ("created",),
    "check_run": (RERUN,),
    "check_suite": (RERUN,),
    "installation": ("deleted",),
    "installation_repositories": ("removed",),
}


@dataclass(frozen=True, slots=True)
class PullRef:
    repository: int
    node: str  # the repository's GraphQL id, which outlives a change of name
    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.name}#{self.number}"


@dataclass(frozen=True, slots=True)
class GivenCommand:
    """A slash command, and who gave it."""

    command: Command
    comment: int
    login: str
    by_author: bool
    time: float  # by GitHub's clock


@dataclass(frozen=True, slots=True)
class Event:
    installation: int
    action: str
    pull: PullRef | None = None
    order: GivenCommand | None = None
    replaced_head: str = ""  # for a push
    account: str = ""  # for an uninstall
    removed: tuple[int, ...] = ()  # repositories taken out of the installation

    @property
    def subject(self) -> str:
        """Events with one subject are handled together, and never at the same time."""
        pull = f"/{self.pull.repository}/{self.pull.number}" if self.pull else ""
        return f"{self.installation}{pull}"


EVENT = TypeAdapter(Event)


def read_event(name: str, payload: Any) -> Event | None:
    """None for an event that calls for nothing. ValueError for one that is malformed."""
    try:
        if name not in ACTIONS or payload["action"] not in ACTIONS[name]:
            return None
        fields = _fields(name, payload)
        if fields is None:
            return None
        # A workflow's event belongs to no installation.
        installation = (payload.get("installation") or {"id": 0})["id"]
        fields |= {"installation": installation, "action": payload["action"]}
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"not a {name} payload") from error
    return EVENT.validate_python(fields)


def _fields(name: str, payload: Any) -> dict[str, Any] | None:
    if name == "installation":
        return {"account": (payload["installation"]["account"] or {}).get("login", "")}
    if name == "installation_repositories":
        return {"removed": [repository["id"] for repository in payload["repositories_removed"]]}
    if name == "pull_request":
        pull = _pull(payload["repository"], payload["pull_request"]["number"])
        return {"pull": pull, "replaced_head": payload.get("before") or ""}
    if name in ("check_run", "check_suite"):
        number = _checked_pull(payload[name], payload["repository"]["id"])
        return {"pull": _pull(payload["repository"], number)} if number else None
    order = _order(payload["issue"], payload["comment"])
    return order and {"pull": _pull(payload["repository"], payload["issue"]["number"]), **order}


def _checked_pull(check: Any, repository: int) -> Any:
    """GitHub lists no pull request from a fork, so our runs carry the number themselves."""
    own = (each for each in check["pull_requests"] if each["base"]["repo"]["id"] == repository)
    return check.get("external_id") or next((each["number"] for each in own), None)


def _pull(repository: Any, number: Any) -> dict[str, Any]:
    names = {"node": repository["node_id"], "name": repository["full_name"]}
    return {"repository": repository["id"], "number": number, **names}


def _order(issue: Any, comment: Any) -> dict[str, Any] | None:
    command, writer = read_command(comment["body"] or ""), comment["user"]
    if not command or "pull_request" not in issue or not writer or writer.get("type") == "Bot":
        return None
    order = {
        "command": command,
        "comment": comment["id"],
        "login": writer["login"],
        "by_author": writer["id"] == (issue["user"] or {}).get("id"),
        "time": datetime.fromisoformat(comment["created_at"]).timestamp(),
    }
    return {"order": order}
