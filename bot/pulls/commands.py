"""Carry out slash commands. A job may be cut off at any line and run again."""

from dataclasses import replace

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import GivenCommand, PullRef
from patchexplainer.bot.github.pull import LONGEST, Pull, plain, repository_path
from patchexplainer.bot.github.slash_commands import USAGE, is_outdated
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.explain import options_of
from patchexplainer.bot.pulls.lost_edits import restore_lost_edits
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Application, Edit, State
from patchexplainer.model.text.body import (
    apply_description,
    edited,
    unedited,
    with_seals,
    without_ours,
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
    _resolve_interrupted_apply(visit.pull, state)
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
            return await _undo(visit)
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
    values = {name: edit.after for name, edit in fields.items()}
    basis = policy.basis(_edited(pull, values), state)
    state.applying = Application(order.command, order.comment, fields, basis)
    await visit.edit(values)
    _finish(state)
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


def _resolve_interrupted_apply(pull: Pull, state: State) -> None:
    """Find out whether an edit that was cut off reached GitHub."""
    if not (applying := state.applying):
        return
    if any(_has_arrived(edit, getattr(pull, name)) for name, edit in applying.edits.items()):
        _finish(state)
        _record(state, applying.command, applying.comment, "")
    state.applying = None


def _has_arrived(edit: Edit, current: str) -> bool:
    def seals(body: str) -> set[str]:
        body = with_seals(body, edit.text)
        return unedited(body) | edited(body)

    new = seals(edit.after) - seals(edit.before)
    return plain(current) == plain(edit.after) or not new.isdisjoint(seals(current))


def _finish(state: State) -> None:
    """Record an applied suggestion, so that `/explain undo` can take it back."""
    applying, state.applying = state.applying, None
    if not applying or not state.advice:
        return
    for name, edit in applying.edits.items():
        earlier = state.edits.get(name)
        # After several applications, undo goes back to what the author wrote.
        theirs = _restore(name, edit.before, earlier) if earlier else edit.before
        state.edits[name] = replace(edit, before=theirs)
    # Our own edit does not make the rest of the suggestion stale.
    state.advice = replace(state.advice, basis=applying.basis)


async def _undo(visit: Visit) -> str:
    pull, state = visit.pull, visit.state
    edits = state.edits
    if "body" not in edits and unedited(pull.body):  # a restored edit brought our block back
        edits = edits | {"body": Edit(without_ours(pull.body), pull.body, "")}
    if not edits:
        return "There was nothing to undo."
    restored = {name: _restore(name, getattr(pull, name), edit) for name, edit in edits.items()}
    changes = {name: text for name, text in restored.items() if text != getattr(pull, name)}
    if changes:
        await visit.edit(changes)
        if state.advice and state.advice.basis == policy.basis(pull, state):
            state.advice = replace(state.advice, basis=policy.basis(_edited(pull, changes), state))
    state.edits = {}
    kept = [name for name, edit in edits.items() if _is_reworded(name, restored[name], edit)]
    return f"Left what someone has edited since in the {' and '.join(kept)}." if kept else ""


def _restore(name: str, current: str, edit: Edit) -> str:
    """The text without our edit, but with all that a person has written since."""
    if plain(current) == plain(edit.after):
        return edit.before
    return current if name == "title" else without_ours(with_seals(current, edit.text))


def _is_reworded(name: str, restored: str, edit: Edit) -> bool:
    if name == "title":
        return plain(restored) != plain(edit.before)
    return bool(edited(restored) - edited(edit.before))


def _edited(pull: Pull, values: dict[str, str]) -> Pull:
    return replace(pull, title=values.get("title", pull.title), body=values.get("body", pull.body))
