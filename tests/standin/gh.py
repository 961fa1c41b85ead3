"""The real `gh`, logged in to the stand-in.

`gh` insists on HTTPS, except through its setting `http_unix_socket`. That sends every request to
one socket, whatever its host, so nothing can leave the machine.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import graphql
import pytest
from aiohttp import web

from tests.standin import contract, graph

HOST = "127.0.0.1"
LOGIN = "author"
_BLANKS = {"Int": 0, "Boolean": False, "DateTime": "2024-01-01T00:00:00Z"}


class Gh:
    def __init__(self, hub, folder, token):
        self.hub, self.token = hub, token
        (folder / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {folder}/socket\n')
        (folder / "hosts.yml").write_text(
            f"{HOST}:\n  user: {LOGIN}\n  oauth_token: {token}\n"
            f"  users:\n    {LOGIN}:\n      oauth_token: {token}\n"
        )
        self.env = {
            "GH_CONFIG_DIR": str(folder),
            "XDG_STATE_HOME": str(folder),
            "GH_HOST": HOST,
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "false",
            "DO_NOT_TRACK": "1",
        }

    def run(self, *arguments, cwd, stdin=""):
        env = os.environ | self.env
        done = subprocess.run(
            ["gh", *arguments], cwd=cwd, env=env, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    async def serve(self, request):
        if (request.host, request.path) != (HOST, "/api/graphql"):
            return web.json_response({"message": "Not Found"}, status=404)
        if request.headers.get("Authorization") != f"token {self.token}":
            return web.json_response({"message": "Bad credentials"}, status=401)
        body = await request.json()
        # Not validated: each release of gh is written for the schema of its own day.
        result = graphql.execute_sync(
            contract.schema(),
            graphql.parse(body["query"]),
            self._root(),
            variable_values=body.get("variables"),
            field_resolver=_resolve,
        )
        return web.json_response(result.formatted)

    def _root(self):
        def repository(_, owner, name, **__):
            return _repository(self.hub.projects[f"{owner}/{name}"])

        return {
            "viewer": {"login": LOGIN},
            "repository": repository,
            "createPullRequest": lambda _, input: self._create(input),
            "updatePullRequest": lambda _, input: self._update(input),
        }

    def _create(self, given):
        [project] = [p for p in self.hub.projects.values() if f"R_{p.id}" == given["repositoryId"]]
        details = {"body": given["body"], "draft": given["draft"]}
        branch, base = given["headRefName"], given["baseRefName"]
        pull = project.propose(given["title"], branch, base_branch=base, **details)
        return {"pullRequest": _pull(pull)}

    def _update(self, given):
        pulls = (pull for project in self.hub.projects.values() for pull in project.pulls.values())
        [pull] = [pull for pull in pulls if _pull(pull)["id"] == given["pullRequestId"]]
        for name in given.keys() & {"title", "body"}:
            pull.edit(name, given[name], LOGIN)
        return {"pullRequest": _pull(pull)}


def _repository(project):
    def pulls(_, headRefName=None, **page):
        found = [pull for pull in project.pulls.values() if pull.branch == headRefName]
        return graph.connection(found, _pull, **page)

    return graph.repository(project) | {
        "owner": graph.actor(project.owner),
        "viewerPermission": "WRITE",
        "pullRequests": pulls,
        "pullRequest": lambda _, number: _pull(project.pulls[number]),
    }


def _pull(pull):
    return graph.pull_request(pull) | {
        "id": f"PR_{pull.project.id}_{pull.number}",
        "headRepositoryOwner": graph.actor(pull.project.owner),
    }


def _resolve(source, info, **arguments):
    """gh asks for much that no test looks at, which is answered with blanks."""
    if info.field_name in source:
        return graphql.default_field_resolver(source, info, **arguments)
    if not graphql.is_non_null_type(info.return_type):
        return None
    kind = info.return_type.of_type
    if graphql.is_enum_type(kind):
        return next(iter(kind.values))
    if graphql.is_scalar_type(kind):
        return _BLANKS.get(kind.name, "")
    return [] if graphql.is_list_type(kind) else {}


@contextmanager
def logged_in(hub, installation):
    if not shutil.which("gh"):
        assert not os.environ.get("CI"), "CI must install gh"
        pytest.skip("gh is not installed")
    with TemporaryDirectory() as folder:  # pytest's folders are too long for a socket's name
        gh = Gh(hub, Path(folder), hub.issue_token(installation))

        async def start():
            runner = web.ServerRunner(web.Server(gh.serve, access_log=None))
            await runner.setup()
            await web.UnixSite(runner, f"{folder}/socket").start()
            return runner

        runner = hub._run(start())
        try:
            yield gh
        finally:
            hub._run(runner.cleanup())
