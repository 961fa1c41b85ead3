"""`patchexplainer action`."""

import asyncio
import os

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.settings.load import PREFIX, load_settings


@click.command("action")
def command() -> None:
    """Handle one pull request event inside a GitHub Actions job; see action.yml."""
    from patchexplainer.bot.action import run_action

    address = os.environ.get(f"{PREFIX}GITHUB_URL") or os.environ.get("GITHUB_API_URL")
    # A .env here could come from the pull request, and send the token elsewhere.
    settings = load_settings(use_file=False, github_url=address)
    say(asyncio.run(run_action(settings)))
