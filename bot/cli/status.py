"""`patchexplainer status`."""

import json
from contextlib import closing
from dataclasses import asdict

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.settings.load import load_settings
from patchexplainer.model.errors import SettingsError


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(as_json: bool) -> None:
    """Report the App's queue, failures, applied suggestions and tokens."""
    from patchexplainer.bot.store.database import Database, database_exists
    from patchexplainer.bot.store.statistics import report, report_lines

    settings = load_settings()
    if not database_exists(settings):
        raise SettingsError(f"the App has not run with the data folder {settings.home}")
    with closing(Database(settings)) as database:
        figures = report(database)
    say(json.dumps(asdict(figures)) if as_json else "\n".join(report_lines(figures)))
