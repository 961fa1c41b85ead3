"""The stand-in's GraphQL objects. The published schema executes queries against them."""

import hashlib
import re

from graphql import GraphQLError

from tests.standin.state import BOT, fixed_git, git, stamp

BLOB_TEXT_BYTES = 512_000
TEMPLATE = re.compile(r"(\.github/|docs/)?pull_request_template(/[^/]+)?\.(md|txt)", re.IGNORECASE)


def missing(what):
    raise GraphQLError(f"Could not resolve to {what}.", extensions={"type": "NOT_FOUND"})


def connection(items, build, first=None, last=None, after=None, **_):
    assert 1 <= (first or last or 0) <= 100, "a page holds 1 to 100 nodes"
    start = max(0, len(items) - last) if last else int(after or 0)
    end = start + (first or last)
    return {
        "nodes": lambda _: [build(item) for item in items[start:end]],
        "totalCount": len(items),
        "pageInfo": {"hasNextPage": end < len(items), "endCursor": str(end)},
    }


def listing(items, build):
    return lambda _, **page: connection(items, build, **page)


def actor(login):
    if login is None:
        return None
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"__typename": kind, "login": login.removesuffix("[bot]"), "id": f"U_{login}"}


def root(projects):
    def find(wanted):
        found = [project for project in projects if wanted(project)]
        return repository(found[0]) if found else missing("a Repository")

    return {
        "node": lambda _, id: find(lambda project: f"R_{project.id}" == id),
        "repository": lambda _, owner, name, **__: find(lambda p: p.name == f"{owner}/{name}"),
        "viewer": {"login": BOT},
    }


def repository(project):
    def pulls(_, states=None, orderBy=None, **page):
        chosen = [pull for pull in project.pulls.values() if not states or pull.state in states]
        newest_first = orderBy and orderBy["direction"] == "DESC"
        return connection(chosen[::-1] if newest_first else chosen, pull_request, **page)

    def one_pull(_, number):
        found = project.pulls.get(number)
        return pull_request(found) if found else missing("a PullRequest")

    return {
        "__typename": "Repository",
        "id": f"R_{project.id}",
        "name": project.name.split("/")[1],
        "nameWithOwner": project.name,
        "isPrivate": project.private,
        "visibility": project.visibility,
        "isArchived": project.archived,
        "isEmpty": lambda _: not git(project.path, "for-each-ref", "--count=1"),
        "defaultBranchRef": lambda _: {"name": "main", "target": commit(project, project.tip())},
        "object": lambda _, expression=None, oid=None: git_object(project, expression or oid),
        "pullRequest": one_pull,
        "pullRequests": pulls,
        "pullRequestTemplates": lambda _: templates(project),
        "label": lambda _, name: {"name": name} if name in project.labels else None,
        "issue": lambda _, number: issue(project, number),
    }


def templates(project):
    tip = project.tip()
    names = fixed_git(project.path, "ls-tree", "-rz", "--name-only", tip).decode().split("\0")
    return [
        {"filename": name.split("/")[-1], "body": git_object(project, f"{tip}:{name}")["text"]}
        for name in names
        if TEMPLATE.fullmatch(name)
    ]


def issue(project, number):
    if number not in project.issues:
        missing("an Issue")
    title, body = project.issues[number]
    return {"number": number, "title": title, "body": body, "repository": repository(project)}


def git_object(project, expression):
    revision, colon, path = expression.partition(":")
    revision = project.tip() if revision == "HEAD" else revision
    if not colon:
        return commit(project, revision)
    data = fixed_git(project.path, "cat-file", "blob", f"{revision}:{path}")
    if data is None:
        return tree(project, f"{revision}:{path}")
    binary = b"\0" in data[:8000]
    return {
        "__typename": "Blob",
        "oid": hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest(),
        "byteSize": len(data),
        "isBinary": binary,
        "isTruncated": len(data) > BLOB_TEXT_BYTES,
        "text": None if binary else data[:BLOB_TEXT_BYTES].decode(errors="replace"),
    }


def tree(project, expression):
    names = fixed_git(project.path, "ls-tree", "-z", "--name-only", expression)
    if names is None:
        return None
    entries = [
        {"name": name, "object": lambda _, name=name: git_object(project, f"{expression}/{name}")}
        for name in names.decode(errors="replace").split("\0")[:-1]
    ]
    return {"__typename": "Tree", "entries": entries}


def commit_fields(project, oid):
    """The parents, author's name and address, commit time and message."""
    shown = fixed_git(project.path, "show", "-s", "--format=%P%x00%an%x00%ae%x00%ct%x00%B", oid)
    parents, name, email, seconds, message = shown.decode(errors="replace").split("\0")
    return parents.split(), name, email, int(seconds), message.strip()


