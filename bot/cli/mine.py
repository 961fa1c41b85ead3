"""`patchexplainer mine`: merged history to a data set."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from patchexplainer.bot.cli.collector import collecting_rarely
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.text.printable import printable

_SECONDS_A_LINE = 30
_DATE = click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"])


@click.command()
@collecting_rarely()
@click.argument("sources", metavar="[FOLDER_OR_URL]...", nargs=-1)
@click.option("--repo", "repos", multiple=True, metavar="DIR", help="The same as an argument.")
@click.option("--organisation", "--org", metavar="NAME", help="All that the App can read there.")
@click.option(
    "--output",
    "--out",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The data set's folder.",
)
@click.option("--revision", default="HEAD", show_default=True, help="Mine up to this commit.")
@click.option("--since", type=_DATE, metavar="DATE", help="Only changes merged from then on.")
@click.option("--before", type=_DATE, metavar="DATE", help="Only changes merged before then.")
@click.option("--limit", type=click.IntRange(1, 10**9), help="The newest N of each repository.")
@click.option(
    "--kind",
    type=click.Choice(["commit", "pull"]),
    help="Only diffs with their messages hidden, or only pull requests with their commits.",
)
@click.option(
    "--split",
    type=click.Choice(["time", "project"]),
    default="time",
    show_default=True,
    help="Test on the newest changes, or on whole repositories.",
)
@click.option(
    "--test-share",
    type=click.FloatRange(0, 1),
    default=0.2,
    show_default=True,
    help="The size of the test split.",
)
@click.option("--public", is_flag=True, help="Declare the folders and URLs to be public.")
@click.option("--jobs", "-j", type=click.IntRange(1, 256), help="Processes.  [default: all cores]")
@click.option("--overwrite", is_flag=True, help="Replace the data set in the folder.")
def command(**options: Any) -> None:
    """Turn merged history into a data set. After an interruption, run it again to resume."""
    from patchexplainer.model.data.contents import Plan
    from patchexplainer.model.data.job import mine_dataset
    from patchexplainer.model.data.origins import find_origins

    sources = options["sources"] + options["repos"]
    if sources and options["organisation"]:
        raise click.UsageError("give either repositories or --organisation")
    if options["organisation"]:
        from patchexplainer.bot.mining import organisation_origins
        from patchexplainer.bot.settings.load import load_settings

        origins = organisation_origins(load_settings(), options["organisation"])
    else:
        origins = find_origins(sources or ["."], public=options["public"])
    plan = Plan(
        revision=options["revision"],
        since=_seconds(options["since"]),
        before=_seconds(options["before"]),
        limit=options["limit"],
        kind=options["kind"],
    )
    with showing_progress() as progress:
        manifest = mine_dataset(
            options["output"],
            origins,
            plan,
            split=options["split"],
            test_share=options["test_share"],
            jobs=options["jobs"] or usable_cores(),
            overwrite=options["overwrite"],
            progress=progress,
        )
    total, test = manifest.examples, manifest.test_examples
    say(
        f"{total:,} examples in {options['output']}: {total - test:,} to train on "
        f"and {test:,} to test on, split by {manifest.split}."
    )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar on a terminal, a line now and then in a log, and a line for each repository."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False)
    name, count = TextColumn("{task.description}", markup=False), TextColumn("{task.completed:,}")
    columns = (name, BarColumn(), count, TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)

        last_line = time.monotonic()

        def show(repository: str, done: int, total: int | None) -> None:
            nonlocal last_line
            repository = printable(repository)
            bar.update(task, description=repository, completed=done, total=total and total + 1)
            overdue = not console.is_terminal and time.monotonic() - last_line > _SECONDS_A_LINE
            if done and (done == total or overdue):
                last_line = time.monotonic()
                console.print(f"{repository}: {done:,} examples" + " so far" * (done != total))

        yield show


def _seconds(date: datetime | None) -> int | None:
    if date is None:
        return None
    return max(int(date.replace(tzinfo=date.tzinfo or UTC).timestamp()), 0)
