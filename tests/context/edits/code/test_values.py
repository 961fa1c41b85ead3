import pytest

from tests.changes import sketched
from tests.context.edits.code.sketches import edit, in_fetch, told


@pytest.mark.parametrize(
    ("suffix", "target"),
    [
        ("py", "size ="),
        ("js", "const size ="),
        ("go", "size :="),
        ("rs", "let size: u8 ="),
        ("java", "int size ="),
        ("cs", "var size ="),
        ("c", "int size ="),
        ("kt", "val size ="),
        ("swift", "let size ="),
        ("dart", "final size ="),
    ],
)
def test_a_variable(suffix, target):
    assert told(in_fetch(suffix, f"- {target} n + 1;\n+ {target} n * 2;")) == [
        edit("value", "changed", name="size", what="variable", old="n + 1", new="n * 2")
    ]


def test_an_assignment_that_comes():
    assert told(in_fetch("js", ". send(n)\n+ this.sent = true")) == [
        edit("value", "added", name="this.sent", what="variable", new="true")
    ]


def test_an_addition_is_no_value():
    assert told(in_fetch("py", "- total += n\n+ total += n.size")) == [
        edit("statement", "changed", what="expression", old="total += n", new="total += n.size")
    ]


def test_a_result():
    assert told(in_fetch("ts", "- return null\n+ return []")) == [
        edit("value", "changed", what="result", old="null", new="[]")
    ]


def test_the_result_of_a_callback_is_not_the_functions():
    sketch = ". all.map(() => {\n-   return null\n+   return []\n. })"
    assert told(in_fetch("js", sketch)) == [
        edit("statement", "changed", what="expression", old="return null", new="return []")
    ]


@pytest.mark.parametrize(
    ("path", "declaration", "name", "breaking"),
    [
        ("a.py", "DEFAULT_WAIT =", "DEFAULT_WAIT", True),
        ("a.py", "_DEFAULT_WAIT =", "_DEFAULT_WAIT", False),
        ("a.py", "MAX_WAIT =", "MAX_WAIT", False),
        ("a.ts", "export const defaultWait =", "defaultWait", True),
        ("a.go", "package a; const DefaultWait =", "DefaultWait", True),
    ],
)
def test_a_changed_public_default_breaks(path, declaration, name, breaking):
    change = sketched(path, f"- {declaration} wait(1)\n+ {declaration} wait(2)")
    fields = {"name": name, "what": "constant", "old": "wait(1)", "new": "wait(2)"}
    assert told(change) == [edit("value", "changed", "", breaking=breaking, **fields)]


def test_entries_are_named_by_their_full_path():
    sketch = """
        . LIMITS = {
        -     "web": {"cpu": 1, "memory": 2},
        +     "web": {"cpu": 4, "memory": 2},
        .     "hosts": [
        -         "old.example",
        .         "kept.example",
        .     ],
        . }
    """
    assert told(sketched("a.py", sketch)) == [
        edit("value", "changed", "", name="LIMITS.web.cpu", what="field", old="1", new="4"),
        edit("entry", "removed", "", name="LIMITS.hosts", what="entry", old='"old.example"'),
    ]