def commit(project, oid):
    parents, name, email, seconds, message = commit_fields(project, oid)

    def history(_, path=None, author=None, **page):
        # Like `git log`: every parent is followed, and merges that change nothing are left out.
        author = author or {}
        logins = [author["id"].removeprefix("U_")] if author.get("id") else []
        if any(login.endswith("[bot]") for login in logins):
            missing("a User")
        filters = [f"--author={login} <" for login in logins]  # a login is its owner's git name
        filters += [f"--author=<{address}>" for address in author.get("emails") or ()]
        found = fixed_git(
            project.path, "rev-list", "-F", *filters, oid, "--", *filter(None, [path])
        )
        return connection(found.decode().split(), lambda item: commit(project, item), **page)

    def counted(column):
        rows = fixed_git(project.path, "show", "-M", "--numstat", "--format=", oid).splitlines()
        return sum(int(row.split()[column].replace(b"-", b"0")) for row in rows)

    def pulls(_, **page):
        found = [pull for pull in project.pulls.values() if oid in pull.landed]
        return connection(found, pull_request, **page)

    return {
        "__typename": "Commit",
        "oid": oid,
        "message": message,
        "messageHeadline": message.partition("\n")[0],
        "messageBody": message.partition("\n")[2].strip(),
        "committedDate": stamp(seconds),
        "author": {"name": name, "email": email, "user": actor(name)},
        "parents": listing(parents, lambda parent: commit(project, parent)),
        "additions": lambda _: counted(0),
        "deletions": lambda _: counted(1),
        "history": history,
        "associatedPullRequests": pulls,
    }


def review(item):
    return {
        "fullDatabaseId": str(item.id),
        "body": item.body,
        "author": actor(item.author),
        "viewerDidAuthor": item.author == BOT,
    }


def versions(pull):
    """The body's, newest first. The original is listed only once there is another."""
    edits = [each for each in pull.revisions if each.name == "body"]
    texts = [("original", first.before, pull.author, first.time) for first in edits[:1]]
    texts += [(each.id, each.after, each.editor, each.time) for each in edits]
    return [
        {"id": f"UCE_{key}", "diff": text or None, "editor": actor(editor), "editedAt": time}
        for key, text, editor, time in reversed(texts)
    ]


def renames(pull):
    return [
        {
            "__typename": "RenamedTitleEvent",
            "id": f"RTE_{each.id}",
            "previousTitle": each.before,
            "currentTitle": each.after,
            "actor": actor(each.editor),
        }
        for each in pull.revisions
        if each.name == "title"
    ]


def label_events(pull):
    return [
        {
            "__typename": each.kind,
            "label": {"name": each.name},
            "actor": actor(each.actor),
            "createdAt": stamp(each.time),
        }
        for each in pull.label_events
    ]


def pull_request(pull):
    project = pull.project

    def commits(_, **page):
        span = f"{pull.base}..{pull.head}"
        found = fixed_git(project.path, "rev-list", "--reverse", span).decode().split()
        return connection(found[:250], lambda oid: {"commit": commit(project, oid)}, **page)

    def merged_at(_):
        seconds = commit_fields(project, pull.merge_commit)[3] if pull.merge_commit else pull.merged
        return seconds and stamp(seconds)

    def files(_, **page):
        paths = pull.paths
        if paths is None:
            span = f"{pull.base}...{pull.head}"
            paths = fixed_git(project.path, "diff", "--name-only", span).decode().splitlines()
        return connection(paths, lambda path: {"path": path}, **page)

    def timeline(_, itemTypes, **page):
        events = label_events(pull) if "LABELED_EVENT" in itemTypes else renames(pull)
        return connection(events, dict, **page)

    return {
        "number": pull.number,
        "url": f"https://github.example/{project.name}/pull/{pull.number}",
        "title": pull.title,
        "body": pull.body,
        "state": pull.state,
        "merged": pull.state == "MERGED",
        "createdAt": stamp(pull.created),
        "mergedAt": merged_at,
        "mergeCommit": lambda _: pull.merge_commit and commit(project, pull.merge_commit),
        "isDraft": pull.draft,
        "locked": pull.locked,
        "author": actor(pull.author),
        "headRefName": pull.branch,
        "headRefOid": pull.head,
        "baseRefName": pull.base_branch,
        "baseRefOid": pull.base,
        "repository": lambda _: repository(project),
        "labels": listing(pull.labels, lambda name: {"name": name}),
        "reviews": listing(pull.reviews, review),
        "commits": commits,
        "userContentEdits": listing(versions(pull), dict),
        "timelineItems": timeline,
        "files": files,
        "closingIssuesReferences": listing(pull.linked, lambda link: issue(*link)),
    }
