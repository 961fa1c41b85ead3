"""A change's edits in a form that a test can spell out."""

from dataclasses import replace

from tests.changes import changed, context_of


def edits_of(*files):
    """Without lines, sizes or weights, and in no order."""
    edits = context_of(*files).edits
    return {replace(edit, old_lines=(), new_lines=(), size=0, weight=0.0) for edit in edits}


def between(path, frame, old, new, *, read=True):
    """A file whose `@@` is first one text and then another."""
    before, after = (frame.replace("@@", text) + "\n" for text in (old, new))
    return changed(path, before, after, read=read)
