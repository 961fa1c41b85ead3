"""Terraform and other HCL."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from patchexplainer.model.context.edits.formats.defaults import changes_default
from patchexplainer.model.context.edits.formats.grammars import Syntax
from patchexplainer.model.context.edits.formats.keyed import Dialect, Thing, Trail
from patchexplainer.model.context.edits.formats.texts import Text, unquoted
from patchexplainer.model.context.edits.formats.tree import Difference, Entry, branch, leaf, spelled
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

_NOUNS = {
    "variable": "Terraform variable",
    "output": "Terraform output",
    "resource": "Terraform resource",
    "data": "Terraform data source",
    "module": "Terraform module",
    "provider": "Terraform provider",
    "locals": "Terraform local",
}
_PREFIXES = {"variable": "var.", "output": "output.", "data": "data.", "module": "module."}
_TYPES = ("object", "list", "map", "set", "optional")
_WRAPPERS = ("expression", "collection_value", "function_call", "function_arguments")
_BRACKETS = ("block_start", "block_end", "object_start", "object_end", "tuple_start", "tuple_end")


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = (Text(file, mark, ("#", "//", "/*", "*/")) for mark in "-+")
    before, after = (_Tree("hcl", text, budget) for text in (old, new))
    same = before.blocks() & after.blocks()
    return _Terraform(file, old, new).edits(before.entry(same), after.entry(same), budget)


class _Tree(Syntax):
    def blocks(self) -> set[str]:
        """The texts of the top-level blocks that the file has once."""
        counts = Counter(map(self.text, self._members(self.root)))
        return {text for text, count in counts.items() if count == 1}

    def entry(self, skipped: set[str]) -> Entry:
        """Locals are lifted out of their blocks, since it does not matter which one holds them."""
        nodes = [node for node in self._members(self.root) if self.text(node) not in skipped]
        entries: list[Entry] = []
        for each in self._entries(nodes, is_top=True):
            is_locals = each.noun == "locals"
            entries += (
                [one._replace(noun="locals") for one in each.children] if is_locals else [each]
            )
        return branch("", 0, 0, "map", entries)

    def _members(self, holder: Node) -> list[Node]:
        bodies = (part for part in self.parts(holder) if part.type == "body")
        return [node for body in bodies for node in self.parts(body)]

    def _entries(self, nodes: list[Node], *, is_top: bool = False) -> Iterator[Entry]:
        for node in nodes:
            name, *rest = self.parts(node, "body", *_BRACKETS)
            first, last = self.lines(node)
            if node.type == "attribute":
                yield self._value(self.text(name), first, rest[0])
                continue
            keyword, labels = self.text(name), [unquoted(self.text(label)) for label in rest]
            is_named = labels and (keyword in _NOUNS or keyword == "dynamic")
            key = ".".join(labels if is_named else [keyword, *labels])
            members = [*self._entries(self._members(node))]
            noun = keyword if (is_top and keyword in _NOUNS) or keyword == "dynamic" else "block"
            yield branch(key, first, last, "map", members)._replace(noun=noun)

    def _value(self, key: str, first: int, node: Node) -> Entry:
        text, last = self.text(node), self.lines(node)[1]
        inner = self._inner(node) if text.startswith(("{", "[", *_TYPES)) else node
        if inner.type == "object":
            pairs = [self.parts(member) for member in self.parts(inner, *_BRACKETS)]
            members = [
                self._value(unquoted(self.text(name)), self.lines(name)[0], value)
                for name, value in pairs
            ]
            entry = branch(key, first, last, "map", members)
        elif inner.type == "tuple":
            items = self.parts(inner, *_BRACKETS)
            entry = branch(
                key, first, last, "list", [self._value("", self.lines(i)[0], i) for i in items]
            )
        else:
            return leaf(key, first, last, text, _meaning(text))
        start, _, end = text.partition(self.text(inner))
        wrapper = "".join((start + end).split())
        return entry._replace(content=hash((entry.content, wrapper)), value=wrapper)

    def _inner(self, node: Node) -> Node:
        """The object or tuple that an expression is, also as the type `list(object({...}))`."""
        while node.type not in ("object", "tuple"):
            parts = self.parts(node)
            if node.type == "function_call" and self.text(parts[0]) in _TYPES:
                parts = parts[1:]
            if len(parts) != 1 or node.type not in _WRAPPERS:
                break
            node = parts[0]
        return node


def _meaning(expression: str) -> str:
    """Without the comments and the alignment, which mean something only in a heredoc."""
    if "\n" not in expression or "<<" in expression:
        return expression
    lines = (line.split() for line in expression.split("\n"))
    return " ".join(word for line in lines if line and line[0][0] != "#" for word in line)


class _Terraform(Dialect):
    between = " = "
    spaces_matter = False

    def thing(self, trail: Trail) -> Thing | None:
        entry = trail[-1]
        if len(trail) != 2 or entry.noun not in _NOUNS:
            return None
        return Thing(_NOUNS[entry.noun], entry.key, public=entry.noun in ("variable", "output"))

    def place(self, trail: Trail) -> tuple[Thing | None, str]:
        """An owner goes by its address. The `content` of a dynamic block is no key of its own."""
        pairs = zip(trail[1:], trail, strict=False)
        kept = [
            entry for entry, holder in pairs if (holder.noun, entry.key) != ("dynamic", "content")
        ]
        owner, path = super().place([trail[0], *kept])
        prefix = "local." if trail[1:] and trail[1].noun == "locals" else ""
        if owner:
            owner = replace(owner, name=_PREFIXES.get(trail[1].noun, prefix) + owner.name)
        return owner, path

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        trail, entry = difference.trail, difference.entry
        keys = [each.key for each in trail[1:]]
        if edit.kind == "definition":
            is_required = entry.noun == "variable" and not entry.get("default")
            return replace(edit, breaking=edit.public and (edit.action != "added" or is_required))
        if len(trail) == 2 and entry.noun == "locals":
            if edit.kind == "setting":
                return replace(edit, kind="value", what="variable", name=f"local.{entry.key}")
            return replace(edit, name="", owner=f"local.{entry.key}")
        if edit.kind != "setting":
            return edit
        if dependency := _dependency(edit, difference, keys):
            return dependency
        if trail[1].noun == "variable" and keys[1:] == ["default"] and self.is_shipped:
            is_changed = changes_default(keys[0], difference.old, difference.new)
            return replace(edit, breaking=edit.action == "removed" or is_changed)
        if entry.noun in ("block", "dynamic"):
            is_whole = edit.action in ("added", "removed")
            return replace(edit, what="block", old="", new="") if is_whole else edit
        is_field = trail[1].noun == "variable" and keys[1:2] == ["type"] and len(keys) > 2
        return replace(edit, what="attribute", name=".".join(keys[2:])) if is_field else edit


def _dependency(edit: Edit, difference: Difference, keys: list[str]) -> Edit | None:
    """The version of Terraform, a provider or a module."""
    forms = [
        unquoted(spelled(entry and (entry.get("version") if entry.children else entry)))
        for entry in (difference.old, difference.new)
    ]
    is_bump = edit.action == "changed" and all(forms)
    if keys[:2] == ["terraform", "required_providers"] and edit.action != "renamed":
        if not (len(keys) == 3 or (keys[3:] == ["version"] and is_bump)):
            return None
        name, what = keys[2], "provider"
    elif keys == ["terraform", "required_version"] and is_bump:
        name, what = "terraform", "dependency"
    elif difference.trail[1].noun == "module" and keys[1:] == ["version"] and is_bump:
        name, what = difference.trail[1].text("source") or keys[0], "module"
    else:
        return None
    edit = replace(edit, kind="dependency", name=name, what=what, owner="", note="")
    return replace(edit, old=forms[0], new=forms[1])
