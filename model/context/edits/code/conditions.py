"""A condition that gains a term, loses one, or changes in another way."""

from patchexplainer.model.context.edits.code.parts import MAX_QUOTE, quote, terms
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Edit

_SPELLINGS = {"and": " && ", "or": " || "}


def condition(site: Site) -> Edit | None:
    tests = (pair for pair in site.pairs() if pair[0].field == pair[1].field == "condition")
    old, new = next(tests, (None, None))
    if old is None or new is None or new.parent is None or "switch" in new.parent.kind:
        return None
    before, after = quote(old), quote(new)
    is_negated = new.parent.kind.startswith(("unless", "until"))
    for operator, gain in (("and", "narrowed"), ("or", "widened")):
        gained, lost = _only_in(new, old, operator), _only_in(old, new, operator)
        term = _joined(gained or lost, operator)
        if bool(gained) != bool(lost) and site.shows(term) and not is_negated:
            if not (site.shows(before) and site.shows(after)):
                before = after = ""
            what = gain if gained else "dropped"
            return site.edit(
                "condition", "changed", what=what, old=before, new=after, condition=term
            )
    return site.two_sided("condition", before, after)


def _only_in(this: Piece, other: Piece, operator: str) -> list[Piece]:
    known = {term.key for term in terms(other, operator)}
    return [term for term in terms(this, operator) if term.key not in known]


def _joined(found: list[Piece], operator: str) -> str:
    if len(found) < 2:
        return quote(*found)
    is_python = found[0].version.language.name == "python"
    texts = [f"({quote(t)})" if len(terms(t, "or")) > 1 else quote(t) for t in found]
    text = (f" {operator} " if is_python else _SPELLINGS[operator]).join(texts)
    return text if all(map(quote, found)) and len(text) <= MAX_QUOTE else ""
