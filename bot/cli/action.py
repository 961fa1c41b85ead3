"""`patchexplainer action`."""

import asyncio
import os

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.settings.load import PREFIX, load_settings


@click.command("action")
@click.option("--fail-on-findings", is_flag=True, help="Exit with 1 if the rules find anything.")
def command(fail_on_findings: bool) -> None:
    """Handle one pull request event inside a GitHub Actions job; see action.yml."""
    from patchexplainer.bot.action import error_command, run_action, warning_command

    address = os.environ.get(f"{PREFIX}GITHUB_URL") or os.environ.get("GITHUB_API_URL")
    # A .env here could come from the pull request, and send the token elsewhere.
    settings = load_settings(use_file=False, github_url=address)
    outcome = asyncio.run(run_action(settings, gates=fail_on_findings))
    for mistake in outcome.mistakes:
        say(warning_command(mistake))
    for finding in outcome.failures:
        say(error_command(finding))
    say(" ".join(outcome.message.split()))
    click.get_current_context().exit(1 if outcome.failures else 0)
