"""The worker's parser processes, each with one change at a time.

Threads would not do: tree-sitter keeps Python's global lock while it parses, so one slow file
would stop them all.
"""

import asyncio
from typing import Any
from weakref import WeakKeyDictionary

from patchexplainer.bot.worker.rpc import RpcProcess
from patchexplainer.model.records import Context, Finding, Preferences, Snapshot

USUAL_PARSERS = 2
SLOW_SECONDS = 1  # a change that takes longer lets the next one start another parser
TIMEOUT_SECONDS = 600


class Parsers:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(USUAL_PARSERS)
        self._idle: list[RpcProcess] = []
        # A job checks a snapshot and then suggests for it. An entry goes when the job does.
        self._checked: WeakKeyDictionary[Snapshot, Context] = WeakKeyDictionary()

    async def parse(self, snapshot: Snapshot) -> Context:
        context: Context = self._checked.get(snapshot) or await self._in_turn(snapshot)
        return context

    async def check(self, snapshot: Snapshot, preferences: Preferences) -> list[Finding]:
        answer: tuple[Context, list[Finding]] = await self._in_turn((snapshot, preferences))
        self._checked[snapshot], findings = answer
        return findings

    async def _in_turn(self, request: object) -> Any:
        async with self._turns:
            parsing = asyncio.create_task(self._ask(await self._take(), request))
            try:
                await asyncio.wait([parsing], timeout=SLOW_SECONDS)
            except asyncio.CancelledError:
                parsing.cancel()
                await asyncio.wait([parsing])
                raise
        return await parsing

    async def stop(self) -> None:
        """Stop the idle parsers. A busy one stops when its caller is cancelled."""
        while self._idle:
            await self._idle.pop().stop()

    async def _ask(self, parser: RpcProcess, request: object) -> Any:
        try:
            answer = await parser.ask(request, TIMEOUT_SECONDS)
        except BaseException:
            await parser.stop()
            raise
        if len(self._idle) < USUAL_PARSERS:
            self._idle.append(parser)
        else:
            await parser.stop()
        return answer

    async def _take(self) -> RpcProcess:
        self._idle = [parser for parser in self._idle if parser.running]
        if self._idle:
            return self._idle.pop()
        parser = await RpcProcess.start("parser", "patchexplainer.bot.worker.parser_process")
        # Wait for its imports. If they counted as a slow parse, a busy machine would start a
        # parser for every waiting change, and get busier.
        try:
            await parser.ask(Snapshot(()), TIMEOUT_SECONDS)
        except BaseException:
            await parser.stop()
            raise
        return parser
