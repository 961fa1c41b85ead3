"""Differences that do not change what the code does: imports, type annotations and order."""

from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.sites import Site
from patchexplainer.model.records import Edit

_TYPES = ("class", "struct_", "interface", "type_", "trait", "impl")
_ERASED_TYPES = ("type", "type_annotation", "type_arguments", "type_parameters")


def imports(site: Site) -> Edit | None:
    difference = site.difference
    pieces = (*difference.old, *difference.new)
    is_within = any(piece.role == "import" for piece in difference.new_parent.outward())
    if is_within or all(piece.role == "import" for piece in pieces):
        return Edit("upkeep", "changed", site.reading.change.path, what="imports")
    return None


def types(site: Site) -> Edit | None:
    """Only in languages whose annotations are not there when the code runs."""
    difference = site.difference
    if difference.new_parent.version.language.name not in ("python", "typescript"):
        return None
    around = list(difference.new_parent.outward())
    if any(map(_declares_a_field, around)):
        return None
    parts = [piece for piece in (*difference.old, *difference.new) if not piece.is_token]
    is_within = any(piece.kind in _ERASED_TYPES for piece in around)
    if is_within or (parts and all(piece.kind in _ERASED_TYPES for piece in parts)):
        return site.edit("upkeep", "changed", what="types")
    return None


def order(site: Site) -> Edit | None:
    """Of definitions and entries. The order of statements matters, so theirs is told."""
    difference = site.difference
    if difference.form == "reordered":
        holder = difference.new_parent.holder()
        is_member = holder.role == "definition" and any(word in holder.kind for word in _TYPES)
        is_order = is_member or difference.new[0].role in ("definition", "annotation")
    else:
        is_entry = difference.new_parent.role == "collection" and site.action != "changed"
        is_order = is_entry and site.is_reordering
    return site.edit("upkeep", "changed", what="order") if is_order else None


def _declares_a_field(piece: Piece) -> bool:
    """The type of a field is what users see, and Python's data classes act on it."""
    holder = piece.parent.parent if piece.parent and piece.is_statement else None
    in_class = holder is not None and holder.kind == "class_definition"
    is_type = piece.kind in ("interface_declaration", "type_alias_declaration")
    return is_type or (in_class and piece.role == "assignment")
