from dataclasses import replace

import pytest

from patchexplainer.model.records import Edit
from tests.changes import context_of
from tests.context.edits.records import between, edits_of


@pytest.mark.parametrize(
    ("path", "old", "new", "edit"),
    [
        ("a.py", "LIMIT = 3", "LIMIT = 5", ("value", "changed", "LIMIT", "constant", "3", "5")),
        (
            "a.css",
            "  color: red;",
            "  color: blue;",
            ("value", "changed", "color", "", "red", "blue"),
        ),
        ("a.py", "size: int", "size: str", ("statement", "changed", "", "", "int", "str")),
        ("a.lua", "run(a, b)", "run(a, c)", ("statement", "changed", "", "", "b", "c")),
        (
            "a.lua",
            "x = run(true)",
            "x = run(false)",
            ("statement", "changed", "", "", "run(true)", "run(false)"),
        ),
        ("a.lua", "", "close(file)", ("statement", "added", "", "", "", "close(file)")),
        ("a.lua", "close(file)", "", ("statement", "removed", "", "", "close(file)", "")),
        ("a.lua", "", "-- only once", ("comment", "added", "", "", "", "only once")),
        ("a.adoc", "a quick way", "a slow way", ("text", "changed", "", "text", "quick", "slow")),
        ("a.py", "import os", "import sys", ("upkeep", "changed", "", "imports", "", "")),
        ("a.css", "  top: 0;", "    top: 0;", ("upkeep", "changed", "", "layout", "", "")),
        ("a.lua", "", "\n", ("upkeep", "changed", "", "layout", "", "")),
        ("a.py", "  run()", "run()", ("other", "changed", "", "", "", "")),
        ("a.lua", "", "a()\nb()\nc()\nd()", ("other", "added", "", "", "", "")),
    ],
)
def test_lines_without_a_tree(path, old, new, edit):
    kind, action, name, what, was, now = edit
    expected = Edit(kind, action, path, name, what, old=was, new=now)
    assert edits_of(between(path, "first\n@@\nlast", old, new, read=False)) == {expected}


def test_a_components_markup_is_never_taken_for_layout():
    file = between("a.vue", "<script>\nlet a\n</script>\n<p>@@</p>", "Open", "Close")
    assert edits_of(file) == {Edit("statement", "changed", "a.vue", old="Open", new="Close")}
    assert context_of(file).facts == ()


def test_line_endings_make_no_difference():
    file = between("a.css", "a {\n  top: @@;\n}", "1px", "2px", read=False)
    hunks = [replace(hunk, lines=tuple(f"{x}\r" for x in hunk.lines)) for hunk in file.hunks]
    assert edits_of(replace(file, hunks=tuple(hunks))) == {
        Edit("value", "changed", "a.css", "top", old="1px", new="2px")
    }
