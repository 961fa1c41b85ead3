"""Write the suggested description into an empty body unasked, where a repository has opted in.

A body is filled once. It is then rewritten only for a new head, so our own edit's event leads to no
other, and only while it is exactly as we left it.
"""

from dataclasses import replace

from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.pull import LONGEST, Pull, plain
from patchexplainer.bot.github.revisions import Revision, read_revisions
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import applying, policy
from patchexplainer.bot.pulls.comment import quiet
from patchexplainer.bot.pulls.lost_edits import restore_lost_edits
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Edit, State, Write
from patchexplainer.model.records import Description, Suggestion
from patchexplainer.model.text.body import apply_description, has_ours, unedited, without_ours
from patchexplainer.model.writers.offered import offered_text

FILLED = (
    "This pull request had no description, so one was written from the change. Please check it."
)
OUTDATED = "The description that was filled in may no longer fit the change."
FOLLOWS = "It follows new pushes until someone edits it."
UNDO = "`/explain undo` takes it back."
DELETE = "If you delete it, it is not written again."
_LONG_HISTORY = 20  # edits of the body; GitHub is asked for few more, so earlier ones go unseen
_EARLIER_HEAD = "an earlier head"


async def fill(visit: Visit, options: Options) -> bool:
    """Call it once the stored suggestion is current. True if we wrote to the body."""
    pull, state = visit.pull, visit.state
    text = policy.offer(pull, options, state).description
    is_wanted = options.fill_empty_body and not policy.reason_for_silence(pull, options, state)
    if not (is_wanted and text and pull.writable):
        return False
    # An author who removed the template does not get it back, nor the people whom it mentions.
    template = pull.template if without_ours(pull.body).strip() else ""
    body = apply_description(pull.body, _inert(text), template)
    if is_following(pull, state) and plain(body) == plain(pull.body):
        state.edits["body"] = replace(state.edits["body"], text=text)
        return False
    if len(body) > LONGEST["body"] or not await _may_write(visit):
        return False
    try:
        await applying.apply(visit, {"body": Edit(pull.body, body, text, filled_at=pull.head)})
    except Refused as error:
        if error.status != 403:  # as for a fork's workflow; the description is then only offered
            raise
        log.warning("body not filled", extra={"pull": str(pull.ref), "error": summarise(error)})
        state.applying = None
        return False
    await visit.save()
    state.notice = await restore_lost_edits(visit) or state.notice
    return True


def is_following(pull: Pull, state: State) -> bool:
    edit = state.edits.get("body")
    return bool(edit and edit.filled_at and plain(edit.after) == plain(pull.body))


def source(pull: Pull, state: State) -> Suggestion | None:
    """The stored suggestion, if its description is the one that the body was filled with."""
    made = state.advice.suggestion if state.advice and policy.holds_fill(pull, state) else None
    return made if made and offered_text(made.description) == state.edits["body"].text else None


def note(pull: Pull, options: Options, state: State, *, commands: bool) -> str:
    """What the review tells the author, for as long as the body holds text that we filled in."""
    if not policy.holds_fill(pull, state) or policy.reason_for_no_review(pull, options, state):
        return ""
    text = state.edits["body"].text
    follows = options.fill_empty_body and is_following(pull, state)
    parts = [OUTDATED] if policy.has_no_description(options, state) else [FILLED, FOLLOWS * follows]
    parts.append(UNDO if commands else DELETE)
    if references := " ".join(filter(_is_references, text.split("\n"))):
        parts.append(f"References to issues are for you to add: {references}")
    return " ".join(filter(None, parts))


async def recall(visit: Visit, *, is_push: bool) -> None:
    """For the Action, which keeps no state: read from the edit history what earlier runs did.

    A run is cancelled by the next, so one may have overwritten an edit and never put it back.
    """
    pull, state = visit.pull, visit.state
    applying.resolve_interrupted(pull, state)  # an earlier try of this run
    if not state.was_filled:
        history = await _body_history(visit)
        last = next((each for each in reversed(history) if each.by_bot), None)
        if last and last.after and _is_only_ours(last.after, pull):
            head = _EARLIER_HEAD if is_push else pull.head
            state.edits["body"] = Edit(without_ours(last.after), last.after, "", filled_at=head)
            state.writes += _unchecked(visit, history[: history.index(last) + 1])
            state.was_filled = True
    state.notice = await restore_lost_edits(visit) or state.notice


def _unchecked(visit: Visit, history: list[Revision]) -> list[Write]:
    """The last revision as a write to check, if it replaced a text that we would have left."""
    if len(history) < 2 or history[-2].by_bot:
        return []
    *earlier, theirs, ours = history
    read, replaced = theirs.before or "", ours.before or ""
    is_restored = any(e.by_bot and plain(e.after or "") == plain(replaced) for e in earlier)
    if is_restored or (_is_empty(replaced, visit.pull) and not has_ours(read)):
        return []
    known = tuple(each.id for each in earlier)
    return [Write("body", read, ours.after or "", known, visit.github.clock)]


async def _may_write(visit: Visit) -> bool:
    pull, state = visit.pull, visit.state
    if is_following(pull, state):
        return state.edits["body"].filled_at != pull.head
    if state.was_filled or "body" in state.edits or not _is_empty(pull.body, pull):
        return False
    # Our text may have been there and been removed, in a time that the state does not remember.
    history = await _body_history(visit)
    texts = (text for each in history for text in (each.before, each.after))
    return len(history) < _LONG_HISTORY and not any(t is None or has_ours(t) for t in texts)


async def _body_history(visit: Visit) -> list[Revision]:
    revisions = await read_revisions(visit.github, visit.pull.ref)
    return [each for each in revisions if each.field == "body"]


def _is_empty(body: str, pull: Pull) -> bool:
    """A ticked box or a comment is already the author's word."""
    words, template = (text.replace("\ufeff", "").split() for text in (body, pull.template))
    return words in ([], template)


def _is_only_ours(body: str, pull: Pull) -> bool:
    return bool(unedited(body)) and _is_empty(without_ours(body), pull)


def _inert(text: str) -> str:
    """Nobody has read it yet, and it goes out under our name: it closes and notifies nothing."""
    return "\n".join(quiet(line) for line in text.split("\n") if not _is_references(line)).strip()


def _is_references(line: str) -> bool:
    return bool(line.strip()) and not offered_text(Description(line))
