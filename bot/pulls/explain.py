"""Bring our review on one pull request up to date. Running it twice changes nothing."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.pull import Pull
from patchexplainer.bot.logs import log
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.comment import ASK_FOR_DESCRIPTION, render, render_list, render_note
from patchexplainer.bot.pulls.options import PATH, Options, OptionsError, read_options
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Advice, State
from patchexplainer.model.records import Preferences, Snapshot, Suggestion

REMEMBERED_TITLES = 20
NONE_BETTER = "No description to suggest beside the one that is there."
LEFT_OVER = "What was applied may no longer fit the change. `/explain undo` takes it back."


@dataclass(frozen=True, slots=True)
class Adviser:
    """How a suggestion is made: the App and the Action differ only in these."""

    read: Callable[[Pull], Awaitable[Snapshot]]
    suggest: Callable[[Pull, Snapshot, Preferences], Awaitable[Suggestion]]
    commands: bool = True


@dataclass(frozen=True, slots=True)
class Answer:
    """What the review should say. One not `worth_a_review` only replaces an earlier text."""

    text: str
    worth_a_review: bool
    offer: policy.Offer = policy.Offer()


def options_of(pull: Pull) -> tuple[Options, list[str]]:
    """The options as far as they can be read, and the mistakes in them."""
    try:
        return read_options(pull.options), []
    except OptionsError as error:
        return error.usable, error.mistakes


async def explain(visit: Visit, adviser: Adviser) -> None:
    if visit.pull.writable:
        await deliver(visit, await compose(visit, adviser))
    visit.state.title, visit.state.status = visit.pull.title, visit.pull.status
    visit.state.wording = policy.wording(visit.pull)
    await visit.save()


async def compose(visit: Visit, adviser: Adviser) -> Answer:
    pull, state = visit.pull, visit.state
    options, mistakes = options_of(pull)
    if mistakes:
        log.warning("wrong options", extra={"pull": str(pull.ref), "error": "; ".join(mistakes)})
    if reason := policy.reason_for_silence(pull, options, state):
        if pull.status != "OPEN":
            return Answer(render_note(reason), False)
        return Answer(render_note(f"{state.notice} {reason}".strip()), state.insist)
    if mistakes and state.insist:
        return Answer(_render_mistakes(mistakes), True)
    if state.insist or not state.advice or state.advice.basis != policy.basis(pull, state):
        state.advice = await _advise(pull, options, state, adviser)
        await visit.save()
    suggestion, offer = state.advice.suggestion, policy.offer(pull, options, state)
    remark = _without_description(pull, state) if policy.has_no_description(options, state) else ""
    worth_a_review = bool(offer) or remark == ASK_FOR_DESCRIPTION
    if mistakes:  # reported only where there would have been a review anyway
        return Answer(_render_mistakes(mistakes), worth_a_review)
    if not suggestion or not offer:
        note = f"{state.notice} {_closing_line(pull, state, remark)}".strip()
        return Answer(render_note(note), state.insist or worth_a_review)
    text = render(
        suggestion,
        title=bool(offer.title),
        description=bool(offer.description),
        commands=adviser.commands,
        files_url=f"{pull.url}/files",
        remark=remark,
    )
    if state.notice:
        text = render_note(state.notice) + text.removeprefix(f"{MARKER}\n")
    return Answer(text, True, offer)


def _render_mistakes(mistakes: list[str]) -> str:
    opening = f"No suggestion, because `{PATH}` has"
    if len(mistakes) == 1:
        return render_note(f"{opening} a mistake: {mistakes[0]}.")
    return render_list(f"{opening} {len(mistakes)} mistakes:", mistakes)


async def deliver(visit: Visit, answer: Answer) -> None:
    state = visit.state
    shown = await visit.publish(answer.text, create=answer.worth_a_review)
    state.review = visit.pull.review.id if visit.pull.review else None
    state.insist = False
    if answer.offer and state.advice:
        state.advice = replace(state.advice, shown=state.advice.shown or shown)
        state.offered = True
        if answer.offer.title and answer.offer.title not in state.offered_titles:
            state.offered_titles = [*state.offered_titles, answer.offer.title][-REMEMBERED_TITLES:]
    await visit.shrink_spares()


async def _advise(pull: Pull, options: Options, state: State, adviser: Adviser) -> Advice:
    snapshot, suggestion = await adviser.read(policy.as_written(pull, state)), None
    if snapshot.files and (state.asked or not policy.only_ignored_paths(snapshot.files, options)):
        suggestion = await adviser.suggest(pull, snapshot, policy.preferences(pull, options, state))
    advice, earlier = Advice(policy.basis(pull, state), suggestion, state.insist), state.advice
    # A command that was given before an edit is refused, even if the suggestion stays the same.
    is_edited = state.wording not in ("", policy.wording(pull))
    if earlier and _wording(earlier) == _wording(advice) and not is_edited:
        return replace(advice, shown=earlier.shown)
    return advice


def _wording(advice: Advice) -> tuple[object, ...]:
    if not (suggestion := advice.suggestion):
        return ()
    description = suggestion.description
    return suggestion.title, description.text, description.improves or advice.insisted


def _without_description(pull: Pull, state: State) -> str:
    """What the review says when the writer has no description to offer."""
    advice = state.advice
    if "description" in policy.applied_parts(pull, state):
        return LEFT_OVER
    if advice and advice.suggestion and advice.suggestion.description.improves:
        return ASK_FOR_DESCRIPTION
    return NONE_BETTER if advice and advice.insisted else ""


def _closing_line(pull: Pull, state: State, remark: str) -> str:
    """The whole review, when nothing is on offer."""
    applied = policy.applied_parts(pull, state)
    if not (state.advice and state.advice.suggestion):
        if applied:
            return LEFT_OVER
        return "No suggestion: this pull request changes nothing, or only ignored paths."
    if applied and remark != LEFT_OVER:
        return f"Applied. `/explain undo` takes it back. {remark}".strip()
    return remark or "Nothing to add to this title and description."
