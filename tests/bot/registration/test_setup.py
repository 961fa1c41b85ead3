import os
import re
import shutil
import stat
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from aiohttp import web

from patchexplainer.bot.registration.app_manifest import packaged_manifest, webhook_address
from patchexplainer.bot.registration.check import check
from patchexplainer.bot.settings.load import Settings
from tests.bot.registration.browser import Browser
from tests.repos import COMMAND, ROOT, run_cli
from tests.standin.deliveries import Attempt
from tests.standin.server import key_pair

WEBHOOK = "https://bot.example.test"


@contextmanager
def setting_up(hub, folder, *args):
    """Gives the running command and the address that it printed."""
    command = [*COMMAND, "setup", "--webhook-url", WEBHOOK, "--port", "0", "--no-browser", *args]
    env = os.environ | {"PATCHEXPLAINER_GITHUB_URL": hub.url}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child, child.stdout.readline().split()[1]
        finally:
            child.kill()


def status_of(url):
    try:
        return urllib.request.urlopen(url).status
    except urllib.error.HTTPError as error:
        return error.code


def test_the_packaged_manifest_is_the_one_at_the_root_and_asks_for_little():
    assert (ROOT / "app.yaml").read_text() == (ROOT / "bot/registration/app.yaml").read_text()
    manifest = packaged_manifest()
    written = [name for name, level in manifest["default_permissions"].items() if level != "read"]
    assert manifest["public"] is False and written == ["pull_requests"]


@pytest.mark.parametrize("given", [WEBHOOK, f"{WEBHOOK}/", f"{WEBHOOK}/webhook"])
def test_the_route_is_added_once(given):
    assert webhook_address(given) == f"{WEBHOOK}/webhook"


async def test_registering_in_a_real_browser(hub, project, tmp_path):
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    (tmp_path / ".env").write_text("PATCHEXPLAINER_QUIET_SECONDS=9")
    name = """It's "<b>ours</b>" & more"""
    with setting_up(hub, tmp_path, "--org", "acme", "--name", name) as (child, address):
        async with Browser(tmp_path / "profile") as browser:
            await browser.open(address, "Set up PatchExplainer")
            assert (await browser.run("document.forms[0].action")).startswith(hub.site)
            await browser.click("button", "The App is registered")
            link = await browser.run("document.links[0].href")
        assert child.wait(60) == 0 and link in child.stdout.read()
    assert link == f"{hub.site}/apps/patchexplainer/installations/new"
    assert (hub.registered_for, hub.manifest["name"]) == ("acme", name)
    assert hub.webhook == f"{WEBHOOK}/webhook"
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    settings = Settings(_env_file=tmp_path / ".env")
    assert settings.quiet_seconds == 9 and settings.require("webhook_secret") == hub.secret
    assert settings.github_url == hub.url
    assert all(finding.good for finding in await check(settings))


def test_both_pages_need_the_state_and_a_missing_secret_is_made(hub, tmp_path):
    hub.manifests["good"] = packaged_manifest() | {"hook_attributes": {"url": WEBHOOK}}
    hub.secret = None
    with setting_up(hub, tmp_path) as (child, address):
        site, state = address.split("/?")
        page = urllib.request.urlopen(address).read().decode()
        assert re.search(f'action="{hub.site}/settings/apps/new', page)
        assert status_of(site) == status_of(f"{site}/done?code=good&state=%C3%A9") == 403
        assert not hub.calls and not (tmp_path / ".env").exists()
        assert status_of(f"{site}/done?code=expired&{state}") == 502
        assert status_of(f"{site}/done?code=good&{state}") == 200
        assert child.wait(60) == 0
    assert Settings(_env_file=tmp_path / ".env").require("webhook_secret") == hub.secret


@pytest.mark.parametrize(
    ("args", "named"),
    [
        ([], "--webhook-url"),
        (["--webhook-url", "bot.example.test"], "not an address"),
        (["--webhook-url", WEBHOOK], "already holds"),
        (["--check"], "APP_ID"),
    ],
)
def test_refusals(hub, tmp_path, args, named):
    (tmp_path / ".env").write_text("PATCHEXPLAINER_PRIVATE_KEY=key.pem\n")
    env = {"PATCHEXPLAINER_GITHUB_URL": hub.url, "PATCHEXPLAINER_WEBHOOK_SECRET": "set"}
    result = run_cli("setup", *args, cwd=tmp_path, env=env)
    assert result.returncode == 2 and named in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "named",
    [
        "PRIVATE_KEY",
        "issues: read",
        "issue_comment",
        "not installed",
        "WEBHOOK_SECRET",
        "running",
        "503",
    ],
)
async def test_the_check_names_what_is_wrong(hub, pull, named):
    hub.webhook = f"{WEBHOOK}/webhook"
    settings = hub.settings(private_key=key_pair("other")[0] if named == "PRIVATE_KEY" else hub.pem)
    match named:
        case "issues: read":
            del hub.permissions["issues"]
        case "issue_comment":
            hub.events.remove(named)
        case "not installed":
            hub.installations.clear()
        case "WEBHOOK_SECRET" | "running":
            status = 502 if named == "running" else 401
            hub.attempts.append(Attempt(0, hub.event(pull, "opened"), status))
        case "503":
            hub.before = lambda call: web.Response(status=503)
    wrong = [finding.text for finding in await check(settings) if not finding.good]
    assert wrong and all(named in text for text in wrong)


def test_a_web_address_in_place_of_the_rest_base_is_refused_at_once(tmp_path):
    result = run_cli("setup", "--github-url", "https://localhost", "--check", cwd=tmp_path)
    assert result.returncode == 2
    assert "https://localhost/api/v3" in result.stderr
