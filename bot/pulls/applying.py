"""Write a suggestion into a pull request, and take it back. A job may be cut off at any line."""

from dataclasses import replace

from patchexplainer.bot.github.pull import Pull, plain
from patchexplainer.bot.pulls import outcomes, policy
from patchexplainer.bot.pulls.visit import Visit
from patchexplainer.bot.store.state import Application, Edit, State
from patchexplainer.model.text.body import edited, unedited, with_seals, without_ours


async def apply(visit: Visit, edits: dict[str, Edit], command: str = "", comment: int = 0) -> None:
    """Follow it with `restore_lost_edits`."""
    values = {name: edit.after for name, edit in edits.items()}
    basis = policy.basis(_edited(visit.pull, values), visit.state)
    visit.state.applying = Application(command, comment, edits, basis)
    await visit.edit(values)
    _finish(visit.state)


def resolve_interrupted(pull: Pull, state: State) -> Application | None:
    """Find out whether an edit that was cut off reached GitHub, and give it if so."""
    applying = state.applying
    edits = applying.edits if applying else {}
    if any(_has_arrived(edit, getattr(pull, name)) for name, edit in edits.items()):
        _finish(state)
        return applying
    state.applying = None
    return None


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
        state.was_filled |= bool(edit.filled_at)
        outcomes.note_written(state, name, is_fill=bool(edit.filled_at))
    # Our own edit does not make the rest of the suggestion stale.
    state.advice = replace(state.advice, basis=applying.basis)


async def undo(visit: Visit) -> str:
    """Gives what could not be taken back, or nothing."""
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
    outcomes.note_undone(state, edits.keys() - kept)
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
