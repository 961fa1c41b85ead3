from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.changes import changed
from tests.context.edits.code.sketches import edit, edits_of, in_fetch, told

STATEMENTS = [
    "send(n)",
    "send(n, 5)",
    "size = n + 1",
    "names = [1, 2]",
    "# Waits for the server.",
    "if n < 0:\n    raise Bad(n)",
    "if n:\n    send(n)\nelif size:\n    return size\nelse:\n    close()",
    "try:\n    send(n)\nexcept Bad:\n    pass",
    "for part in n:\n    if part:\n        continue",
    "elif (:",
]
BODIES = st.lists(st.sampled_from(STATEMENTS), max_size=5)


def function(statements):
    lines = "\n".join(["begin()", *statements]).split("\n")
    return "def fetch(n):\n" + "".join(f"    {line}\n" for line in lines)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(BODIES, BODIES)
def test_edits_quote_only_their_own_version_and_share_out_every_line(old, new):
    before, after = function(old), function(new)
    change = changed("a.py", before, after)
    edits = edits_of(change)
    lines = [line for hunk in change.hunks for line in hunk.lines if line[0] != " "]
    assert sum(each.size for each in edits) == len(lines)
    for each in edits:
        if each.kind in ("guard", "call", "argument", "value", "entry", "condition"):
            assert each.old in before
            assert each.new in after


@pytest.mark.parametrize(
    "written",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text],
    ids=["CRLF", "BOM"],
)
def test_line_endings_and_a_byte_order_mark_make_no_difference(written):
    before = function(["send(n)"])
    after = function(["# Servers refuse these.", "if n < 0:\n    return", "send(\n  n,\n  5,\n)"])
    assert told(changed("a.py", written(before), written(after))) == [
        edit("guard", "added", what="returns", condition="n < 0", note="Servers refuse these."),
        edit("argument", "added", name="send", new="5"),
    ]


def test_a_file_without_a_last_newline():
    change = changed("a.py", function(["send(n)"]), function(["send(n, 5)"]))
    change = replace(change, before=change.before[:-1], after=change.after[:-1])
    assert told(change) == [edit("argument", "added", name="send", new="5")]


def test_one_change_among_thousands_of_statements():
    old = [f"send({number})" for number in range(5_000)]
    new = [*old[:4_500], "close()", *old[4_500:]]
    assert told(changed("a.py", function(old), function(new))) == [
        edit("call", "added", name="close", new="close()")
    ]


def test_code_that_does_not_parse_is_not_told():
    assert told(in_fetch("js", "- send(n)\n+ send(n, ]")) == [edit("other", "changed")]
