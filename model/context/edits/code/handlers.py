"""Errors that are now caught or no longer are, and labels that a case gains or loses."""

from patchexplainer.model.context.edits.code.parts import MAX_QUOTE, only_in, quote
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Action, Edit

_ERROR_TYPES = ("catch_type", "exceptions", "type_list", "user_type")
_LISTS = ("catch_type", "exceptions", "type_list", "tuple", "group", "expression_list")
_PATTERNS = ("match_pattern", "or_pattern", "case_pattern", "union_pattern", "alternative_pattern")


def handler(site: Site) -> Edit | None:
    """A handler that comes or goes, alone or with a `try` around statements that were there."""
    difference = site.difference
    if difference.form in ("wrapped", "unwrapped"):
        wrapper, action = difference.wrapper
        handlers = [child for child in wrapper.children if child.role == "catch"]
    else:
        action = site.action
        handlers = [site.lone] if site.lone and site.lone.role == "catch" else []
    errors = [error for each in handlers for error in _errors(each)]
    if not handlers or any(map(site.moves.has, errors or handlers)):
        return None
    return _guard(site, action, "catches", errors)


def alternative(site: Site) -> Edit | None:
    """`except A` against `except (A, B)`, or `case 1` against `case 1, 2`."""
    for old, new in site.pairs():
        if old.role == new.role == "catch":
            what, before, after = "catches", _errors(old), _errors(new)
        elif old.field == new.field == "label":
            what, before, after = "handles", _alternatives(old), _alternatives(new)
        else:
            continue
        gained, lost = only_in(after, before), only_in(before, after)
        if before and after and bool(gained) != bool(lost):
            if any(map(site.moves.has, gained or lost)):
                return None
            return _guard(site, "added" if gained else "removed", what, gained or lost)
    return None


def _guard(site: Site, action: Action, what: str, found: list[Piece]) -> Edit | None:
    texts = [quote(piece) for piece in found]
    condition = ", ".join(texts)
    if not all(map(site.shows, texts)) or len(condition) > MAX_QUOTE:
        return None
    return site.edit("guard", action, what=what, condition=condition)


def _errors(handler: Piece) -> list[Piece]:
    """The types that a handler names. One that names none catches everything."""
    head = [part for part in handler.parts if part.role != "block"]
    if handler.kind == "except_clause" and head:
        return _alternatives(head[0].parts[0] if head[0].kind == "as_pattern" else head[0])
    if cases := [c for part in handler.parts for c in part.children if c.kind == "case_clause"]:
        return [case.children[0] for case in cases]  # Scala
    inner = (piece for part in head for piece in part.inward())
    typed = next((p for p in inner if p.kind in _ERROR_TYPES or p.field in ("type", "error")), None)
    return _alternatives(typed) if typed and typed.kind != "type_annotation" else []


def _alternatives(piece: Piece) -> list[Piece]:
    has_guard = any(child.kind in ("if", "if_clause") for child in piece.children)
    if piece.kind not in (*_LISTS, *_PATTERNS) or has_guard or not piece.parts:
        return [piece]
    return [each for part in piece.parts for each in _alternatives(part)]
