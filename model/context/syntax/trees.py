"""The two versions of a changed file as syntax trees, and which of their rows changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import accumulate, groupby

from tree_sitter import Node, Tree

from patchexplainer.model.context.syntax.budget import MAX_FILE_BYTES, Budget
from patchexplainer.model.context.syntax.languages import Language, grammar, language_of
from patchexplainer.model.context.syntax.parsing import parse_in_time
from patchexplainer.model.context.syntax.scripts import rows_outside, scripts_only
from patchexplainer.model.records import FileChange, Hunk


@dataclass(frozen=True, slots=True)
class Run:
    """Rows of the old file that give way to rows of the new one. Rows count from 0."""

    old: range
    new: range


@dataclass(frozen=True, eq=False)
class Version:
    """A file before or after the change. Reading its rows or text checks the budget."""

    path: str
    language: Language
    data: bytes
    starts: list[int]  # the offset of each row, and then the end
    tree: Tree
    changed: list[int]  # rows that the other version lacks, in order
    budget: Budget

    def row(self, offset: int) -> int:
        self.budget.check()
        return bisect_right(self.starts, offset) - 1

    def rows(self, node: Node) -> range:
        first = self.row(node.start_byte)
        return range(first, max(first, self.row(node.end_byte - 1)) + 1)

    def offset(self, row: int) -> int:
        self.budget.check()
        return self.starts[min(max(row, 0), len(self.starts) - 1)]

    def line(self, row: int) -> str:
        return self.data[self.offset(row) : self.offset(row + 1)].decode().rstrip("\r\n")

    def text(self, node: Node) -> str:
        self.budget.check()
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def outward(self, node: Node | None) -> Iterator[Node]:
        """A node, then each one around it. tree-sitter finds each parent anew from the root."""
        while node:
            self.budget.check()
            yield node
            node = node.parent

    @property
    def is_all_changed(self) -> bool:
        return len(self.changed) >= len(self.starts) - 1

    def foreign_changes(self) -> list[int]:
        """The changed rows that the tree does not cover: a component's markup and styles."""
        outside = rows_outside(self.data) if self.language.embedded else ()
        return [row for row in self.changed if row in outside]

    def changes(self, rows: range) -> list[int]:
        self.budget.check()
        changed = self.changed
        return changed[bisect_left(changed, rows.start) : bisect_left(changed, rows.stop)]


@dataclass(frozen=True, slots=True)
class Parsed:
    old: Version
    new: Version
    runs: tuple[Run, ...]
    complete: bool = True  # False when the trees leave out some branches of `#if`

    def old_row(self, new_row: int) -> int:
        """Where an unchanged row of the new version was in the old one."""
        index = bisect_right(self.runs, new_row, key=lambda run: run.new.stop)
        if not index:
            return new_row
        run = self.runs[index - 1]
        return run.old.stop + new_row - run.new.stop


def side(hunk: Hunk, mark: str) -> list[str]:
    """A hunk's lines as they stand before (`-`) or after (`+`) the change."""
    return [line[1:] for line in hunk.lines if line[:1] in (" ", mark)]


def marked(file: FileChange, mark: str) -> str:
    """All the removed (`-`) or added (`+`) lines of a file."""
    return "\n".join(line[1:] for hunk in file.hunks for line in hunk.lines if line[:1] == mark)


def first_row(hunk: Hunk, mark: str) -> int:
    start = hunk.old_start if mark == "-" else hunk.new_start
    # A side without lines is numbered by the line before it.
    return max(start - any(line[:1] in (" ", mark) for line in hunk.lines), 0)


def runs_of(hunk: Hunk) -> Iterator[Run]:
    old, new = first_row(hunk, "-"), first_row(hunk, "+")
    for unchanged, lines in groupby(hunk.lines, key=lambda line: line[:1] == " "):
        marks = [line[:1] for line in lines]
        old_stop, new_stop = (
            old + len(marks) - marks.count("+"),
            new + len(marks) - marks.count("-"),
        )
        if not unchanged:
            yield Run(range(old, old_stop), range(new, new_stop))
        old, new = old_stop, new_stop


def with_texts(file: FileChange) -> FileChange:
    """The file with both whole texts if they are known and agree with its hunks, else neither."""
    if file.content == "text" and file.status in ("added", "deleted"):
        before, after = (
            "".join(f"{line}\n" for hunk in file.hunks for line in side(hunk, mark))
            for mark in "-+"
        )
        file = replace(file, before=before, after=after)
    if (
        file.content == "text"
        and _agrees(file, file.before, "-")
        and _agrees(file, file.after, "+")
    ):
        return file
    return replace(file, before=None, after=None)


