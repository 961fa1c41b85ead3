"""The stand-in's REST routes. Each takes the stand-in and a `Call`, and gives (status, value)."""

import secrets
from dataclasses import dataclass, field

from tests.standin import diffs
from tests.standin.state import BOT, Review, fixed_git, stamp, user

ROUTES = []
REPO = "/repos/{owner}/{repo}"
PULL = REPO + "/pulls/{pull_number}"


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


@dataclass
class Call:
    method: str
    route: str
    path: dict
    query: dict
    body: object
    installation: int | None = None
    project: object = None
    pull: object = None
    permissions: dict = field(default_factory=dict)  # those that its token was made with
    next_page: dict = field(default_factory=dict)

    def page(self, items, name="page"):
        size, number = min(100, int(self.query.get("per_page", 30))), int(self.query.get(name, 1))
        if number * size < len(items):
            self.next_page = {name: number + 1}
        return items[(number - 1) * size : number * size]


def route(method, path, caller="installation"):
    def register(handler):
        ROUTES.append((method, path, caller, handler))
        return handler

    return register


def installation(hub, number):
    owner = hub.installations[number]
    account = user(owner) | {"type": "Organization", "name": owner}
    return {"id": number, "account": account, "permissions": hub.permissions, "events": hub.events}


def repository(hub, project):
    return {
        "id": project.id,
        "node_id": f"R_{project.id}",
        "name": project.name.split("/")[1],
        "full_name": project.name,
        "owner": user(project.owner),
        "private": project.private,
        "archived": project.archived,
        "fork": project.fork,
        "default_branch": "main",
        "clone_url": f"{hub.site}/{project.name}.git",
    }


@route("GET", "/app", "app")
def app(hub, call):
    details = {"id": hub.app_id, "slug": "patchexplainer", "name": "PatchExplainer"}
    page = f"{hub.site}/apps/patchexplainer"
    return 200, details | {"html_url": page, "permissions": hub.permissions, "events": hub.events}


@route("POST", "/app-manifests/{code}/conversions", "anyone")
def convert(hub, call):
    manifest = hub.manifests.pop(call.path["code"], None)
    if manifest is None:
        raise Refusal(404, "Not Found")
    hub.permissions, hub.events = manifest["default_permissions"], manifest["default_events"]
    hub.webhook = manifest["hook_attributes"]["url"]
    keys = {"pem": hub.pem, "webhook_secret": hub.secret, "client_secret": "unused"}
    return 201, app(hub, call)[1] | keys


@route("GET", "/app/hook/config", "app")
def hook(hub, call):
    return 200, {"url": hub.webhook or "", "content_type": "json", "secret": "********"}


@route("PATCH", "/app/hook/config", "app")
def change_hook(hub, call):
    hub.secret = call.body.get("secret", hub.secret)
    hub.webhook = call.body.get("url", hub.webhook)
    return hook(hub, call)


@route("GET", "/app/hook/deliveries", "app")
def deliveries(hub, call):
    return 200, [attempt.summary() for attempt in call.page(hub.attempts[::-1], "cursor")]


@route("GET", "/app/hook/deliveries/{delivery_id}", "app")
def delivery(hub, call):
    attempt = hub.attempts[int(call.path["delivery_id"])]
    return 200, attempt.summary() | {"request": {"payload": attempt.delivery.payload}}


@route("GET", "/app/installations", "app")
def installations(hub, call):
    return 200, [installation(hub, number) for number in call.page(list(hub.installations))]


@route("GET", "/orgs/{org}/installation", "app")
@route("GET", "/users/{username}/installation", "app")
@route("GET", REPO + "/installation", "app")
def account_installation(hub, call):
    account = next(iter(call.path.values())).lower()
    for number, owner in hub.installations.items():
        if owner.lower() == account:
            return 200, installation(hub, number)
    raise Refusal(404, "Not Found")


@route("POST", "/app/installations/{installation_id}/access_tokens", "app")
def access_token(hub, call):
    number = int(call.path["installation_id"])
    if number not in hub.installations:
        raise Refusal(404, "Not Found")
    return 201, {"token": hub.issue_token(number), "expires_at": stamp(4_000_000_000)}


@route("GET", "/installation/repositories")
def repositories(hub, call):
    projects = hub.reachable(call.installation)
    listed = [repository(hub, project) for project in call.page(projects)]
    return 200, {"total_count": len(projects), "repositories": listed}


