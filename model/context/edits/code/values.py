"""What is assigned or returned, and the entries of lists and maps."""

from dataclasses import replace

from patchexplainer.model.context.edits.code.parts import binding, quote
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Edit
from patchexplainer.model.text.words import stems

_MAX_UNQUOTED_ROWS = 3
_MAX_WRAPPERS = 3  # between a list and its name, as in `NAMES = frozenset([...])`


def assignment(site: Site) -> Edit | None:
    """An assignment that comes or goes. Where the name is assigned anyway, it is a statement."""
    piece = site.lone
    if piece is None or piece.role == "pair" or not (bound := binding(piece)):
        return None
    name, value = quote(bound[0]), quote(bound[1])
    if name in ("", "_") or site.moves.has(piece) or site.moves.has_part(bound[1]):
        return None
    if any(site.has_in_other_version(name + sign) for sign in ("=", ":=")):
        return None
    if not value and len(piece.rows) > _MAX_UNQUOTED_ROWS:
        return None
    return _as_declared(site, site.one_sided("value", value, name=name), bound[0])


def value(site: Site) -> Edit | None:
    """The nearest assignment or `return` around the difference, if its value can be quoted."""
    for old, new in site.pairs():
        if new.role == "closure":
            break
        before, after = binding(old), binding(new)
        if before and after:
            if before[0].key != after[0].key or not (name := _name(after[0])):
                break
            edit = site.two_sided("value", quote(before[1]), quote(after[1]), name=name)
            return edit and _as_declared(site, edit, after[0])
        if old.role == new.role == "returns" and not _is_in_closure(new):
            return site.two_sided("value", quote(*old.parts), quote(*new.parts), what="result")
    return None


def direct_value(site: Site) -> Edit | None:
    """`value`, where no call or list stands between the difference and the name."""
    for _, new in site.pairs():
        if new.role in ("arguments", "collection") and new not in site.difference.new:
            break
        if new.role == "returns" or binding(new):
            is_argument = new.role == "pair" and any(
                piece.role == "arguments" for piece in list(new.outward())[1:3]
            )
            return None if is_argument else value(site)
    return None


def constant(site: Site) -> Edit | None:
    """`value` for a constant, where its name says more than that of any function within it."""
    if any(new.role == "collection" for _, new in site.pairs()):
        return None
    edit = value(site)
    return edit if edit and edit.what == "constant" else None


def entry(site: Site) -> Edit | None:
    difference = site.difference
    holder = difference.new_parent
    if holder.role != "collection" or site.action == "changed":
        return None
    text = quote(*difference.pieces) or _key(difference.pieces[0])
    if not site.shows(text):
        return None
    if name := _name_of_collection(holder):
        return site.one_sided("entry", text, name=name, what="entry")
    return site.one_sided("statement", text, what="entry")


def _key(piece: Piece) -> str:
    bound = binding(piece)
    return quote(bound[0]) if bound else ""


def _name(target: Piece) -> str:
    """A key in a map or object is named with what holds it."""
    name, pair = quote(target).strip("\"'"), target.parent
    if pair and pair.parent and pair.parent.role == "collection":
        holder = _name_of_collection(pair.parent)
        return f"{holder}.{name}" if holder and name else name
    return quote(target)


def _name_of_collection(collection: Piece) -> str:
    for piece in list(collection.outward())[1 : _MAX_WRAPPERS + 2]:
        if bound := binding(piece):
            return _name(bound[0])
        if piece.is_statement or piece.role in ("collection", "closure"):
            break
    outer = collection.parent
    typed = outer.child("type", "name") if outer and outer.role == "" else None
    return quote(typed) if typed and typed.kind.endswith(("identifier", "qualified_type")) else ""


def _as_declared(site: Site, edit: Edit, target: Piece) -> Edit:
    """With the noun of the name that is assigned, and whether callers depend on it."""
    statement = next(piece for piece in target.outward() if piece.is_statement or not piece.parent)
    outer = (binding(statement) or (target,))[0]
    declared = site.reading.data.get((target.version, outer.rows.start))
    is_field = any(piece.role == "collection" for piece in list(target.outward())[1:3])
    if declared is None or declared.name not in edit.name:
        return replace(edit, what="field" if is_field else "variable")
    is_constant = declared.what in ("constant", "macro", "member")
    what = "field" if is_field else "constant" if is_constant else "variable"
    public = is_public(declared)
    is_default = edit.action == "changed" and "default" in stems(declared.name)
    return replace(edit, what=what, public=public, breaking=public and is_default)


def _is_in_closure(piece: Piece) -> bool:
    holder = next((p for p in piece.outward() if p.role in ("closure", "definition")), None)
    return holder is not None and not holder.is_definition
