"""A function's statements, with the variables that each reads and writes.

A language's query supplies these captures:

    @block      its children are statements that run in sequence
    @statement  a statement on a path of its own: a clause, a case, a body without braces
    @step       a statement that follows a label or a case
    @branch     at most one of the paths inside runs
    @loop       the statements inside may run again
    @plain      it holds statements without deciding whether they run
    @exit       it leaves the function or the loop
    @variable   a name; @ignore marks those that only look like variables
    @write      the names inside are assigned; @declare, only until the block ends
    @update     the names inside are read and altered
    @bind       the names inside belong to a closure or a comprehension
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from tree_sitter import Node, QueryCursor

from patchexplainer.model.context.syntax.languages import query
from patchexplainer.model.context.syntax.trees import Version

Path = tuple[bytes, ...]  # `conn.peer.port` is three names

_SELVES = (b"self", b"this", b"$this")
_WHOLE_SELVES = [(name,) for name in _SELVES]
_MEMBERS = re.compile(rb"(?:(?:[?&!]{0,2}\.|\??->)[A-Za-z_#][\w$]*)+")
_NAME = re.compile(rb"[\w$#]+")
_COMPOUND = re.compile(rb"\s*(?:[-+*/%&|^.?]{1,2}|<<|>>>?)=")
_MAX_DEPTH = 100


@dataclass(slots=True, eq=False)
class Statement:
    start: int
    end: int
    arm: int  # shared by statements that run in sequence
    parent: "Statement | None" = None
    rows: set[int] = field(default_factory=set)  # its own, without those of statements inside
    marks: set[str] = field(default_factory=set)  # of branch, loop, plain and exit
    reads: set[Path] = field(default_factory=set)
    writes: dict[Path, str] = field(default_factory=dict)  # to declare, write or update
    calls: set[Path] = field(default_factory=set)  # receivers that it may alter
    bound: set[bytes] = field(default_factory=set)


def statements_of(version: Version, function: Node, body: Node | None) -> list[Statement]:
    """The statements in source order. The signature is not one of them."""
    cursor = QueryCursor(query(version.language, flow=True))
    cursor.set_max_start_depth(_MAX_DEPTH)
    captures = cursor.captures(body or function, progress_callback=version.budget.is_spent)
    version.budget.check()
    statements = _statements(captures)
    if not statements:
        return []
    index = _Index(statements)
    for mark in ("branch", "loop", "plain", "exit"):
        for node in captures.get(mark, ()):
            if statement := index.at(node.start_byte):
                statement.marks.add(mark)
    _add_variables(version, captures, index)
    index.add_rows(version)
    head = version.data[function.start_byte : statements[0].start]
    _settle_calls(statements, {*_NAME.findall(head), *_SELVES})
    return statements


def _statements(captures: dict[str, list[Node]]) -> list[Statement]:
    blocks = captures.get("block", [])
    arms = {child: block.id for block in blocks for child in block.named_children}
    arms |= dict.fromkeys(captures.get("step", ()), -1)
    arms |= {node: node.id for node in captures.get("statement", ())}
    skipped = {*blocks, *captures.get("ignore", ())}
    statements = [
        Statement(node.start_byte, node.end_byte, arm)
        for node, arm in arms.items()
        if node not in skipped and not node.is_extra and node.end_byte > node.start_byte
    ]
    return sorted(statements, key=lambda statement: (statement.start, -statement.end))


class _Index:
    """Cuts the function's text into stretches, each owned by its innermost statement."""

    def __init__(self, statements: list[Statement]) -> None:
        self.cuts: list[int] = []
        self.owners: list[Statement | None] = []
        inner: Statement | None = None
        for statement in [*statements, None]:
            while inner and (statement is None or inner.end <= statement.start):
                self.cuts.append(inner.end)
                inner = inner.parent
                self.owners.append(inner)
            if statement:
                statement.parent, inner = inner, statement
                self.cuts.append(statement.start)
                self.owners.append(statement)

    def at(self, offset: int) -> Statement | None:
        return self.owners[bisect_left(self.cuts, offset + 1) - 1]

    def add_rows(self, version: Version) -> None:
        for start, stop, statement in zip(self.cuts, self.cuts[1:], self.owners, strict=False):
            if statement is None:
                continue
            first = version.row(start)
            for row, line in enumerate(version.data[start:stop].split(b"\n"), first):
                # Brackets, `end` and comments between inner statements belong to no statement.
                text = line.strip(b" \t\r{}();,")
                if text not in (b"", b"end") and not text.startswith((b"//", b"/*", b"* ", b"#")):
                    statement.rows.add(row)


def _add_variables(version: Version, captures: dict[str, list[Node]], index: _Index) -> None:
    data = version.data
    ignored = {node.start_byte for node in captures.get("ignore", ())}
    spans = {
        node.start_byte: node.end_byte
        for node in captures.get("variable", ())
        if node.start_byte not in ignored and not _is_member(data, node.start_byte)
    }
    starts = sorted(spans)
    modes = _modes(version, captures, spans, starts)
    for start in starts:
        version.budget.check()
        statement = index.at(start)
        root = data[start : spans[start]]
        if statement is None or root == b"_":
            continue
        members = _MEMBERS.match(data, spans[start])
        end = members.end() if members else spans[start]
        path = (root, *_NAME.findall(members[0])) if members else (root,)
        mode = modes.get(start)
        leads = start == statement.start
        is_call = mode is None and len(path) > 1 and (leads or data[end : end + 1] == b"(")
        # A method depends on all of its receiver, but `self` as a whole would link everything.
        if is_call and path[:-1] not in _WHOLE_SELVES:
            path = path[:-1]
            if leads:
                statement.calls.add(path)
        _note(statement, path, mode, compound=bool(mode and _COMPOUND.match(data, end)))


def _note(statement: Statement, path: Path, mode: str | None, *, compound: bool) -> None:
    if mode == "bind":
        statement.bound.add(path[0])
        return
    if mode:
        statement.writes[path] = mode
    if (mode in (None, "update") or compound) and path not in _WHOLE_SELVES:
        statement.reads.add(path)


def _is_member(data: bytes, start: int) -> bool:
    before = data[max(start - 2, 0) : start]
    return before in (b"->", b"::") or (before.endswith(b".") and before != b"..")


def _modes(
    version: Version, captures: dict[str, list[Node]], spans: dict[int, int], starts: list[int]
) -> dict[int, str]:
    """How each name that is a target is written, by its offset."""
    data, modes = version.data, {}
    for mode in ("update", "write", "declare", "bind"):
        for target in captures.get(mode, ()):
            inside = starts[
                bisect_left(starts, target.start_byte) : bisect_left(starts, target.end_byte)
            ]
            for start in inside:
                version.budget.check()
                # `table[key] = x` and `*out = x` alter their first name and only read the rest.
                partial = (
                    b"[" in data[spans[start] : target.end_byte] and start == target.start_byte
                )
                if mode == "write" and (partial or data[target.start_byte] == ord("*")):
                    modes[start] = "update"
                    break
                modes[start] = mode
                if partial or mode == "update":
                    break
    return modes


def _settle_calls(statements: list[Statement], known: set[bytes]) -> None:
    """`items.add(x)` alters a variable, but `fmt.Println(x)` alters no package."""
    known |= {path[0] for statement in statements for path in statement.writes}
    for statement in statements:
        for path in statement.calls:
            if path[0] in known or path[0].startswith(b"@"):
                statement.writes.setdefault(path, "update")
        statement.reads = {path for path in statement.reads if path[0] not in statement.bound}
