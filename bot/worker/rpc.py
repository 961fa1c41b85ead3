"""Requests to a child process, and its answers, which may come in any order.

Each message is a pickled pair of a request's number and a value, with its length in front.
"""

import asyncio
import itertools
import os
import pickle
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, Self

from patchexplainer.bot.logs import start_logging, summarise
from patchexplainer.bot.processes import die_with_parent, start_child, stop_child
from patchexplainer.model.errors import ModelError, OutageError

_LENGTH = struct.Struct("!Q")
_HEARTBEAT = 0  # in place of a request's number
_HEARTBEAT_SECONDS = 0.5


class Stopped(ModelError):
    """The process was stopped before it answered."""


class Crashed(ModelError):
    """The process died or froze before it answered."""

    def __init__(self, message: str, *, alone: bool) -> None:
        super().__init__(message)
        self.alone = alone  # whether it held no other request


@dataclass(frozen=True, slots=True)
class _Failure:
    summary: str
    outage: bool


class RpcProcess:
    """The parent's end. `name` is what messages call the process.

    From its first answer on, the process is killed if its heartbeat stops for `frozen_seconds`.
    """

    def __init__(
        self, name: str, process: asyncio.subprocess.Process, frozen_seconds: float | None
    ) -> None:
        self.running = True
        self._name, self._process = name, process
        self._numbers = itertools.count(_HEARTBEAT + 1)
        self._unanswered: dict[int, asyncio.Future[Any]] = {}
        self._listening = asyncio.create_task(self._listen(frozen_seconds))

    @classmethod
    async def start(cls, name: str, module: str, frozen_seconds: float | None = None) -> Self:
        return cls(name, await start_child(module, pipes=True), frozen_seconds)

    async def ask(self, request: object, seconds: float | None) -> Any:
        """The answer. Taking too long stops the process, since a thread cannot be stopped."""
        number = next(self._numbers)
        message = await asyncio.to_thread(_frame, number, request)
        if not self.running or not self._process.stdin:
            raise Stopped(f"the {self._name} has ended")
        self._unanswered[number] = answer = asyncio.get_running_loop().create_future()
        self._process.stdin.write(message)
        try:
            value = await asyncio.wait_for(answer, seconds)
        except TimeoutError:
            await self.stop()
            raise ModelError(f"the {self._name} took too long") from None
        finally:
            del self._unanswered[number]
        if isinstance(value, _Failure):
            raise (OutageError if value.outage else ModelError)(value.summary)
        return value

    async def stop(self) -> None:
        self._end(Stopped(f"the {self._name} was stopped"))
        await stop_child(self._process)
        await asyncio.wait([self._listening])

    async def _listen(self, frozen_seconds: float | None) -> None:
        silence = None
        try:
            while pipe := self._process.stdout:
                async with asyncio.timeout(silence):
                    (size,) = _LENGTH.unpack(await pipe.readexactly(_LENGTH.size))
                    number, value = pickle.loads(await pipe.readexactly(size))
                if (answer := self._unanswered.get(number)) and not answer.done():
                    answer.set_result(value)
                    silence = frozen_seconds
        except Exception as error:
            how = "froze" if isinstance(error, TimeoutError) else "died"
            self._end(Crashed(f"the {self._name} {how}", alone=len(self._unanswered) == 1))
            # One that closed its pipe is exiting. A signal would make asyncio lose its status.
            is_exiting = isinstance(error, asyncio.IncompleteReadError)
            await (self._process.wait() if is_exiting else stop_child(self._process))

    def _end(self, error: ModelError) -> None:
        self.running = False
        for answer in self._unanswered.values():
            if not answer.done():
                answer.set_exception(error)


def serve_requests(answer: Callable[[Any], object]) -> NoReturn:
    """The child's end. Each request gets a thread, so the parent sets how many run at once."""
    die_with_parent()
    # A service manager signals every process at once, and the worker still has jobs to finish.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.nice(5)  # GitHub waits for the receiver; nobody waits for one more second here
    start_logging()
    replies = _Replies()
    threading.Thread(target=replies.beat, daemon=True).start()
    while header := sys.stdin.buffer.read(_LENGTH.size):
        number, request = pickle.loads(sys.stdin.buffer.read(*_LENGTH.unpack(header)))
        threading.Thread(target=replies.reply, args=(answer, number, request), daemon=True).start()
    os._exit(0)


class _Replies:
    def __init__(self) -> None:
        self._pipe, self._writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # whatever a library prints must not land among the replies

    def reply(self, answer: Callable[[Any], object], number: int, request: object) -> None:
        try:
            message = _frame(number, answer(request))
        except BaseException as error:  # a panic in the tokenizer is no Exception
            message = _frame(number, _Failure(summarise(error), isinstance(error, OutageError)))
        self._write(message)

    def beat(self) -> None:
        """The beats stop while native code, such as a regular expression, keeps Python's lock."""
        while True:
            self._write(_frame(_HEARTBEAT, None))
            time.sleep(_HEARTBEAT_SECONDS)

    def _write(self, message: bytes) -> None:
        try:
            with self._writing:
                self._pipe.write(message)
                self._pipe.flush()
        except BrokenPipeError:  # the parent has died
            os._exit(1)


def _frame(number: int, value: object) -> bytes:
    data = pickle.dumps((number, value))
    return _LENGTH.pack(len(data)) + data
