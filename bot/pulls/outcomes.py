"""Note what becomes of our suggestions and findings, for `status` and the metrics. No I/O.

Each note sets a flag in the pull request's state, so a job that runs twice counts nothing twice.
"""

from collections.abc import Collection

from patchexplainer.bot.github.pull import Pull
from patchexplainer.bot.pulls import findings, policy
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.store.state import Outcome, State, Subject, Writer
from patchexplainer.model.text.body import has_ours


def _writer(state: State, field: str) -> Writer:
    """Who wrote the stored suggestion's "title" or "body"."""
    if not (suggestion := state.advice and state.advice.suggestion):
        return "built-in"
    by_chat = {"title": suggestion.title_by_chat, "body": suggestion.description.source == "model"}
    return "chat" if by_chat[field] else "built-in"


def note_offer(state: State, offer: policy.Offer) -> None:
    if offer.title:
        _outcome(state, _writer(state, "title"), "title")
    if offer.description:
        _outcome(state, _writer(state, "body"), "body")


def note_written(state: State, field: str, *, is_fill: bool) -> None:
    subject: Subject = "fill" if is_fill else "title" if field == "title" else "body"
    # A body is filled once, whoever then keeps it current.
    if not (is_fill and any(each.subject == "fill" for each in state.outcomes)):
        outcome = _outcome(state, _writer(state, field), subject)
        outcome.taken, outcome.undone = True, False


def note_undone(state: State, fields: Collection[str]) -> None:
    """An undo goes back to the author's text, so it takes back what either writer had applied."""
    for outcome in state.outcomes:
        if outcome.subject in fields and outcome.taken:
            outcome.undone = True


def note_fill(pull: Pull, state: State) -> None:
    """Whether what we filled in is gone, be it by an undo or by hand."""
    for outcome in state.outcomes:
        if outcome.subject == "fill":
            outcome.undone = not has_ours(pull.body)


def note_findings(pull: Pull, options: Options, state: State) -> None:
    """Call it once the review and the check run are up to date.

    Findings are told apart by rule. By quote, rewording a false sentence would count as mending it.
    """
    if not (checked := findings.current(pull, state)):
        return
    by_model = checked.by_model or ()
    shown = findings.to_show(pull, options, state) if pull.writable and pull.review else []
    if state.concluded and options.check.run:
        shown += findings.to_gate(pull, options, state)
    for each in shown:
        _outcome(state, "chat" if each in by_model else "built-in", "finding", each.rule, each.kind)
    standing = {each.rule for each in (*checked.findings, *by_model)}
    has_looked = {"built-in": not checked.is_ignored, "chat": checked.is_audited}
    for outcome in (each for each in state.outcomes if each.subject == "finding"):
        is_on = {outcome.rule, outcome.kind}.isdisjoint(options.preferences.disabled)
        if outcome.rule in standing:
            outcome.taken = False
        elif is_on and has_looked[outcome.writer]:
            outcome.taken = True


def _outcome(
    state: State, writer: Writer, subject: Subject, rule: str = "", kind: str = ""
) -> Outcome:
    for outcome in state.outcomes:
        if (outcome.writer, outcome.subject, outcome.rule) == (writer, subject, rule):
            return outcome
    state.outcomes.append(Outcome(writer, subject, rule, kind))
    return state.outcomes[-1]
