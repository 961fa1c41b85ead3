"""The App's own work on a merged pull request, as if it were open. Nothing is written."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from patchexplainer.bot.cli.preview_sources import Merged
from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.pull import Pull
from patchexplainer.bot.pulls import findings, policy
from patchexplainer.bot.pulls.adviser import Adviser
from patchexplainer.bot.pulls.explain import Answer, compose, options_of
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import State
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.errors import ModelError, PatchExplainerError
from patchexplainer.model.evaluation.preview import Reason, Silence, Verdict
from patchexplainer.model.records import Context, Finding, Preferences, Snapshot, Suggestion
from patchexplainer.model.suggest import Suggester

_ABOUT_THE_BODY: set[Reason] = {"description", "request", "untold", "template", "mistake"}


class _NoGitHub(GitHub):
    """Refuses every request, so that no step of the App can write with the user's token."""

    def __init__(self) -> None:
        self.base_url, self.clock = "", 0.0

    async def _request(self, *_: Any, **__: Any) -> NoReturn:
        raise Refused(403, "a preview writes nothing")


async def rehearse(merged: Merged, writers: Sequence[tuple[Suggester, State]]) -> list[Verdict]:
    """A state that is still current spares its writer the work, as it does in the App."""
    pull = replace(merged.pull, status="OPEN", writable=True, review=None, spare_reviews=())
    options, _ = options_of(pull)
    # The writers share one reading and one analysis.
    reading = cache(lambda: asyncio.ensure_future(merged.read(policy.as_written(pull, State()))))
    analyse = cache(build_context)
    verdicts = []
    for suggester, state in writers:
        adviser = _adviser(lambda _: reading(), analyse, suggester)
        visit = Visit(_NoGitHub(), pull, state, lambda: asyncio.sleep(0), nullcontext)
        await findings.examine(visit, adviser, options, gates=False)
        visit.pull = replace(pull, writable=False)  # so an empty body is not filled in
        answer = await compose(visit, adviser)
        verdicts.append(_verdict(pull, state, answer, knows_body=merged.message is None))
    return verdicts


def _adviser(
    read: Callable[[Pull], Awaitable[Snapshot]],
    analyse: Callable[[Snapshot], Context],
    suggester: Suggester,
) -> Adviser:
    async def suggest(_: Pull, snapshot: Snapshot, preferences: Preferences) -> Suggestion:
        context = analyse(snapshot)
        return await asyncio.to_thread(suggester.suggest, context, preferences=preferences)

    async def by_rules(snapshot: Snapshot, preferences: Preferences) -> list[Finding]:
        return check(analyse(snapshot), preferences)

    async def by_model(snapshot: Snapshot, preferences: Preferences) -> list[Finding]:
        try:
            return await asyncio.to_thread(suggester.audit, analyse(snapshot), preferences)
        except ModelError as error:
            # The App carries on after a ModelError, which here would leave the counts too low.
            raise PatchExplainerError(str(error)) from error

    return Adviser(read, suggest, by_rules, by_model)


def _verdict(pull: Pull, state: State, answer: Answer, *, knows_body: bool) -> Verdict:
    options, mistakes = options_of(pull)
    doubtful = set() if knows_body else _ABOUT_THE_BODY
    if options.when == "always":
        doubtful = doubtful - {"description"}
    shown = findings.to_show(pull, options, state)
    found = findings.to_show(pull, options, replace(state, asked=True))
    unasked = tuple(each for each in found if each not in shown and each.kind not in doubtful)
    if not answer.worth_a_review:
        return Verdict(silence=_silence(pull, options, state), unasked=unasked)
    reasons: list[Reason] = [each.kind for each in shown]
    reasons += ["mistake"] if mistakes else _offered(options, state, answer)
    reasons = list(dict.fromkeys(reasons)) or ["other"]
    return Verdict(
        answer.text,
        tuple(reason for reason in reasons if reason not in doubtful),
        tuple(reason for reason in reasons if reason in doubtful),
        unasked=unasked,
        findings=tuple(shown),
        title=answer.offer.title,
        description=answer.offer.description,
    )


def _offered(options: Options, state: State, answer: Answer) -> list[Reason]:
    suggestion = state.advice and state.advice.suggestion
    is_lacking = bool(suggestion and suggestion.description.improves)
    parts: dict[Reason, object] = {
        "title": answer.offer.title,
        "description": answer.offer.description,
        "request": is_lacking and policy.has_no_description(options, state),
    }
    return [reason for reason, applies in parts.items() if applies]


def _silence(pull: Pull, options: Options, state: State) -> Silence:
    if pull.by_bot and policy.reason_to_skip(pull, options):
        return "bot"
    checked = findings.current(pull, state)
    is_left_out = policy.reason_for_silence(pull, options, state) or (
        checked and checked.is_ignored
    )
    return "options" if is_left_out else "nothing_to_add"
