"""One workflow event, with no server and no queue. The pull request is only ever read as text."""

import asyncio
import json
import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from patchexplainer.bot.github.client import FixedToken, GitHub, open_session
from patchexplainer.bot.github.errors import Refused, Unavailable
from patchexplainer.bot.github.events import Event, PullRef, read_event
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.pull import Pull, read_pull
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.bot.pulls import filling, findings
from patchexplainer.bot.pulls.adviser import Adviser
from patchexplainer.bot.pulls.check_run import annotation
from patchexplainer.bot.pulls.explain import Answer, compose, deliver, options_of, with_findings
from patchexplainer.bot.pulls.options import located
from patchexplainer.bot.pulls.options_yaml import Mistake
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.state import State
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.errors import InputError, ModelError, SettingsError
from patchexplainer.model.records import Context, Finding, Preferences, Snapshot, Suggestion
from patchexplainer.model.suggest import Suggester

TRIES = 4
_PERSONAL_TOKENS = ("ghp_", "github_pat_", "gho_", "ghu_")


@dataclass(frozen=True, slots=True)
class Outcome:
    message: str
    failures: tuple[Finding, ...] = ()  # the findings that fail the job
    mistakes: tuple[Mistake, ...] = ()  # in the options


async def run_action(settings: Settings, *, gates: bool = False) -> Outcome:
    """Handle the event that the runner's variables describe. `gates`: findings fail the job."""
    event = _event(gates)
    if not (event and event.pull):
        return Outcome("Nothing to do for this event.")
    async with open_session() as session:
        token = _variable("GITHUB_TOKEN")
        github = GitHub(session, settings.github_url, FixedToken(token), patient=True)
        # With a person's token we fill nothing: the edit history could not tell us from a person.
        state = State(was_filled=token.startswith(_PERSONAL_TOKENS))
        adviser, is_push = _adviser(github, settings), bool(event.replaced_head)
        attempt = partial(_attempt, github, event.pull, state, adviser, gates, is_push)
        for _ in range(TRIES - 1):
            try:
                return await attempt()
            except (Overtaken, Unavailable):
                await asyncio.sleep(settings.retry_seconds)
        try:
            return await attempt()
        except Overtaken:
            if gates:  # a job that passed would vouch for text that it has not settled on
                raise InputError("the pull request keeps changing; run this job again") from None
            return Outcome("The pull request keeps changing; a later run will answer.")


def _adviser(github: GitHub, settings: Settings) -> Adviser:
    suggester = Suggester(settings.choice)
    return Adviser(
        partial(read_snapshot, github, HistoryCache()),
        partial(_suggest, suggester),
        partial(_check, check),
        partial(_check, suggester.audit),
        commands=False,
    )


async def _attempt(
    github: GitHub, ref: PullRef, state: State, adviser: Adviser, gates: bool, is_push: bool
) -> Outcome:
    visit = Visit(github, await read_pull(github, ref), state, _keep_nothing, nullcontext)
    options, mistakes = options_of(visit.pull)
    if options.fill_empty_body:
        await filling.recall(visit, is_push=is_push)
    await findings.examine(visit, adviser, options, gates=gates)
    failures = findings.to_gate(visit.pull, options, state) if gates else ()
    try:
        answer = await compose(visit, adviser)
    except ModelError as error:
        alone = with_findings(visit, Answer("", False, is_filler=True))
        if alone.worth_a_review and not visit.pull.review:
            _summarise(alone)
        if not gates:
            raise
        # A required job must pass or fail by the findings alone.
        return Outcome(f"No suggestion: {error}", failures, tuple(mistakes))
    failures = findings.to_gate(visit.pull, options, state) if gates else ()  # after a fill
    return Outcome(await _deliver(visit, answer), failures, tuple(mistakes))


async def _deliver(visit: Visit, answer: Answer) -> str:
    try:
        await deliver(visit, answer)
    except Refused as error:
        if error.status != 403:
            raise
        _summarise(answer)
        return "This token cannot comment, so the answer is in the job summary."
    return "The review is up to date." if visit.pull.review else "Nothing to suggest."


def error_command(finding: Finding) -> str:
    """The line that makes the runner annotate the job, and the diff where there is a place."""
    note = annotation(finding)
    place = {"file": note.path, "line": note.first, "endLine": note.last} if note.path else {}
    fields = {**place, "title": note.title}
    listed = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in fields.items())
    return f"::error {listed}::{_escaped(note.message, '')}"


def warning_command(mistake: Mistake) -> str:
    """Nobody can ask the Action why it is silent, so the job itself has to say."""
    return f"::warning title=Wrong options::{_escaped(located(mistake), '')}"


def _escaped(text: str, also: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in f"%\r\n{also}" else char for char in text)


async def _check(
    checker: Callable[[Context, Preferences], list[Finding]],
    snapshot: Snapshot,
    preferences: Preferences,
) -> list[Finding]:
    return await asyncio.to_thread(checker, build_context(snapshot), preferences)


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


def _event(gates: bool) -> Event | None:
    name = _variable("GITHUB_EVENT_NAME")
    if name == "merge_group":  # a required job has to pass in the merge queue too
        return None
    if name not in ("pull_request", "pull_request_target"):
        raise SettingsError(f"run this on pull_request or pull_request_target, not on {name}")
    path = Path(_variable("GITHUB_EVENT_PATH"))
    try:
        payload = json.loads(path.read_bytes())
        # Whatever started it, a job that passed without looking would lift the check.
        return read_event("pull_request", payload | {"action": "edited"} if gates else payload)
    except (OSError, ValueError, TypeError):
        raise InputError(f"{path} does not hold a pull request event") from None


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise SettingsError(f"{name} is not set; this command runs inside a GitHub Actions job")
    return os.environ[name]
