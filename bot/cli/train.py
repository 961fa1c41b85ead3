"""`patchexplainer train`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.cli.train_options import Duration, make_recipe, recipe_options
from patchexplainer.bot.cli.train_progress import Display
from patchexplainer.bot.settings.load import Settings, load_settings
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.data.dataset import is_dataset, read_examples
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.recipe import Recipe

if TYPE_CHECKING:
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
    type=click.IntRange(10, 10**6),
    default=200,
    show_default=True,
    help="The most changes to compare the adapters on.",
)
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

    A repository is a folder, a git URL or OWNER/NAME. After an interruption, run the same command
    again to resume.
    """
    settings = load_settings()
    recipe = make_recipe(settings.model, options)
    data, organisation, out = _task(options, settings)
    with closing(Display(quiet=not _is_first_process())) as display:
        controls = Controls(
            budget=options["budget"],
            checkpoint_every=options["checkpoint_every"],
            restart=options["restart"],
            compile=not options["no_compile"],
            report=display.report,
            note=display.note,
        )
        if organisation is None:
            _train_into(out, data, recipe, controls)
            return
        from patchexplainer.model.training.retrain import Retraining

        adapters, held_out = Adapters(settings.home), options["held_out"]
        retraining = Retraining(organisation, adapters, settings.choice, recipe, controls, held_out)
        for outcome in retraining.run(data):
            say(_verdict(outcome))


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


def _train_into(out: Path, data: Data, recipe: Recipe, controls: Controls) -> None:
    from patchexplainer.model.training.processes import join_processes
    from patchexplainer.model.training.run import check_run, train

    check_run(recipe, out)
    with join_processes().main_process_first():
        dataset = data(Path(f"{out.resolve()}.data"))
    manifest = train(read_examples(dataset, "train"), recipe, out, controls)
    if _is_first_process():
        say(
            f"Wrote {out}, trained on {manifest.run['examples']:,} examples. "
            f"Try it with `patchexplainer describe --adapter {out}`."
        )


def _is_first_process() -> bool:
    from patchexplainer.model.training.processes import join_processes

    return bool(join_processes().is_main_process)


def _verdict(outcome: "Outcome") -> str:
    scores, gain = outcome.comparison, outcome.comparison.gain
    return (
        f"{outcome.version} for {outcome.audience} repositories: "
        f"{'promoted' if outcome.promoted else 'not promoted'}. "
        f"BLEU {scores.candidate.mean:.1f} against {scores.current.mean:.1f} on the {scores.count} "
        f"newest changes (gain {gain.mean:+.1f}, 95% interval {gain.low:+.1f} to {gain.high:+.1f})."
    )
