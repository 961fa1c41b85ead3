"""Shell scripts."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from patchexplainer.model.context.edits.formats.grammars import Syntax
from patchexplainer.model.context.edits.formats.scripts import Script, holder, named
from patchexplainer.model.context.edits.formats.texts import Text
from patchexplainer.model.context.edits.formats.tree import MAX_DEPTH, Entry, Guard
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

Guards = tuple[Guard, ...]
_LOOPS = ("for_statement", "while_statement", "c_style_for_statement")


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-"), Text(file, "+")
    before, after = (_Tree("bash", text, budget).entry() for text in (old, new))
    return Script(file, old, new).edits(before, after, budget)


class _Tree(Syntax):
    def entry(self) -> Entry:
        return holder("", "", (0, 0), [*self._all(self.parts(self.root), ())])

    def _all(self, nodes: Sequence[Node], guards: Guards) -> Iterator[Entry]:
        if len(guards) > MAX_DEPTH:
            raise ValueError("nested too deeply")
        for node in nodes:
            if node.is_named and node.type != "comment":
                yield from self._statement(node, guards)

    def _statement(self, node: Node, guards: Guards) -> Iterator[Entry]:
        parts, lines, body = self.parts(node), self.lines(node), node.child_by_field_name("body")
        if node.type == "function_definition" and body:
            inside = [*self._all(self.parts(body), ())]
            yield holder("function", self.text(parts[0]), lines, inside, guards)
        elif node.type == "if_statement":
            yield from self._branch(node, "if", guards)
        elif node.type in _LOOPS and body:
            head = self.text(node, body.prev_sibling).rstrip("; ")
            loop = Guard("loop", head, [*range(lines[0], self.lines(body)[0] + 1), lines[1]])
            yield from self._all(self.parts(body), (*guards, loop))
        elif node.type == "case_statement":
            for item in parts[1:]:
                yield from self._case(item, guards)
        elif assignment := self._assignment(node, parts):
            noun = "environment variable" if node.children[0].type == "export" else "variable"
            name, _, value = self.text(assignment).partition("=")
            if name.endswith("+"):
                yield named("command", "", lines, self.text(node), guards)
            else:
                yield named(noun, name, lines, value, guards)
        else:
            yield named("command", "", lines, self.text(node), guards)

    def _assignment(self, node: Node, parts: list[Node]) -> Node | None:
        inner = parts[0] if node.type == "declaration_command" and len(parts) == 1 else node
        return inner if inner.type == "variable_assignment" else None

    def _branch(self, node: Node, keyword: str, guards: Guards) -> Iterator[Entry]:
        children, (first, last) = node.children, self.lines(node)
        then = next((place for place, each in enumerate(children) if each.type == "then"), 0)
        condition = self.text(children[1], children[then - 1]).rstrip("; \n") if then else ""
        lines = [*range(first, self.lines(children[then])[0] + 1), *[last] * (keyword == "if")]
        inside = (*guards, Guard(keyword, " ".join(condition.split()), lines))
        for child in children[then + 1 :]:
            if child.type in ("elif_clause", "else_clause"):
                yield from self._branch(child, "else", guards)
            else:
                yield from self._all([child], inside)

    def _case(self, item: Node, guards: Guards) -> Iterator[Entry]:
        patterns = item.children_by_field_name("value")
        label = "|".join(map(self.text, patterns))
        case = Guard("case", label, [*self.lines(item)])
        yield from self._all(self.parts(item)[len(patterns) :], (*guards, case))
