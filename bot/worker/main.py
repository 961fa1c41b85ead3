"""A worker: the model process, the jobs, and the periodic tasks that keep them going."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from typing import Any

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import open_session
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.processes import stop_signal
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.inbox import Inbox
from patchexplainer.bot.store.pulls import Pulls
from patchexplainer.bot.store.tokens import announce_cap
from patchexplainer.bot.worker.adapter_choice import check_operator_adapter
from patchexplainer.bot.worker.handler import Handler
from patchexplainer.bot.worker.membership import Evicted, Membership
from patchexplainer.bot.worker.missed_deliveries import recover
from patchexplainer.bot.worker.model_client import ModelProcess
from patchexplainer.bot.worker.queue import Jobs

POLL_SECONDS = 0.25
GRACE_SECONDS = 20


async def work(settings: Settings) -> None:
    """Run until a signal asks to stop. Raises Evicted if another worker has taken over."""
    stop = stop_signal()
    check_operator_adapter(settings)
    async with open_session() as session:
        app = App(settings, session)
        with closing(Database(settings)) as database:
            announce_cap(database, settings.daily_tokens)
            await _Worker(settings, database, app).run(stop)


class _Worker:
    def __init__(self, settings: Settings, database: Database, app: App) -> None:
        self._settings, self._app = settings, app
        self._inbox, self._pulls = Inbox(database), Pulls(database)
        self._model = ModelProcess(settings.choice, settings)
        self._membership = Membership(database, settings.home, settings.takeover_seconds)
        self._workers, self._job_done = 1, asyncio.Event()
        handler = Handler(settings, database, app, self._model, self._membership)
        self._jobs = Jobs(database, handler, self._membership.id, self._job_done.set)

    async def run(self, stop: asyncio.Event) -> None:
        await asyncio.to_thread(self._jobs.open_queue)
        log.info("worker started", extra={"worker": self._membership.id})
        background = [
            self._model.run(),
            stop.wait(),
            _every(0, self._dispatch),
            _every(min(5, self._settings.takeover_seconds / 5), self._check_workers),
            _every(self._settings.recovery_seconds, self._recover),
            _every(3600, self._prune),
        ]
        tasks: list[asyncio.Task[Any]] = [asyncio.create_task(each) for each in background]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                task.result()
            await self._drain()
        finally:
            self._jobs.accepting = False
            tasks += self._jobs.running
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await asyncio.to_thread(self._jobs.close)
        self._membership.leave()
        log.info("worker stopped")

    async def _drain(self) -> None:
        """Let running jobs end. Any that take too long are still in the inbox for next time."""
        self._jobs.accepting = False
        log.info("stopping", extra={"running": len(self._jobs.running)})
        if self._jobs.running:
            await asyncio.wait(self._jobs.running, timeout=GRACE_SECONDS)

    async def _dispatch(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._job_done.wait(), POLL_SECONDS)
        self._job_done.clear()
        await asyncio.sleep(0.02)  # DBOS has yet to record the end of that job
        if self._jobs.accepting:
            await asyncio.to_thread(self._jobs.dispatch, self._workers)

    async def _check_workers(self) -> None:
        await asyncio.to_thread(self._membership.beat)
        self._workers = await asyncio.to_thread(self._jobs.take_over, self._membership.living)
        await asyncio.to_thread(self._jobs.prune)

    async def _recover(self) -> None:
        await recover(self._app.github, self._inbox, self._settings.quiet_seconds)

    async def _prune(self) -> None:
        await asyncio.to_thread(self._inbox.prune)
        await asyncio.to_thread(self._pulls.prune)


async def _every(seconds: float, action: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await action()
        except Evicted:
            raise
        except Exception as error:
            name = action.__name__.strip("_").replace("_", " ")
            log.warning(f"could not {name}", extra={"error": summarise(error)})
            await asyncio.sleep(1)
        await asyncio.sleep(seconds)
