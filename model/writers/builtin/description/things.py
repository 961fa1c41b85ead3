"""English for edits to things: what is added, removed, renamed or replaced."""

from collections.abc import Callable
from posixpath import basename, dirname

from patchexplainer.model.records import Edit, EditKind
from patchexplainer.model.text.safe import code
from patchexplainer.model.writers.builtin.description.phrases import (
    VERBS,
    at,
    change,
    files,
    is_shown,
    named,
    path,
    places,
    quoted,
    series,
    when,
)
from patchexplainer.model.writers.builtin.description.points import Point
from patchexplainer.model.writers.grammar import JOINTS

_UPKEEP = {
    "layout": "Changes only the formatting of {}",
    "types": "Changes only type annotations in {}",
    "order": "Changes only the order of lines in {}",
}
_LONGEST_LISTED_VALUE = 50
_RUN = ("step", "target")  # their value is a command


def _file(point: Point) -> str:
    edit = point.first
    if edit.action in VERBS:
        return f"{VERBS[edit.action]} {series(path(each.path) for each in point.edits)}"
    if len(point.edits) == 1:
        verb = "Renames" if dirname(edit.old) == dirname(edit.path) else "Moves"
        return f"{verb} {code(edit.old)} to {code(edit.path)}"
    folders = {dirname(each.path) for each in point.edits}
    if len(folders) == 1 and all(basename(e.old) == basename(e.path) for e in point.edits):
        moved = series(code(basename(each.path)) for each in point.edits)
        return f"Moves {moved} to {code(folders.pop() + '/')}"
    return f"Renames {series((f'{code(e.old)} to {code(e.path)}' for e in point.edits), 3)}"


def _named_thing(point: Point) -> str:
    """A definition, a setting or a part of a schema."""
    edit = point.first
    things = named(edit.what, (code(each.name) for each in point.edits))
    if edit.action == "renamed":
        return f"Renames {named(edit.what, [code(edit.old)])} to {code(edit.name)}{at(point)}"
    if edit.action == "moved":
        return f"Moves {things} from {path(edit.old)} to {path(edit.new or edit.path)}"
    if edit.action == "changed" and edit.kind == "definition":
        trait = code(edit.new) if edit.new else f"no longer {code(edit.old)}"
        return f"Marks {things}{at(point)} as {trait}"
    if edit.action == "changed" and edit.kind == "schema" and not edit.new:
        return f"Redefines {things}{at(point)}"
    if edit.action == "changed" and edit.name == "default" and edit.owner:
        return change(f"the default of {places(point)}", edit)
    if edit.action == "changed":
        subject = {"setting": code(edit.name), "base image": "the base image"}.get(edit.what)
        return f"{change(subject or things, edit)}{at(point)}{when(edit)}"
    return _comes_or_goes(point)


def _comes_or_goes(point: Point) -> str:
    edit = point.first
    is_demand = edit.action == "added" and edit.breaking and edit.kind != "setting"
    listed = named("required " * is_demand + edit.what, map(_with_value, point.edits))
    # A migration drops a table from the database, not from its own file.
    is_migration = edit.kind == "schema" and not edit.owner and edit.path.endswith(".sql")
    where = at(point, "in" if is_migration else JOINTS[edit.action])
    is_run = edit.what in _RUN and len(point.edits) == 1 and is_shown(edit.new)
    runs = f", running {code(edit.new)}" * is_run
    return f"{VERBS[edit.action]} {listed}{where}{runs}{when(edit)}"


def _with_value(edit: Edit) -> str:
    is_plain = is_shown(edit.new) and len(edit.new) <= _LONGEST_LISTED_VALUE
    # In `{{ toYaml . }}`, nobody sees what the dot stands for.
    if edit.action != "added" or not is_plain or edit.what in _RUN or "." in edit.new.split():
        return code(edit.name)
    return code(f"{edit.name}{' =' if edit.kind == 'definition' else ':'} {edit.new}")


def _test(point: Point) -> str:
    action, names = point.first.action, list(dict.fromkeys(each.name for each in point.edits))
    if len(names) <= 2:
        return f"{VERBS[action]} {named('test', map(code, names))}"
    return f"{VERBS[action]} tests {JOINTS[action]} {files(point)}, such as {code(names[0])}"


