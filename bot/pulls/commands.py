"""Carry out slash commands. A job may be cut off at any line and run again."""

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import GivenCommand, PullRef
from patchexplainer.bot.github.pull import LONGEST, Pull, repository_path
from patchexplainer.bot.github.slash_commands import USAGE, is_outdated
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import applying, policy
from patchexplainer.bot.pulls.explain import options_of
from patchexplainer.bot.pulls.lost_edits import restore_lost_edits
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Edit, State
from patchexplainer.model.text.body import (
    apply_description,
)

STALE = "Not applied: the pull request or the suggestion changed first. Please look again."


async def permitted_commands(
    github: GitHub, ref: PullRef, orders: list[GivenCommand]
) -> list[GivenCommand]:
    """The commands of the author, and of anyone with write access."""
    others = {order.login for order in orders if not order.by_author}
    writers = {login for login in others if await _can_write(github, ref, login)}
    return [order for order in orders if order.by_author or order.login in writers]


async def _can_write(github: GitHub, ref: PullRef, login: str) -> bool:
    path = repository_path(ref) + "/collaborators/{login}/permission"
    try:
        level = (await github.get(path, login=login))["permission"]
    except Refused as error:
        if error.status == 401:
            raise
        # Anyone can comment, so this must not fail the pull request's other waiting work.
        if error.status != 404:
            log.warning("command dropped", extra={"pull": str(ref), "error": summarise(error)})
        return False
    return level in ("admin", "maintain", "write")


async def run_commands(visit: Visit, orders: list[GivenCommand]) -> None:
    state = visit.state
    if (arrived := applying.resolve_interrupted(visit.pull, state)) and arrived.command:
        _record(state, arrived.command, arrived.comment, "")
    state.notice = await restore_lost_edits(visit) or state.notice
    for order in sorted(orders, key=lambda order: order.comment):
        if not is_outdated(order.command, order.comment, state.obeyed):
            _record(state, order.command, order.comment, await _carry_out(visit, order))
            await visit.save()
            if clash := await restore_lost_edits(visit):
                _record(state, order.command, order.comment, clash)
                await visit.save()
    for comment, content in list(state.reactions.items()):
        await visit.react(comment, content)
        del state.reactions[comment]
        await visit.save()


def _record(state: State, command: str, comment: int, refusal: str) -> None:
    state.obeyed[command], state.notice = comment, refusal
    state.reactions[comment] = "confused" if refusal else "+1"


async def _carry_out(visit: Visit, order: GivenCommand) -> str:
    """Gives the reason for a refusal, or nothing."""
    state = visit.state
    match order.command:
        case "explain":
            state.off, state.asked, state.insist = False, True, True
        case "on" | "off":
            state.off = order.command == "off"
        case "undo":
            return await applying.undo(visit)
        case "unknown":
            return USAGE
        case _:
            return await _apply(visit, order)
    return ""


async def _apply(visit: Visit, order: GivenCommand) -> str:
    pull, state, advice = visit.pull, visit.state, visit.state.advice
    options, mistakes = options_of(pull)
    if not advice or mistakes or policy.reason_for_silence(pull, options, state):
        return "There was no suggestion to apply."
    fields = _new_fields(pull, state, policy.offer(pull, options, state), order)
    if advice.basis != policy.basis(pull, state):
        return STALE
    if not fields and order.command != "apply title" and policy.has_no_description(options, state):
        return "Not applied: there is no suggested description."
    if not fields:
        return "There was no such suggestion to apply."
    # The person must have been able to read this very text before they asked for it.
    if advice.shown is None or order.time < advice.shown:
        return STALE
    if any(len(edit.after) > LONGEST[name] for name, edit in fields.items()):
        return "Not applied: the result would be longer than GitHub allows."
    await applying.apply(visit, fields, order.command, order.comment)
    return ""


def _new_fields(
    pull: Pull, state: State, offer: policy.Offer, order: GivenCommand
) -> dict[str, Edit]:
    fields = {}
    if offer.title and order.command != "apply description":
        fields["title"] = Edit(pull.title, offer.title, offer.title)
    if offer.description and order.command != "apply title":
        body = apply_description(policy.sealed_body(pull, state), offer.description, pull.template)
        fields["body"] = Edit(pull.body, body, offer.description)
    return fields
