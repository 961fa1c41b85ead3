"""The worker's side of the model process, which serves its requests side by side.

Parsers and the model run apart from the worker, so a change that crashes or hangs them costs one
restart of that process, and the worker's heartbeat never waits for them.
"""

import asyncio
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from cachetools import LRUCache

from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.worker.model_start import Start
from patchexplainer.bot.worker.parser_pool import Parsers
from patchexplainer.bot.worker.rpc import Crashed, RpcProcess, Stopped
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError, OutageError
from patchexplainer.model.records import Finding, Preferences, Snapshot, Suggestion

MODULE = "patchexplainer.bot.worker.model_process"
TIMEOUT_SECONDS = 30 * 60  # a slow chat server may take 20 minutes, and then the fallback runs
FROZEN_SECONDS = 60


class ModelProcess:
    def __init__(self, choice: ModelChoice, counting: Settings | None = None) -> None:
        """`counting` names the database in which a chat model's tokens are counted, and the cap."""
        self._choice, self._parsers = choice, Parsers()
        self._counting = counting if choice.endpoint or choice.model else None
        self._process: RpcProcess | None = None
        self._started, self._restarting = asyncio.Event(), asyncio.Lock()
        # Changes that the process held when it crashed. They go back one at a time, beside new
        # ones, so that a second crash shows which is at fault.
        self._suspects: LRUCache[int, bool] = LRUCache(1000)
        self._trial = asyncio.Lock()

    async def suggest(self, snapshot: Snapshot, **choices: object) -> Suggestion:
        """`choices` are the repository's own, and go to `Suggester.suggest` as they are."""
        request = await self._parsers.parse(snapshot), choices
        suggestion: Suggestion = await self._ask(request, snapshot)
        return suggestion

    async def check(self, snapshot: Snapshot, preferences: Preferences) -> list[Finding]:
        """By the rules, in a parser process, so it works while the model loads or is down."""
        return await self._parsers.check(snapshot, preferences)

    async def audit(self, snapshot: Snapshot, preferences: Preferences) -> list[Finding]:
        if not self._choice.may_chat:
            return []
        request = await self._parsers.parse(snapshot), preferences
        findings: list[Finding] = await self._ask(request, snapshot)
        return findings

    async def _ask(self, request: object, snapshot: Snapshot) -> Any:
        change = hash(snapshot.files)  # the same when the job is tried again
        while True:
            suspect = change in self._suspects
            try:
                async with self._trial if suspect else nullcontext():
                    process = await self._running()
                    answer = await process.ask(request, TIMEOUT_SECONDS)
            except Stopped:  # over another request, which took too long
                continue
            except Crashed as crash:
                self._suspects[change] = True
                if suspect or crash.alone:
                    raise
            else:
                self._suspects.pop(change, None)
                return answer

    async def run(self) -> None:
        """Serve requests until cancelled. Raises ModelError if the model cannot be loaded."""
        try:
            await self._start(self._choice)
            self._started.set()
            await asyncio.Future()
        except Crashed as crash:  # not a wrong setting, so the worker may be started again
            raise ChildProcessError(str(crash)) from None
        finally:
            self._started.clear()
            await self._parsers.stop()
            if self._process:
                await self._process.stop()

    async def _running(self) -> RpcProcess:
        await self._started.wait()
        async with self._restarting:
            if self._process and self._process.running:
                return self._process
            log.warning("restarting the model process")
            try:
                # The operator's adapter is checked once. If it broke since, it is set aside.
                return await self._start(replace(self._choice, adapter=None))
            except ModelError as error:  # it loaded before, so the settings are not at fault
                raise OutageError(summarise(error)) from None

    async def _start(self, choice: ModelChoice) -> RpcProcess:
        if self._process:
            await self._process.stop()  # its memory must be free before the model loads again
        self._process = process = await RpcProcess.start("model process", MODULE, FROZEN_SECONDS)
        try:
            await process.ask(Start(choice, self._counting), None)  # a download may take any time
        except BaseException:
            await process.stop()
            raise
        return process
