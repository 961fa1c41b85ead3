"""How long the analysis of one change may take, so that no input holds up the others.

Time is the thread's own CPU time, so a busy machine gives the same result as an idle one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, thread_time

MAX_FILE_BYTES = 512_000  # a larger file is not parsed
STEP_SECONDS = 1.5  # for one file, or for one comparison across files
CHANGE_SECONDS = 4.0  # for all files together


class OutOfTime(Exception):  # noqa: N818 - it ends a step, and is nobody's error
    """The step has used up its time."""


class Budget:
    """The time that is left for one change. It belongs to the thread that analyses the change."""

    def __init__(self) -> None:
        self.left = CHANGE_SECONDS
        self._deadline = self._next_look = float("inf")

    @contextmanager
    def step(self, seconds: float = STEP_SECONDS) -> Iterator[None]:
        """Within the block, `check` raises once `seconds` have passed."""
        start = thread_time()
        self._deadline, self._next_look = start + seconds, 0.0
        try:
            self.check()
            yield
        finally:
            self.left -= thread_time() - start
            self._deadline = self._next_look = float("inf")

    def is_spent(self, *_progress: object) -> bool:
        """Also serves as tree-sitter's progress callback, where true cancels the work."""
        # The CPU clock costs a system call, and cannot run faster than the wall clock.
        if monotonic() < self._next_look:
            return False
        remaining = self._deadline - thread_time()
        self._next_look = monotonic() + remaining
        return remaining <= 0

    def check(self) -> None:
        if self.is_spent():
            raise OutOfTime
