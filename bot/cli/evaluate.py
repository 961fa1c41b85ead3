"""`patchexplainer evaluate`"""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.cli.score import semantic_option
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import InputError

if TYPE_CHECKING:
    from patchexplainer.model.evaluation.cases import Source, Subset
    from patchexplainer.model.evaluation.predictions import Prediction
    from patchexplainer.model.evaluation.replay import Setup
    from patchexplainer.model.evaluation.report import Report

DEFAULT_SECONDS = 200  # leaves time within five minutes to load the models and to score
PATH = click.Path(path_type=Path)


@dataclass(frozen=True, slots=True)
class Options:
    choice: ModelChoice
    repo: Path | None
    data: Path | None
    rows: Path | None
    clones: str | None
    columns: tuple[str, ...]
    kind: Subset | None
    count: int | None
    seed: int
    time_limit: int | None
    raw: bool
    no_slice: bool
    no_scope: bool
    history: int | None
    semantic: bool
    out: Path | None
    restart: bool
    as_json: bool


@click.command("evaluate")
@click.option("--repo", type=PATH, metavar="DIR", help="Replay this clone.  [default: .]")
@click.option("--data", type=PATH, metavar="DIR", help="Replay a data set's test split.")
@click.option("--rows", type=PATH, metavar="FILE", help="Replay a list of changes (TSV or CSV).")
@click.option(
    "--clones", metavar="PATTERN", help="Where a list's clones are: 'src/{owner}/{name}'."
)
@click.option(
    "--column", "columns", multiple=True, metavar="NAME", help="Also score this column of the list."
)
@click.option(
    "--kind",
    type=click.Choice(["diff", "pull", "reworded"]),
    help="Only changes with messages hidden, pull requests with their commits, "
    "or pull requests whose title is no commit subject.",
)
@click.option(
    "--count",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="How many changes.  [default: a clone's newest 100, otherwise all]",
)
@click.option("--seed", default=0, help="Picks the sample of a list or data set.  [default: 0]")
@click.option(
    "--time-limit",
    type=click.IntRange(0, 10**9),
    metavar="SECONDS",
    help=f"Stop replaying after this long; 0 is no limit.  [default: {DEFAULT_SECONDS} for a "
    "clone without --count, otherwise 0]",
)
@model_options
@click.option("--raw", is_flag=True, help="Score the model's own titles, before any check.")
@click.option("--no-slice", is_flag=True, help="Withhold the related unchanged statements.")
@click.option("--no-scope", is_flag=True, help="Withhold paths and enclosing definitions.")
@click.option(
    "--history", type=click.IntRange(0), metavar="N", help="Show at most N titles of each list."
)
@semantic_option
@click.option("--out", type=PATH, metavar="DIR", help="[default: a folder in PATCHEXPLAINER_HOME]")
@click.option("--restart", is_flag=True, help="Discard the predictions of an earlier run.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
def command(**given: Any) -> None:
    """Replay history and compare the suggestions with what people wrote.

    Writes the predictions, the figures and an HTML page to a folder. If a run is interrupted, the
    same command resumes it.
    """
    from patchexplainer.model.evaluation.ablation import Ablation
    from patchexplainer.model.evaluation.output import open_folder, write_reports
    from patchexplainer.model.evaluation.replay import Setup, replay
    from patchexplainer.model.evaluation.report import build_report

    options = Options(**given)
    ablation = Ablation(not options.no_slice, not options.no_scope, options.history)
    setup = Setup(options.choice, ablation, options.raw)
    with _open_source(options) as source:
        folder = options.out or _default_folder(source, setup)
        with open_folder(folder, setup.digest(), restart=options.restart) as saved:
            predictions = replay(source.cases, setup, saved)
            try:
                rows, notes = _collect(predictions, source, _seconds(options))
            except KeyboardInterrupt:
                say(f"Interrupted. The same command resumes from {saved.path}", err=True)
                raise
            report = build_report(
                rows,
                source=source.name,
                setup=setup.phrases(),
                notes=notes,
                semantic=options.semantic,
            )
            write_reports(folder, report, rows)
    _show(report, rows, folder, options.as_json)


def _open_source(options: Options) -> AbstractContextManager[Source]:
    from patchexplainer.model.evaluation.cases import Selection
    from patchexplainer.model.evaluation.sources import open_clone, open_dataset, open_rows

    if sum(path is not None for path in (options.repo, options.data, options.rows)) > 1:
        raise click.UsageError("give only one of --repo, --data and --rows")
    selection = Selection(options.kind, options.count, options.seed)
    if options.rows:
        if not options.clones:
            raise click.UsageError("--rows needs --clones, such as --clones 'src/{owner}/{name}'")
        return open_rows(options.rows, options.clones, selection, options.columns)
    if options.clones or options.columns:
        raise click.UsageError("--clones and --column go with --rows")
    if options.data:
        return open_dataset(options.data, selection)
    if options.seed:
        raise click.UsageError("--seed goes with --rows or --data; a clone's newest are replayed")
    return open_clone(options.repo or Path(), selection)


def _seconds(options: Options) -> float:
    if options.time_limit is None and not (options.count or options.data or options.rows):
        return DEFAULT_SECONDS
    return options.time_limit or math.inf


def _default_folder(source: Source, setup: Setup) -> Path:
    from patchexplainer.bot.settings.load import load_settings

    name = re.sub(r"[^\w-]+", "-", source.name)[:80]
    return load_settings().home / "evaluations" / f"{name}-{setup.digest()[:8]}"


def _collect(
    predictions: Iterator[Prediction], source: Source, seconds: float
) -> tuple[list[Prediction], list[str]]:
    """The rows, and notes on those that are missing."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    rows, notes = [], []
    deadline = math.inf
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Replaying", total=source.expected)
        for row in predictions:
            rows.append(row)
            bar.advance(task)
            # The clock starts at the first row, so that a download does not use up the time.
            deadline = min(deadline, time.monotonic() + seconds)
            if time.monotonic() > deadline and len(rows) < source.expected:
                notes.append(
                    f"Stopped after {len(rows)} changes, at the limit of {seconds} s. "
                    "The same command continues from there."
                )
                break
    if not rows:
        reason = source.left_out[0] if source.left_out else "none is of that --kind"
        raise InputError(f"no change of {source.name} can be replayed; {reason}")
    if source.left_out:
        notes.append(f"Left out {len(source.left_out)} unreadable, such as {source.left_out[0]}")
    return rows, notes


def _show(report: Report, rows: list[Prediction], folder: Path, as_json: bool) -> None:
    from rich.console import Console

    from patchexplainer.model.evaluation.output import PAGE, PREDICTIONS, report_json
    from patchexplainer.model.evaluation.terminal import print_report

    if as_json:
        say(report_json(report))
    else:
        print_report(Console(highlight=False), report, rows)
    say(f"Page: {folder / PAGE}\nPredictions: {folder / PREDICTIONS}", err=as_json)
