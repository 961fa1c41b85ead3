"""The receiver: check the signature, store the delivery, answer."""

import asyncio
import json
import re
from collections import Counter
from urllib.parse import parse_qs

from aiohttp import web
from gidgethub import ValidationFailure, sansio
from sqlalchemy.exc import SQLAlchemyError

from patchexplainer.bot.github.events import Event, read_event
from patchexplainer.bot.logs import log
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.inbox import Delivery, Inbox

MAX_BYTES = 25 * 2**20  # GitHub sends nothing larger
_QUICK_BYTES = 256 * 2**10  # hashed and parsed in about a millisecond
_READ_SECONDS = 30  # GitHub has given up by then
_HEALTH_SECONDS = 7  # a write that waits longer would nearly miss GitHub's ten seconds
_SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")
_DELIVERY = re.compile(r"[\w-]{1,100}", re.ASCII)


class Receiver:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.answers: Counter[int] = Counter()  # by status
        self._secret = settings.require("webhook_secret")
        self._quiet_seconds = settings.quiet_seconds
        self._inbox = Inbox(database)
        # A body must be held whole before its signature can be checked, and anyone can send one.
        self._large_bodies = asyncio.Semaphore(8)
        self._unsaved: list[tuple[Delivery, asyncio.Future[bool]]] = []
        self._saving: asyncio.Task[None] | None = None
        self._probe: asyncio.Task[bool] | None = None

    def application(self) -> web.Application:
        app = web.Application(client_max_size=MAX_BYTES)
        app.router.add_post("/webhook", self._webhook)
        app.router.add_get("/healthz", self._health)
        return app

    async def _health(self, request: web.Request) -> web.Response:
        # Anyone can ask, so concurrent health checks share one write.
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._can_store())
        done, _ = await asyncio.wait([self._probe], timeout=_HEALTH_SECONDS)
        if done and done.pop().result():
            return web.Response(text="ok\n")
        return web.Response(status=503, text="deliveries cannot be stored\n")

    async def _can_store(self) -> bool:
        try:
            await asyncio.to_thread(self._inbox.try_storing)
        except SQLAlchemyError:
            return False
        return True

    async def _webhook(self, request: web.Request) -> web.Response:
        status, text = await self._receive(request)
        self.answers[status] += 1
        return web.Response(status=status, text=f"{text}\n")

    async def _receive(self, request: web.Request) -> tuple[int, str]:
        if (request.content_length or 0) > MAX_BYTES:
            return 413, "too large"
        # Checked here because gidgethub would also take SHA-1, and fails on other than ASCII.
        if not _SIGNATURE.fullmatch(request.headers.get("X-Hub-Signature-256", "")):
            return 401, "the signature is missing or wrong"
        try:
            async with asyncio.timeout(_READ_SECONDS):
                event = await self._read_body(request)
        except TimeoutError:
            return 408, "too slow"
        except web.HTTPRequestEntityTooLarge:
            return 413, "too large"
        except ValidationFailure:
            return 401, "the signature is missing or wrong"
        except (ValueError, RecursionError, ConnectionError):
            return 400, "not a delivery from GitHub"
        if event is None:
            return 200, "nothing to do"
        if await self._save(Delivery(request.headers["X-GitHub-Delivery"], event)):
            return 202, "queued"
        return 503, "the database is unreachable"

    async def _read_body(self, request: web.Request) -> Event | None:
        if request.content_length is not None and request.content_length <= _QUICK_BYTES:
            return self._read(request, await request.read())
        async with self._large_bodies:
            return await asyncio.to_thread(self._read, request, await request.read())

    def _read(self, request: web.Request, body: bytes) -> Event | None:
        headers = request.headers
        sansio.validate_event(body, signature=headers["X-Hub-Signature-256"], secret=self._secret)
        name = headers.get("X-GitHub-Event")
        if not name or not _DELIVERY.fullmatch(headers.get("X-GitHub-Delivery", "")):
            raise ValueError("a header is missing")
        if body.startswith(b"payload="):  # the other content type that GitHub offers
            body = parse_qs(body).get(b"payload", [b""])[0]
        return read_event(name, json.loads(body))

    async def _save(self, delivery: Delivery) -> bool:
        saved: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._unsaved.append((delivery, saved))
        if self._saving is None or self._saving.done():
            self._saving = asyncio.create_task(self._save_all())
        return await asyncio.shield(saved)

    async def _save_all(self) -> None:
        """All that arrive during one commit share the next, so a slow disk builds no queue."""
        while self._unsaved:
            batch, self._unsaved, stored = self._unsaved, [], True
            try:
                deliveries = [delivery for delivery, _ in batch]
                await asyncio.to_thread(self._inbox.add, deliveries, self._quiet_seconds)
            except Exception:
                log.exception("could not store deliveries", extra={"count": len(batch)})
                stored = False
            for _, saved in batch:
                saved.set_result(stored)
