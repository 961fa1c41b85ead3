"""How the definitions of one file differ between its two versions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from patchexplainer.model.context.syntax.definitions import (
    CALLABLE,
    DATA,
    Definition,
    definitions_at,
    header,
)
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.context.syntax.trees import Version

Key = tuple[tuple[str, ...], str]
_MAX_SEARCHED_NAMES = 30  # past this, reading every definition is quicker


@dataclass(frozen=True, slots=True)
class Comparison:
    """Definitions found in one version only, and those whose signatures differ."""

    scope: Scope
    gone: list[Definition]
    come: list[Definition]
    resigned: list[tuple[Definition, Definition]]
    # For each name that both versions define, the definitions whose header only one has.
    reshaped: list[tuple[list[Definition], list[Definition]]]


def compare(scope: Scope) -> Comparison:
    names = {
        definition.name
        for definition in (*scope.old, *scope.new)
        if definition.what not in ("impl", "suite") and _header_changed(definition)
    }
    # Namesakes anywhere in the file count: they are overloads, or the same definition moved.
    old, new = (
        named(scope.parsed.old, names, scope.old),
        named(scope.parsed.new, names, scope.new),
    )
    resigned = [
        (old[key][0], found[0])
        for key, found in new.items()
        if len(found) == len(old.get(key, ())) == 1 and _resigned(old[key][0], found[0])
    ]
    reshaped = [_unlike(old[key], found) for key, found in new.items() if key in old]
    gone, come = list(_only_in(old, new)), list(_only_in(new, old))
    return Comparison(scope, gone, come, resigned, [pair for pair in reshaped if any(pair)])


def _unlike(
    olds: list[Definition], news: list[Definition]
) -> tuple[list[Definition], list[Definition]]:
    if any(item.what in DATA or item.what == "test" for item in (*olds, *news)):
        return [], []
    shapes = {item: _shape(item) for item in (*olds, *news)}
    shared = {shapes[item] for item in olds} & {shapes[item] for item in news}
    unlike = {item for item, shape in shapes.items() if shape not in shared}
    if not all(map(_is_sure, unlike)):
        return [], []
    return [item for item in olds if item in unlike], [item for item in news if item in unlike]


def _header_changed(definition: Definition) -> bool:
    version, row = definition.version, definition.name_row
    if version.changes(range(row, row + 1)):
        return True
    has_parameters = definition.what in ("class", "record") and "(" in version.line(row)
    if definition.what == "test" or not (definition.what in CALLABLE or has_parameters):
        return False
    tokens = header(definition)
    stop = version.row(tokens[-1].start_byte) if tokens else row
    return bool(version.changes(range(definition.rows.start, stop + 1)))


def named(
    version: Version, names: set[str], touched: list[Definition] | None = None
) -> dict[Key, list[Definition]]:
    """Every definition with one of the names. `touched` has those that hold changed rows."""
    rows: Iterable[int] = range(len(version.starts) - 1)
    if len(names) <= _MAX_SEARCHED_NAMES and not version.is_all_changed:
        rows = {version.row(at) for name in names for at in _offsets(version.data, name)}
    # No need to look again where every mention of the names is on a changed row.
    seen = set(version.changed).issuperset(rows)
    found = defaultdict(list)
    for definition in touched if seen and touched is not None else definitions_at(version, rows):
        if definition.name in names and definition.what not in ("impl", "suite"):
            found[definition.owners, definition.name].append(definition)
    return found


def _offsets(data: bytes, name: str) -> Iterator[int]:
    """A test's name may be written with escapes, so look for its longest word."""
    words = ("".join(run) for is_word, run in groupby(name, key=_is_in_word) if is_word)
    sought, offset = max(words, key=len, default=name).encode(), -1
    while sought and (offset := data.find(sought, offset + 1)) >= 0:
        yield offset


def _is_in_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def _only_in(
    these: dict[Key, list[Definition]], others: dict[Key, list[Definition]]
) -> Iterator[Definition]:
    for key, found in these.items():
        first = found[0]
        written = first.version.changes(range(first.name_row, first.name_row + 1))
        if key not in others and written and _is_sure(first):
            yield first


def _resigned(old: Definition, new: Definition) -> bool:
    if old.what != new.what or new.what not in ("function", "method", "constructor"):
        return False
    # `function f()` to `const f = () =>` changes the form, not what callers see.
    same_form = old.node.type == new.node.type or new.version.language.name == "python"
    return same_form and _shape(old) != _shape(new) and _is_sure(old) and _is_sure(new)


def _shape(definition: Definition) -> str:
    """The header without what a formatter may change."""
    # The name of a Go method's receiver is nothing to a caller.
    receiver = definition.node.child_by_field_name("receiver")
    within = range(receiver.start_byte, receiver.end_byte) if receiver else range(0)
    tokens = (t for t in header(definition) if t.type != "identifier" or t.start_byte not in within)
    words = map(definition.version.text, tokens)
    skipped = ("(", ")", ",", ";", "function", "=>", "=")
    return " ".join(word for word in words if word not in skipped).replace("'", '"')


def _is_sure(definition: Definition) -> bool:
    """Whether it parsed cleanly, in a place where its name is the one that callers use."""
    version, language = definition.version, definition.version.language
    if definition.node.has_error or definition.name in ("", "_", "exports"):
        return False
    is_c = language.name in ("c", "cpp")
    if is_c and definition.what == "function" and definition.name.isupper():
        return False  # a macro that expands to a definition of some other name
    if is_c and definition.what == "field" and not definition.parent:
        return False
    if any(outer.what in CALLABLE for outer in list(definition.chain())[1:]):
        return False
    if version.tree.root_node.has_error and not _stands_clear(definition):
        return False
    hiding = ["ERROR"]
    if definition.what != "test":
        hiding += f"{language.closures} {language.hiding}".split()
    return all(node.type not in hiding for node in version.outward(definition.node.parent))


def _stands_clear(definition: Definition) -> bool:
    """After a parse error, a method or a local can seem to be at the top level."""
    outermost = list(definition.chain())[-1]
    before = definition.node.prev_named_sibling
    indented = definition.version.line(outermost.rows.start)[:1].isspace()
    return not indented and not (before and before.is_error)
