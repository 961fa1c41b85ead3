"""`patchexplainer serve`."""

import asyncio
import sys

import click

from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.settings.load import choice_overrides, load_settings
from patchexplainer.model.choice import ModelChoice

_PORT = click.IntRange(0, 65535)


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=_PORT, default=8080, help="For /webhook and /healthz.")
@click.option("--metrics-host", help="For /metrics; by default loopback.")
@click.option("--metrics-port", type=_PORT, help="By default 9464 if free; 0 for none.")
@click.option("--no-worker", is_flag=True, help="Only store deliveries, for workers elsewhere.")
@model_options
def command(
    host: str,
    port: int,
    metrics_host: str | None,
    metrics_port: int | None,
    no_worker: bool,
    choice: ModelChoice,
) -> None:
    """Run the GitHub App. Settings come from PATCHEXPLAINER_* variables or from .env."""
    from patchexplainer.bot.logs import start_logging
    from patchexplainer.bot.server.main import serve

    start_logging()
    settings = load_settings(metrics_host=metrics_host, **choice_overrides(choice))
    sys.exit(asyncio.run(serve(settings, host, port, metrics_port, not no_worker)))
