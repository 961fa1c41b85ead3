"""A format's edits as the whole analysis gives them, in a form that is short to compare."""

from dataclasses import replace
from textwrap import dedent

from patchexplainer.model.records import Edit
from tests.changes import changed, context_of, sketched


def edit(kind, action, name="", what="", **fields):
    return Edit(kind, action, "", name, what, **fields)


def told(*files):
    """In the order of their lines, and without their places and weights."""
    edits = sorted(
        context_of(*files).edits, key=lambda each: (each.path, each.new_lines or each.old_lines)
    )
    return [
        replace(each, path="", old_lines=(), new_lines=(), size=0, weight=0.0)
        for each in edits
        if each.kind != "file"
    ]


def edits(path, sketch):
    return told(sketched(path, sketch))


def new_file(path, text):
    return told(changed(path, None, dedent(text).lstrip("\n")))
