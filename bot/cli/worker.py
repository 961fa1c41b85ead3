"""`patchexplainer worker`."""

import asyncio
import os

import click

from patchexplainer.bot.cli.model_options import model_options
from patchexplainer.bot.processes import die_with_parent
from patchexplainer.bot.settings.load import choice_overrides, load_settings
from patchexplainer.model.choice import ModelChoice


@click.command("worker")
@model_options
def command(choice: ModelChoice) -> None:
    """Run an extra worker. On another machine it needs PATCHEXPLAINER_DATABASE_URL."""
    die_with_parent()
    from patchexplainer.bot.logs import log, start_logging
    from patchexplainer.bot.worker.main import work
    from patchexplainer.bot.worker.membership import Evicted

    start_logging()
    try:
        asyncio.run(work(load_settings(**choice_overrides(choice))))
    except (Evicted, ChildProcessError) as error:
        log.error(str(error))
        os._exit(1)  # without waiting for threads whose jobs are no longer ours