@route("GET", REPO)
def one_repository(hub, call):
    return 200, repository(hub, call.project)


@route("GET", REPO + "/compare/{basehead}")
def compare(hub, call):
    project, (base, head) = call.project, call.path["basehead"].split("...")
    ancestor = diffs.merge_base(project, base, head)
    if not ancestor:
        raise Refusal(404, f"No common ancestor between {base} and {head}.")
    commits = fixed_git(project.path, "rev-list", "--reverse", f"{base}..{head}").decode().split()
    return 200, {
        "merge_base_commit": diffs.commit(project, ancestor),
        "total_commits": len(commits),
        "commits": [diffs.commit(project, oid) for oid in commits[-250:]],
        "files": diffs.files(project, base, head)[:300],
    }


@route("GET", REPO + "/commits/{ref}")
def one_commit(hub, call):
    found = diffs.commit(call.project, call.path["ref"])
    files = diffs.files(call.project, found["parents"][0]["sha"], found["sha"])
    return 200, found | {"files": files[:300]}


@route("GET", PULL + "/files")
def files(hub, call):
    return 200, call.page(diffs.files(call.project, call.pull.base, call.pull.head)[:3000])


@route("GET", PULL + "/commits")
def commits(hub, call):
    span = f"{call.pull.base}..{call.pull.head}"
    found = fixed_git(call.project.path, "rev-list", "--reverse", span).decode().split()
    return 200, [diffs.commit(call.project, oid) for oid in call.page(found[:250])]


@route("GET", REPO + "/collaborators/{username}/permission")
def permission(hub, call):
    level = call.project.permissions.get(call.path["username"])
    if level is None and call.project.private:
        raise Refusal(404, "Not Found")
    return 200, {"permission": level or "read"}


def _writable(hub, call):
    if hub.read_only:
        raise Refusal(403, "Resource not accessible by integration")
    if call.project.archived or call.pull.locked:
        raise Refusal(403, "Unable to write: the thread is locked")
    if len(call.body.get("body", "")) > 65_536 or len(call.body.get("title", "")) > 256:
        raise Refusal(422, "Validation Failed")


@route("PATCH", PULL)
def edit_pull(hub, call):
    _writable(hub, call)
    assert call.body.keys() <= {"title", "body"}
    for name, value in call.body.items():
        call.pull.edit(name, value, BOT)
    return 200, {"number": call.pull.number, "title": call.pull.title, "body": call.pull.body}


@route("POST", PULL + "/reviews")
def create_review(hub, call):
    _writable(hub, call)
    assert call.body["event"] == "COMMENT", "any other event approves, blocks or stays pending"
    review = Review(call.body["body"], call.body.get("commit_id", call.pull.head))
    call.pull.reviews.append(review)
    return 200, {"id": review.id, "body": review.body, "user": user(BOT)}


@route("PUT", PULL + "/reviews/{review_id}")
def edit_review(hub, call):
    _writable(hub, call)
    review = {item.id: item for item in call.pull.ours}.get(int(call.path["review_id"]))
    if review is None:
        raise Refusal(404, "Not Found")
    review.body, review.edits = call.body["body"], review.edits + 1
    return 200, {"id": review.id, "body": review.body, "user": user(BOT)}


@route("POST", REPO + "/issues/{issue_number}/labels")
def add_labels(hub, call):
    call.pull = call.project.pulls[int(call.path["issue_number"])]
    _writable(hub, call)
    for name in call.body["labels"]:
        call.pull.label(name, BOT)
    return 200, [{"name": name} for name in call.pull.labels]


@route("POST", REPO + "/check-runs")
def create_check_run(hub, call):
    if call.permissions.get("checks") != "write":
        raise Refusal(403, "Resource not accessible by integration")
    output = call.body["output"]
    if len(output["summary"]) > 65_535 or len(output.get("annotations", ())) > 50:
        raise Refusal(422, "Validation Failed")
    call.project.check_runs.append(call.body)
    return 201, {"id": len(call.project.check_runs), "head_sha": call.body["head_sha"]}


@route("POST", REPO + "/issues/comments/{comment_id}/reactions")
def react(hub, call):
    for pull in call.project.pulls.values():
        for comment in pull.comments:
            if comment.id == int(call.path["comment_id"]):
                content = call.body["content"]
                if content not in comment.reactions:
                    comment.reactions.append(content)
                return 201, {"id": secrets.randbits(30), "content": content}
    raise Refusal(404, "Not Found")
