"""`patchexplainer setup`."""

import asyncio
import os
import secrets
import sys
import webbrowser
from urllib.parse import urlsplit

import click

from patchexplainer.bot.cli.terminal import say
from patchexplainer.bot.settings.env_file import env_file
from patchexplainer.bot.settings.load import Settings, load_settings
from patchexplainer.model.errors import SettingsError


@click.command("setup")
@click.option("--webhook-url", metavar="URL", help="The public address of `patchexplainer serve`.")
@click.option("--org", metavar="NAME", help="Register for an organisation, not your own account.")
@click.option("--name", help="The App's name, which must be unique on GitHub.")
@click.option("--github-url", metavar="URL", help="For Enterprise Server: https://HOST/api/v3.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="For the set-up page.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--check", is_flag=True, help="Check the existing set-up instead.")
def command(
    webhook_url: str | None,
    org: str | None,
    name: str | None,
    github_url: str | None,
    port: int,
    no_browser: bool,
    check: bool,
) -> None:
    """Register the GitHub App and write its credentials to .env, or check an existing set-up."""
    # The file that is about to be written need not exist yet.
    settings = load_settings(use_file=check or env_file().exists(), github_url=github_url)
    site = urlsplit(settings.github_url)
    if site.scheme == "https" and not site.path and not site.netloc.startswith("api."):
        # Otherwise this would show only after the App had been created.
        rest = f"{site.geturl()}/api/v3"
        raise SettingsError(f"{site.geturl()} is a web address; the REST base is {rest}")
    if check:
        _check(settings)
        return
    from patchexplainer.bot.registration.app_manifest import (
        build_manifest,
        is_local,
        webhook_address,
    )
    from patchexplainer.bot.registration.flow import Plan, register

    if not webhook_url:
        raise SettingsError("give --webhook-url, the public address that GitHub sends events to")
    webhook = webhook_address(webhook_url)
    if is_local(webhook) and settings.github_url == "https://api.github.com":
        raise SettingsError(f"GitHub cannot reach {webhook}; give a public address or a tunnel's")
    default_name = f"PatchExplainer {(org or secrets.token_hex(2))[:19]}"
    plan = Plan(settings, build_manifest(webhook, name or default_name), org, env_file())
    install = asyncio.run(register(plan, port, lambda url: _announce(url, no_browser)))
    say(f"The App is registered, and its credentials are in {plan.file}.")
    say(f"Run `patchexplainer serve` in this folder, then install it: {install}")


def _announce(url: str, no_browser: bool) -> None:
    port = url.split("/")[2].partition(":")[2]
    say(f"Open {url}")
    say(f"From another machine, first run: ssh -L {port}:127.0.0.1:{port} THIS_HOST")
    # With no screen, Python would start a text browser in this terminal.
    screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if screen and not no_browser:
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)


def _check(settings: Settings) -> None:
    from patchexplainer.bot.registration.check import check

    findings = asyncio.run(check(settings))
    for finding in findings:
        say(f"{'ok   ' if finding.good else 'WRONG'} {finding.text}")
    if wrong := [finding.text for finding in findings if not finding.good]:
        raise SettingsError(wrong[0] if len(wrong) == 1 else f"{len(wrong)} things are wrong")
