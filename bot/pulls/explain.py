"""Bring our review on one pull request up to date. Running it twice changes nothing."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.pull import Pull
from patchexplainer.bot.logs import log
from patchexplainer.bot.pulls import check_run, filling, findings, outcomes, policy
from patchexplainer.bot.pulls.adviser import Adviser
from patchexplainer.bot.pulls.comment import (
    ASK_FOR_DESCRIPTION,
    FINDINGS_MARKER,
    led_by,
    render,
    render_findings,
    render_list,
    render_note,
    render_sources,
)
from patchexplainer.bot.pulls.labels import LabelCache, Labelling, offer_labels
from patchexplainer.bot.pulls.options import Options, file_of, located, read_files
from patchexplainer.bot.pulls.options_yaml import Mistake
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Advice, State

REMEMBERED_TITLES = 20
PATIENCE_SECONDS = 5.0  # how long findings wait for a model, to go out in one write with its answer
GAVE_UP = "Could not make a suggestion for the latest changes. `/explain` tries again."
NOTHING_TO_ADD = "Nothing to add to this title and description."
PUT_RIGHT = "The earlier findings no longer apply."
NONE_BETTER = "No description to suggest beside the one that is there."
LEFT_OVER = "What was applied may no longer fit the change. `/explain undo` takes it back."


@dataclass(frozen=True, slots=True)
class Answer:
    """What the review should say. One not `worth_a_review` only replaces an earlier text."""

    text: str
    worth_a_review: bool
    offer: policy.Offer = policy.Offer()
    is_filler: bool = False  # it only says that there is nothing to say, so findings replace it


def options_of(pull: Pull) -> tuple[Options, list[Mistake]]:
    """The options to act on, and the mistakes in them.

    What cannot be read may have told us to keep out, so any mistake stops our unasked edits. One in
    the organisation's file stops unasked reviews too, or it would be told in every repository.
    """
    reading = read_files(pull.options, pull.defaults)
    held: dict[str, object] = {}
    if reading.mistakes:
        held |= {"fill_empty_body": False, "labels": "off"}
    if any(mistake.is_inherited for mistake in reading.mistakes):
        held["when"] = "asked"
    return reading.options.model_copy(update=held), reading.mistakes


async def explain(visit: Visit, adviser: Adviser, labels: LabelCache) -> None:
    options, _ = options_of(visit.pull)
    await findings.examine(visit, adviser, options, gates=options.check.run)
    await check_run.conclude(visit, options)
    if visit.pull.writable:
        body = visit.pull.body
        answer = await compose(visit, adviser)
        if visit.pull.body != body:  # we filled it in
            await check_run.conclude(visit, options)
        await deliver(visit, _with_labels(answer, await offer_labels(visit, labels, options)))
    outcomes.note_findings(visit.pull, options, visit.state)
    outcomes.note_fill(visit.pull, visit.state)
    visit.state.title, visit.state.status = visit.pull.title, visit.pull.status
    visit.state.wording = policy.wording(visit.pull)
    await visit.save()


async def give_up(visit: Visit) -> None:
    """No earlier suggestion may pass for one on the new commits, and no check may stay open."""
    await check_run.conclude(visit, options_of(visit.pull)[0])
    answer = with_findings(visit, Answer(render_note(GAVE_UP), visit.state.insist))
    await visit.publish(answer.text, create=answer.worth_a_review)


async def compose(visit: Visit, adviser: Adviser) -> Answer:
    """Call `findings.examine` first."""
    pull, state = visit.pull, visit.state
    options, mistakes = options_of(pull)
    if mistakes:
        error = "; ".join(map(located, mistakes))
        log.warning("wrong options", extra={"pull": str(pull.ref), "error": error})
    if not policy.reason_for_no_review(pull, options, state):
        asking = asyncio.ensure_future(_ask_models(visit, adviser, options, bool(mistakes)))
        try:
            await asyncio.wait([asking], timeout=PATIENCE_SECONDS)
            if not asking.done() or asking.exception():
                await _show_findings_alone(visit)
            await asking
        finally:
            asking.cancel()
        await visit.save()
        if await filling.fill(visit, options):
            await _read_again(visit, adviser, options)
    answer = with_findings(visit, _suggestion(visit, adviser, options, mistakes))
    return _with_fill_note(visit, adviser, options, answer)


def _with_fill_note(visit: Visit, adviser: Adviser, options: Options, answer: Answer) -> Answer:
    pull, state = visit.pull, visit.state
    if not (note := filling.note(pull, options, state, commands=adviser.commands)):
        return answer
    text = led_by("", [note], answer.text * (not answer.is_filler))
    if not answer.offer and (source := filling.source(pull, state)):  # an offer names its own
        text += f"\n{render_sources(source, description=True)}"
    return Answer(text, True, answer.offer)


def _with_labels(answer: Answer, labels: Labelling) -> Answer:
    if not labels.line:
        return answer
    text = f"{MARKER if answer.is_filler else answer.text.rstrip()}\n\n{labels.line}\n"
    return Answer(text, answer.worth_a_review or labels.worth_a_review, answer.offer)


def with_findings(visit: Visit, answer: Answer) -> Answer:
    pull, state = visit.pull, visit.state
    options, _ = options_of(pull)
    found = render_findings(findings.to_show(pull, options, state), f"{pull.url}/files")
    is_told = state.lacks_checks and not policy.reason_for_no_review(pull, options, state)
    if not (found or is_told):
        return answer
    text = led_by(found, [check_run.NO_PERMISSION] * is_told, answer.text * (not answer.is_filler))
    return Answer(text, True, answer.offer)


async def _ask_models(visit: Visit, adviser: Adviser, options: Options, is_wrong: bool) -> None:
    pull, state = visit.pull, visit.state
    is_stale = state.insist or not state.advice or state.advice.basis != policy.basis(pull, state)
    is_wanted = not (policy.reason_for_silence(pull, options, state) or (is_wrong and state.insist))
    auditing = asyncio.ensure_future(findings.ask_model(pull, state, adviser, options))
    try:
        if is_stale and is_wanted:
            state.advice = await _advise(pull, options, state, adviser)
        await auditing
    finally:
        auditing.cancel()


async def _read_again(visit: Visit, adviser: Adviser, options: Options) -> None:
    """After a fill, the body holds our text, or that of an author who typed at that moment."""
    pull, state = visit.pull, visit.state
    await findings.examine(visit, adviser, options, gates=options.check.run)
    await findings.ask_model(pull, state, adviser, options)
    if state.advice and state.advice.basis != policy.basis(pull, state):
        state.advice = await _advise(pull, options, state, adviser)
    await visit.save()


async def _show_findings_alone(visit: Visit) -> None:
    """While a model is slow or down, findings still come and go."""
    answer = with_findings(visit, Answer(render_note(PUT_RIGHT), False, is_filler=True))
    review = visit.pull.review
    if answer.worth_a_review or (review and FINDINGS_MARKER in review.body):
        with suppress(Refused):  # the final write meets it again, and its caller knows what to do
            await visit.publish(answer.text, create=answer.worth_a_review)
        visit.state.review = visit.pull.review.id if visit.pull.review else None
        outcomes.note_findings(visit.pull, options_of(visit.pull)[0], visit.state)
        await visit.save()


def _suggestion(
    visit: Visit, adviser: Adviser, options: Options, mistakes: list[Mistake]
) -> Answer:
    pull, state = visit.pull, visit.state
    if any(each.is_inherited for each in mistakes) and pull.status == "OPEN" and not state.off:
        return Answer(_render_mistakes(mistakes), state.insist)
    if reason := policy.reason_for_silence(pull, options, state):
        if pull.status != "OPEN":
            return Answer(render_note(reason), False)
        return Answer(
            render_note(f"{state.notice} {reason}".strip()),
            state.insist,
            is_filler=not state.notice,
        )
    if mistakes and state.insist:
        return Answer(_render_mistakes(mistakes), True)
    suggestion = state.advice.suggestion if state.advice else None
    offer = policy.offer(pull, options, state)
    remark = _without_description(pull, state) if policy.has_no_description(options, state) else ""
    worth_a_review = bool(offer) or remark == ASK_FOR_DESCRIPTION
    if mistakes:  # reported only where there would have been a review anyway
        return Answer(_render_mistakes(mistakes), worth_a_review)
    if not suggestion or not offer:
        note = f"{state.notice} {_closing_line(pull, state, remark)}".strip()
        return Answer(
            render_note(note), state.insist or worth_a_review, is_filler=note == NOTHING_TO_ADD
        )
    text = render(
        suggestion,
        title=bool(offer.title),
        description=bool(offer.description),
        commands=adviser.commands,
        files_url=f"{pull.url}/files",
        remark=remark,
        is_filled_in=bool(filling.source(pull, state)),
    )
    if state.notice:
        text = render_note(state.notice) + text.removeprefix(f"{MARKER}\n")
    return Answer(text, True, offer)


def _render_mistakes(mistakes: list[Mistake]) -> str:
    files = {file_of(mistake) for mistake in mistakes}
    if len(files) > 1:
        return render_list("No suggestion, because of these mistakes:", map(located, mistakes))
    opening, texts = (
        f"No suggestion, because {files.pop()} has",
        [*dict.fromkeys(map(str, mistakes))],
    )
    if len(texts) == 1:
        return render_note(f"{opening} a mistake: {texts[0]}.")
    return render_list(f"{opening} {len(texts)} mistakes:", texts)


async def deliver(visit: Visit, answer: Answer) -> None:
    state = visit.state
    shown = await visit.publish(answer.text, create=answer.worth_a_review)
    state.review = visit.pull.review.id if visit.pull.review else None
    state.insist = False
    if answer.offer and state.advice:
        state.advice = replace(state.advice, shown=state.advice.shown or shown)
        state.offered = True
        outcomes.note_offer(state, answer.offer)
        if answer.offer.title and answer.offer.title not in state.offered_titles:
            state.offered_titles = [*state.offered_titles, answer.offer.title][-REMEMBERED_TITLES:]
    await visit.shrink_spares()


async def _advise(pull: Pull, options: Options, state: State, adviser: Adviser) -> Advice:
    snapshot, suggestion = await adviser.snapshot(policy.as_written(pull, state)), None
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
    if "description" in _applied_on_request(pull, state):
        return LEFT_OVER
    if advice and advice.suggestion and advice.suggestion.description.improves:
        return ASK_FOR_DESCRIPTION
    return NONE_BETTER if advice and advice.insisted else ""


def _applied_on_request(pull: Pull, state: State) -> list[str]:
    """A body that we filled in has a note of its own."""
    parts = policy.applied_parts(pull, state)
    return [part for part in parts if part == "title" or not policy.holds_fill(pull, state)]


def _closing_line(pull: Pull, state: State, remark: str) -> str:
    """The whole review, when nothing is on offer."""
    applied = _applied_on_request(pull, state)
    if not (state.advice and state.advice.suggestion):
        if applied:
            return LEFT_OVER
        return "No suggestion: this pull request changes nothing, or only ignored paths."
    if applied and remark != LEFT_OVER:
        return f"Applied. `/explain undo` takes it back. {remark}".strip()
    return remark or NOTHING_TO_ADD
