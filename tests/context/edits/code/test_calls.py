import pytest

from tests.context.edits.code.sketches import edit, in_fetch, told

LANGUAGES = ["py", "rb", "js", "go", "rs", "java", "cs", "cpp", "kt", "swift", "scala", "dart"]


@pytest.mark.parametrize("suffix", LANGUAGES)
@pytest.mark.parametrize(
    ("sketch", "expected"),
    [
        (
            ". send(n);\n+ log.flush(n);",
            edit("call", "added", name="log.flush", new="log.flush(n)"),
        ),
        (". send(n);\n- close();", edit("call", "removed", name="close", old="close()")),
        (
            "- a.send(n);\n+ a.post(n);",
            edit("call", "changed", name="a.post", old="a.send", new="a.post"),
        ),
        ("- send(n);\n+ send(n, 5);", edit("argument", "added", name="send", new="5")),
        ("- send(n, 5);\n+ send(n);", edit("argument", "removed", name="send", old="5")),
        (
            "- send(n, a.b);\n+ send(n, a.c);",
            edit("argument", "changed", name="send", old="a.b", new="a.c"),
        ),
    ],
)
def test_calls_and_arguments(suffix, sketch, expected):
    assert told(in_fetch(suffix, sketch)) == [expected]


@pytest.mark.parametrize(
    ("suffix", "old", "new", "name", "argument"),
    [
        ("py", "connect(n)", "connect(n, timeout=5)", "connect", "timeout=5"),
        ("js", "connect({ n })", "connect({ n, timeout: 5 })", "connect", "timeout: 5"),
        ("rs", 'warn!("{}", n);', 'warn!("{}", n, n + 1);', "warn!", "n + 1"),
        ("tsx", "return <Box a />", "return <Box a b={n} />", "Box", "b={n}"),
    ],
)
def test_other_ways_to_pass_something(suffix, old, new, name, argument):
    assert told(in_fetch(suffix, f"- {old}\n+ {new}")) == [
        edit("argument", "added", name=name, new=argument)
    ]


def test_a_link_in_a_chain():
    sketch = """
        . client.get(n)
        +     .retry(3)
        .     .send();
    """
    assert told(in_fetch("rs", sketch)) == [edit("call", "added", name="retry", new=".retry(3)")]


def test_a_function_that_is_still_called_has_only_lost_a_statement():
    assert told(in_fetch("py", ". send(1)\n- send(2)")) == [
        edit("statement", "removed", what="statement", old="send(2)")
    ]


def test_an_argument_that_another_call_still_passes():
    sketch = ". send(1, fast=True)\n- send(2, fast=True)\n+ send(2)"
    assert told(in_fetch("py", sketch)) == [
        edit("statement", "changed", what="expression", old="send(2, fast=True)", new="send(2)")
    ]


def test_a_call_and_the_check_of_its_error_are_one_edit():
    sketch = """
        + size, err := measure(n)
        + if err != nil {
        +     return err
        + }
        . send(n)
    """
    assert told(in_fetch("go", sketch)) == [edit("call", "added", name="measure", new="measure(n)")]
