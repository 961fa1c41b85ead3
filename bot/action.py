"""One workflow event, with no server and no queue. The pull request is only ever read as text."""

import asyncio
import json
import os
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from patchexplainer.bot.github.client import FixedToken, GitHub, open_session
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.bot.github.events import PullRef, read_event
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.pull import Pull, read_pull
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.bot.pulls.explain import Adviser, Answer, compose, deliver
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.state import State
from patchexplainer.model.context.build import build_context
from patchexplainer.model.errors import InputError, SettingsError
from patchexplainer.model.records import Preferences, Snapshot, Suggestion
from patchexplainer.model.suggest import Suggester

TRIES = 4


async def run_action(settings: Settings) -> str:
    """Handle the event that the runner's variables describe, and say what was done."""
    ref = _pull_of_event()
    if ref is None:
        return "Nothing to do for this event."
    async with open_session() as session:
        token = FixedToken(_variable("GITHUB_TOKEN"))
        github = GitHub(session, settings.github_url, token, patient=True)
        read = partial(read_snapshot, github, HistoryCache())
        adviser = Adviser(read, partial(_suggest, Suggester(settings.choice)), commands=False)
        state = State()
        for _ in range(TRIES - 1):
            try:
                return await _attempt(github, ref, state, adviser)
            except (Overtaken, Unavailable):
                await asyncio.sleep(settings.retry_seconds)
        try:
            return await _attempt(github, ref, state, adviser)
        except Overtaken:
            return "The pull request keeps changing; a later run will answer."


async def _attempt(github: GitHub, ref: PullRef, state: State, adviser: Adviser) -> str:
    visit = Visit(github, await read_pull(github, ref), state, _keep_nothing, nullcontext)
    answer = await compose(visit, adviser)
    try:
        await deliver(visit, answer)
    except Refused as error:
        if error.status != 403:
            raise
        _summarise(answer)
        return "This token cannot comment, so the answer is in the job summary."
    return "The review is up to date." if visit.pull.review else "Nothing to suggest."


async def _suggest(
    suggester: Suggester, pull: Pull, snapshot: Snapshot, preferences: Preferences
) -> Suggestion:
    context = build_context(snapshot)
    return await asyncio.to_thread(suggester.suggest, context, preferences=preferences)


async def _keep_nothing() -> None:
    """A workflow run has nowhere to keep state, which is why it offers no commands."""


def _summarise(answer: Answer) -> None:
    with Path(_variable("GITHUB_STEP_SUMMARY")).open("a", encoding="utf-8") as summary:
        summary.write(answer.text.removeprefix(MARKER).lstrip())


def _pull_of_event() -> PullRef | None:
    name = _variable("GITHUB_EVENT_NAME")
    if name not in ("pull_request", "pull_request_target"):
        raise SettingsError(f"run this on pull_request or pull_request_target, not on {name}")
    path = Path(_variable("GITHUB_EVENT_PATH"))
    try:
        event = read_event("pull_request", json.loads(path.read_bytes()))
    except (OSError, ValueError):
        raise InputError(f"{path} does not hold a pull request event") from None
    return event.pull if event else None


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise SettingsError(f"{name} is not set; this command runs inside a GitHub Actions job")
    return os.environ[name]
