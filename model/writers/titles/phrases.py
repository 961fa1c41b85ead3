"""Edits of one kind and action as the text of a title.

Each function gives its wordings from the fullest to the shortest, and the first that fits is used.
The first of `edits` is the heaviest.
"""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz.distance import OSA

from patchexplainer.model.records import Edit, EditKind
from patchexplainer.model.text.mood import as_order
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.grammar import JOINTS, plural
from patchexplainer.model.writers.titles import behaviour_phrases as behaviour
from patchexplainer.model.writers.titles.naming import (
    VERBS,
    code,
    file_name,
    files,
    is_quotable,
    last_key,
    listings,
    noun_of,
    owners,
    places,
    short_key,
    value,
    with_noun,
)
from patchexplainer.model.writers.titles.setting_phrases import changed_value, setting

Edits = Sequence[Edit]

_UPKEEP = {
    "imports": "Update imports in",
    "layout": "Reformat",
    "types": "Update type annotations in",
    "order": "Reorder",
}


def phrases(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.action == "renamed" and first.kind != "file":
        return _renamed(edits)
    return _BY_KIND[first.kind](edits)


def is_respelling(edit: Edit) -> bool:
    """Whether it corrects the letters of a word, and so changes no meaning."""
    old, new = edit.old.split(), edit.new.split()
    pairs = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    return bool(pairs and len(old) == len(new)) and all(
        (a + b).replace(".", "").replace(",", "").isalpha()
        and min(len(a), len(b)) > 3
        and OSA.distance(a, b) <= 1 + (len(a) > 7)
        for a, b in pairs
    )


def _renamed(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.old and first.name:
        for place in places(edits) if first.kind in ("parameter", "schema") else ():
            yield f"Rename {code(first.old)} {noun_of(first)} to {code(first.name)}{place}"
        yield f"Rename {code(first.old)} to {code(first.name)}"
        old, new = (name.rpartition(".")[2] for name in (first.old, first.name))
        if old != new:
            yield f"Rename {code(old)} to {code(new)}"


def _file(edits: Edits) -> Iterator[str]:
    first, names = edits[0], [file_name(edit.path) for edit in edits]
    if first.action == "renamed":
        yield from _moved_files(edits)
        return
    verb = VERBS[first.action]
    if all(edit.path.startswith(".github/workflows/") for edit in edits):
        flows = [posixpath.splitext(name)[0] for name in names]
        yield from (f"{verb} {each}" for each in with_noun(flows, "workflow"))
    if len(set(names)) <= 2:
        yield f"{verb} {files(edit.path for edit in edits)}"
    yield from (f"{verb} {each}" for each in with_noun(names, "file"))


def _moved_files(edits: Edits) -> Iterator[str]:
    (old_folder, old), (folder, new) = map(posixpath.split, (edits[0].old, edits[0].path))
    target = code(folder) if folder else "the top level"
    if len(edits) == 1 and old != new:
        yield f"Rename {code(old)} to {code(new)}"
    elif all(posixpath.dirname(e.path) == folder != posixpath.dirname(e.old) for e in edits):
        yield f"Move {code(old) if len(edits) == 1 else f'{len(edits)} files'} to {target}"
    elif old_folder != folder and old_folder:
        yield f"Move files from {code(old_folder)} to {target}"


def _named(edits: Edits) -> Iterator[str]:
    """A definition, parameter, column or the like that comes or goes."""
    edits = [edit for edit in edits if edit.public] or edits  # the rest are mostly their helpers
    first, names = edits[0], [edit.name for edit in edits]
    verb, joint = VERBS[first.action], JOINTS.get(first.action, "in")
    for things in with_noun(names, noun_of(first)):
        yield from (f"{verb} {things} {joint} {owner}" for owner in owners(edits))
        yield f"{verb} {things}"


def _definition(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.action == "added" and len(edits) == 1 and (purpose := _purpose(first)):
        yield f"Add {code(first.name)} to {purpose}"
    if first.action == "changed" and first.new and len({edit.new for edit in edits}) == 1:
        things = with_noun([edit.name for edit in edits], first.what)
        yield from (f"Mark {each} as {first.new}" for each in things)
    if first.action != "moved":
        yield from _named(edits)
    elif len({edit.new for edit in edits}) == 1 and first.new:
        things = with_noun([edit.name for edit in edits], first.what)
        yield from (f"Move {each} to {code(posixpath.basename(first.new))}" for each in things)


def _purpose(edit: Edit) -> str:
    """From a doc sentence such as "Evicts old entries." or, in Go, "Evict removes old entries"."""
    order = as_order(edit.note.removeprefix(f"{edit.name} ").removesuffix("."))
    return "" if order.startswith("Do not") else order[:1].lower() + order[1:]


def _test(edits: Edits) -> Iterator[str]:
    first = edits[0]
    verb, joint = VERBS[first.action], JOINTS.get(first.action, "in")
    if len(edits) == 1:
        yield f'{verb} test "{first.name}"' if " " in first.name else f"{verb} {code(first.name)}"
    count = "a test" if len(edits) == 1 else "tests"
    yield f"{verb} {count} {joint} {files(edit.path for edit in edits)}"


def _parameter(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.action != "changed":
        yield from _named(edits)
        return
    for place in places(edits):
        subject = f"{first.what} of {code(first.name)}{place}"
        if first.what == "return type":
            subject = f"return type of {code(first.owner.rpartition('.')[2] or first.name)}"
        if first.new and len({edit.new for edit in edits}) == 1:
            yield f"Change {subject} to {value(first.new)}"
    yield f"Change {subject}"


def _value(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.what == "result":
        yield from behaviour.result(edits)
    elif first.action == "changed":
        yield from changed_value(edits)
    else:
        verb = "Set" if first.action == "added" else "Stop setting"
        name = code(first.name.removeprefix("this.").removeprefix("self."))
        if first.action == "added" and is_quotable(first.new) and len(edits) == 1:
            yield from (f"Set {name} to {value(first.new)}{place}" for place in places(edits))
        yield from (f"{verb} {name}{place}" for place in places(edits))


def _entry(edits: Edits) -> Iterator[str]:
    first = edits[0]
    own = [edit for edit in edits if edit.name == first.name]
    entries = [(edit.new or edit.old).strip("\"'") for edit in own]
    if not all(map(is_quotable, entries)):
        return
    verb, joint = VERBS[first.action], JOINTS.get(first.action, "in")
    if first.breaking and first.action == "added" and first.name == "required":
        yield from (f"Require {each}" for each in with_noun(entries, "property"))
    things = list(with_noun(entries, first.what or "entry"))
    if not first.what and 0 < len(set(entries)) <= 2:
        things[:0] = list(listings(entries))[:1]
    for each in things:
        for name in filter(None, (short_key(first.name), last_key(first.name))):
            yield f"{verb} {each} {joint} {code(name)}"
        yield f"{verb} {each}"


def _dependency(edits: Edits) -> Iterator[str]:
    first = edits[0]
    direct = [edit for edit in edits if edit.public] or edits
    names, noun = [edit.name for edit in direct], first.what or "dependency"
    if first.action != "changed":
        yield from (f"{VERBS[first.action]} {each}" for each in with_noun(names, noun))
        return
    versions = {edit.new.lstrip("^~=") for edit in direct}
    if len(set(names)) <= 2:
        listed = next(listings(names), "")
        if len(versions) == 1 and (version := versions.pop()):
            yield f"Update {listed} to {value(version)}"
        yield f"Update {listed}"
    yield f"Update {plural(noun)}"


def _schema(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if first.action == "changed" and first.new:
        name = f"{first.owner}.{first.name}" if first.owner else first.name
        yield f"Change {first.what} {code(name)} to {code(first.new)}"
    yield from _named(edits)


def _section(edits: Edits) -> Iterator[str]:
    first = edits[0]
    verb, joint = VERBS[first.action], JOINTS.get(first.action, "in")
    headings = list(dict.fromkeys(f'"{edit.name}"' for edit in edits))
    noun = "section" if len(headings) == 1 else "sections"
    where = f"{joint} {files(edit.path for edit in edits)}"
    if len(headings) <= 2:
        yield f"{verb} {' and '.join(headings)} {noun} {where}"
        yield f"{verb} {' and '.join(headings)} {noun}"
    yield f"{verb} {headings[0]} and other sections {where}"


def _text(edits: Edits) -> Iterator[str]:
    first, where = edits[0], files(edit.path for edit in edits)
    noun = first.what or first.kind
    if all(map(is_respelling, edits)):
        yield f"Fix {'typo' if len(edits) == 1 else 'typos'} in {where}"
    is_one_swap = len({(edit.old, edit.new) for edit in edits}) == 1
    if is_one_swap and noun != "link" and all(stems(each) for each in (first.old, first.new)):
        old, new = (each.strip("`") for each in (first.old, first.new))
        within = "a comment of " if first.kind == "comment" else ""
        yield f'Change "{old}" to "{new}" in {within}{where}'
    if noun == "text":
        return
    nouns = noun if len(edits) == 1 else plural(noun)
    opening, joint = f"{VERBS[first.action]} {nouns}", JOINTS.get(first.action, "in")
    yield from (f"{opening} {joint} {owner}" for owner in owners(edits))
    yield f"{opening} {joint} {where}"


def _upkeep(edits: Edits) -> Iterator[str]:
    if opening := _UPKEEP.get(edits[0].what):
        yield f"{opening} {files(edit.path for edit in edits)}"


def _nothing(edits: Edits) -> Iterator[str]:
    yield from ()


_BY_KIND: dict[EditKind, Callable[[Edits], Iterator[str]]] = {
    "file": _file,
    "definition": _definition,
    "test": _test,
    "parameter": _parameter,
    "guard": behaviour.guard,
    "condition": behaviour.condition,
    "call": behaviour.call,
    "argument": behaviour.argument,
    "value": _value,
    "entry": _entry,
    "statement": behaviour.statement,
    "replacement": behaviour.statement,
    "setting": setting,
    "dependency": _dependency,
    "schema": _schema,
    "section": _section,
    "text": _text,
    "comment": _text,
    "upkeep": _upkeep,
    "other": _nothing,
}
