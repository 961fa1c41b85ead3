"""A function's parameters and return type, in the same form for every language.

Grammars disagree on which nodes make up a parameter, so a list is cut at its commas, and each
piece at its `=`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from tree_sitter import Node

from patchexplainer.model.context.syntax.definitions import Definition, function_node, is_remark
from patchexplainer.model.context.syntax.trees import Version

_LISTS = (
    "parameters",
    "parameter_list",
    "formal_parameters",
    "formal_parameter_list",
    "method_parameters",
    "function_value_parameters",
    "class_parameters",
)
_HOLDERS = ("_declarator", "_signature", "primary_constructor")  # of a list, in some grammars
_NAMES = ("identifier", "variable_name", "shorthand_property_identifier_pattern")
_NOT_PARAMETERS = ("self_parameter", "positional_separator", "keyword_separator")
_RECEIVERS = ("self", "cls", "this")
_VARIADIC = ("variadic", "splat", "spread", "rest_pattern", "repeated", "block_parameter")
_BY_NAME = ("python", "kotlin", "c_sharp", "php", "scala")  # any argument may be given by name
_RESULT_FIELDS = ("return_type", "result", "returns", "type")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str = ""
    default: str = ""
    optional: bool = False  # a caller may leave it out
    variadic: bool = False
    label: str = ""  # the name by which a caller can pass it
    destructured: bool = False  # a key of an object that is passed as one argument


def parameters_of(definition: Definition) -> list[Parameter]:
    version, function = definition.version, function_node(definition.node)
    if single := function.child_by_field_name("parameter"):
        return [Parameter(version.text(single))]
    found: list[Parameter] = []
    for nodes, opener in _pieces(version, function):
        if nodes[0].type == "positional_separator":
            found = [replace(parameter, label="") for parameter in found]
        elif nodes[0].type not in _NOT_PARAMETERS:
            found += _read(version, nodes, opener)
    has_receiver = found and found[0].name in _RECEIVERS and definition.what != "class"
    return found[1:] if has_receiver else found


def return_type(definition: Definition) -> str:
    version, function = definition.version, function_node(definition.node)
    children = function.children
    if version.language.name in ("kotlin", "swift"):
        pairs = zip(children, children[1:], strict=False)
        node = next((after for mark, after in pairs if mark.type in (":", "->")), None)
    elif version.language.name == "dart":
        parts = children[-1].children if function.type != "function_signature" else children
        return _text(version, list(takewhile(lambda part: part.type != "identifier", parts)))
    else:
        node = next(filter(None, map(function.child_by_field_name, _RESULT_FIELDS)), None)
    declarator = function.child_by_field_name("declarator")
    # In C, a pointer's stars are part of the declarator.
    stars = version.text(declarator).partition(definition.name)[0] if declarator else ""
    pointer = "".join(mark for mark in stars if mark in "*&")
    return f"{_text(version, [node]).lstrip(': ')} {pointer}".strip() if node else ""


def _pieces(version: Version, function: Node) -> Iterator[tuple[list[Node], str]]:
    """The nodes of each parameter, and the bracket that opens its group."""
    for children in _lists(version, function):
        opener = "("
        for is_mark, nodes in groupby(children, key=lambda node: node.type in tuple(",()[]{}")):
            piece = [node for node in nodes if not is_remark(node)]
            if is_mark:
                opener = next((node.type for node in piece if node.type in "[{"), opener)
            elif piece:
                yield piece, opener


def _lists(version: Version, function: Node) -> Iterator[list[Node]]:
    children = function.children
    kinds = [child.type for child in children]
    if version.language.name == "swift" and "(" in kinds and ")" in kinds:
        yield children[kinds.index("(") : kinds.index(")")]
    for index, child in enumerate(children):
        if function.field_name_for_child(index) in ("receiver", "result"):
            continue
        if child.type in _LISTS:
            yield [
                node
                for item in child.children
                for node in (item.children if item.type == "optional_formal_parameters" else [item])
                if node.type not in ("implicit", "using")
            ]
        elif child.type.endswith(_HOLDERS):
            yield from _lists(version, child)


def _read(version: Version, nodes: list[Node], opener: str) -> Iterator[Parameter]:
    language = version.language.name
    whole = next(
        (node for node in nodes if "parameter" in node.type and "modifier" not in node.type),
        nodes[0],
    )
    is_split = "parameter" in whole.type or whole.type.endswith("assignment_pattern")
    parts = [
        part
        for node in nodes
        for part in (node.children if node == whole and is_split and node.children else [node])
        if not is_remark(part)
    ]
    sign = ":" if whole.type == "keyword_parameter" else "="
    cut = next((index for index, part in enumerate(parts) if part.type == sign), len(parts))
    head, default = parts[:cut], _text(version, parts[cut + 1 :])
    if pattern := next((part for part in head if part.type == "object_pattern"), None):
        yield from _keys(version, pattern)
        return
    kinds = " ".join(node.type for node in (whole, *head))
    words = {version.text(part) for part in head}
    variadic = any(mark in kinds for mark in _VARIADIC) or bool(words & {"...", "vararg", "params"})
    optional = bool(default) or variadic or "?" in words
    optional = optional or (opener != "(" and "required" not in words)
    by_name = language in _BY_NAME or sign == ":" or opener == "{"
    names = _names(version, whole, head)
    for name in names:
        text = version.text(name)
        label = text if by_name and not variadic else ""
        if language == "swift":
            label = version.text(head[0]).strip("_")
        written = _type(version, whole, head, name)
        yield Parameter(label or text, written, default, optional, variadic, label)
    if not names and (text := _text(version, head)) != "void":
        yield Parameter(text, "", default, optional, variadic)


def _keys(version: Version, pattern: Node) -> Iterator[Parameter]:
    for key in pattern.named_children:
        if not is_remark(key) and key.type != "rest_pattern":
            value = key.child_by_field_name("value") or key
            default = value.child_by_field_name("right")
            name = version.text(key.children[0] if key.children else key)
            written = _text(version, [default]) if default else ""
            yield Parameter(name, default=written, optional=True, destructured=True)


def _names(version: Version, whole: Node, head: list[Node]) -> list[Node]:
    """Several in Go's `a, b int`; none where only a type or a pattern is written."""
    named = [node for node in whole.children_by_field_name("name") if _is_name(node)]
    if named or version.language.name == "go":
        return named
    if version.language.name == "c_sharp":
        return head[-1:]  # the parts of `params T[] name` lie loose in the list
    written = whole.child_by_field_name("type")
    stack = [node for node in reversed(head) if node != written]
    while stack:
        node = stack.pop()
        if _is_name(node):
            return [node]
        if node.type in ("constructor_param", "super_formal_parameter"):
            return node.named_children[-1:]  # Dart's `this.name`
        if node.type in ("tuple_pattern", "array_pattern", "struct_pattern"):
            return [node]
        if not node.type.endswith(("type", "type_annotation", "modifiers", "parameter_list")):
            stack += reversed(node.children)
    return []


def _is_name(node: Node) -> bool:
    return node.type in (*_NAMES, "simple_identifier", "self", "this")


def _type(version: Version, whole: Node, head: list[Node], name: Node) -> str:
    kinds = [part.type for part in head]
    if ":" in kinds:
        return _text(version, head[kinds.index(":") + 1 :])
    if version.language.name in ("c", "cpp"):
        before = version.data[head[0].start_byte : name.start_byte]
        after = version.data[name.end_byte : head[-1].end_byte]
        return " ".join((before + after).decode(errors="replace").split())
    if written := whole.child_by_field_name("type"):
        return ("..." if "..." in kinds else "") + _text(version, [written]).lstrip(": ")
    is_typed_first = version.language.name in ("java", "c_sharp", "dart")
    before_name = [part for part in head if part.end_byte <= name.start_byte]
    typed = [part for part in before_name if version.text(part) not in ("final", "required")]
    return _text(version, typed) if is_typed_first else ""


def _text(version: Version, nodes: Sequence[Node]) -> str:
    text = version.data[nodes[0].start_byte : nodes[-1].end_byte] if nodes else b""
    return " ".join(text.decode(errors="replace").split())
