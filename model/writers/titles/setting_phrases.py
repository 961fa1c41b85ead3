"""The wordings for settings and changed values, from the fullest to the shortest."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from patchexplainer.model.records import Edit
from patchexplainer.model.writers.grammar import plural
from patchexplainer.model.writers.titles.naming import (
    VERBS,
    code,
    files,
    is_quotable,
    is_version,
    last_key,
    noun_of,
    places,
    short_key,
    value,
    with_noun,
)

Edits = Sequence[Edit]


def setting(edits: Edits) -> Iterator[str]:
    first = edits[0]
    if not first.name.rpartition(".")[2].strip("\"'_$")[:1].isalpha():
        return  # a key such as `1.36.1` is data, and names nothing
    if first.what == "base image" and first.old and is_quotable(first.new):
        yield f"Change base image to {code(first.new)}"
    if first.action == "changed":
        yield from changed_value([_by_its_owner(edit) for edit in edits])
        return
    verb, noun = VERBS[first.action], noun_of(first)
    paths = [edit.name.split(".") for edit in edits]
    leaves = [last_key(edit.name) for edit in edits]
    shared = ".".join(posixpath.commonprefix(paths))
    if len(set(leaves)) > 2 and shared:
        yield f"{verb} {code(short_key(shared))} {plural(noun)}"
    is_literal = is_quotable(first.new) and " " not in first.new
    if len(edits) == 1 and first.action == "added" and is_literal and not first.public:
        yield f"Set {code(short_key(first.name))} to {value(first.new)}"
    # The same key in several places is told once, by its last part.
    if len(edits) == len(set(leaves)) <= 2:
        names = [edit.name if edit.public else short_key(edit.name) for edit in edits]
        yield from (f"{verb} {each}" for each in islice(with_noun(names, noun), 1))
    yield from (f"{verb} {each}" for each in with_noun(leaves, noun))


def _by_its_owner(edit: Edit) -> Edit:
    """A variable's `default` goes by the name of the variable."""
    if edit.owner and edit.name in ("default", "value"):
        return replace(edit, name=edit.owner.rpartition(".")[2], owner="")
    return edit


def changed_value(edits: Edits) -> Iterator[str]:
    first = edits[0]
    alike = [edit for edit in edits if edit.new == first.new]
    if len({edit.new for edit in edits}) > 2 and all(_is_release(edit.new) for edit in edits):
        yield f"Update versions in {files(edit.path for edit in edits)}"
    had_one_value = first.old and all(edit.old == first.old for edit in alike)
    names = [short_key(first.name), last_key(first.name)]
    if len({short_key(edit.name) for edit in alike}) > 1 and all(
        edit.name.endswith(names[1]) for edit in alike
    ):
        del names[0]
    old, new = value(first.old), value(first.new)
    for name, place in product(map(code, names), list(places(alike))):
        if not is_quotable(first.new) or old == new:
            break
        if first.new.lower() in ("true", "false"):
            yield f"Set {name} to {new}{place}"
        elif _is_release(first.new):
            yield f"Update {name} to {new}"
        else:
            yield from [f"Change {name} from {old} to {new}{place}"] if had_one_value else ()
            yield f"Change {name} to {new}{place}"
    for name, place in product(map(code, names), list(places(alike))):
        yield f"Change the value of {name}{place}"


def _is_release(text: str) -> bool:
    """Such as `"1.2.3"`. With one dot it may as well be a timeout."""
    return is_version(value(text)) and text.count(".") > 1
