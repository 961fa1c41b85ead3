"""Keep the findings on a pull request's own text up to date, and choose those to show."""

from dataclasses import replace

from patchexplainer.bot.github.pull import Pull
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.adviser import Adviser
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Checked, State
from patchexplainer.model.check import as_shown
from patchexplainer.model.errors import ModelError
from patchexplainer.model.records import Finding, Snapshot

_MOST_KEPT = 50


async def examine(visit: Visit, adviser: Adviser, options: Options, *, gates: bool) -> None:
    """Run the rules, if the review would show their findings, or a check that `gates` a merge."""
    pull, state = visit.pull, visit.state
    is_shown = pull.writable and not policy.reason_for_no_review(pull, options, state)
    is_wanted = is_shown or (gates and not policy.reason_to_skip(pull, options))
    if not is_wanted or (current(pull, state) and not state.insist):
        return
    snapshot = await _snapshot(pull, state, adviser)
    is_ignored = policy.only_ignored_paths(snapshot.files, options)
    is_read = snapshot.files and (state.asked or not is_ignored)
    found = await adviser.check(snapshot, options.preferences) if is_read else []
    basis = policy.text_basis(pull)
    state.checked = Checked(basis, tuple(found[:_MOST_KEPT]), is_ignored, snapshot.left_out)
    await visit.save()


def current(pull: Pull, state: State) -> Checked | None:
    """The last check, if it was of the pull request as it now is."""
    checked = state.checked
    return checked if checked and checked.basis == policy.text_basis(pull) else None


async def ask_model(pull: Pull, state: State, adviser: Adviser, options: Options) -> None:
    """Add what a trusted chat model finds. If it fails, the rules' findings stand alone."""
    checked = current(pull, state)
    if not checked or checked.by_model is not None or (checked.is_ignored and not state.asked):
        return
    found: list[Finding] | None = None
    if state.asked or {"unsupported", "untold"}.intersection(options.check.volunteer):
        snapshot = await _snapshot(pull, state, adviser)
        try:
            found = await adviser.audit(snapshot, options.preferences)
        except ModelError as error:
            about = {"pull": str(pull.ref), "error": summarise(error)}
            log.warning("no findings from the model", extra=about)
    state.checked = replace(
        checked, by_model=tuple((found or ())[:_MOST_KEPT]), is_audited=found is not None
    )


def to_show(pull: Pull, options: Options, state: State) -> list[Finding]:
    """Those that the review holds: the volunteered kinds, or all once someone has asked."""
    if not (checked := current(pull, state)) or policy.reason_for_no_review(pull, options, state):
        return []
    found = (*checked.findings, *(checked.by_model or ()))
    return [each for each in found if state.asked or each.kind in options.check.volunteer]


def to_gate(pull: Pull, options: Options, state: State) -> tuple[Finding, ...]:
    """Those that fail a check. A model's never do: it may be down, or answer otherwise."""
    checked = current(pull, state)
    if not checked or checked.is_ignored or policy.reason_to_skip(pull, options):
        return ()
    return checked.findings


async def _snapshot(pull: Pull, state: State, adviser: Adviser) -> Snapshot:
    return as_shown(await adviser.snapshot(policy.as_written(pull, state)), pull.title, pull.body)
