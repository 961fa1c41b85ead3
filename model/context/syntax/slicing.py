"""Patch-related code: unchanged statements tied to the change by data and control dependence."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.context.syntax.definitions import CALLABLE, body_of
from patchexplainer.model.context.syntax.flow import Path, Statement, statements_of
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.context.syntax.trees import Version

MAX_RELATED = 10
MAX_FUNCTIONS = 20  # in each version of a file
MAX_FUNCTION_LINES = 3000
_MAX_LOOSE_ROWS = 300  # changed rows outside named functions that are searched for a closure
_MAX_WRITERS = 50  # looked at for one read, nearest first, which keeps the work linear

Graph = dict[Statement, set[Statement]]
Writer = tuple[Statement, Path, str]


def related_rows(scope: Scope) -> list[int]:
    """The nearest related statements, as rows of the old file in source order."""
    parsed = scope.parsed
    distances: dict[int, int] = {}
    altered: set[int] = set()
    # Added statements exist only in the new version, so their ties are found there.
    for version in (parsed.old, parsed.new):
        changed = set(version.changed)
        for function, body in _functions(scope, version):
            statements = statements_of(version, function, body)
            seeds = {statement for statement in statements if statement.rows & changed}
            for statement in _slice(statements, seeds, version.budget):
                row = version.row(statement.start)
                if row in changed:
                    continue
                old_row = row if version is parsed.old else parsed.old_row(row)
                if statement in seeds:
                    altered.add(old_row)
                elif "plain" not in statement.marks or statement.writes or statement.reads:
                    distance = _distance(version.changed, row)
                    distances[old_row] = min(distance, distances.get(old_row, distance))
    nearest = sorted(distances.keys() - altered, key=lambda row: (distances[row], row))
    return sorted(nearest[:MAX_RELATED])


def _distance(rows: list[int], row: int) -> int:
    index = bisect_left(rows, row)
    return min(abs(row - other) for other in rows[max(index - 1, 0) : index + 1])


def _functions(scope: Scope, version: Version) -> list[tuple[Node, Node | None]]:
    """Each function that has both changed and unchanged lines, with its body."""
    found: dict[Node, Node | None] = {}
    if version.is_all_changed:
        return []
    loose = 0
    for row in version.changed:
        inner = scope.at(version, row)
        if inner and inner.what in CALLABLE:
            if inner.node not in found:
                found[inner.node] = body_of(inner)
        elif loose < _MAX_LOOSE_ROWS:
            loose += 1
            if closure := _closure(version, row, inner.node if inner else None):
                found[closure] = closure.child_by_field_name("body")
    return [
        (function, body)
        for function, body in found.items()
        if len(version.changes(rows := version.rows(function))) < len(rows) <= MAX_FUNCTION_LINES
    ][:MAX_FUNCTIONS]


def _closure(version: Version, row: int, within: Node | None) -> Node | None:
    """The outermost function without a name around a row, such as a route's handler."""
    kinds = version.language.closures.split()
    line = version.data[version.offset(row) : version.offset(row + 1)]
    offset = version.offset(row) + len(line) - len(line.lstrip())
    node: Node | None = within or version.tree.root_node
    target = version.tree.root_node.descendant_for_byte_range(offset, offset) if kinds else None
    while node and target and node != target:
        version.budget.check()
        node = node.child_with_descendant(target)
        # A suite's own callback holds many unrelated functions.
        if node and node.type in kinds and not (within and node.end_byte >= within.end_byte - 1):
            return node
    return None


def _slice(statements: list[Statement], seeds: set[Statement], budget: Budget) -> set[Statement]:
    if not seeds or len(statements) > MAX_FUNCTION_LINES:
        return set()
    backward = _dependences(statements, budget)
    forward: Graph = defaultdict(set)
    for statement, sources in backward.items():
        for source in sources:
            forward[source].add(statement)
    return _reachable(seeds, backward) | _reachable(seeds, forward)


def _reachable(seeds: set[Statement], graph: Graph) -> set[Statement]:
    seen, pending = set(seeds), list(seeds)
    while pending:
        fresh = graph[pending.pop()] - seen
        seen |= fresh
        pending += fresh
    return seen


def _dependences(statements: list[Statement], budget: Budget) -> Graph:
    """For each statement, those that it depends on directly."""
    writers: dict[bytes, list[Writer]] = defaultdict(list)
    for statement in statements:
        for path, mode in statement.writes.items():
            writers[path[0]].append((statement, path, mode))
    exits = {statement.parent for statement in statements if "exit" in statement.marks}
    guards: dict[Path, Statement] = {}
    graph: Graph = {}
    for statement in statements:
        chain = list(_outward(statement))
        sources = graph[statement] = set()
        sources.update([outer for outer in chain[1:] if "plain" not in outer.marks][:1])
        for path in statement.reads:
            budget.check()
            if path[0] in writers:
                sources.update(_reaching(chain, path, writers[path[0]]))
        # An early exit decides all that follows it; only what it protects is of interest.
        for path in (*statement.reads, *statement.writes) if guards else ():
            for guard in (guards.get(path), guards.get(path[:1])):
                if guard and _always_before(guard, chain):
                    sources.add(guard)
        is_guard = "branch" in statement.marks and statement in exits
        if is_guard or (statement.reads and {"exit", "branch"} <= statement.marks):
            guards.update(dict.fromkeys(statement.reads, statement))
    return graph


def _outward(statement: Statement | None) -> Iterator[Statement]:
    while statement:
        yield statement
        statement = statement.parent


def _reaching(chain: list[Statement], path: Path, writers: list[Writer]) -> Iterator[Statement]:
    """The writes whose value a read of `path` by the first statement of `chain` may see."""
    reader = chain[0]
    index = bisect_left(writers, reader.start, key=lambda writer: writer[0].start)
    replaced_at = -1
    for writer, written, mode in _overlapping(path, writers[max(index - _MAX_WRITERS, 0) : index]):
        certain = _always_before(writer, chain)
        if (mode == "declare" and not certain) or _exclusive(writer, chain):
            continue
        yield writer
        if certain and mode != "update" and len(written) <= len(path):
            replaced_at = writer.start
            break
    # A later write comes round again, unless each turn of the loop first replaces the value.
    loops = [outer for outer in chain if "loop" in outer.marks and outer.start > replaced_at]
    if loops:
        for writer, _, mode in _overlapping(path, writers[index : index + _MAX_WRITERS]):
            if writer.start < loops[-1].end and mode != "declare":
                yield writer


def _overlapping(path: Path, writers: list[Writer]) -> Iterable[Writer]:
    """Writes to the path, to a part of it or to what holds it, latest first."""
    return (item for item in reversed(writers) if item[1][: len(path)] == path[: len(item[1])])


def _always_before(earlier: Statement, chain: list[Statement]) -> bool:
    """Whether every way to the chain's first statement passes `earlier`."""
    return any(
        outer is earlier or (outer.parent is earlier.parent and outer.arm == earlier.arm)
        for outer in chain
    )


def _exclusive(writer: Statement, chain: list[Statement]) -> bool:
    """Whether the writer and the reader lie on different paths of one branch."""
    for outer in _outward(writer):
        if outer in chain:
            return False
        if outer.parent in chain[1:]:
            sibling = chain[chain.index(outer.parent) - 1]
            return "branch" in outer.parent.marks and sibling.arm != outer.arm
    return False