def _parameter(point: Point) -> str:
    edit, where = point.first, places(point)
    if edit.action == "renamed":
        return f"Renames the parameter {code(edit.old)} of {where} to {code(edit.name)}"
    if edit.action == "changed":
        holder = f"{code(edit.name)} in {where}" if edit.name else where
        subject = f"the {edit.what} of {holder}"
        return f"Removes {subject}" if edit.old and not edit.new else change(subject, edit)
    default = f" (default {code(edit.new)})" if is_shown(edit.new) else ""
    noun = "required parameter" if edit.action == "added" and edit.breaking else "parameter"
    joint = JOINTS[edit.action]
    return f"{VERBS[edit.action]} the {noun} {code(edit.name)}{default} {joint} {where}"


def _entry(point: Point) -> str:
    edit, values = point.first, [each.new or each.old for each in point.edits]
    if not all(map(is_shown, values)) or (edit.action == "changed" and not is_shown(edit.old)):
        return ""
    if edit.breaking and edit.action == "added" and edit.name == "required":
        names = (code(value.strip("\"'")) for value in values)
        return f"Makes {named('property', names)} required{at(point)}"
    joint, lists = JOINTS.get(edit.action, "in"), [code(e.name) for e in point.edits if e.name]
    where = f" {joint} {series(lists, 3)}{at(point)}" if lists else at(point, joint)
    if edit.action == "changed":
        return f"Replaces {code(edit.old)} with {code(edit.new)}{where}"
    entries = named("" if edit.what == "entry" else edit.what, map(code, values))
    return f"{VERBS[edit.action]} {entries}{where}{when(edit)}"


def _quotation(point: Point) -> str:
    """A statement, a passage or a comment, which is told by quoting it."""
    edit, value = point.first, point.first.new or point.first.old
    if edit.action == "moved":
        is_known = is_shown(value) and edit.name
        place = at(point, "to" if edit.what == "from" else "in")
        return f"Moves {code(value)} {edit.what} {code(edit.name)}{place}" if is_known else ""
    is_prose = edit.kind == "comment" or edit.what in ("text", "message")
    quote = quoted if is_prose else code
    noun = "comment" if edit.kind == "comment" else edit.what
    in_document = edit.kind == "text" and edit.what != "message"
    joint = JOINTS.get(edit.action, "in")
    where = f" {joint} {files(point)}" if in_document else at(point, joint)
    if edit.name:  # a line of a script that a setting holds
        where = f" {joint} {code(edit.name)}{at(point)}"
    if edit.action in VERBS:
        thing = named("" if noun in ("text", "statement", "expression") else noun, [quote(value)])
        return f"{VERBS[edit.action]} {thing}{where}{when(edit)}" if is_shown(value) else ""
    if not (is_shown(edit.old) and is_shown(edit.new)):
        return ""
    within = f" in a {noun}" if noun in ("comment", "message") else ""
    return f"Replaces {quote(edit.old)} with {quote(edit.new)}{within}{where}"


def _dependency(point: Point) -> str:
    edit = point.first
    if edit.action == "changed":
        return f"Updates {series(map(_bump, point.edits), 4)}"
    packages = named(edit.what, (code(each.name) for each in point.edits))
    return f"{VERBS[edit.action]} {packages}{at(point, JOINTS[edit.action])}"


def _bump(edit: Edit) -> str:
    # `*` stands for a version that the manifest does not give.
    if all(is_shown(version) and version != "*" for version in (edit.old, edit.new)):
        return f"{code(edit.name)} from {code(edit.old)} to {code(edit.new)}"
    return code(edit.name)


def _section(point: Point) -> str:
    edit = point.first
    if edit.action == "renamed":
        return f"Renames the section {quoted(edit.old)} to {quoted(edit.name)} in {files(point)}"
    sections = named("section", (quoted(each.name) for each in point.edits))
    return f"{VERBS[edit.action]} {sections} {JOINTS[edit.action]} {files(point)}"


def _upkeep(point: Point) -> str:
    return _UPKEEP.get(point.first.what, "").format(files(point))


WORDINGS: dict[EditKind, Callable[[Point], str]] = {
    "file": _file,
    "definition": _named_thing,
    "setting": _named_thing,
    "schema": _named_thing,
    "test": _test,
    "parameter": _parameter,
    "entry": _entry,
    "statement": _quotation,
    "replacement": _quotation,
    "text": _quotation,
    "comment": _quotation,
    "dependency": _dependency,
    "section": _section,
    "upkeep": _upkeep,
}
