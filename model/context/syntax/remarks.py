"""The comments, docstrings and annotations that belong to a definition or head a file."""

from itertools import islice

from tree_sitter import Node

from patchexplainer.model.context.syntax.definitions import Definition, body_of, is_remark
from patchexplainer.model.context.syntax.trees import Version

DEPRECATING = ("deprecated", "obsolete")  # annotations, in lower case
_DEPRECATION_TAGS = ("@deprecated", "Deprecated:", ".. deprecated::", "\\deprecated")
_MAX_NESTING = 5  # of a token within an annotation


def remarks_above(definition: Definition) -> list[Node]:
    """The comments and annotations on the rows directly above it, in order."""
    version, row = definition.version, definition.rows.start
    found = []
    while row and (remark := _remark_at(version, row - 1)) and version.rows(remark).stop <= row:
        found.append(remark)
        row = version.rows(remark).start
    return found[::-1]


def full_rows(definition: Definition) -> range:
    """Its rows, with those of its doc comment and annotations."""
    above = remarks_above(definition)
    start = definition.version.rows(above[0]).start if above else definition.rows.start
    return range(start, definition.rows.stop)


def annotations_of(definition: Definition) -> list[str]:
    version = definition.version
    # They may be children of a declaration that holds the node, so look by row.
    inside = (_remark_at(version, row) for row in range(definition.rows.start, definition.name_row))
    nested = (
        node
        for child in definition.node.children
        for node in (child.children if child.type == "modifiers" else [child])
    )
    nodes = dict.fromkeys([*remarks_above(definition), *filter(None, inside), *nested])
    return [version.text(node) for node in nodes if is_remark(node) and not _is_comment(node)]


def documentation(definition: Definition) -> str:
    """Its docstring or the comment above it, with the comment marks."""
    version = definition.version
    comments = (
        version.text(node).strip() for node in remarks_above(definition) if _is_comment(node)
    )
    return _docstring(version, body_of(definition)) or "\n".join(comments)


def is_deprecated(definition: Definition) -> bool:
    lines = documentation(definition).splitlines()
    if any(line.lstrip("/*#! \t").startswith(_DEPRECATION_TAGS) for line in lines):
        return True
    return any(map(_deprecates, annotations_of(definition)))


def _deprecates(annotation: str) -> bool:
    """`@Deprecated` and `#[deprecated(...)]` do; `#[allow(deprecated)]` does not."""
    name, _, arguments = annotation.lower().strip("@#[]").partition("(")
    if name == "available":
        return "deprecated" in arguments
    return name.partition("=")[0].strip().rpartition(".")[2] in DEPRECATING


def file_comments(version: Version) -> list[str]:
    """The docstring and each block of comments before the file's first line of code."""
    root = version.tree.root_node
    blocks: list[list[str]] = []
    stop = -1
    for node in root.named_children:
        rows = version.rows(node)
        if _is_comment(node):
            blocks += [] if rows.start == stop else [[]]
            blocks[-1].append(version.text(node).strip())
            stop = rows.stop
        elif node.type != "php_tag":
            if rows.start == stop and "package" not in node.type:
                blocks.pop()  # it is about that line
            break
    return [_docstring(version, root), *map("\n".join, blocks)]


def _docstring(version: Version, body: Node | None) -> str:
    if body is None or version.language.name != "python":
        return ""
    first = next((node for node in body.named_children if not _is_comment(node)), None)
    if first is None or [child.type for child in first.children] != ["string"]:
        return ""
    parts = first.children[0].children if first.type == "expression_statement" else []
    return "".join(version.text(part) for part in parts[1:-1])


def _remark_at(version: Version, row: int) -> Node | None:
    """The comment or annotation that holds the row's first character, if it has its rows alone."""
    line = version.line(row).encode()
    if not line.strip():
        return None
    offset = version.offset(row) + len(line) - len(line.lstrip())
    token = version.tree.root_node.descendant_for_byte_range(offset, offset + 1)
    remark = next(filter(is_remark, islice(version.outward(token), _MAX_NESTING)), None)
    while remark and remark.parent and is_remark(remark.parent):
        remark = remark.parent
    if remark is None:
        return None
    rows = version.rows(remark)
    before = version.data[version.offset(rows.start) : remark.start_byte]
    after = version.data[remark.end_byte : version.offset(rows.stop)]
    return None if before.strip() or after.strip() else remark


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
