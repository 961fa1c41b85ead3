import pytest

from patchexplainer.model.records import Edit
from tests.changes import context_of
from tests.context.edits.records import between, edits_of

# A private function with `@@` for its parameters, and one parameter `a` as the language writes it.
FUNCTIONS = [
    ("a.py", "def _f(@@):\n    pass", "a", "_f"),
    ("a.go", "package a\nfunc f(@@) {\n}", "a int", "f"),
    ("a.js", "const f = (@@) => {\n}", "a", "f"),
    ("a.ts", "function f(@@) {\n}", "a: A", "f"),
    ("a.vue", "<script setup>\nfunction f(@@) {\n}\n</script>\n<p/>", "a", "f"),
    ("A.java", "class A {\nvoid f(@@) {\n}\n}", "final int a", "A.f"),
    ("A.cs", "class A {\nvoid f(@@) {\n}\n}", "ref int a", "A.f"),
    ("a.rs", "fn f(@@) {\n}", "mut a: u8", "f"),
    ("a.c", "static void f(@@) {\n}", "const char *a", "f"),
    ("a.cpp", "static void f(@@) {\n}", "A &a", "f"),
    ("a.rb", "class A\nprivate\ndef f(@@)\nend\nend", "a", "A.f"),
    ("a.kt", "private fun f(@@) {\n}", "a: Int", "f"),
    ("a.swift", "func f(@@) {\n}", "_ a: Int", "f"),
    ("a.scala", "private def f(@@) = {\n}", "a: Int", "f"),
    ("a.dart", "void _f(@@) {\n}", "int a", "_f"),
]


@pytest.mark.parametrize(("path", "frame", "first", "owner"), FUNCTIONS)
def test_a_parameter_comes_goes_or_is_renamed(path, frame, first, owner):
    head, _, tail = first.rpartition("a")
    second = f"{head}b{tail}"
    both = f"{first}, {second}"
    assert edits_of(between(path, frame, first, both)) == {
        Edit("parameter", "added", path, "b", owner=owner)
    }
    assert edits_of(between(path, frame, both, second)) == {
        Edit("parameter", "removed", path, "a", owner=owner)
    }
    assert edits_of(between(path, frame, first, second)) == {
        Edit("parameter", "renamed", path, "b", owner=owner, old="a", new="b")
    }


@pytest.mark.parametrize(
    ("path", "frame", "name"),
    [
        ("a.py", "def f(a: int = @@):\n    pass", "a"),
        ("a.ts", "function f({ a = @@ }) {\n}", "a"),
        ("a.rb", "def f(a: @@)\nend", "a"),
        ("a.php", "<?php\nfunction f(int $a = @@) {\n}", "$a"),
        ("a.kt", "class f(val a: Int = @@) {\n}", "a"),
        ("a.swift", "func f(a: Int = @@) {\n}", "a"),
        ("a.scala", "def f(a: Int = @@) = {\n}", "a"),
        ("a.dart", "void f({int a = @@}) {\n}", "a"),
    ],
)
def test_a_changed_default(path, frame, name):
    [edit] = edits_of(between(path, frame, "1", "2"))
    assert (edit.kind, edit.name, edit.what, edit.owner) == ("parameter", name, "default", "f")
    assert (edit.old, edit.new) == ("1", "2")


def test_several_edits_share_one_header():
    old, new = "def _f(a: int) -> int", "async def _f(a: str, b=None) -> str"
    assert edits_of(between("a.py", "@@:\n    pass", old, new)) == {
        Edit("parameter", "changed", "a.py", "a", "type", "_f", "int", "str"),
        Edit("parameter", "added", "a.py", "b", "", "_f", new="None"),
        Edit("parameter", "changed", "a.py", "", "return type", "_f", "int", "str"),
        Edit("definition", "changed", "a.py", "_f", "function", new="async"),
    }


def test_a_type_that_is_only_written_out_is_upkeep():
    assert edits_of(between("a.py", "def f(@@:\n    pass", "a)", "a: int) -> int")) == {
        Edit("upkeep", "changed", "a.py", what="types")
    }


def test_a_method_that_becomes_private():
    file = between("A.java", "public class A {\n@@ void f() {\n}\n}", "public", "private")
    assert edits_of(file) == {
        Edit(
            *("definition", "changed", "A.java", "f", "method", "A", "public", "private"),
            public=True,
            breaking=True,
        )
    }


def test_a_new_overload():
    file = between("A.java", "class A {\nvoid f() {}\n@@\n}", "", "void f(int a) {}")
    assert edits_of(file) == {Edit("definition", "added", "A.java", "f", "overload", "A")}


@pytest.mark.parametrize(
    ("path", "frame", "mark", "told"),
    [
        ("a.py", "x = 1\n@@\ndef f():\n    pass", '@deprecated("use g")', True),
        ("a.ts", "let x\n@@\nfunction f() {\n}", "/** @deprecated use g */", True),
        ("a.rs", "use a;\n@@\nfn f() {\n}", '#[deprecated(note = "use g")]', True),
        ("a.swift", "import A\n@@\nfunc f() {\n}", "@available(*, deprecated)", True),
        ("a.rs", "use a;\n@@\nfn f() {\n}", "#[allow(deprecated)]", False),
        ("a.ts", "let x\n@@\nfunction f() {\n}", "// calls the deprecated g", False),
    ],
)
def test_a_new_deprecation(path, frame, mark, told):
    [edit] = context_of(between(path, frame, "", mark)).edits
    assert ((edit.kind, edit.name, edit.new) == ("definition", "f", "deprecated")) == told
