"""A stateful GitHub on loopback, backed by real git and held to the published contracts.

    with StandIn() as hub:
        project = hub.add("acme/widgets", repo)
        pull = project.open("wip", [("Add a cache", {"cache.py": "..."})])
        hub.send(hub.event(pull, "opened"))

It runs in a thread of its own, so both plain and async tests can use it. Leaving the block fails
if a request broke the contract. The `hub` fixture is in `tests.standin.fixtures`.
"""

import asyncio
import base64
import http.client
import json
import secrets
import threading
import traceback
from functools import cache, partial
from urllib.parse import urlencode, urlsplit

import graphql
import jwt
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from patchexplainer.bot.settings.load import Settings
from tests.standin import contract, graph
from tests.standin.deliveries import Attempt, Delivery, comment_payload, pull_payload, rerun_payload
from tests.standin.routes import ROUTES, Call, Refusal, installation
from tests.standin.state import Project, git, user


@cache
def key_pair(name="app"):
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    pem = key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())
    return pem.decode(), key.public_key()


class StandIn:
    def __init__(self, *, strict=True):
        self.strict = strict  # False skips the REST and webhook schemas, for long runs
        self.app_id, self.secret = 4242, secrets.token_hex(16)
        self.pem, self.public_key = key_pair()
        self.permissions = {"contents": "read", "issues": "read", "metadata": "read"}
        self.permissions["pull_requests"] = "write"
        self.events = ["issue_comment", "pull_request"]
        self.webhook = None  # where deliveries go
        self.read_only = False
        self.projects, self.installations, self.tokens, self.manifests = {}, {}, {}, {}
        self._granted = {}
        self.calls, self.attempts, self.violations = [], [], []
        # Each takes a Call, and may give a web.Response to send in place of the real one.
        self.before = self.after = lambda call: None

    def __enter__(self):
        contract.schema()
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=1)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.site = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.site}/api/v3"
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert not self.violations, self.violations[0]

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _values(self):
        return {
            "github_url": self.url,
            "app_id": str(self.app_id),
            "private_key": self.pem,
            "webhook_secret": self.secret,
        }

    def env(self, **more):
        """The environment of an App that is registered here."""
        return {f"PATCHEXPLAINER_{k.upper()}": str(v) for k, v in (self._values() | more).items()}

    def settings(self, **more):
        return Settings(_env_file=None, **self._values() | more)

    def add(self, name, repo, **details):
        """Host a repository. Each owner has an installation of its own."""
        owner = name.split("/")[0]
        numbers = {account: number for number, account in self.installations.items()}
        number = numbers.get(owner, len(self.projects) + 1)
        self.installations[number] = owner
        self.projects[name] = Project(name, repo, number, **details)
        return self.projects[name]

    def reachable(self, number):
        return [project for project in self.projects.values() if project.installation == number]

    def issue_token(self, number):
        token = "ghs_" + secrets.token_hex(40)
        self.tokens[token], self._granted[token] = number, dict(self.permissions)
        return token

    def delivery(self, event, payload):
        return Delivery(event, contract.payload(event, payload) if self.strict else payload)

    def event(self, pull, action):
        return self.delivery("pull_request", pull_payload(self, pull, action))

    def comment_event(self, pull, comment, action="created"):
        return self.delivery("issue_comment", comment_payload(self, pull, comment, action))

    def rerun_event(self, pull, event="check_run"):
        return self.delivery(event, rerun_payload(self, pull, event))

    def uninstall(self, number):
        payload = {"action": "deleted", "installation": installation(self, number)}
        del self.installations[number]
        self.tokens = {token: owner for token, owner in self.tokens.items() if owner != number}
        return self.delivery("installation", payload | {"sender": user("maintainer")})

    def send(self, delivery):
        """Deliver once, as GitHub does, and give the status: 0 if nothing answered."""
        status = 0
        if self.webhook:
            address = urlsplit(self.webhook)
            connection = http.client.HTTPConnection(address.netloc, timeout=30)
            try:
                connection.request("POST", address.path, *delivery.signed(self.secret))
                status = connection.getresponse().status
            except (OSError, http.client.HTTPException):
                pass
            connection.close()
        self.attempts.append(Attempt(len(self.attempts), delivery, status))
        return status

    def _application(self):
        app = web.Application()
        for method, path, caller, handler in ROUTES:
            serve = partial(self._serve, path, caller, partial(self._rest, handler))
            app.router.add_route(method, "/api/v3" + path, serve)
        query = partial(self._serve, "/graphql", "installation", self._graphql)
        app.router.add_post("/api/graphql", query)
        app.router.add_post("/settings/apps/new", self._register)
        app.router.add_post("/organizations/{org}/settings/apps/new", self._register)
        app.router.add_route("*", "/{owner}/{repo}.git/{service:.*}", self._git)
        return app

    async def _serve(self, route, caller, respond, request):
        body = await request.json() if request.can_read_body else None
        call = Call(request.method, route, dict(request.match_info), dict(request.query), body)
        self.calls.append(call)
        try:
            assert request.headers.get("X-GitHub-Api-Version") == "2022-11-28"
            self._admit(call, caller, request.headers.get("Authorization", " ").split(" ")[1])
            if (early := self.before(call)) is not None:
                return early
            response = respond(call, request)
            late = self.after(call)
            return response if late is None else late
        except Refusal as refusal:
            return web.json_response({"message": refusal.message}, status=refusal.status)
        except Exception:
            self.violations.append(traceback.format_exc()[:5000])
            return web.json_response({"message": "the contract was broken"}, status=400)

    def _admit(self, call, caller, token):
        if caller == "app":
            try:
                claims = jwt.decode(token, self.public_key, ["RS256"], issuer=str(self.app_id))
            except jwt.PyJWTError:
                raise Refusal(401, "A JSON web token could not be decoded") from None
            assert claims["exp"] - claims["iat"] <= 660
        elif caller == "installation":
            if token not in self.tokens:
                raise Refusal(401, "Bad credentials")
            call.installation, call.permissions = self.tokens[token], self._granted.get(token, {})
            if "repo" in call.path:
                call.project = self._project(call.path, call.installation)
            if "pull_number" in call.path:
                call.pull = call.project.pulls[int(call.path["pull_number"])]

    def _project(self, path, number):
        project = self.projects.get(f"{path['owner']}/{path['repo']}")
        if project not in self.reachable(number):
            raise Refusal(404, "Not Found")
        return project

    def _rest(self, handler, call, request):
        if self.strict:
            contract.check_request(call.method, call.route, call.query, call.body)
        status, value = handler(self, call)
        if self.strict:
            value = contract.response(call.method, call.route, status, value)
        link = f'<{request.url.update_query(call.next_page)}>; rel="next"'
        return web.json_response(value, status=status, headers=call.next_page and {"Link": link})

    def _graphql(self, call, request):
        result = graphql.execute_sync(
            contract.schema(),
            contract.query(call.body["query"]),
            graph.root(self.reachable(call.installation)),
            variable_values=call.body.get("variables"),
        )
        reply = {"data": result.data}
        for error in result.errors or ():
            assert "type" in error.extensions, error
            described = {"message": error.message, "path": error.path, **error.extensions}
            reply.setdefault("errors", []).append(described)
        return web.json_response(reply)

    async def _register(self, request):
        """The page where a person confirms a manifest. Here they always do."""
        manifest, code = json.loads((await request.post())["manifest"]), secrets.token_hex(8)
        assert manifest["url"] and manifest["hook_attributes"]["url"]
        self.manifests[code] = self.manifest = manifest
        self.registered_for = request.match_info.get("org")
        answer = urlencode({"code": code, "state": request.query.get("state", "")})
        raise web.HTTPFound(f"{manifest['redirect_url']}?{answer}")

    async def _git(self, request):
        """Cloning and fetching, with an installation token as the password."""
        encoded = request.headers.get("Authorization", " ").split(" ")[1]
        number = self.tokens.get(base64.b64decode(encoded).decode().partition(":")[2])
        project = self.projects["{owner}/{repo}".format(**request.match_info)]
        if project.private and project.installation != number:
            return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        command = (project.path, "upload-pack", "--stateless-rpc", ".")
        if request.method == "GET":
            body = b"001e# service=git-upload-pack\n0000" + git(*command, "--advertise-refs")
            kind = "advertisement"
        else:
            body, kind = git(*command, stdin=await request.read()), "result"
        return web.Response(body=body, content_type=f"application/x-git-upload-pack-{kind}")
