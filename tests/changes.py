"""Snapshots from pairs of texts, for tests of the analysis."""

import difflib
from textwrap import dedent

from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.diff.parse import read_hunks
from patchexplainer.model.context.facts.summary import state
from patchexplainer.model.records import FileChange, Snapshot


def changed(path, before, after, *, read=True):
    """None for a text means that the file is absent. Without `read`, only the hunks are known."""
    status = "added" if before is None else "deleted" if after is None else "modified"
    sides = [(text or "").split("\n")[:-1] for text in (before, after)]
    patch = "".join(f"{line}\n" for line in list(difflib.unified_diff(*sides, lineterm=""))[2:])
    texts = (before, after) if read and status == "modified" else (None, None)
    return FileChange(path, status, None, read_hunks(patch), "text", *texts)


def sketched(path, sketch, *, read=True):
    """A change drawn as a diff of the whole file: the first column is `-`, `+` or any other."""
    lines = dedent(sketch).strip("\n").split("\n")
    before, after = (
        "".join(f"{line[2:]}\n" for line in lines if line[0] != other) for other in "+-"
    )
    return changed(path, before, after, read=read)


def context_of(*files, **parts):
    return build_context(Snapshot(files, **parts))


def phrases(*files, **parts):
    return [state(fact) for fact in context_of(*files, **parts).facts]
