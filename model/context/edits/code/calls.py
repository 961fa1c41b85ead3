"""A call that comes, goes or goes to another function, and the arguments of one that stays."""

from patchexplainer.model.context.edits.code.parts import (
    as_call,
    binding,
    callee,
    callee_parts,
    quote,
    quote_between,
)
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Action, Edit

_MAX_UNQUOTED_ROWS = 8
_ERROR_CHECK = b"err!=nil"


def call(site: Site) -> Edit | None:
    """A statement that is a call. Where the function is called anyway, it is only a statement."""
    piece = site.lone
    if piece is None or not piece.is_statement or site.moves.has(piece):
        return None
    called = as_call(piece) or _checked_call(piece)
    if called is None or not (name := callee(called)) or site.has_in_other_version(f"{name}("):
        return None
    if site.has_in_other_version(name) and called.version.language.name == "ruby":
        return None  # a call needs no brackets there
    text = quote(piece if as_call(piece) else called)
    if not text and (len(piece.rows) > _MAX_UNQUOTED_ROWS or _holds_code(called)):
        return None
    return site.one_sided("call", text, name=name)


def link(site: Site) -> Edit | None:
    """A call that is put into a chain, or taken out: `a.b()` against `a.b().c()`."""
    difference = site.difference
    if not len(difference.old) == len(difference.new) == 1:
        return None
    old, new = difference.old[0], difference.new[0]
    action: Action = "added" if len(new.key) > len(old.key) else "removed"
    short, long = (old, new) if action == "added" else (new, old)
    if long.role != "call" or short.role != "call" or not (head := callee_parts(long)):
        return None
    receiver = next((p for p in (head[0], *head[0].children[:1]) if p.key == short.key), None)
    text = quote_between(long, receiver.end, long.end) if receiver else ""
    if not site.shows(text) or not (name := callee(long)):
        return None
    if action == "removed" and any(
        name.encode() in piece.key for piece in new.outward() if piece.is_statement
    ):
        return None
    before, after = ("", text) if action == "added" else (text, "")
    return site.edit("call", action, name=name, old=before, new=after)


def function(site: Site) -> Edit | None:
    """The same arguments go to another function."""
    for old, new in site.pairs():
        if new.role in ("arguments", "closure") or old.role != new.role:
            break
        if new.role == "call":
            given = old.child("arguments"), new.child("arguments")
            is_same = given[0] and given[1] and given[0].key == given[1].key
            names = [quote(*callee_parts(each)) for each in (old, new)]
            if not is_same or any("(" in name for name in names) or new.kind.startswith("jsx"):
                break
            return site.two_sided("call", *names, name=names[1])
    return None


def argument(site: Site) -> Edit | None:
    difference = site.difference
    if site.action != "changed" and (name := _receiver(difference.new_parent)):
        text = quote(*difference.pieces)
        is_kept = site.is_reordering or (difference.old and _is_still_passed(site, name))
        if site.shows(text) and not is_kept:
            return site.one_sided("argument", text, name=name)
        return None
    if name := _receiver(difference.new_parent):
        old, new = quote(*difference.old), quote(*difference.new)
        return site.two_sided("argument", old, new, name=name)
    for before, after in site.pairs():
        if after.role == "closure" or after.role == "assignment":
            break
        if after.parent and (name := _receiver(after.parent)):
            return site.two_sided("argument", quote(before), quote(after), name=name)
    return None


def _receiver(holder: Piece) -> str:
    """The function that gets a list of arguments, or an object of options among them."""
    if holder.kind in ("object", "hash", "dictionary") and holder.parent:
        holder = holder.parent
    called = holder.parent
    if holder.role != "arguments" or called is None or called.role != "call":
        return ""
    name = callee(called)
    return name if called.twin and callee(called.twin) == name else ""


def _is_still_passed(site: Site, name: str) -> bool:
    """Whether another call of the function passes what this one no longer does."""
    keys = {piece.key for piece in site.difference.old}
    holder = site.other_version()
    if holder.key.count(name.encode()) < 2 or not any(key in holder.key for key in keys):
        return False
    calls = (piece for piece in holder.inward() if piece.role == "call" and callee(piece) == name)
    lists = filter(None, (each.child("arguments") for each in calls))
    return any(part.key in keys for given in lists for part in given.inward())


def _checked_call(piece: Piece) -> Piece | None:
    """In Go, a call that can fail and the `if err != nil` after it are one step."""
    if piece.role == "choice" and len(piece.children) == 1 and piece.parent:
        test = piece.children[0].children[0]
        if test.key == _ERROR_CHECK:
            earlier = [other for other in piece.parent.children if other.end <= piece.start]
            piece = earlier[-1] if earlier and not earlier[-1].twin else piece
        elif len(test.children) == 2 and test.children[1].key == _ERROR_CHECK:
            piece = test.children[0]
    bound = binding(piece) if piece.version.language.name == "go" else None
    return as_call(bound[1]) if bound and bound[0].key.endswith(b"err") else None


def _holds_code(called: Piece) -> bool:
    return any(piece.role == "block" for piece in called.inward())
