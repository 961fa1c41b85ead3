import pytest

from tests.changes import sketched
from tests.context.edits.code.sketches import edit, in_fetch, told


def test_one_statement_for_another():
    assert told(in_fetch("py", "- del cache[n]\n+ yield n")) == [
        edit("statement", "changed", what="statement", old="del cache[n]", new="yield n")
    ]


def test_two_differences_on_a_line_are_one_edit():
    assert told(in_fetch("js", "- a.send(n, 1)\n+ a.post(n, 2)")) == [
        edit("statement", "changed", what="expression", old="a.send(n, 1)", new="a.post(n, 2)")
    ]


def test_a_statement_that_runs_later():
    sketch = "- unlock()\n. write(n)\n. flush()\n+ unlock()"
    assert told(in_fetch("py", sketch)) == [
        edit("statement", "moved", name="flush()", what="after", new="unlock()")
    ]


@pytest.mark.parametrize(
    ("path", "annotation", "definition"),
    [("a.py", "@cache", "def fetch(): pass"), ("a.rs", "#[inline]", "fn fetch() {}")],
)
def test_an_annotation(path, annotation, definition):
    assert told(sketched(path, f"+ {annotation}\n. {definition}")) == [
        edit("statement", "added", what="annotation", new=annotation)
    ]


@pytest.mark.parametrize(
    ("suffix", "opening", "closing", "new"),
    [
        ("py", "with lock:", ".", "with lock"),
        ("java", "synchronized (lock) {", "+ }", "synchronized (lock)"),
        ("rb", "lock.synchronize do", "+ end", "lock.synchronize do"),
    ],
)
def test_a_block_around_old_statements(suffix, opening, closing, new):
    sketch = f"- send(n);\n+ {opening}\n+     send(n);\n{closing}"
    assert told(in_fetch(suffix, sketch)) == [
        edit("statement", "added", what="enclosing block", new=new)
    ]


def test_a_statement_that_goes_to_another_function():
    sketch = """
        . def start(span):
        .     open(span)
        +     label(span)
        . def finish(span):
        -     label(span)
        .     close(span)
    """
    assert told(sketched("a.py", sketch)) == [
        edit("statement", "moved", "start", name="finish", what="from", new="label(span)")
    ]