def parse(file: FileChange, budget: Budget) -> Parsed | None:
    """Both trees of a file from `with_texts`; None if it is not code that can be parsed."""
    if file.before is None or file.after is None or not file.hunks:
        return None
    language = language_of(file.path, file.after or file.before)
    old_path = file.old_path or file.path
    if language is None or language_of(old_path) is None:
        return None
    before, after = file.before.encode(errors="replace"), file.after.encode(errors="replace")
    if max(len(before), len(after)) > MAX_FILE_BYTES:
        return None
    runs = tuple(run for hunk in file.hunks for run in runs_of(hunk))
    read = partial(_tree, language, budget)
    removed = sorted(row for run in runs for row in run.old)
    added = sorted(row for run in runs for row in run.new)
    old = Version(old_path, language, before, _starts(before), read(before), removed, budget)
    new = Version(file.path, language, after, _starts(after), old.tree, added, budget)
    new = replace(new, tree=read(after, _edited(old, new, runs)))
    if language.name in ("c", "cpp", "c_sharp") and (_is_lost(old) or _is_lost(new)):
        # Braces that open in one `#if` and close in another defeat the grammar.
        plain = [replace(v, tree=read(_first_branches(v.data))) for v in (old, new)]
        if not any(map(_is_lost, plain)):
            return Parsed(plain[0], plain[1], runs, complete=False)
    return Parsed(old, new, runs)


def _tree(language: Language, budget: Budget, data: bytes, reusable: Tree | None = None) -> Tree:
    if language.embedded:
        data, reusable = scripts_only(data), None
    return parse_in_time(grammar(language), data, budget, reusable)


def _is_lost(version: Version) -> bool:
    """Whether a parse error has swallowed the first changed row, or cut it from its function."""
    root = version.tree.root_node
    if not version.changed or not root.has_error:
        return False
    offset = version.offset(version.changed[0] + 1) - 1
    kinds = [node.type for node in version.outward(root.descendant_for_byte_range(offset, offset))]
    if any(kind.endswith(("function_definition", "method_declaration")) for kind in kinds):
        return False
    return any(kind == "ERROR" or kind.endswith("_statement") for kind in kinds)


def _first_branches(data: bytes) -> bytes:
    """The text with each conditional's directives and later branches blanked out."""
    lines = BytesIO(data).readlines()
    skipping: list[bool] = []
    for row, line in enumerate(lines):
        lead, _, rest = line.partition(b"#")
        words = () if lead.strip() else (b"if", b"el", b"endif")
        directive = next((word for word in words if rest.lstrip().startswith(word)), None)
        if directive == b"if":
            skipping.append(bool(skipping and skipping[-1]))
        elif directive and skipping:
            skipping[-1:] = [] if directive == b"endif" else [True]
        if directive or (skipping and skipping[-1]):
            lines[row] = b" " * (len(line) - 1) + b"\n"
    return b"".join(lines)


def _agrees(file: FileChange, text: str | None, mark: str) -> bool:
    if text is None:
        return False
    lines = text.split("\n")
    for hunk in file.hunks:
        expected, start = side(hunk, mark), first_row(hunk, mark)
        found = lines[start : start + len(expected)]
        if found != expected and _bare(found) != _bare(expected):
            return False
    return True


def _bare(lines: list[str]) -> list[bytes]:
    # A diff and a file may have been decoded differently, and differ in their line endings.
    return [line.encode("ascii", "ignore").strip() for line in lines]


def _starts(data: bytes) -> list[int]:
    return list(accumulate(map(len, BytesIO(data).readlines()), initial=0))


def _edited(old: Version, new: Version, runs: tuple[Run, ...]) -> Tree | None:
    """The old tree with the runs marked, so that only they are parsed again."""
    tree = old.tree.copy()
    old_at = new_at = 0
    for run in runs:
        start = new.offset(run.new.start)
        if old.data[old_at : old.offset(run.old.start)] != new.data[new_at:start]:
            return None
        old_at, new_at = old.offset(run.old.stop), new.offset(run.new.stop)
        tree.edit(
            start_byte=start,
            old_end_byte=start + old_at - old.offset(run.old.start),
            new_end_byte=new_at,
            start_point=(run.new.start, 0),
            old_end_point=(run.new.start + len(run.old), 0),
            new_end_point=(run.new.stop, 0),
        )
    return tree if old.data[old_at:] == new.data[new_at:] else None
