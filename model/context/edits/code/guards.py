"""A branch that comes or goes: an `if`, a case, or an `if` around statements that were there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from patchexplainer.model.context.edits.code.parts import (
    MAX_QUOTE,
    as_call,
    binding,
    callee,
    quote,
    spelled,
)
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.roles import BRANCHES, EXITS
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Action, Edit

_MAX_STATEMENTS = 3  # in a branch that one outcome can stand for
_LOOSE_OPERATORS = b"or || ?? ? ?: if = :=".split()


def guard(site: Site) -> Edit | None:
    piece = site.lone
    if piece is None or not piece.children or piece.role not in ("choice", "arm", "case"):
        return None
    if piece.role == "arm" and site.difference.new_parent.role != "choice":
        return None  # an `elif` that has lost its `if`
    arm = piece.children[0] if piece.role == "choice" else piece
    if arm.role == "else" or site.moves.is_reworded(site.difference, arm):
        return None
    if edit := _branch(site, arm, site.action):
        is_whole = len(piece.children) == 1 or piece is arm
        return _telling(edit, arm, whole=is_whole)
    return None


def wrapping(site: Site) -> Edit | None:
    """Statements that were there now run under a condition, or no longer do."""
    difference = site.difference
    wrapper, action = difference.wrapper
    held = difference.old if action == "added" else difference.new
    if wrapper.role != "choice" or len(wrapper.children) > 2 or not wrapper.child("arm"):
        return None
    if site.moves.is_reworded(site.difference, arm := wrapper.children[0]):
        return None
    if not any(statement.twin for statement in arm.children[1].children):
        edit = _branch(site, arm, action)
        return edit and _telling(edit, arm, whole=True)
    if not site.shows(condition := _condition(arm)):
        return None
    run = quote(*held) if len(held) == 1 and held[0].role not in BRANCHES else ""
    edit = site.edit("guard", action, what="runs", condition=condition)
    edit = _with_form(edit, run if site.shows(run) else "")
    return edit if len(wrapper.children) == 1 else _with_rows(edit, arm.rows)


def _branch(site: Site, arm: Piece, action: Action) -> Edit | None:
    arms, body = [arm], arm.children[1].children
    while len(body) == 1 and body[0].role == "choice" and len(body[0].children) == 1:
        arms.append(body[0].children[0])
        body = arms[-1].children[1].children
    condition = _condition(arm)
    if not site.shows(condition):
        return None
    what, form = _outcome(body)
    around = _conditions_around(arm, what)
    if action == "removed" and around is not None:
        around = []  # what no longer happens does not happen under the outer conditions either
    whole = _joined([*around, *arms]) if around is not None and arm.role == "arm" else ""
    if what == "handles" or not site.shows(whole):
        what, whole = "handles", condition
        form = quote(*body) if len(body) == len(arms) == 1 and _is_plain(body) else ""
    edit = site.edit("guard", action, what=what, condition=whole)
    return _with_form(edit, form if site.shows(form) else "")


def _condition(arm: Piece) -> str:
    test = arm.children[0]
    text = quote(test)
    if arm.kind != "unless" or not text:
        return text
    if any(mark in text for mark in " |&^=<>"):
        return f"!({text})"
    return text[1:] if text.startswith("!") else f"!{text}"


def _joined(arms: Sequence[Piece]) -> str:
    """The condition under which all the arms run, each within the one before."""
    texts = [_condition(arm) for arm in arms]
    if len(arms) == 1:
        return texts[0]
    if not all(texts) or any(";" in text or text.startswith("#") for text in texts):
        return ""
    loose = [arm.kind != "unless" and _is_loose(arm.children[0]) for arm in arms]
    bracketed = (f"({t})" if is_loose else t for t, is_loose in zip(texts, loose, strict=True))
    return text if len(text := spelled("and", arms[0]).join(bracketed)) <= MAX_QUOTE else ""


def _is_loose(test: Piece) -> bool:
    """Whether its operator binds less tightly than `and`."""
    return any(child.key in _LOOSE_OPERATORS for child in test.children)


def _conditions_around(arm: Piece, outcome: str) -> list[Piece] | None:
    """The arms around one, outermost first. None where more than their conditions decide."""
    found: list[Piece] = []
    for piece in takewhile(lambda outer: not outer.is_definition, arm.outward()):
        is_later_arm = piece.role == "arm" and piece.parent and piece.parent.children[0] != piece
        # A Ruby block serves as a loop's body, and `return` in it leaves the method.
        is_callback = piece.role == "closure" and piece.kind not in ("do_block", "block")
        is_caught = outcome == "raises" and piece.child("catch")
        if is_later_arm or is_callback or is_caught or piece.role in ("else", "case", "catch"):
            return None
        if piece.role == "arm" and piece is not arm:
            found.insert(0, piece)
    return found


def _is_plain(body: Sequence[Piece]) -> bool:
    inner = (piece for statement in body for piece in statement.inward())
    return len(body) <= _MAX_STATEMENTS and not any(piece.role in BRANCHES for piece in inner)


def _outcome(body: Sequence[Piece]) -> tuple[str, str]:
    """What a branch does, and with what."""
    if not body or not _is_plain(body):
        return "handles", ""
    last = body[-1]
    if last.role == "raises":
        return "raises", _raised(last)
    if last.role in EXITS:
        return last.role, quote(*last.parts) if last.role == "returns" else ""
    if len(body) == 1 and (call := as_call(last)) and callee(call):
        return "calls", quote(call) or callee(call)
    if len(body) == 1 and (bound := binding(last)) and quote(bound[0]):
        return "sets", quote(last) or quote(bound[0])
    return "handles", ""


def _raised(statement: Piece) -> str:
    """The error's type, or else the expression."""
    given = statement.child("arguments")
    error = next(iter(given.parts if given else statement.parts), None)
    if error is None:
        return ""
    name = callee(error) if error.role == "call" else ""
    return name if name.rpartition(".")[2][:1].isupper() else quote(error)


def _telling(edit: Edit, arm: Piece, *, whole: bool) -> Edit:
    """Of a long branch only the condition is told, and of an `if` with an `else` one arm."""
    is_long = len(arm.rows) > _MAX_STATEMENTS and not _is_plain(arm.children[1].children)
    if edit.what == "handles" and is_long:
        return _with_rows(edit, arm.children[0].rows)
    return edit if whole else _with_rows(edit, arm.rows)


def _with_rows(edit: Edit, rows: range) -> Edit:
    lines = ((rows.start + 1, rows.stop),)
    is_added = edit.action == "added"
    return replace(edit, new_lines=lines) if is_added else replace(edit, old_lines=lines)


def _with_form(edit: Edit, form: str) -> Edit:
    return replace(edit, new=form) if edit.action == "added" else replace(edit, old=form)
