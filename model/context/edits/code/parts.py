"""The parts of calls, assignments and conditions, and how code is quoted."""

from string import punctuation

from patchexplainer.model.context.edits.code.pieces import Piece

MAX_QUOTE = 100
_MAX_QUOTED_BYTES = 1_000  # with indentation and comments
_MAX_NAME = 40
_PREFIXES = frozenset(
    """await await_expression try_expression defer_statement go_statement
    expression_statement""".split()
)
_BINDERS = (b"=", b":=", b":", b"=>")
_OPERATORS = {b"&&": "and", b"and": "and", b"||": "or", b"or": "or"}
_SPACES = str.maketrans(dict.fromkeys(punctuation.replace("_", ""), " "))


def words_in(text: str) -> list[str]:
    return text.translate(_SPACES).split()


def quote(*pieces: Piece) -> str:
    """Neighbouring pieces on one line, without comments. Empty if that is too long."""
    if not pieces:
        return ""
    start, end = pieces[0].start, pieces[-1].end
    if len(pieces) == 1 and (node := pieces[0].node):
        start, end = node.start_byte, node.end_byte
    text = quote_between(pieces[0], start, end)
    return "" if text and any(map(_needs_its_lines, pieces)) else text


def _needs_its_lines(piece: Piece) -> bool:
    """On one line, the statements of a block can run into each other."""
    blocks = (inner for inner in piece.inward() if inner.role == "block")
    return b"\n" in piece.source and any(len(block.children) > 1 for block in blocks)


def quote_between(near: Piece, start: int, end: int) -> str:
    if end - start > _MAX_QUOTED_BYTES:
        return ""
    source = _without_comments(near, start, end).decode(errors="replace")
    text = ""
    for line in filter(None, (line.strip().removesuffix(" \\") for line in source.split("\n"))):
        if line[0] in ")]}":
            text = text.removesuffix(",")
        continues = line.startswith((")", "]", ".", "?.", "->")) and not line.startswith("...")
        is_tight = continues or text.endswith(("(", "["))
        text += line if is_tight or not text else f" {line}"
    text = text.rstrip(";, ")
    if not any(mark in text for mark in "\"'`/"):
        text = " ".join(text.split())  # aligned columns; only in a literal do the spaces count
    if text.startswith("#") and near.version.language.name in ("c", "cpp"):
        text = "#" + " ".join(text[1:].split())
    return text if len(text) <= MAX_QUOTE else ""


def _without_comments(near: Piece, start: int, end: int) -> bytes:
    data, kept = near.version.data, b""
    if not any(mark in data[start:end] for mark in (b"//", b"/*", b"#")):
        return data[start:end]
    stack = [near.version.tree.root_node.descendant_for_byte_range(start, end)]
    while stack:
        node = stack.pop()
        if node is None or node.end_byte <= start or node.start_byte >= end:
            continue
        if node.type.endswith("comment"):
            kept, start = kept + data[start : node.start_byte], node.end_byte
        else:
            stack += reversed(node.children)
    return kept + data[start:end]


def as_call(piece: Piece) -> Piece | None:
    """The call that a piece is, apart from an `await`, `defer` or `?`."""
    while piece.kind in _PREFIXES and len(piece.parts) == 1:
        piece = piece.parts[0]
    return piece if piece.role == "call" else None


def callee_parts(call: Piece) -> list[Piece]:
    children = call.children
    ends = (i for i, c in enumerate(children) if c.role in ("arguments", "closure") and i)
    head = children[: next(ends, len(children))]
    return [part for part in head if part.kind not in ("new", "type_arguments", "annotated_lambda")]


def callee(call: Piece) -> str:
    """`client.get` from `client.get(url)`, and only `json` from `client.get(url).json()`."""
    parts = callee_parts(call)
    name = quote(*parts).removeprefix("await ")
    if name and len(name) <= _MAX_NAME and not any(mark in name for mark in "([{ "):
        return name
    last = parts[-1] if parts else call
    while last.children and last.role not in ("call", "closure"):
        last = [child for child in last.children if child.kind != "type_arguments"][-1]
    return name if (name := quote(last)).rstrip("?!").isidentifier() else ""


def binding(piece: Piece) -> tuple[Piece, Piece] | None:
    """The target and value of a plain assignment, or the key and value of a pair."""
    while piece.role == "declaration":
        inner = [part for part in piece.parts if part.role in ("assignment", "declaration")]
        if len(inner) != 1:
            return None
        piece = inner[0]
    if piece.role not in ("assignment", "pair") and piece.kind != "array_element_initializer":
        return None
    parts = piece.parts
    if len(parts) == 1 and parts[0].role == "assignment":
        return binding(parts[0])
    if len(parts) < 2 or parts[-1].field == "type" or parts[0].field == parts[1].field == "name":
        return None
    sign = piece.children[piece.children.index(parts[-1]) - 1]
    if sign.key not in _BINDERS and piece.kind != "preproc_def":
        return None
    named = piece.child("left", "name", "key", "pattern", "declarator", "property", "field")
    target = named or next((part for part in parts if part.kind != "modifiers"), parts[0])
    return None if parts[-1] is target else (target, parts[-1])


def identity(piece: Piece) -> bytes:
    """What tells a piece from its neighbours of the same kind, however much else has changed."""
    if bound := binding(piece):
        return bound[0].key
    if piece.role in ("arm", "case") and piece.children:
        return piece.children[0].key
    if piece.role == "choice" and piece.children:
        return identity(piece.children[0])
    if piece.role == "call":
        given = piece.child("arguments")
        title = [part.key for part in given.parts[:1] if part.role == "string"] if given else []
        return b"".join([callee(piece).encode(), *title])
    if piece.role != "definition":
        return b""
    name = piece.child("name", "declarator")
    while name and (inner := name.child("declarator")):
        name = inner
    return name.key if name else b""


def terms(piece: Piece, operator: str) -> list[Piece]:
    """What `and` or `or` joins in a condition; without that operator, the condition itself."""
    found, stack = [], [piece]
    while stack:
        children = (term := stack.pop()).children
        if len(children) > 2 and all(_OPERATORS.get(c.key) == operator for c in children[1::2]):
            stack += reversed(children[::2])
        else:
            found.append(term)
    return found


def joined(found: list[Piece], operator: str) -> str:
    """Terms with `and` or `or` between them, in the spelling of their language."""
    if len(found) < 2:
        return quote(*found)
    texts = [f"({quote(t)})" if len(terms(t, "or")) > 1 else quote(t) for t in found]
    text = spelled(operator, found[0]).join(texts)
    return text if all(map(quote, found)) and len(text) <= MAX_QUOTE else ""


def spelled(operator: str, near: Piece) -> str:
    is_word = near.version.language.name == "python"
    return f" {operator} " if is_word else " && " if operator == "and" else " || "


def only_in(these: list[Piece], others: list[Piece]) -> list[Piece]:
    known = {piece.key for piece in others}
    return [piece for piece in these if piece.key not in known]
