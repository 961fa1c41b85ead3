import pytest

from tests.changes import sketched
from tests.context.edits.code.sketches import edit, in_fetch, told


@pytest.mark.parametrize(
    ("suffix", "sketch"),
    [
        ("py", "- send(n, 'a')\n+ send(\n+     n,\n+     \"a\",\n+ )"),
        ("js", "- if (n) send(n)\n+ if (n) {\n+   send(n);\n+ }"),
        ("rb", "- send n\n+ send(n)"),
    ],
)
def test_layout(suffix, sketch):
    assert told(in_fetch(suffix, sketch)) == [edit("upkeep", "changed", "", what="layout")]


def test_indentation_that_moves_a_statement_is_no_layout():
    sketch = ". if n:\n.     send(n)\n-     close()\n+ close()"
    assert told(in_fetch("py", sketch)) == [edit("other", "changed")]


@pytest.mark.parametrize(
    ("path", "sketch"),
    [
        ("a.py", "- from a import b\n+ from a import b, c\n+ import d"),
        ("a.rb", "+ require 'a'\n. run"),
        ("a.go", '. package a\n. import (\n-   "a"\n.   "b"\n. )'),
    ],
)
def test_imports(path, sketch):
    assert told(sketched(path, sketch)) == [edit("upkeep", "changed", "", what="imports")]


@pytest.mark.parametrize(("suffix", "start"), [("py", "size"), ("ts", "let size")])
def test_a_type_annotation(suffix, start):
    assert told(in_fetch(suffix, f"- {start} = n\n+ {start}: Size = n")) == [
        edit("upkeep", "changed", what="types")
    ]


def test_reordered_entries():
    sketch = ". names = [\n-     'a',\n.     'b',\n.     'c',\n+     'a',\n. ]"
    assert told(in_fetch("py", sketch)) == [edit("upkeep", "changed", what="order")]
