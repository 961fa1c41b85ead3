"""GitHub's manifest flow: a page on loopback sends the browser to GitHub, which sends it back."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import aiohttp
from aiohttp import web
from jinja2 import Template
from pydantic import SecretStr

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import FixedToken, GitHub, open_session, web_url
from patchexplainer.bot.github.errors import GitHubError
from patchexplainer.bot.registration.credentials import require_room, write_credentials
from patchexplainer.bot.server.main import listen
from patchexplainer.bot.settings.load import Settings

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Frame-Options": "DENY",
}


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    manifest: dict[str, Any]
    organisation: str | None
    file: Path


async def register(plan: Plan, port: int, announce: Callable[[str], None]) -> str:
    """Wait for the person to finish in their browser, and give the App's installation page."""
    require_room(plan.file)
    async with AsyncExitStack() as stack:
        flow = _Flow(plan, await stack.enter_async_context(open_session()))
        app = web.Application()
        app.router.add_get("/", flow.start)
        app.router.add_get("/done", flow.finish)
        port = await listen(stack, app, "127.0.0.1", port)
        announce(f"http://127.0.0.1:{port}/?state={flow.state}")
        return await flow.done


class _Flow:
    def __init__(self, plan: Plan, session: aiohttp.ClientSession) -> None:
        # Both pages need it, so neither another site nor another local user can take part.
        self.state = secrets.token_urlsafe(24)
        self.done: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._plan, self._session = plan, session

    async def start(self, request: web.Request) -> web.Response:
        if not self._expected(request):
            return _page(403, error="Open the address that `patchexplainer setup` printed.")
        plan = self._plan
        place = f"/organizations/{quote(plan.organisation, safe='')}" if plan.organisation else ""
        site = web_url(plan.settings.github_url)
        return _page(
            # The browser may be at the other end of an SSH tunnel, on another port.
            manifest=plan.manifest | {"redirect_url": f"http://{request.host}/done"},
            target=f"{site}{place}/settings/apps/new?state={self.state}",
            account=plan.organisation or "your own account",
        )

    async def finish(self, request: web.Request) -> web.Response:
        if not self._expected(request) or not request.query.get("code"):
            return _page(403, error="This answer does not belong to the set-up that is running.")
        try:
            install = await self._convert(request.query["code"])
        except GitHubError:
            return _page(502, error="GitHub did not hand over the credentials. Reload to retry.")
        self.done.set_result(install)
        return _page(install=install, file=self._plan.file)

    def _expected(self, request: web.Request) -> bool:
        state = request.query.get("state", "").encode(errors="replace")
        return secrets.compare_digest(state, self.state.encode()) and not self.done.done()

    async def _convert(self, code: str) -> str:
        settings, file = self._plan.settings, self._plan.file
        anyone = GitHub(self._session, settings.github_url, FixedToken())
        app = await anyone.send("POST", "/app-manifests/{code}/conversions", code=code)
        secret = app["webhook_secret"] or secrets.token_hex(32)
        values = {"app_id": str(app["id"]), "private_key": app["pem"], "webhook_secret": secret}
        write_credentials(file, values | {"github_url": settings.github_url})
        if not app["webhook_secret"]:
            keys = {"app_id": str(app["id"]), "private_key": SecretStr(app["pem"])}
            github = App(settings.model_copy(update=keys), self._session).github
            await github.send("PATCH", "/app/hook/config", {"secret": secret})
        return f"{app['html_url']}/installations/new"


def _page(status: int = 200, **values: Any) -> web.Response:
    template = Template((files(__package__) / "page.html").read_text(), autoescape=True)
    text = template.render(**values)
    return web.Response(status=status, text=text, content_type="text/html", headers=_HEADERS)
