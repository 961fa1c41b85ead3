"""The progress bar and the time limit of one part of `evaluate`."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


class Pace:
    def __init__(self, seconds: float) -> None:
        self.notes: list[str] = []
        self._seconds = seconds
        self._started = math.inf
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        self._bar = Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )

    @property
    def spent(self) -> float:
        return max(0.0, time.monotonic() - self._started)

    @contextmanager
    def running(self, label: str, total: int) -> Iterator[None]:
        self.notes.clear()
        self._bar.add_task(label, total=total)
        with self._bar:
            yield

    def advance(self, steps: int = 1) -> bool:
        """Whether there is time for more."""
        task = self._bar.tasks[-1]
        self._bar.advance(task.id, steps)
        # The clock starts at the first result, so that a download does not use up the time.
        self._started = min(self._started, time.monotonic())
        if task.finished or self.spent <= self._seconds:
            return True
        self.notes.append(
            f"Stopped after {task.completed:.0f} changes, at the time limit. "
            "The same command continues from there."
        )
        return False
