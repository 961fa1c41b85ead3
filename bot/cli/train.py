"""`patchexplainer train`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.cli.train_options import Duration, make_recipe, recipe_options
from patchexplainer.bot.cli.train_progress import Display
from patchexplainer.bot.cli.train_report import report
from patchexplainer.bot.settings.load import Settings, load_settings
from patchexplainer.model.adapters.checks import check_adapter, provenance
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.backends.extra import require_extra
from patchexplainer.model.data.dataset import is_dataset
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.held_out import MIN_HELD_OUT, USUAL_HELD_OUT, divide_whole
from patchexplainer.model.training.recipe import check_run

if TYPE_CHECKING:
    from patchexplainer.model.training.job import Job
    from patchexplainer.model.training.retrain import Outcome

Data = Callable[[Path], Path]  # gives the data set, mining it into that folder if need be


@click.command()
@click.argument("sources", metavar="[DATASET | REPOSITORY...]", nargs=-1)
@click.option("--org", "--organisation", metavar="NAME", help="Train, evaluate and promote for it.")
@click.option(
    "--out",
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the adapter here, and promote nothing.  [default for a data set: adapter]",
)
@click.option("--list", "listed", type=click.File("rb"), help="A file with a repository a line.")
@click.option("--public", is_flag=True, help="Declare the given repositories to be public.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=5000,
    show_default=True,
    help="Mine the newest N changes of each repository.",
)
@click.option(
    "--held-out",
    type=click.IntRange(0, 10**6),
    default=USUAL_HELD_OUT,
    show_default=True,
    help="The most changes to compare titles on; 0 holds none out of training.",
)
@click.option(
    "--compare-time",
    type=Duration(),
    help="The longest that comparing titles may take.  [default: 10m; 3m with --rankers-only]",
)
@click.option("--rankers-only", is_flag=True, help="Refit the rankers, and train no model.")
@click.option("--time", "budget", type=Duration(), help="Finish training within, say, 1h30m.")
@click.option(
    "--checkpoint-every",
    type=Duration(),
    default="5m",
    show_default=True,
    help="The most training that an interruption can lose.",
)
@click.option("--restart", is_flag=True, help="Discard an interrupted run.")
@click.option("--no-compile", is_flag=True, help="Do not compile the layers on a GPU.")
@recipe_options
def command(**options: Any) -> None:
    """Train an adapter on a data set, on repositories or on an organisation.

    It ends with before and after, on changes that it did not train on. A repository is a folder, a
    git URL or OWNER/NAME. After an interruption, run the same command again to resume.
    """
    settings = load_settings()
    recipe = make_recipe(settings.model, options)
    data, organisation, out = _task(options, settings)
    _check_options(options, promoting=organisation is not None)
    from patchexplainer.model.training.job import Job
    from patchexplainer.model.training.retrain import Retraining

    controls = Controls(
        budget=options["budget"],
        checkpoint_every=options["checkpoint_every"],
        compare_time=options["compare_time"] or (180 if options["rankers_only"] else 600),
        restart=options["restart"],
        compile=not options["no_compile"],
    )
    job = Job(settings.choice, recipe, controls, options["held_out"], options["rankers_only"])
    with closing(Display(quiet=not job.processes().is_main_process)) as display:
        job = replace(job, controls=replace(controls, report=display.report, note=display.note))
        if organisation is None:
            _train_into(out, data, job, options["adapter"] or settings.adapter)
            return
        for outcome in Retraining(organisation, Adapters(settings.home), job).run(data):
            say(f"\n{report(outcome.comparison)}\n\n{_decision(outcome, organisation)}")


def _check_options(options: dict[str, Any], *, promoting: bool) -> None:
    rankers_only = options["rankers_only"]
    if (promoting or rankers_only) and options["held_out"] < MIN_HELD_OUT:
        raise click.UsageError(f"judging the result takes --held-out {MIN_HELD_OUT} or more")
    if rankers_only and promoting and options["adapter"]:
        raise click.UsageError("--rankers-only adds to the serving adapter; leave out --adapter")
    if not (rankers_only and find_spec("sklearn")):
        require_extra("training")


def _task(options: dict[str, Any], settings: Settings) -> tuple[Data, str | None, Path]:
    """The data, the organisation to retrain if any, and otherwise the folder to write."""
    sources, organisation = list(options["sources"]), options["org"]
    out = options["out"] or Path("adapter")
    if organisation is not None:
        Adapters(settings.home).workspace(organisation)  # refuses a name that cannot be one
        if options["out"]:
            raise click.UsageError("choose one of --org, which stores the adapter, and --out")
    elif not sources and not options["listed"]:
        raise click.UsageError("give a data set, repositories or --org")
    if any(map(is_dataset, sources)):
        if len(sources) > 1 or options["listed"]:
            raise click.UsageError("give either one data set or repositories")
        if options["public"]:
            raise click.UsageError("a data set records what is public; give --public to `mine`")
        return lambda _: Path(sources[0]), organisation, out

    from patchexplainer.bot.cli.train_sources import Repositories, find_repositories, listed_sources

    if options["listed"]:
        sources += listed_sources(options["listed"].read())
    origins = find_repositories(sources, organisation, settings, public=options["public"])
    repositories = Repositories(origins, options["limit"])
    return repositories.mine, None if options["out"] else organisation or repositories.owner(), out


def _train_into(out: Path, data: Data, job: "Job", in_use: Path | None) -> None:
    check_run(job.recipe, out)
    if job.rankers_only:
        check_adapter(job.weights(in_use), job.recipe.model)
    with job.processes().main_process_first():
        dataset = data(Path(f"{out.resolve()}.data"))
    job.make(divide_whole(dataset, job.most_held_out), in_use, out)
    if job.processes().is_main_process:
        manifest = provenance(out)
        if manifest.comparison:
            say(f"\n{report(manifest.comparison)}\n")
        say(
            f"Wrote {out}, trained on {manifest.run['examples']:,} examples. "
            f"Try it with `patchexplainer describe --adapter {out}`."
        )


def _decision(outcome: "Outcome", organisation: str) -> str:
    comparison = outcome.comparison
    opening = f"{outcome.version} for {outcome.audience} repositories"
    audience = f"--audience {outcome.audience}"
    if comparison.is_gain:
        undo = f"patchexplainer adapters rollback {organisation} {audience}"
        return f"{opening}: promoted. To undo that:\n  {undo}"
    lines = [
        f"{opening}: not promoted, for want of a clear gain. To serve it anyway:",
        f"  patchexplainer adapters promote {organisation} {outcome.version} {audience}",
    ]
    if comparison.has_better_ranker and not comparison.rankers_only:
        lines.append("To get the better rankers without it, train again with --rankers-only.")
    return "\n".join(lines)
