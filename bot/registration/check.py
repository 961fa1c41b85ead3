"""Check an existing set-up, and name what is wrong."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import GitHub, open_session
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.registration.app_manifest import packaged_manifest
from patchexplainer.bot.settings.load import PREFIX, Settings
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.worker.adapter_choice import check_operator_adapter
from patchexplainer.model.errors import PatchExplainerError, SettingsError
from patchexplainer.model.suggest import Suggester

_LEVELS = [None, "read", "write", "admin"]


@dataclass(frozen=True, slots=True)
class Finding:
    good: bool
    text: str


async def check(settings: Settings) -> list[Finding]:
    findings = []
    for part in (_local, _writer, _remote):
        try:
            async for finding in part(settings):
                findings.append(finding)
        except PatchExplainerError as error:
            findings.append(Finding(False, str(error)))
    return findings


async def _local(settings: Settings) -> AsyncIterator[Finding]:
    with closing(Database(settings)) as database:
        yield Finding(True, f"the database {database.name} opens")
    check_operator_adapter(settings)
    settings.require("webhook_secret")


async def _writer(settings: Settings) -> AsyncIterator[Finding]:
    """Who writes descriptions. A chat model takes the reading test afresh."""
    chat = await asyncio.to_thread(Suggester(settings.choice).chat_writer)
    if chat is None:
        yield Finding(True, "no chat model is set, so the parser writes descriptions")
        return
    score = await asyncio.to_thread(chat.take_test)
    writes = settings.writer == "model" or (score.passed and settings.writer == "auto")
    job = "writes titles and descriptions" if writes else "only drafts titles"
    why = "so" if settings.writer == "auto" else f"and as {PREFIX}WRITER is {settings.writer},"
    yield Finding(True, f"{chat.model.name()} {score}, {why} it {job}")


async def _remote(settings: Settings) -> AsyncIterator[Finding]:
    async with open_session() as session:
        github = App(settings, session).github
        app = await _identity(github)
        yield Finding(True, f"GitHub knows the key as the App {app['name']}")
        if lacking := list(_lacking(app)):
            yield Finding(False, f"the App lacks {', '.join(lacking)}; add that in its settings")
        installations = [each async for each in github.pages("/app/installations?per_page=100")]
        if not installations:
            page = f"{app['html_url']}/installations/new"
            yield Finding(False, f"the App is not installed anywhere; open {page}")
        for installation in installations:
            yield _installation(installation)
        yield await _webhook(github)


async def _identity(github: GitHub) -> Any:
    try:
        return await github.get("/app")
    except Refused as error:
        raise SettingsError(
            f"GitHub does not accept {PREFIX}APP_ID with this {PREFIX}PRIVATE_KEY, or "
            f"{PREFIX}GITHUB_URL or this machine's clock is wrong ({error})"
        ) from None


def _lacking(holder: Any) -> Iterator[str]:
    manifest = packaged_manifest()
    for name, level in manifest["default_permissions"].items():
        if holder["permissions"].get(name) not in _LEVELS[_LEVELS.index(level) :]:
            yield f"the permission {name}: {level}"
    for event in manifest["default_events"]:
        if event not in holder["events"]:
            yield f"the event {event}"


def _installation(installation: Any) -> Finding:
    account = (installation["account"] or {}).get("login", installation["id"])
    if installation["suspended_at"]:
        return Finding(False, f"{account} has suspended the App")
    if lacking := list(_lacking(installation)):
        return Finding(False, f"{account} has not granted {', '.join(lacking)}")
    if installation["permissions"].get("checks") != "write":
        needs = "the optional check run would need the permission checks: write"
        return Finding(True, f"it is installed for {account}; {needs}")
    return Finding(True, f"it is installed for {account}")


async def _webhook(github: GitHub) -> Finding:
    hook = await github.get("/app/hook/config")
    address = hook.get("url")
    if not address or not hook.get("secret"):
        return Finding(False, f"the App has no webhook {'secret' if address else 'address'}")
    attempts = await github.get("/app/hook/deliveries?per_page=1")
    if not attempts:
        return Finding(True, f"events will go to {address}; none has been sent yet")
    status, outcome = attempts[0]["status_code"], attempts[0]["status"]
    if 200 <= status < 300:
        return Finding(True, f"the last delivery reached {address}")
    cause = {
        401: f"{PREFIX}WEBHOOK_SECRET is not the App's secret",
        404: "the address should lead to /webhook of `patchexplainer serve`",
    }.get(status, f"{outcome}; is `patchexplainer serve` running, and reachable from GitHub?")
    return Finding(False, f"the last delivery to {address} failed: {cause}")
