"""The definitions around chosen rows of a file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node, QueryCursor

from patchexplainer.model.context.diff.roles import is_test_path
from patchexplainer.model.context.syntax.languages import query
from patchexplainer.model.context.syntax.trees import Version

CALLABLE = frozenset({"function", "method", "constructor", "property", "test"})
DATA = frozenset({"constant", "variable", "field", "member", "macro"})
_CONSTRUCTORS = ("__init__", "initialize", "constructor", "__construct")
_ANNOTATIONS = ("annotation", "decorator", "attribute_list", "attribute_item")
_BODIES = (
    *("function_body", "block", "field_initializer_list", "constructor_initializer"),
    *("class_body", "enum_class_body", "computed_property", "initializers"),
)
_MAX_RANGES = 40  # past this, one pass over the whole span is quicker
_NEAR_BYTES = 400
_MAX_DEPTH = 100


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    version: Version
    node: Node
    name: str
    what: str
    rows: range
    name_row: int
    parent: "Definition | None"
    receiver: str  # the type that a method names as its own, outside that type's body
    last: Node  # where it ends: `node`, or in Dart the body that follows it

    @property
    def text(self) -> str:
        return self.version.data[self.node.start_byte : self.last.end_byte].decode(errors="replace")

    @property
    def owners(self) -> tuple[str, ...]:
        names = [outer.name for outer in self.chain()][:0:-1]
        return (*names, self.receiver) if self.receiver else tuple(names)

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.owners, self.name)

    @property
    def constructs(self) -> bool:
        return bool(self.owners) and (self.what == "constructor" or self.name in _CONSTRUCTORS)

    @property
    def noun(self) -> str:
        return "enum member" if self.what == "member" else self.what

    def chain(self) -> Iterator["Definition"]:
        """This definition, then each one around it."""
        definition: Definition | None = self
        while definition:
            yield definition
            definition = definition.parent


def definitions_at(version: Version, rows: Iterable[int]) -> list[Definition]:
    """Every definition that holds one of the rows, and some near them, outer ones first."""
    matches: dict[int, tuple[int, dict[str, list[Node]]]] = {}
    for start, stop in _ranges(version, rows):
        cursor = QueryCursor(query(version.language, flow=False))
        cursor.set_byte_range(start, stop)
        cursor.set_max_start_depth(_MAX_DEPTH)
        matched = cursor.matches(version.tree.root_node, progress_callback=version.budget.is_spent)
        version.budget.check()
        for pattern, captures in matched:
            key = captures["name"][0].start_byte
            if key not in matches or pattern < matches[key][0]:
                matches[key] = pattern, captures
    found = [_read(version, captures) for _, captures in matches.values()]
    found.sort(key=lambda item: (item.node.start_byte, -item.last.end_byte, item.name))
    nested: list[Definition] = []
    stack: list[Definition] = []
    for definition in found:
        while stack and stack[-1].last.end_byte < definition.last.end_byte:
            stack.pop()
        if placed := _placed(definition, stack[-1] if stack else None):
            nested.append(placed)
            if placed.what not in DATA:
                stack.append(placed)
    return nested


def body_of(definition: Definition) -> Node | None:
    if definition.last != definition.node:
        return definition.last
    node = function_node(definition.node)
    return node.child_by_field_name("body") or next(
        (child for child in node.children if child.type in _BODIES), None
    )


def header(definition: Definition) -> list[Node]:
    """The tokens before a definition's body, less its comments and annotations."""
    node = definition.node
    ends = [child for child in node.children if child.type in _BODIES]
    ends += filter(None, [body_of(definition), node.child_by_field_name("accessors")])
    stop = min((end.start_byte for end in ends), default=node.end_byte)
    tokens, stack = [], [node]
    while stack:
        definition.version.budget.check()
        node = stack.pop()
        if node.start_byte >= stop:
            break
        if is_remark(node):
            continue
        if node.child_count and "string" not in node.type:
            stack.extend(reversed(node.children))
        else:
            tokens.append(node)
    return tokens


def signature(definition: Definition) -> str:
    """The header on one line."""
    text, end = "", None
    for token in header(definition):
        text += (" " if token.start_byte != end else "") + definition.version.text(token)
        end = token.end_byte
    text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return text.removesuffix("=>").rstrip(" :;")


def is_remark(node: Node) -> bool:
    kind = node.type
    if kind == "attribute":  # in Swift an annotation, but in Python `a.b`
        return node.children[0].type == "@"
    return kind != "type_annotation" and kind.endswith(("comment", *_ANNOTATIONS))


def function_node(node: Node) -> Node:
    """The function itself, where the captured node only decorates it or gives it a name."""
    for field in ("definition", "value", "right"):
        inner = node.child_by_field_name(field)
        if inner and inner.child_by_field_name("body"):
            return inner
    return node


