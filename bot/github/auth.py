"""Acting as the App, and as each of its installations."""

import asyncio
import time

import aiohttp
from cachetools import TTLCache
from gidgethub.apps import get_jwt
from jwt import PyJWTError

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.settings.load import PREFIX, Settings
from patchexplainer.model.errors import SettingsError

JWT_SECONDS = 5 * 60  # each is good for nine
TOKEN_SECONDS = 50 * 60  # each is good for sixty
CACHED_INSTALLATIONS = 1000


class AppToken:
    """The App's own JWT. Building one checks the settings that it needs."""

    def __init__(self, settings: Settings) -> None:
        self._app_id, self._pem = settings.require("app_id"), settings.pem()
        try:
            self._sign()
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise SettingsError(f"{PREFIX}PRIVATE_KEY is not an RSA private key") from None

    def _sign(self) -> None:
        self._jwt = get_jwt(app_id=self._app_id, private_key=self._pem)
        self._renew_at = time.time() + JWT_SECONDS

    async def token(self) -> str:
        if time.time() >= self._renew_at:
            self._sign()
        return self._jwt

    def expire(self) -> bool:
        self._renew_at = 0
        return True


class InstallationToken:
    def __init__(self, app: GitHub, installation: int) -> None:
        self._app, self._installation = app, installation
        self._token, self._renew_at = "", 0.0
        self._lock = asyncio.Lock()

    async def token(self) -> str:
        async with self._lock:
            if time.time() >= self._renew_at:
                path = "/app/installations/{id}/access_tokens"
                self._token = (await self._app.send("POST", path, id=self._installation))["token"]
                self._renew_at = time.time() + TOKEN_SECONDS
            return self._token

    def expire(self) -> bool:
        self._renew_at = 0
        return True


class App:
    """`github` speaks as the App; `installation(id)` gives a client with that one's own token."""

    def __init__(
        self, settings: Settings, session: aiohttp.ClientSession, *, patient: bool = False
    ) -> None:
        self.github = GitHub(session, settings.github_url, AppToken(settings), patient=patient)
        self._session, self._patient = session, patient
        self._clients: TTLCache[int, GitHub] = TTLCache(CACHED_INSTALLATIONS, TOKEN_SECONDS)

    def installation(self, installation: int) -> GitHub:
        client = self._clients.get(installation)
        if client is None:
            token = InstallationToken(self.github, installation)
            client = GitHub(self._session, self.github.base_url, token, patient=self._patient)
            self._clients[installation] = client
        return client

    def forget(self, installation: int) -> None:
        self._clients.pop(installation, None)
