"""YAML, its templates, and JSON."""

from collections.abc import Callable

from patchexplainer.model.context.edits.formats.dialects import dialect_of
from patchexplainer.model.context.edits.formats.template_tree import template_documents
from patchexplainer.model.context.edits.formats.texts import Text
from patchexplainer.model.context.edits.formats.tree import Entry, branch
from patchexplainer.model.context.edits.formats.yaml_tree import json_documents, yaml_documents
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange


def read(file: FileChange, budget: Budget) -> list[Edit]:
    is_json = file.path.lower().endswith((".json", ".jsonc"))
    marks = ("//",) if is_json else ("#",)
    old, new = Text(file, "-", marks), Text(file, "+", marks)
    if is_json:
        return _edits(file, old, new, json_documents, budget)
    has_actions = any(mark in text.whole for text in (old, new) for mark in ("{{", "{%"))
    is_template = "templates" in file.path.split("/") or file.path.endswith((".j2", "tpl", "tmpl"))
    if not (has_actions and is_template):
        try:
            return _edits(file, old, new, yaml_documents, budget)
        except ValueError:
            if not has_actions:
                raise
    return _edits(file, old, new, template_documents, budget)


def _edits(
    file: FileChange,
    old: Text,
    new: Text,
    documents: Callable[[str, Budget], list[Entry]],
    budget: Budget,
) -> list[Edit]:
    sides = [documents(text.whole, budget) for text in (old, new)]
    is_single = all(
        len(side) <= 1
        and all(each.children and not (_kind(each) or each.guards or each.noun) for each in side)
        for side in sides
    )
    before, after = (side[0] if is_single and side else _stream(side) for side in sides)
    dialect = dialect_of(file.path, after if after.children else before)(file, old, new)
    dialect.complete = documents is not template_documents
    return dialect.edits(before, after, budget)


def _stream(documents: list[Entry]) -> Entry:
    named = [
        each._replace(key=kind, noun="Kubernetes resource")
        if not each.noun and (kind := _kind(each))
        else each
        for each in documents
    ]
    return branch("", 0, 0, "map", named)


def _kind(document: Entry) -> str:
    """A template can choose between kinds, and is then known by neither."""
    kinds = [child for child in document.children if child.key == "kind"]
    if not (kinds and document.get("apiVersion")):
        return ""
    kind = document.text("kind")
    return kind if len(kinds) == 1 and kind.isalnum() else ""