def _ranges(version: Version, rows: Iterable[int]) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for row in sorted(rows):
        start, stop = version.offset(row), version.offset(row + 1)
        if ranges and start - ranges[-1][1] < _NEAR_BYTES:
            start = ranges.pop()[0]
        if start < stop:
            ranges.append((start, stop))
    return [(ranges[0][0], ranges[-1][1])] if len(ranges) > _MAX_RANGES else ranges


def _read(version: Version, captures: dict[str, list[Node]]) -> Definition:
    what = next(key for key in captures if key not in ("name", "owner") and key[0] != "_")
    node, name_node = captures[what][0], captures["name"][0]
    name = version.text(name_node)
    receiver = version.text(captures["owner"][0]) if "owner" in captures else ""
    if what in ("test", "suite") or name.startswith("`"):
        quoted = len(name) > 1 and name[0] in "'\"`" and name[-1] == name[0]
        name = " ".join(name[1:-1].replace(f"\\{name[0]}", name[0]).split()) if quoted else name
    elif what == "impl":
        name = _type_name(name)
    elif "::" in name:
        receiver, _, name = name.rpartition("::")
    receiver = _type_name(receiver.removesuffix(".prototype"))
    if receiver in ("exports", "module", "this"):
        receiver = ""
    row = version.row(name_node.start_byte)
    after = node.next_sibling if version.language.name == "dart" else None
    last = after if after and after.type == "function_body" else node
    rows = range(version.rows(node).start, version.rows(last).stop)
    return Definition(version, node, name, what, rows, row, None, receiver, last)


def _type_name(text: str) -> str:
    """`Cache` from `*Cache[K]`, `&'a mut store::Cache<K>` `dyn Cache + Send` and the like."""
    words = re.findall(r"[\w$]+", re.split(r"[<\[+]", text)[0])
    return words[-1] if words else text


def _placed(definition: Definition, parent: Definition | None) -> Definition | None:
    """The definition within its parent, which settles whether it is a method or a test."""
    what, language = definition.what, definition.version.language.name
    if parent and parent.what in CALLABLE and what in DATA:
        return None
    if parent and language in ("c", "cpp"):
        # `each(item) { ... }` is a macro, and `typedef struct a { ... } b` is one type.
        if parent.what in CALLABLE and what == "function":
            return None
        if parent.what == "type" and what in ("struct", "union", "enum"):
            return None
    if what == "function":
        holders = {"suite", *CALLABLE, *(() if language == "ruby" else ("module",))}
        if (
            language == "dart"
            and definition.name == "main"
            and is_test_path(definition.version.path)
        ):
            what = "suite"
        elif _is_test(definition, parent):
            what = "test"
        elif definition.receiver or (parent and parent.what not in holders):
            what = "method"
    elif what == "field" and not parent:
        what = "variable"
    return replace(definition, what=what, parent=parent)


def _is_test(definition: Definition, parent: Definition | None) -> bool:
    version, language = definition.version, definition.version.language
    if parent and parent.what in CALLABLE:
        return False
    named = language.test_name and re.match(language.test_name, definition.name)
    if not named and not language.test_mark:
        return False
    marks = " ".join(version.text(node) for node in _remarks(definition))
    if language.test_mark and re.search(language.test_mark, marks):
        return True
    is_helper = definition.receiver or re.search(r"@(?:\w+\.)?(?:fixture|Override)\b", marks)
    # Where tests are annotated, only a public method can be a test by its name alone.
    by_name = not language.test_mark or "public" in map(version.text, header(definition))
    if language.name == "swift":
        by_name = parent is not None and not {"private", "static"} & {
            *map(version.text, header(definition))
        }
    if language.name == "java":
        base = parent.node.child_by_field_name("superclass") if parent else None
        by_name = by_name and base is not None and "TestCase" in version.text(base)
    if language.name == "python" and parent:
        # A runner collects methods from a class that is named as a test or inherits from one.
        if parent.name.startswith("Test"):
            return bool(named and not is_helper)
        by_name = "Test" in parent.name or "(" in version.line(parent.name_row)
    return bool(named and by_name and not is_helper and is_test_path(version.path))


def _remarks(definition: Definition) -> Iterator[Node]:
    """Annotations, which some grammars put inside a definition and some before it."""
    for child in definition.node.children:
        yield from filter(is_remark, child.children if child.type == "modifiers" else [child])
    language = definition.version.language.name
    before = definition.node.prev_sibling if language in ("rust", "php") else None
    while before and is_remark(before):
        definition.version.budget.check()
        if language == "php" or before.type == "attribute_item":
            yield before
        before = before.prev_sibling
