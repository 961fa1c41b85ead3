"""Tells a busy server from a dead one, for all the requests that share it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from patchexplainer.model.backends.chat import ChatError

_Result = TypeVar("_Result")

REST_SECONDS = 60  # at least, for which a dead server is left alone
MOST_WAITS = 10  # times its timeout that a request may queue behind others that are answered


class Liveness:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._answered = float("-inf")  # when the server last completed a request
        self._seen = float("-inf")  # when it last gave any sign of life
        self._cause = ""  # why it is taken for dead
        self._stalled = False  # it may list its models, and yet complete nothing
        self._deaths = 0
        self._next_try = 0.0

    def admit(self) -> None:
        """Raises while the server is taken for dead, but for one trial now and then."""
        with self._lock:
            if self._cause and time.monotonic() < self._next_try:
                raise ChatError(self._cause)
            self._next_try = time.monotonic() + REST_SECONDS

    def is_fresh(self, seconds: float) -> bool:
        return time.monotonic() - self._seen < seconds

    def present(self) -> None:
        """The server is there, which does not show that it works through its queue."""
        with self._lock:
            self._seen = time.monotonic()
            self._cause = self._cause if self._stalled else ""

    def answered(self) -> None:
        with self._lock:
            self._seen = self._answered = time.monotonic()
            self._cause = ""

    def died(self, cause: str, rest: float = 0, *, stalled: bool = False) -> ChatError:
        with self._lock:
            self._cause, self._stalled, self._deaths = cause, stalled, self._deaths + 1
            self._next_try = time.monotonic() + max(rest, REST_SECONDS)
        return ChatError(cause)

    def wait_for(self, call: Callable[[], _Result], timeout: float) -> _Result:
        """The call's result, unless the server answers nobody for `timeout` seconds."""
        started, deaths, result = time.monotonic(), self._deaths, _in_background(call)
        while not wait([result], 0.2).done:
            now = time.monotonic()
            if self._deaths > deaths and self._cause:
                raise ChatError(self._cause)
            if now - max(started, self._answered) > timeout:
                cause = f"the endpoint was silent for {timeout:g} seconds"
                raise self.died(cause, 2 * timeout, stalled=True)
            if now - started > MOST_WAITS * timeout:
                raise ChatError("the endpoint answered other requests, but not this one")
        return result.result()


def _in_background(call: Callable[[], _Result]) -> Future[_Result]:
    """On a daemon thread: an executor's would keep the program alive while the server hangs."""
    result: Future[_Result] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result
