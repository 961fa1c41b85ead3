import pytest

from patchexplainer.model.records import FileChange
from tests.context.edits.records import between, edits_of

PYTHON = "x = 1\n@@", "def connect(host):\n    return host"
GO = "package a\n@@", "// Connect dials.\nfunc Connect() {}"


def verdicts(*files):
    edits = edits_of(*files)
    return {edit.breaking for edit in edits if edit.kind in ("definition", "parameter")}


@pytest.mark.parametrize(
    ("path", "frame", "text", "breaks"),
    [
        ("net/client.py", *PYTHON, True),
        ("net/_client.py", *PYTHON, False),
        ("examples/client.py", *PYTHON, False),
        ("tests/client.py", *PYTHON, False),
        ("net/client.py", '__all__ = ["x"]\n@@', PYTHON[1], False),
        ("net/client.py", "class A(Base):\n    x = 1\n@@", "    def run(self): ...", False),
        ("client.go", *GO, True),
        ("internal/client.go", *GO, False),
        ("client.go", "package main\n@@", GO[1], False),
        ("client.go", GO[0], "// Connect is EXPERIMENTAL.\nfunc Connect() {}", False),
        ("src/client.ts", "let x\n@@", "export function connect() {}", True),
        ("src/client.ts", "let x\n@@", "function connect() {}", False),
        ("src/client.ts", "let x\n@@", "/** @internal */\nexport function connect() {}", False),
        ("src/components/a.ts", "let x\n@@", "export function connect() {}", False),
        ("src/a.rs", "pub struct A;\nimpl A {\n@@\n}", "pub fn run() {}", True),
        ("src/a.rs", "struct A;\nimpl A {\n@@\n}", "pub fn run() {}", False),
        ("src/a.rs", "use a;\n@@", "pub(crate) fn run() {}", False),
        ("A.java", "public class A {\n@@\n}", "@Override\npublic void run() {}", False),
        ("A.java", "public class A {\npublic void f() {}\n@@\n}", "public void f(int a) {}", False),
        ("Sources/A.swift", "import B\n@@", "public func run() {}", True),
        ("Sources/A.swift", "import B\n@@", "func run() {}", False),
    ],
)
def test_a_removed_name(path, frame, text, breaks):
    assert verdicts(between(path, frame, text, "")) == {breaks}


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("host", "host, port", True),
        ("host", "host, port=80", False),
        ("host", "host, *more", False),
        ("host, port", "host", True),
        ("host, port=80, **more", "host, **more", False),
        ("host", "address", True),
        ("host, /", "address, /", False),
        ("port=80", "port=443", True),
        ("port=80", "port=PORT", False),
        ("port=80", "port", True),
        ("port", "port=80", False),
        ("port: int", "port: str", False),
    ],
)
def test_a_changed_parameter(old, new, breaks):
    assert verdicts(between("client.py", "def connect(@@):\n    pass", old, new)) == {breaks}


def test_a_renamed_parameter_where_arguments_have_no_names():
    assert verdicts(between("a.go", "package a\nfunc Dial(@@ int) {\n}", "a", "b")) == {False}


def test_a_parameter_of_one_overload_among_several():
    frame = "public class A {\npublic void f(String... a) {}\npublic void f(@@) {}\n}"
    assert verdicts(between("A.java", frame, "String a", "String a, int b")) == {False}


def test_a_name_that_the_project_uses_itself_counts_only_if_it_is_listed():
    user = between("net/pool.py", "@@\ny = 2", "client.connect(x)", "")
    frame, text = PYTHON
    assert verdicts(between("net/client.py", frame, text, ""), user) == {False}
    listing = f'__all__ = ["connect"]\n{frame}'
    assert verdicts(between("net/client.py", listing, text, ""), user) == {True}


def test_a_name_that_another_file_now_exports():
    index = between("net/__init__.py", "x = 1\n@@", "", "from other import connect")
    assert verdicts(between("net/client.py", *PYTHON, ""), index) == {False}


def test_a_file_whose_twin_was_renamed_in_its_stead():
    twin = FileChange("net/client.py", "renamed", "net/linux/client.py")
    assert verdicts(between("net/windows/client.py", *PYTHON, ""), twin) == {False}
