"""`patchexplainer evaluate`"""

from __future__ import annotations

import math
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.cli.score import TEXT_FILE, semantic_option
from patchexplainer.bot.cli.terminal import say
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import InputError

if TYPE_CHECKING:
    from patchexplainer.model.evaluation.cases import Source, Subset
    from patchexplainer.model.evaluation.predictions import Prediction, Predictions
    from patchexplainer.model.evaluation.preview import Preview
    from patchexplainer.model.evaluation.replay import Writer
    from patchexplainer.model.evaluation.report import Report

DEFAULT_SECONDS = 200  # leaves time within five minutes to load the models and to score
PREVIEW_SHARE = 0.6  # of the time limit, at most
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
    against: tuple[str, ...]
    options_file: Path | None
    github: bool
    preview: bool
    metrics: bool

    @property
    def previews(self) -> bool:
        """An experiment on the model says nothing of what the App would do."""
        switches = (self.data, self.rows, self.kind, self.raw, self.no_slice, self.no_scope)
        return self.preview and not any(switches) and self.history is None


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
@click.option(
    "--against",
    multiple=True,
    metavar="CHANGE",
    help="Set a second writer beside it: builtin, adapter=DIR, endpoint=URL, model=NAME or "
    "writer=NAME. Repeat it to combine them.",
)
@click.option(
    "--options",
    "options_file",
    type=TEXT_FILE,
    help="Preview with this options file, in place of the repository's.",
)
@click.option(
    "--github/--no-github",
    default=True,
    help="Whether to read pull requests from GitHub, as the App or with your login.  "
    "[default: yes]",
)
@click.option("--preview/--no-preview", default=True, help="The App's reviews.  [default: yes]")
@click.option("--metrics/--no-metrics", default=True, help="The titles' scores.  [default: yes]")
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
    """Show what the App would have said on the last pull requests, and score its titles.

    Writes an HTML page, the figures and the predictions to a folder. If a run is interrupted, the
    same command resumes it.
    """
    from patchexplainer.model.evaluation.output import open_folder, write_reports

    options = Options(**given)
    writers = _writers(options)
    with _open_source(options) as source:
        folder = options.out or _default_folder(source, writers[0])
        digests = [writer.digest for writer in writers]
        with open_folder(folder, digests, restart=options.restart) as saved:
            try:
                preview, seconds = _preview(options, writers, folder)
                replayed, notes = _replay(source, writers, saved, seconds, options)
            except KeyboardInterrupt:
                say(f"Interrupted. The same command resumes from {folder}", err=True)
                raise
            rows = list(map(_with_other_title, replayed))
            report = replace(_report(rows, notes, source, writers, options), preview=preview)
            write_reports(folder, report, rows, [row for each in replayed for row in each[1:]])
    _show(report, rows, folder, options.as_json)


def _writers(options: Options) -> list[Writer]:
    from patchexplainer.bot.cli.against import other_choice
    from patchexplainer.model.evaluation.ablation import Ablation
    from patchexplainer.model.evaluation.baselines import AGAINST
    from patchexplainer.model.evaluation.replay import Setup, Writer

    if not options.previews and (options.options_file or not options.metrics):
        raise click.UsageError(
            "--options and --no-metrics are for the preview, which needs a clone and none of "
            "--no-preview, --kind, --raw and the ablations"
        )
    choices = [options.choice]
    if options.against:
        if AGAINST in options.columns:
            raise click.UsageError(f"with --against, no --column can be named {AGAINST}")
        choices.append(other_choice(options.choice, options.against))
    ablation = Ablation(not options.no_slice, not options.no_scope, options.history)
    return [Writer(Setup(choice, ablation, options.raw)) for choice in choices]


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


def _default_folder(source: Source, writer: Writer) -> Path:
    from patchexplainer.bot.settings.load import load_settings

    name = re.sub(r"[^\w-]+", "-", source.name)[:80]
    return load_settings().home / "evaluations" / f"{name}-{writer.digest[:8]}"


def _preview(options: Options, writers: list[Writer], folder: Path) -> tuple[Preview | None, float]:
    """Also gives the seconds that are left for the metrics."""
    seconds = _seconds(options)
    if not options.previews:
        return None, seconds
    from patchexplainer.bot.cli.evaluate_progress import Pace
    from patchexplainer.bot.cli.preview import Request, preview
    from patchexplainer.model.context.diff.parse import decode_text
    from patchexplainer.model.evaluation.sources import DEFAULT_COUNT

    request = Request(
        repo=options.repo or Path(),
        count=options.count or DEFAULT_COUNT,
        writers=writers,
        folder=folder,
        options=decode_text(options.options_file.read_bytes()) if options.options_file else None,
        github=options.github,
        restart=options.restart,
    )
    pace = Pace(seconds * PREVIEW_SHARE if options.metrics else seconds)
    return preview(request, pace), max(seconds - pace.spent, seconds * (1 - PREVIEW_SHARE))


def _replay(
    source: Source,
    writers: list[Writer],
    saved: list[Predictions],
    seconds: float,
    options: Options,
) -> tuple[list[tuple[Prediction, ...]], list[str]]:
    """Each writer's prediction for each change, and notes on the changes that are missing."""
    from patchexplainer.bot.cli.evaluate_progress import Pace
    from patchexplainer.model.evaluation.replay import replay_each

    if not options.metrics:
        return [], []
    rows, pace = [], Pace(seconds)
    with pace.running("Replaying", source.expected):
        for row in replay_each(source.cases, writers, saved):
            rows.append(row)
            if not pace.advance():
                break
    left_out = source.left_out
    if not rows:
        reason = left_out[0] if left_out else "none is of that --kind"
        raise InputError(f"no change of {source.name} can be replayed; {reason}")
    unread = [f"Left out {len(left_out)} unreadable, such as {first}" for first in left_out[:1]]
    return rows, [*pace.notes, *unread]


def _with_other_title(predictions: tuple[Prediction, ...]) -> Prediction:
    """The second writer is scored like a list's column."""
    from patchexplainer.model.evaluation.baselines import AGAINST

    ours, *others = predictions
    return replace(ours, others={**ours.others, AGAINST: others[0].title}) if others else ours


def _report(
    rows: list[Prediction],
    notes: list[str],
    source: Source,
    writers: list[Writer],
    options: Options,
) -> Report:
    from patchexplainer.model.evaluation.report import build_report

    setup, *others = (writer.setup.phrases() for writer in writers)
    report = build_report(
        rows, source=source.name, setup=setup, notes=notes, semantic=options.semantic
    )
    return replace(report, against=others[0] if others else ())


def _show(report: Report, rows: list[Prediction], folder: Path, as_json: bool) -> None:
    from rich.console import Console

    from patchexplainer.model.evaluation.answers import headline
    from patchexplainer.model.evaluation.output import PAGE, PREDICTIONS, report_json
    from patchexplainer.model.evaluation.terminal import print_report

    if as_json:
        say(report_json(report))
    else:
        print_report(Console(highlight=False), report, rows)
        say()
        if report.preview and rows:  # by now the opening has scrolled away
            say(headline(report.preview)[0], bold=True)
    say(f"Page: {folder / PAGE}", err=as_json)
    if rows:
        say(f"Predictions: {folder / PREDICTIONS}", err=as_json)
