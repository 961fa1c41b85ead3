"""The properties of a JSON Schema, also inside an OpenAPI document or a custom resource."""

from dataclasses import replace

from patchexplainer.model.context.edits.formats.keyed import Dialect, Thing, Trail
from patchexplainer.model.context.edits.formats.texts import unquoted
from patchexplainer.model.context.edits.formats.tree import Difference, spelled
from patchexplainer.model.records import Edit

_NOUNS = {"properties": "property", "$defs": "type", "definitions": "type", "schemas": "type"}
_COMPOSING = ("$ref", "allOf", "anyOf", "oneOf")
_BRANCHING = (*_COMPOSING, "if", "then", "else", "not")


class Schema(Dialect):
    def thing(self, trail: Trail) -> Thing | None:
        names = _names(trail)
        if names and names[-1] == len(trail) - 1:
            return Thing(_NOUNS[trail[-2].key], trail[-1].key, "schema", public=True)
        return None

    def place(self, trail: Trail) -> tuple[Thing | None, str]:
        """A property is known by all the names above it, as in `image.tag`."""
        owner, path = super().place(trail)
        if owner and owner.kind == "schema":
            owner = replace(owner, name=".".join(trail[n].key for n in _names(trail[:-1])))
        return owner, path

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        parents, entry = difference.parents, difference.entry
        # Under a branch or a reference, what is gone from here can still be allowed elsewhere.
        is_direct = self.is_shipped and not any(each.key in _BRANCHING for each in parents)
        if edit.kind == "schema":
            is_inherited = len(parents) > 1 and any(map(parents[-2].get, _COMPOSING))
            is_gone = edit.action != "added" and edit.what == "property" and not is_inherited
            form = unquoted(spelled(entry.get("type")))
            if edit.action != "renamed":
                edit = replace(
                    edit, old=form * bool(difference.old), new=form * bool(difference.new)
                )
            return replace(edit, breaking=is_direct and is_gone)
        holder = self.thing(parents) if len(parents) > 1 else None
        if holder and holder.kind == "schema" and edit.name == "type" and edit.action == "changed":
            owner = self.place(parents)[0]
            edit = replace(edit, kind="schema", name=holder.name, what=holder.what)
            forms = unquoted(edit.old), unquoted(edit.new)
            return replace(edit, owner=owner.name if owner else "", old=forms[0], new=forms[1])
        is_list = parents[-1].key == "required" or (entry.key == "required" and entry.children)
        # In an API's responses, a newly required property is a promise and no demand.
        is_api = parents[0].get("openapi") or parents[0].get("swagger")
        is_schema = (len(parents) <= 2 or edit.public) and not is_api
        return replace(
            edit, breaking=bool(is_direct and is_schema and is_list and edit.action == "added")
        )


def _names(trail: Trail) -> list[int]:
    """The places in the trail of the properties and types. One can be called `properties`."""
    places: list[int] = []
    for place in range(2, len(trail)):
        is_keyword = not places or places[-1] != place - 1
        if is_keyword and trail[place - 1].key in _NOUNS and trail[place].key:
            places.append(place)
    return places
