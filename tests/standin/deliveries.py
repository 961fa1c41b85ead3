"""Webhook payloads, and the record of each attempt to deliver one."""

import hmac
import json
import uuid
from dataclasses import dataclass, field

from tests.standin.routes import repository
from tests.standin.state import stamp, user


@dataclass
class Delivery:
    event: str
    payload: dict
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))

    def signed(self, secret):
        """The body and headers of the request."""
        body = json.dumps(self.payload).encode()
        return body, {
            "Content-Type": "application/json",
            "X-GitHub-Event": self.event,
            "X-GitHub-Delivery": self.guid,
            "X-Hub-Signature-256": "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex(),
        }


@dataclass
class Attempt:
    id: int
    delivery: Delivery
    status: int  # 0: no connection
    time: str = field(default_factory=stamp)

    def summary(self):
        payload = self.delivery.payload
        return {
            "id": self.id,
            "guid": self.delivery.guid,
            "delivered_at": self.time,
            "status": "OK" if 200 <= self.status < 300 else "failed to deliver",
            "status_code": self.status,
            "event": self.delivery.event,
            "action": payload["action"],
            "installation_id": payload["installation"]["id"],
        }


def _about(hub, project, action, sender):
    return {
        "action": action,
        "installation": {"id": project.installation},
        "repository": repository(hub, project),
        "sender": user(sender or "ghost"),
    }


def pull_payload(hub, pull, action):
    details = {
        "number": pull.number,
        "title": pull.title,
        "body": pull.body or None,
        "draft": pull.draft,
        "user": user(pull.author or "ghost"),
        "head": {"sha": pull.head, "ref": pull.branch},
        "base": {"sha": pull.base, "ref": pull.base_branch},
    }
    extra = {"before": pull.before, "after": pull.head} if action == "synchronize" else {}
    about = _about(hub, pull.project, action, pull.author)
    return about | {"number": pull.number, "pull_request": details} | extra


def rerun_payload(hub, pull, event):
    listed = [{"number": pull.number, "base": {"repo": {"id": pull.project.id}}}]
    check = {"head_sha": pull.head, "pull_requests": [] if pull.fork else listed}
    if event == "check_run":
        check["external_id"] = pull.check_run["external_id"]
    return _about(hub, pull.project, "rerequested", "maintainer") | {event: check}


def comment_payload(hub, pull, comment, action):
    return _about(hub, pull.project, action, comment.author) | {
        "issue": {"number": pull.number, "user": user(pull.author or "ghost"), "pull_request": {}},
        "comment": {
            "id": comment.id,
            "body": comment.body,
            "user": user(comment.author),
            "created_at": stamp(comment.created),
        },
    }
