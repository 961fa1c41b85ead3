"""`patchexplainer adapters`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.cli.train_report import aligned, report, summary
from patchexplainer.bot.settings.load import load_settings
from patchexplainer.model.adapters.checks import base_model, check_against_model, provenance
from patchexplainer.model.adapters.store import AUDIENCES, Adapters, Audience, Stored

_audience = click.option(
    "--audience", type=click.Choice(AUDIENCES), help="Public or private repositories."
)


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, promote and roll back adapters. A running server follows without a restart."""
    if context.invoked_subcommand is None:
        context.invoke(list_adapters)


@command.command("list")
@click.argument("organisation", required=False)
@click.option("--json", "as_json", is_flag=True, help="One object on one line for each adapter.")
def list_adapters(organisation: str | None, as_json: bool) -> None:
    """Show the stored adapters, oldest first, and which are serving."""
    adapters = Adapters(load_settings().home)
    names = [organisation] if organisation else adapters.organisations()
    found = [each for name in names for each in adapters.stored(name)]
    if as_json:
        for each in found:
            own = {"version": each.folder.name, "folder": str(each.folder), "serves": each.serves}
            say(json.dumps(own | asdict(each.manifest)))
    elif found:
        head = ("ORGANISATION", "VERSION", "HISTORY", "EXAMPLES", "BLEU", "HELD OUT", "SERVES")
        say("\n".join(aligned([head, *map(_row, found)])))
    else:
        say("No adapters of your own yet; `patchexplainer train --org NAME` makes one.")


@command.command()
@click.argument("organisation")
@click.argument("version")
def show(organisation: str, version: str) -> None:
    """Show the before and after that an adapter's training ended with."""
    folder = Adapters(load_settings().home).find(organisation, version)
    comparison = provenance(folder).comparison
    say(report(comparison) if comparison else f"{version} was stored without a comparison.")


@command.command()
@click.argument("organisation")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def add(organisation: str, folder: Path) -> None:
    """Store an adapter that was trained elsewhere, and print its version."""
    settings = load_settings()
    check_against_model(folder, base_model(settings.choice))
    say(Adapters(settings.home).add(organisation, folder).name)


@command.command()
@click.argument("organisation")
@click.argument("version")
@_audience
def promote(organisation: str, version: str, audience: Audience | None) -> None:
    """Serve a stored adapter. One that saw private history serves private repositories only."""
    settings = load_settings()
    adapters = Adapters(settings.home)
    adapters.promote(organisation, version, base_model(settings.choice), audience)
    _show_serving(adapters, organisation)


@command.command()
@click.argument("organisation")
@_audience
def rollback(organisation: str, audience: Audience | None) -> None:
    """Undo the last promotion. Undoing the first returns to the shipped adapter."""
    adapters = Adapters(load_settings().home)
    adapters.roll_back(organisation, audience)
    _show_serving(adapters, organisation)


def _row(stored: Stored) -> tuple[str, ...]:
    manifest, scores = stored.manifest, stored.manifest.scores
    scored = "bleu" in scores and "bleu_before" in scores
    return (
        stored.folder.parent.name,
        stored.folder.name,
        "private" if manifest.private else "public",
        str(manifest.run.get("examples", "-")),
        f"{scores['bleu']:.1f} (was {scores['bleu_before']:.1f})" if scored else "-",
        summary(manifest.comparison) if manifest.comparison else "-",
        ", ".join(stored.serves) or "-",
    )


def _show_serving(adapters: Adapters, organisation: str) -> None:
    for audience in AUDIENCES:
        folder = adapters.serving(organisation, private=audience == "private")
        say(f"{audience} repositories: {folder.name if folder else 'the shipped adapter'}")
