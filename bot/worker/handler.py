"""Run one job: the waiting deliveries of one pull request, or of one installation."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from cachetools import TTLCache
from sqlalchemy.exc import OperationalError

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.errors import GitHubError, RateLimited, Refused, Unavailable
from patchexplainer.bot.github.events import RERUN, STARTING, Event, PullRef
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.pull import Pull, read_pull
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.adviser import Adviser
from patchexplainer.bot.pulls.commands import permitted_commands, run_commands
from patchexplainer.bot.pulls.explain import explain, give_up
from patchexplainer.bot.pulls.labels import LabelCache
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.inbox import MOST_FAILURES, Delivery, Inbox
from patchexplainer.bot.store.installations import Installations
from patchexplainer.bot.store.pulls import Pulls
from patchexplainer.bot.store.state import State
from patchexplainer.bot.worker.adapter_choice import adapter_for
from patchexplainer.bot.worker.membership import Evicted, Membership
from patchexplainer.bot.worker.model_client import ModelProcess
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.errors import OutageError
from patchexplainer.model.records import Preferences, Snapshot, Suggestion


@dataclass(slots=True)
class _InstallationState:
    """What is held in memory for one installation, and for no other."""

    history: HistoryCache = field(default_factory=HistoryCache)
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    next_write: float = 0.0


class Handler:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        app: App,
        model: ModelProcess,
        membership: Membership,
    ) -> None:
        self._settings, self._app, self._model, self._membership = settings, app, model, membership
        self._inbox, self._pulls = Inbox(database), Pulls(database)
        self._installations = Installations(database)
        self._by_installation: TTLCache[int, _InstallationState] = TTLCache(maxsize=100, ttl=3600)
        # Label histories take many requests to read and change slowly, so they are kept for longer.
        self._labels: TTLCache[int, LabelCache] = TTLCache(maxsize=100, ttl=6 * 3600)

    async def handle(self, subject: str) -> None:
        """Do the subject's work, and record whether it is done or when to try again."""
        deliveries = await asyncio.to_thread(self._inbox.waiting, subject)
        if not deliveries:
            return
        event, started = deliveries[-1].event, time.monotonic()
        about = {"installation": event.installation, "pull": str(event.pull or "")}
        if await asyncio.to_thread(self._installations.is_paused, event.installation):
            return
        try:
            await self._work(deliveries)
        except Evicted:
            return
        except Exception as error:
            log.warning("job put off", extra=about | {"error": _cause(error)})
            await asyncio.to_thread(self._retry_later, deliveries, error)
            return
        await asyncio.to_thread(self._inbox.finish, deliveries)
        seconds = round(time.monotonic() - started, 3)
        log.info("job done", extra=about | {"deliveries": len(deliveries), "seconds": seconds})

    def count_crash(self, subject: str) -> None:
        """For a job that was running each time its worker died."""
        if deliveries := self._inbox.waiting(subject):
            self._inbox.fail(deliveries, self._backoff(deliveries), "the worker kept dying")

    def _retry_later(self, deliveries: Sequence[Delivery], error: Exception) -> None:
        if isinstance(error, RateLimited):
            self._installations.pause(deliveries[0].event.installation, error.seconds)
        elif isinstance(error, Overtaken):
            self._inbox.postpone(deliveries, self._settings.quiet_seconds, _cause(error))
        elif _is_temporary(error):
            self._inbox.postpone(deliveries, self._backoff(deliveries), _cause(error))
        else:
            self._inbox.fail(deliveries, self._backoff(deliveries), _cause(error))

    def _backoff(self, deliveries: Sequence[Delivery]) -> float:
        tries = min(min(delivery.tries for delivery in deliveries), 20)
        return float(self._settings.retry_seconds * 2**tries * random.uniform(1, 1.5))

    async def _work(self, deliveries: Sequence[Delivery]) -> None:
        events = [delivery.event for delivery in deliveries]
        installation, ref = events[-1].installation, events[-1].pull
        if await asyncio.to_thread(self._installations.is_removed, installation):
            await asyncio.to_thread(self._installations.remove, installation)
        elif ref is None:
            for event in events:
                await self._forget(event)
        else:
            await self._handle_pull(installation, ref, deliveries)

    async def _forget(self, event: Event) -> None:
        self._by_installation.pop(event.installation, None)
        self._labels.pop(event.installation, None)
        await asyncio.to_thread(self._pulls.forget_repositories, event.installation, event.removed)
        if event.action == "deleted":
            self._app.forget(event.installation)
            if event.account and not await self._is_reinstalled(event):
                await asyncio.to_thread(Adapters(self._settings.home).forget, event.account)
            await asyncio.to_thread(self._installations.remove, event.installation)

    async def _is_reinstalled(self, event: Event) -> bool:
        """The delivery may be days late, and the account's adapters now another installation's."""
        async for each in self._app.github.pages("/app/installations"):
            login = (each.get("account") or {}).get("login", "")
            if login.lower() == event.account.lower() and each["id"] != event.installation:
                return True
        return False

    async def _handle_pull(
        self, installation: int, ref: PullRef, waiting: Sequence[Delivery]
    ) -> None:
        github, events = self._app.installation(installation), [each.event for each in waiting]
        state = await asyncio.to_thread(self._pulls.load, installation, ref)
        orders = await permitted_commands(
            github, ref, [event.order for event in events if event.order]
        )
        changes = [e for e in events if not e.order and (state or e.action in (*STARTING, RERUN))]
        if not orders and not changes:
            return
        state = state or State()
        held = self._by_installation.setdefault(installation, _InstallationState())
        pull = await read_pull(github, ref, state.review)
        if any(each.event.replaced_head == pull.head and each.tries < 2 for each in waiting):
            raise Unavailable("GitHub's API does not show the push yet")
        save = partial(self._save, installation, ref, state)
        visit = Visit(github, pull, state, save, partial(self._write_turn, held))
        moved_on = not state.advice or state.advice.basis != policy.basis(pull, state)
        if any(moved_on or change.action in STARTING for change in changes):
            state.notice = ""
        if any(change.action == RERUN for change in changes):
            state.checked, state.concluded = None, ""
        try:
            await run_commands(visit, orders if pull.writable else [])
            read = partial(read_snapshot, github, held.history)
            checks = self._model.check, self._model.audit
            labels = self._labels.setdefault(installation, LabelCache())
            await explain(visit, Adviser(read, self._suggest, *checks), labels)
        except Exception as error:
            last_try = min(each.failures for each in waiting) + 1 >= MOST_FAILURES
            if last_try and not _is_temporary(error):
                with suppress(GitHubError, Overtaken):
                    await give_up(visit)
            raise

    async def _save(self, installation: int, ref: PullRef, state: State) -> None:
        await asyncio.to_thread(self._membership.beat)
        await asyncio.to_thread(self._pulls.save, installation, ref, state)

    async def _suggest(
        self, pull: Pull, snapshot: Snapshot, preferences: Preferences
    ) -> Suggestion:
        choose = partial(adapter_for, self._settings, pull.owner, private=pull.private)
        return await self._model.suggest(
            snapshot,
            adapter=await asyncio.to_thread(choose),
            preferences=preferences,
        )

    @asynccontextmanager
    async def _write_turn(self, held: _InstallationState) -> AsyncIterator[None]:
        async with held.writing:
            await asyncio.sleep(max(0, held.next_write - time.monotonic()))
            # A worker that slept and was replaced must not write beside its successor.
            await asyncio.to_thread(self._membership.beat)
            try:
                yield
            finally:
                held.next_write = time.monotonic() + self._settings.write_gap_seconds


def _is_temporary(error: Exception) -> bool:
    """Whether the cause lies outside the pull request. A 401 passes once the key is mended."""
    outside = (Unavailable, RateLimited, Overtaken, Evicted, OperationalError, OutageError)
    return isinstance(error, outside) or (isinstance(error, Refused) and error.status == 401)


def _cause(error: Exception) -> str:
    return "the pull request changed" if isinstance(error, Overtaken) else summarise(error)
