"""Whether callers outside can reach a definition, by each language's own rule."""

import re
from bisect import bisect_left
from functools import lru_cache

from tree_sitter import Node

from patchexplainer.model.context.diff.roles import is_test_path
from patchexplainer.model.context.syntax.definitions import Definition, header
from patchexplainer.model.context.syntax.trees import Version

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_EXPORTS = re.compile(
    rb"^(?:export (?:type )?|module\.exports = )(\{[^{}]*|default \w+|\w+;?$)", re.M
)
_SECTIONS = ("public", "private", "protected")


def is_public(definition: Definition) -> bool:
    if is_test_path(definition.version.path) or definition.what == "test":
        return False
    return all(outer.what == "impl" or is_open(outer) for outer in definition.chain())


def is_open(definition: Definition) -> bool:
    name, version, parent = definition.name, definition.version, definition.parent
    if definition.what == "member":
        return version.language.name not in ("c", "cpp") or version.path.endswith(_HEADERS)
    if version.language.name == "python":
        return not name.startswith("_") or name.endswith("__")
    if version.language.name == "dart":
        return not name.startswith("_")
    if version.language.name == "go":
        return name[:1].isupper() and not definition.receiver[:1].islower()
    words = modifiers(definition)
    inherited = parent is not None and parent.what in ("interface", "trait")
    match version.language.name:
        case "java" | "c_sharp":
            return bool(words & {"public", "protected"}) or (inherited and "private" not in words)
        case "swift":
            return _is_open_in_swift(definition)
        case "rust":
            implements = parent is not None and parent.node.child_by_field_name("trait")
            return inherited or bool(implements) or ("pub" in words and "(" not in words)
        case "javascript" | "typescript":
            if parent and parent.what != "module":
                return not words & {"private", "protected"} and not name.startswith(("#", "_"))
            return _is_exported(definition)
        case "c" | "cpp":
            return _is_linked(definition, words)
        case "ruby":
            if name in _hidden_symbols(version):
                return False
            return definition.node.type != "method" or _section(definition, "public") == "public"
        case _:
            return not words & {"private", "internal"}


def _is_open_in_swift(definition: Definition) -> bool:
    """A protocol or an extension sets the default for its members; `private(set)` hides nothing."""
    groups = (child for child in definition.node.children if child.type == "modifiers")
    words = {definition.version.text(word) for group in groups for word in group.children}
    if words & {"public", "open", "package", "internal", "fileprivate", "private"}:
        return bool(words & {"public", "open"})
    parent = definition.parent
    return parent is not None and parent.what in ("protocol", "impl") and is_open(parent)


def modifiers(definition: Definition) -> set[str]:
    words = set()
    for token in header(definition):
        if (word := definition.version.text(token)) == definition.name:
            break
        words.add(word)
    return words


def _is_exported(definition: Definition) -> bool:
    node: Node | None = definition.node
    for _ in range(3):
        if node and node.type == "export_statement":
            return True
        node = node.parent if node else None
    assigned = definition.version.line(definition.name_row).startswith(("exports.", "module."))
    return assigned or (definition.receiver or definition.name) in _exported(definition.version)


@lru_cache(maxsize=2)
def _exported(version: Version) -> set[str]:
    return set(re.findall(r"[\w$]+", b" ".join(_EXPORTS.findall(version.data)).decode()))


@lru_cache(maxsize=2)
def _hidden_symbols(version: Version) -> set[str]:
    """Names after Ruby's `private :name`, `private_constant :NAME` and the like."""
    lines = re.findall(rb"^[ \t]*+(?:private|protected)\w*+[ (]:.*", version.data, re.MULTILINE)
    return set(re.findall(r":([\w?!=]+)", b" ".join(lines).decode()))


def _is_linked(definition: Definition, words: set[str]) -> bool:
    if definition.parent:
        default = "private" if definition.parent.what == "class" else "public"
        return _section(definition, default) != "private"
    if definition.version.path.endswith(_HEADERS):
        return True
    # A method's access is stated in its class, and a macro such as INLINE may stand for `static`.
    lead = " ".join(words).lower()
    if definition.what != "function" or "static" in lead or "inline" in lead:
        return False
    around = definition.version.outward(definition.node.parent)
    return all(n.type != "namespace_definition" or n.child_by_field_name("name") for n in around)


def _section(definition: Definition, default: str) -> str:
    """The access named by the last `private` or the like before the definition."""
    version = definition.version
    first_word = version.line(definition.name_row).split()[0]
    if first_word in _SECTIONS:
        return first_word
    body = definition.node.parent
    if body and body.type == "template_declaration":
        body = body.parent
    marks = _section_marks(version, body) if body else []
    index = bisect_left(marks, (definition.node.start_byte, ""))
    return marks[index - 1][1] if index else default


@lru_cache(maxsize=2)
def _section_marks(version: Version, body: Node) -> list[tuple[int, str]]:
    return [
        (child.start_byte, word)
        for child in body.named_children
        if child.type in ("access_specifier", "identifier")
        and (word := version.text(child)) in _SECTIONS
    ]
