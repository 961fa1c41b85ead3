"""TOML. A table is known by the whole path in its header."""

from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from patchexplainer.model.context.edits.formats.grammars import Syntax
from patchexplainer.model.context.edits.formats.keyed import Dialect
from patchexplainer.model.context.edits.formats.texts import Text, unquoted
from patchexplainer.model.context.edits.formats.tree import Difference, Entry, branch, leaf
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-"), Text(file, "+")
    before, after = (Syntax("toml", text, budget) for text in (old, new))
    return _Toml(file, old, new).edits(_root(before), _root(after), budget)


class _Toml(Dialect):
    between = " = "

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        if difference.entry.noun == "table_array_element" and difference.how in (
            "added",
            "removed",
        ):
            label = difference.entry.label
            forms = label * bool(difference.old), label * bool(difference.new)
            return replace(edit, kind="entry", what="", old=forms[0], new=forms[1])
        is_feature = edit.kind == "setting" and difference.parents[-1].key == "features"
        if is_feature and self.file.path.endswith("Cargo.toml") and edit.action != "changed":
            # By convention a feature that starts with `_` is for the crate's own use.
            key = (difference.old or difference.entry).key
            is_gone = edit.action != "added" and key != "default" and not key.startswith("_")
            return replace(edit, breaking=self.is_shipped and is_gone)
        return edit


def _root(syntax: Syntax) -> Entry:
    return branch("", 0, 0, "map", [*_members(syntax, syntax.parts(syntax.root))])


def _members(syntax: Syntax, nodes: list[Node]) -> Iterator[Entry]:
    for node in nodes:
        name, *rest = syntax.parts(node)
        key, first = _key(syntax, name), syntax.lines(node)[0]
        if node.type == "pair":
            yield _value(syntax, key, first, rest[0])
        else:
            members = [*_members(syntax, rest)]
            table = branch(key, first, members[-1].last if members else first, "map", members)
            yield table._replace(noun=node.type)


def _key(syntax: Syntax, node: Node) -> str:
    if node.type == "dotted_key":
        return ".".join(_key(syntax, part) for part in syntax.parts(node))
    return unquoted(syntax.text(node))


def _value(syntax: Syntax, key: str, first: int, node: Node) -> Entry:
    last, text = syntax.lines(node)[1], syntax.text(node)
    if node.type == "inline_table":
        return branch(key, first, last, "map", [*_members(syntax, syntax.parts(node))])
    if node.type == "array":
        items = [_value(syntax, "", syntax.lines(item)[0], item) for item in syntax.parts(node)]
        return branch(key, first, last, "list", items)
    return leaf(key, first, last, text, (node.type, text if "\\" in text else unquoted(text)))
