"""A syntax tree in one shape for all languages, built only as far as it is looked at.

Comments, commas, semicolons, a block's braces and redundant brackets are left out. Every `if` is
a choice among arms, every arm ends in a block, and so does every case.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tree_sitter import Node

from patchexplainer.model.context.edits.code.roles import WRAPPERS, Role, role_of
from patchexplainer.model.context.syntax.trees import Version

_LAYOUT = b" \t\r\n,;"
_QUOTES = bytes.maketrans(b"'", b'"')
_SEPARATORS = (",", ";", "\n", "line_continuation", "empty_statement")
_BLOCK_MARKS = ("{", "}", ":", "then", "do", "end", "else", "#else", "#endif")
_NAMED_KEYWORDS = ("else", "throw_keyword", "catch_keyword", "try_operator", "case_builtin")
_TEST_FIELDS = ("initializer", "condition", "name", "bound_identifier")
_WRAPPING = frozenset("(){};=")
_CASE_MARKS = (":", "=>", "->")


@dataclass(eq=False, slots=True)
class Piece:
    version: Version
    node: Node | None  # None for a group of nodes that the grammar has no name for
    kind: str
    role: Role
    start: int  # with any brackets around the node
    end: int
    field: str = ""
    parent: "Piece | None" = None
    twin: "Piece | None" = None  # the same piece in the other version, once they are compared
    _children: "list[Piece] | None" = None
    _key: bytes | None = None

    @property
    def children(self) -> "list[Piece]":
        if self._children is None:
            node = self.node if self.role != "string" else None
            self.adopt(
                _shaped(self, _read(self.version, node)) if node and node.child_count else []
            )
        return self._children or []

    def adopt(self, children: "Sequence[Piece]") -> None:
        self._children = list(children)
        for child in children:
            child.parent = self

    @property
    def source(self) -> bytes:
        return self.version.data[self.start : self.end]

    @property
    def key(self) -> bytes:
        """The source without its layout. Equal keys suggest equal code, and do not prove it."""
        if self._key is None:
            self._key = squeezed(self.bare)
        return self._key

    @property
    def bare(self) -> bytes:
        """The source without brackets around it."""
        node = self.node
        return self.version.data[node.start_byte : node.end_byte] if node else self.source

    @property
    def rows(self) -> range:
        first = self.version.row(self.start)
        return range(first, max(first, self.version.row(self.end - 1)) + 1)

    @property
    def is_token(self) -> bool:
        """A keyword, an operator or a bracket."""
        return self.node is not None and _is_token(self.node)

    @property
    def is_statement(self) -> bool:
        return self.parent is not None and self.parent.role == "block"

    @property
    def parts(self) -> "list[Piece]":
        return [child for child in self.children if not child.is_token]

    @property
    def is_broken(self) -> bool:
        return self.node is not None and self.node.has_error

    @property
    def is_definition(self) -> bool:
        """Also a JavaScript function that is given a name."""
        is_named = self.parent is not None and self.parent.role in ("assignment", "pair")
        is_value = self.kind in ("arrow_function", "function_expression")
        return self.role == "definition" or (is_named and is_value)

    def child(self, *names: str) -> "Piece | None":
        """The first child that has one of the names for its field or role."""
        return next((c for c in self.children if c.field in names or c.role in names), None)

    def holder(self) -> "Piece":
        """The innermost definition around this piece, or else the file."""
        return next(p for p in self.outward() if p.is_definition or p.parent is None)

    def outward(self) -> "Iterator[Piece]":
        piece: Piece | None = self
        while piece:
            yield piece
            piece = piece.parent

    def inward(self) -> "Iterator[Piece]":
        """This piece and all within it, in the order of the source."""
        stack = [self]
        while stack:
            self.version.budget.check()
            yield (piece := stack.pop())
            stack += reversed(piece.children)


def root_of(version: Version) -> Piece:
    node = version.tree.root_node
    return Piece(version, node, "file", "block", 0, len(version.data))


def squeezed(source: bytes) -> bytes:
    return source.translate(_QUOTES, _LAYOUT)


def is_comment(version: Version, node: Node) -> bool:
    if node.type == "expression_statement" and version.language.name == "python":
        return node.child_count == 1 and node.children[0].type == "string"
    return node.type.endswith("comment")


def _read(version: Version, node: Node) -> list[Piece]:
    version.budget.check()
    cursor, found = node.walk(), []
    more = cursor.goto_first_child()
    while more and (child := cursor.node):
        if child.end_byte > child.start_byte and not is_comment(version, child):
            found.append(_piece(version, child, cursor.field_name or ""))
        more = cursor.goto_next_sibling()
    return found


def _piece(version: Version, outer: Node, field: str) -> Piece:
    node = outer
    while node.type in WRAPPERS:
        inner = [c for c in node.children if c.type not in _WRAPPING and not is_comment(version, c)]
        if len(inner) != 1:
            break
        node = inner[0]
    field = "body" if outer.type == "function_body" else field
    named = _declared(node) or node
    role = "" if _is_token(node) else role_of(version, named)
    return Piece(version, node, named.type, role, outer.start_byte, outer.end_byte, field)


def _is_token(node: Node) -> bool:
    return not node.is_named or (node.type in _NAMED_KEYWORDS and not node.named_child_count)


def _declared(node: Node) -> Node | None:
    """What a node decorates or exports. The two count as one piece."""
    if node.type not in ("decorated_definition", "export_statement"):
        return None
    return node.child_by_field_name("definition") or node.child_by_field_name("declaration")


def _shaped(piece: Piece, children: list[Piece]) -> list[Piece]:
    if piece.kind == "token_tree":
        return _between_commas(children)
    children = [
        child
        for child in children
        if child.kind not in _SEPARATORS and (child.kind != "jsx_text" or child.key)
    ]
    if any(child.kind in ("selector", "call_suffix") for child in children):
        children = _with_calls(children)
    if piece.node and _declared(piece.node):
        return [*children[:-1], *children[-1].children]
    if piece.role == "block":
        return _statements(children)
    if piece.role == "arguments":
        return [child for child in children if child.kind not in ("(", ")")]
    if piece.role == "choice":
        return _arms(piece, children)
    if piece.role == "case":
        return _case(piece, children)
    if piece.kind == "begin":
        body = [child for child in children if child.role != "catch" and not child.is_token]
        return [_block(piece, body), *(child for child in children if child.role == "catch")]
    if piece.kind == "lambda_literal" and piece.version.language.name == "kotlin":
        return [_block(piece, children)]
    if piece.kind.startswith("jsx_") and piece.role == "call":
        given = [child for child in children if child.field == "attribute"]
        head = [child for child in children if child.field != "attribute" and not child.is_token]
        return [*head, _group(piece, "arguments", given)]
    return children


def _group(near: Piece, role: Role, children: Sequence[Piece], field: str = "") -> Piece:
    start, end = (children[0].start, children[-1].end) if children else (near.end, near.end)
    group = Piece(near.version, None, role or "group", role, start, end, field)
    group.adopt(children)
    return group


def _statements(children: Sequence[Piece]) -> list[Piece]:
    if len(parts := [child for child in children if not child.is_token]) == 1:
        if parts[0].role == "block":
            return parts[0].children
        if parts[0].role == "else":
            return _statements(parts[0].children)
    return [child for child in children if not (child.is_token and child.kind in _BLOCK_MARKS)]


def _block(near: Piece, children: Sequence[Piece]) -> Piece:
    block = _group(near, "block", _statements(children))
    if children:
        block.start, block.end = children[0].start, children[-1].end
    return block


def _arms(piece: Piece, children: list[Piece]) -> list[Piece]:
    """A chain of `else if` becomes one flat list."""
    arms: list[Piece] = []
    while children:
        cuts = (i for i, child in enumerate(children) if _opens_alternative(child))
        cut = None if piece.kind == "guard_statement" else next(cuts, None)
        own, rest = (children, []) if cut is None else (children[:cut], children[cut:])
        arms += [_arm(piece, own)] if own else []
        rest = [child for child in rest if not child.is_token]
        if not rest:
            break
        first = rest[0]
        inner = first.parts if first.role == "else" else [first]
        if len(inner) != 1 or inner[0].role not in ("arm", "choice") or not inner[0].node:
            return [*arms, _group(piece, "else", [_block(piece, inner)])]
        following = _read(piece.version, inner[0].node)
        children = [child for child in following if child.kind not in _SEPARATORS] + rest[1:]
    return arms


def _opens_alternative(piece: Piece) -> bool:
    return piece.kind == "else" or piece.field == "alternative" or piece.role in ("arm", "else")


def _arm(choice: Piece, children: list[Piece]) -> Piece:
    parts = [child for child in children if not child.is_token]
    test = [part for part in parts if part.field in _TEST_FIELDS] or parts[:1]
    if test:
        start = children[0].start if children[0].kind.startswith("#") else test[0].start
        test = [child for child in children if start <= child.start <= test[-1].start]
    body = _block(choice, [part for part in parts if part not in test])
    condition = test[0] if len(test) == 1 else _group(choice, "", test)
    condition.field = "condition"
    arm = _group(choice, "arm", [condition, body])
    arm.kind = "unless" if any(child.kind in ("unless", "guard") for child in children) else "arm"
    arm.start, arm.end = children[0].start, children[-1].end
    return arm


def _case(piece: Piece, children: list[Piece]) -> list[Piece]:
    if children and children[0].kind == "switch_label":
        children = [*children[0].children, *children[1:]]
    ends = (i for i, c in enumerate(children) if c.kind in _CASE_MARKS or c.role == "block")
    cut = next(ends, len(children))
    label = [
        child for child in children[:cut] if child.kind not in ("case", "when", "case_builtin")
    ]
    body = [child for child in children[cut:] if child.kind not in _CASE_MARKS]
    return [_group(piece, "", label, "label"), _block(piece, body)]


def _between_commas(tokens: list[Piece]) -> list[Piece]:
    """The arguments of a Rust macro, which the grammar leaves as bare tokens."""
    runs = groupby(tokens[1:-1], key=lambda token: token.kind == ",")
    groups = [list(run) for is_comma, run in runs if not is_comma]
    return [run[0] if len(run) == 1 else _group(run[0], "", run) for run in groups]


def _with_calls(children: list[Piece]) -> list[Piece]:
    """Swift keeps arguments in a suffix, and Dart has only a flat row of selectors."""
    folded: list[Piece] = []
    for child in children:
        if child.kind == "call_suffix":
            folded += child.children
        elif child.kind == "selector" and folded and child.children:
            head, inner = folded.pop(), child.children[0]
            is_call = inner.kind == "argument_part"
            parts = [head, *(inner.children if is_call else child.children)]
            folded.append(_group(head, "call" if is_call else "", parts, head.field))
        else:
            folded.append(child)
    return folded
