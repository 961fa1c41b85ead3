"""Parameters that come, go or change, and changed return types."""

from collections.abc import Iterator
from dataclasses import replace

from patchexplainer.model.context.edits.declared.breaking import Callers, breaks_calls
from patchexplainer.model.context.edits.lines import quoted
from patchexplainer.model.context.syntax.definitions import CALLABLE, Definition
from patchexplainer.model.context.syntax.parameters import Parameter, parameters_of, return_type
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Edit

_OPTIONALLY_TYPED = ("python", "typescript", "php", "kotlin", "scala", "dart")
_FORMATTING = str.maketrans("'", '"', " ,;")

_Pair = tuple[Parameter | None, Parameter | None]


def parameter_edits(old: Definition, new: Definition, callers: Callers) -> Iterator[Edit]:
    if new.what not in (*CALLABLE, "class", "record"):
        return
    base = Edit("parameter", "changed", new.version.path, owner=_owner(new), public=is_public(new))
    olds, news = parameters_of(old), parameters_of(new)
    annotated = Edit("upkeep", "changed", base.path, what="types")
    for before, after in _paired(olds, news):
        is_annotated = before and after and _is_annotating(new, before.type, after.type)
        for edit in _edits(base, before, after):
            if edit.what == "type":
                yield annotated if is_annotated else edit
            else:
                breaks = breaks_calls(before, after, news) and callers.call(old, new)
                yield replace(edit, breaking=breaks)
    was, now = return_type(old), return_type(new)
    if _differ(was, now):
        is_annotated = _is_annotating(new, was, now)
        yield annotated if is_annotated else _changed(base, "return type", was, now)


def _is_annotating(definition: Definition, old: str, new: str) -> bool:
    """Where types are optional, writing one out is upkeep."""
    return not (old and new) and definition.version.language.name in _OPTIONALLY_TYPED


def _changed(base: Edit, what: str, old: str, new: str) -> Edit:
    """An empty form means that there is none, so neither is given if one is too long."""
    fits = quoted(old) == old and quoted(new) == new
    return replace(base, what=what, old=old if fits else "", new=new if fits else "")


def _edits(base: Edit, old: Parameter | None, new: Parameter | None) -> Iterator[Edit]:
    if old and new:
        base = replace(base, name=new.name)
        if old.name != new.name:
            yield replace(base, action="renamed", old=old.name, new=new.name)
        for what, was, now in (("default", old.default, new.default), ("type", old.type, new.type)):
            if _differ(was, now):
                yield _changed(base, what, was, now)
    elif new:
        yield replace(base, action="added", name=new.name, new=quoted(new.default))
    elif old:
        yield replace(base, action="removed", name=old.name)


def _paired(olds: list[Parameter], news: list[Parameter]) -> Iterator[_Pair]:
    """By name. One in another's place, with its type and default, is that one renamed."""
    if any(each.destructured for each in olds) != any(each.destructured for each in news):
        plain = [sum(not each.destructured for each in side) for side in (olds, news)]
        if plain[0] != plain[1]:
            return  # an object is now taken apart, or no longer; callers may see no difference
    left = dict(enumerate(olds))
    places = {old.name: index for index, old in left.items()}
    kept = {new.name for new in news}
    for index, new in enumerate(news):
        rival = left.get(index)
        if rival and (rival.name == new.name or _is_renamed(rival, new, kept, places)):
            yield left.pop(index), new
        else:
            yield left.pop(places.get(new.name, -1), None), new
    yield from ((old, None) for old in left.values())


def _is_renamed(old: Parameter, new: Parameter, kept: set[str], places: dict[str, int]) -> bool:
    if (old.name in kept and old.name != "_") or (new.name in places and new.name != "_"):
        return False
    alike = replace(old, name=new.name, label=new.label) == new
    return (alike and not new.destructured) or old.name.lstrip("_") == new.name.lstrip("_")


def _differ(old: str, new: str) -> bool:
    """By more than a formatter would change."""
    before, after = (text.translate(_FORMATTING) for text in (old, new))
    return before != after


def _owner(definition: Definition) -> str:
    """`Cache.get` for a method, and `Cache` for its constructor."""
    return definition.owners[-1] if definition.constructs else ".".join(definition.path[-2:])
