"""Training's progress on standard error: a live bar on a terminal, and lines in a log."""

import time
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from patchexplainer.model.text.printable import printable
from patchexplainer.model.training.schedule import Progress

_LOG_SECONDS = 30


class Display:
    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
        self._live: Live | None = None
        self._logged: float | None = None

    def note(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)

    def report(self, progress: Progress) -> None:
        now, finished = time.monotonic(), not progress.steps_left
        if finished:
            self.close()
        if self._console.is_terminal and not finished:
            self._draw(progress)
        elif finished or self._logged is None or now - self._logged >= _LOG_SECONDS:
            self.note(_line(progress))
            self._logged = now

    def close(self) -> None:
        if self._live:
            self._live.stop()
        self._live = None

    def _draw(self, progress: Progress) -> None:
        if self._live is None:
            self._live = Live(console=self._console, auto_refresh=False, transient=True)
            self._live.start()
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(1, progress.fraction, width=12), _line(progress))
        self._live.update(row, refresh=True)


def _line(progress: Progress) -> str:
    cluster = f", cluster {progress.cluster_loss:.2f}" if progress.cluster_loss else ""
    return (
        f"{progress.fraction:.0%}, step {progress.step:,}, {progress.examples:,} examples, "
        f"loss {progress.loss:.3f}{cluster}, {progress.tokens_a_second:,.0f} tokens/s, "
        f"{timedelta(seconds=round(progress.seconds_left))} left"
    )
