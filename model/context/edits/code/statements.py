"""Code that no other rule reads, where it is short enough to be quoted."""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.parts import (
    as_call,
    binding,
    callee,
    quote,
    quote_between,
    words_in,
)
from patchexplainer.model.context.edits.code.pieces import Piece, squeezed
from patchexplainer.model.context.edits.code.roles import BRANCHES, EXITS
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Edit

_ENOUGH = 60  # characters; a quotation grows to this size, so that it can be understood


def annotation(site: Site) -> Edit | None:
    """A decorator, annotation or attribute, with the definition that it is on."""
    piece = site.lone
    if piece is None or piece.role != "annotation" or not site.shows(text := quote(piece)):
        return None
    edit = site.one_sided("statement", text, what="annotation")
    if not piece.is_statement or piece.parent is None:
        return edit
    # Rust's attributes stand before their item, and not in it.
    later = (p for p in piece.parent.children if p.start > piece.start and p.role != "annotation")
    item = next(later, None)
    name = item.child("name") if item and item.twin else None
    return replace(edit, owner=f"{edit.owner}.{quote(name)}".lstrip(".")) if name else None


def statement(site: Site) -> Edit | None:
    difference = site.difference
    pieces = (*difference.old, *difference.new)
    if not all(quote(piece) and piece.role != "definition" for piece in pieces):
        return None
    if site.action != "changed" and any(_lives_on(site, piece) for piece in pieces):
        return None
    if site.action != "changed" and not difference.is_inline:
        text = quote(site.lone) if site.lone else ""
        return site.one_sided("statement", text, what="statement") if words_in(text) else None
    old, new = _forms(site)
    what = _noun(difference)
    if old and new:
        return site.two_sided("statement", old, new, what=what)
    if site.action != "changed" and len(words_in(old or new)) > 1 and site.shows(old or new):
        return site.one_sided("statement", old or new, what=what)
    return None


def enclosure(site: Site) -> Edit | None:
    """A `with`, a lock or a loop around statements that were there, told by its first line."""
    wrapper, action = site.difference.wrapper
    if wrapper.role in ("choice", "try"):
        return None
    block = next(piece for piece in wrapper.inward() if piece.role == "block")
    text = quote_between(wrapper, wrapper.start, block.start).rstrip(" :{")
    if not site.shows(text) or text.count("(") != text.count(")"):
        return None
    old, new = ("", text) if action == "added" else (text, "")
    return site.edit("statement", action, what="enclosing block", old=old, new=new)


def moved(site: Site) -> Edit | None:
    """A statement that now runs before or after one that it used to follow or precede."""
    old, new = site.difference.old[0], site.difference.new[0]
    kept = [
        p for p in site.difference.new_parent.children if p.twin and p.twin.parent is old.parent
    ]
    passed = [p for p in kept if p.twin and (p.start < new.start) != (p.twin.start < old.start)]
    if not passed or new.role in ("arm", "case"):
        return None
    is_later = passed[0].start < new.start
    text, other = quote(new), _opening(passed[-1] if is_later else passed[0])
    if not (site.shows(text) and site.shows(other)):
        return None
    return site.edit(
        "statement", "moved", name=other, what="after" if is_later else "before", new=text
    )


def relocated(site: Site) -> Edit | None:
    """A statement that leaves one definition for another. Both ends give the same edit."""
    other = site.moves.counterpart(site.difference)
    if other is None or other.pieces[0].role in ("definition", "annotation", *EXITS):
        return None
    gone, come = (other, site.difference) if other.old else (site.difference, other)
    text = quote(*come.new)
    if gone.new_parent.holder() is come.new_parent.holder() or text != quote(*gone.old):
        return None
    origin = Site(gone, site.reading).edit("statement").owner
    edit = Site(come, site.reading).edit("statement", "moved", name=origin, what="from", new=text)
    return edit if origin and edit.owner not in ("", origin) and site.shows(text) else None


def _opening(piece: Piece) -> str:
    """A short statement, or the function that a long one calls."""
    call = as_call(piece)
    return quote(piece) or (callee(call) if call else "")


def _lives_on(site: Site, piece: Piece) -> bool:
    """Whether the piece, or what it tests, calls or assigns, is on the other side in some form."""
    if piece.role in ("choice", "arm", "case", "catch"):
        return True  # or the rules for guards would have told it
    if piece.role == "else":
        return any(site.moves.has(inner) for inner in piece.inward() if inner.is_statement)
    if piece.role == "returns":
        return b"return" in (site.moves.come if site.difference.old else site.moves.gone)
    bound, call = binding(piece), as_call(piece)
    if site.difference.old and call and squeezed(callee(call).encode()) + b"(" in site.moves.come:
        return True
    return site.moves.has(piece) or bool(bound and site.moves.has_part(bound[1]))


def _noun(difference: Difference) -> str:
    if any(p.role == "annotation" for p in (*difference.pieces, *difference.new_parent.outward())):
        return "annotation"
    if difference.new_parent.role == "collection":
        return "entry"
    return "expression" if difference.is_inline else "statement"


def _forms(site: Site) -> tuple[str, str]:
    difference = site.difference
    if not difference.is_inline:
        return _statements(difference.old), _statements(difference.new)
    best = quote(*difference.old), quote(*difference.new)
    for old, new in site.pairs():
        forms = quote(old), quote(new)
        if new.role in BRANCHES or not all(map(site.shows, forms)):
            break
        is_clear = all(len(words_in(form)) > 1 and form[0] not in "(<" for form in best)
        if is_clear and max(map(len, forms)) > _ENOUGH:
            break
        best = forms
    is_bare = site.action == "changed" and not all(map(words_in, best))
    return ("", "") if is_bare else best


def _statements(pieces: Sequence[Piece]) -> str:
    texts = [quote(piece) for piece in pieces]
    return "; ".join(texts) if all(texts) and quote(*pieces) else ""
