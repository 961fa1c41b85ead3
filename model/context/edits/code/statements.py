"""Code that no other rule reads, where it is short enough to be quoted."""

from collections.abc import Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.code.parts import quote
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.roles import BRANCHES
from patchexplainer.model.context.edits.code.sites import Site, words_in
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
    return name and replace(edit, owner=".".join(filter(None, (edit.owner, quote(name)))))


def statement(site: Site) -> Edit | None:
    difference = site.difference
    if not all(_fits_a_line(piece) for piece in (*difference.old, *difference.new)):
        return None
    if site.action != "changed" and not difference.is_inline:
        piece = site.lone
        if piece is None or site.is_elsewhere(piece) or not site.shows(text := quote(piece)):
            return None
        return site.one_sided("statement", text, what="statement") if len(words_in(text)) else None
    old, new = _forms(site)
    what = "expression" if difference.is_inline else "statement"
    if old and new:
        return site.two_sided("statement", old, new, what=what)
    if site.action != "changed" and len(words_in(old or new)) > 1 and site.shows(old or new):
        return site.one_sided("statement", old or new, what=what)
    return None


def _forms(site: Site) -> tuple[str, str]:
    difference = site.difference
    if not difference.is_inline:
        return _statements(difference.old), _statements(difference.new)
    best = quote(*difference.old), quote(*difference.new)
    for old, new in site.pairs():
        forms = quote(old), quote(new)
        if new.role in BRANCHES or not all(map(site.shows, forms)):
            break
        if max(map(len, forms)) > _ENOUGH and all(len(words_in(form)) > 1 for form in best):
            break
        best = forms
    is_bare = site.action == "changed" and not all(map(words_in, best))
    return ("", "") if is_bare else best


def _statements(pieces: Sequence[Piece]) -> str:
    texts = [quote(piece) for piece in pieces]
    return "; ".join(texts) if all(texts) and quote(*pieces) else ""


def _fits_a_line(piece: Piece) -> bool:
    """Without their line breaks, the statements of a block can run into each other."""
    if not quote(piece) or piece.role == "definition":
        return False
    return all(len(inner.children) < 2 for inner in piece.inward() if inner.role == "block")
