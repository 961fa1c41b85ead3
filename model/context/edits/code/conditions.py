"""A condition that gains a term, loses one, or changes in another way."""

from patchexplainer.model.context.edits.code.parts import joined, only_in, quote, terms
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Edit

_GAINS = {"and": "narrowed", "or": "widened"}


def condition(site: Site) -> Edit | None:
    """The test of an `if`, a loop or a conditional expression."""
    tests = (pair for pair in site.pairs() if pair[0].field == pair[1].field == "condition")
    old, new = next(tests, (None, None))
    if old is None or new is None or new.parent is None or "switch" in new.parent.kind:
        return None
    if new.parent.kind.startswith(("unless", "until")):
        return site.two_sided("condition", quote(old), quote(new))
    return _term(site, old, new) or site.two_sided("condition", quote(old), quote(new))


def long_expression(site: Site) -> Edit | None:
    """The terms that differ in an expression that is too long to quote."""
    for old, new in site.pairs():
        if edit := _term(site, old, new):
            return edit
        for operator in _GAINS:
            before, after = terms(old, operator), terms(new, operator)
            lost, gained = only_in(before, after), only_in(after, before)
            forms = joined(lost, operator), joined(gained, operator)
            if len(lost) < len(before) and all(forms):
                return site.two_sided("statement", *forms, what="expression")
    return None


def _term(site: Site, old: Piece, new: Piece) -> Edit | None:
    for operator, gain in _GAINS.items():
        before, after = terms(old, operator), terms(new, operator)
        lost, gained = only_in(before, after), only_in(after, before)
        if bool(gained) == bool(lost) or not site.shows(term := joined(gained or lost, operator)):
            continue
        if any(map(site.moves.has_part, gained or lost)):
            return None
        first, second = quote(old), quote(new)
        first, second = (first, second) if site.shows(first) and site.shows(second) else ("", "")
        what = gain if gained else "dropped"
        return site.edit("condition", "changed", what=what, old=first, new=second, condition=term)
    return None
