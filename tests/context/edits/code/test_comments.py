import pytest

from tests.changes import sketched
from tests.context.edits.code.sketches import edit, in_fetch, told


def test_the_comment_on_an_edit_is_its_note():
    sketch = """
        + // Proxies drop idle connections
        + // after a minute. See the manual.
        + keepAlive(n)
        . send(n)
    """
    note = "Proxies drop idle connections after a minute."
    assert told(in_fetch("js", sketch)) == [
        edit("call", "added", name="keepAlive", new="keepAlive(n)", note=note)
    ]


@pytest.mark.parametrize("mark", [". # Sends the whole number.", "+ # TODO: ask the server first"])
def test_an_old_comment_or_a_reminder_is_no_note(mark):
    assert told(in_fetch("py", f"{mark}\n- send(n)\n+ send(n, 5)")) == [
        edit("argument", "added", name="send", new="5")
    ]


@pytest.mark.parametrize(
    ("suffix", "line"),
    [("py", '"""{}"""'), ("py", "send(n)  # {}"), ("rs", "/// {}"), ("java", "/* {} */")],
)
def test_a_changed_comment(suffix, line):
    sketch = f"- {line.format('Sends teh size')}\n+ {line.format('Sends the size')}\n. close();"
    assert told(in_fetch(suffix, sketch)) == [
        edit("comment", "changed", old="Sends teh size", new="Sends the size")
    ]


def test_a_comment_belongs_to_the_definition_below_it():
    text = "Fetch reads one page."
    assert told(sketched("a.go", f". package a\n+ // {text}\n. func Fetch() {{}}")) == [
        edit("comment", "added", "Fetch", new=text, note=text)
    ]


def test_a_directive_is_no_comment():
    sketch = "+ //go:build linux\n. package a"
    assert told(sketched("a.go", sketch)) == [edit("other", "added", "")]
