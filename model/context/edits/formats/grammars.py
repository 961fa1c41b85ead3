"""Parses a format with its tree-sitter grammar, within the budget."""

from bisect import bisect_right
from functools import cache
from importlib import import_module
from itertools import accumulate

from tree_sitter import Language, Node

from patchexplainer.model.context.edits.formats.texts import Text
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.context.syntax.parsing import parse_in_time


@cache
def _grammar(name: str) -> Language:
    return Language(import_module(f"tree_sitter_{name}").language())


class Syntax:
    """One text's syntax tree. It raises ValueError where the grammar finds an error."""

    def __init__(self, grammar: str, text: Text, budget: Budget) -> None:
        self._data, self._budget = text.whole.encode(errors="replace"), budget
        self._starts = [*accumulate((len(line) + 1 for line in self._data.split(b"\n")), initial=0)]
        self.root = parse_in_time(_grammar(grammar), self._data, budget).root_node
        if self.root.has_error:
            raise ValueError(f"not {grammar}")

    def text(self, node: Node | None, last: Node | None = None) -> str:
        """Of a node, or from it to the end of a later one."""
        if node is None:
            return ""
        return self._data[node.start_byte : (last or node).end_byte].decode(errors="replace")

    def lines(self, node: Node) -> tuple[int, int]:
        first = bisect_right(self._starts, node.start_byte)
        return first, max(first, bisect_right(self._starts, node.end_byte - 1))

    def parts(self, node: Node, *skipped: str) -> list[Node]:
        self._budget.check()
        return [each for each in node.named_children if each.type not in ("comment", *skipped)]
