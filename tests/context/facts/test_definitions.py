"""Facts about definitions and about the change as a whole."""

from dataclasses import replace

import pytest

from patchexplainer.model.records import Commit, FileChange, Words
from tests.changes import changed, context_of, phrases, sketched

BODY = "    total = sum(item.size for item in items if item.size > limit)\n    return total * 2\n"
METHOD = "".join(f"    {line}\n" for line in f"def weigh(items):\n{BODY}".splitlines())

# For each language: a file, and its definitions, with a star on those that are public.
OUTLINES = {
    "a.c": (
        "#define LIMIT 3\nstatic int *helper(void) { return 0; }\nint run(int a) { return a; }\n"
        "typedef struct box { int width; } box_t;\n",
        "macro LIMIT, function helper, function run*, type box_t",
    ),
    "a.hpp": (
        "class Box {\n  void hide() {}\n public:\n  int area() { return 1; }\n};\n"
        "int Box::side() { return 1; }\nTEST(BoxTest, Grows) {}\n",
        "class Box*, method Box.hide, method Box.area*, method Box.side*, test BoxTest.Grows",
    ),
    "a.py": (
        "LIMIT = 3\nclass Box:\n    @property\n    def area(self):\n        def inner(): pass\n"
        "    def _hide(self): pass\ndef test_connection(): pass\n",
        "constant LIMIT*, class Box*, method Box.area*, method Box._hide, "
        "function test_connection*",
    ),
    "test_a.py": (
        "@pytest.fixture\ndef test_box(): pass\nclass TestBox:\n    def test_area(self): pass\n",
        "function test_box, class TestBox, test TestBox.test_area",
    ),
    "A.java": (
        "public class Box {\n  public void area() { new Runnable() { public void run() {} }; }\n"
        "  void hide() {}\n  @Test void grows() {}\n}\npublic interface Shape { int sides(); }\n",
        "class Box*, method Box.area*, method Box.hide, test Box.grows, interface Shape*, "
        "method Shape.sides*",
    ),
    "a.go": (
        "package a\nconst Limit = 3\ntype Box[T any] struct{ Width int }\n"
        "func (b *Box[T]) Area() { var local int }\nfunc hide() {}\n",
        "constant Limit*, struct Box*, method Box.Area*, function hide",
    ),
    "a_test.go": (
        "package a\nfunc TestArea(t *testing.T) {}\nfunc Testing() {}\nfunc TestMain(m *M) {}\n",
        "test TestArea, function Testing, function TestMain",
    ),
    "a.rs": (
        "pub struct Box;\nimpl<T> Box<T> {\n  pub fn area(&self) {}\n  pub(crate) fn hide() {}\n}\n"
        "mod tests {\n  #[tokio::test]\n  #[ignore]\n  async fn grows() {}\n}\n",
        "struct Box*, method Box.area*, method Box.hide, module tests, test tests.grows",
    ),
    "a.js": (
        "class Box { area() {} #hide() {} }\nconst helper = () => {};\nexports.run = () => {};\n"
        "export { Box };\n",
        "class Box*, method Box.area*, method Box.#hide, function helper, function run*",
    ),
    "a.ts": (
        "export interface Shape { sides(): number }\nexport type Size = number;\n"
        "export const run = async () => {};\nexport class Box { private hide() {} }\n"
        "enum Kind {A}\n",
        "interface Shape*, method Shape.sides*, type Size*, function run*, class Box*, "
        "method Box.hide, enum Kind",
    ),
    "a.test.ts": (
        "describe('Box', () => {\n  it('won\\'t shrink', () => {});\n"
        "  test.each([1])(`grows`, () => {});\n  const local = () => {};\n});\n",
        "test Box.won't shrink, test Box.grows",
    ),
    "A.cs": (
        "namespace N;\npublic class Box {\n  public void Area() {}\n  void Hide() {}\n"
        "  [Fact]\n  public void Grows() {}\n}\n",
        "class Box*, method Box.Area*, method Box.Hide, test Box.Grows",
    ),
    "a.rb": (
        "class Box\n  def area; end\n  def low; end\n  private :low\n"
        "  private\n  def hide; end\nend\n",
        "class Box*, method Box.area*, method Box.low, method Box.hide",
    ),
    "a_spec.rb": (
        "RSpec.describe Box do\n  it 'grows' do\n  end\nend\nclass T\n  def test_area; end\nend\n",
        "test Box.grows, class T, test T.test_area",
    ),
    "a.php": (
        "<?php\nclass Box {\n  function area() {}\n  private function hide() {}\n"
        "  /** @test */\n  public function grows() {}\n}\n",
        "class Box*, method Box.area*, method Box.hide, test Box.grows",
    ),
    "A.kt": (
        "class Box {\n  fun area() = 1\n  internal fun hide() {}\n"
        "  @Test\n  fun `it grows`() {}\n}\n"
        "interface Shape\n",
        "class Box*, method Box.area*, method Box.hide, test Box.it grows, interface Shape*",
    ),
}


@pytest.mark.parametrize("path", OUTLINES)
def test_definitions_of_added_and_deleted_files(path):
    text, expected = OUTLINES[path]
    for change, kind in (
        (changed(path, None, text), "added"),
        (changed(path, text, None), "removed"),
    ):
        facts = [fact for fact in context_of(change).facts if fact.name]
        found = [
            f"{fact.what} {'.'.join(filter(None, [fact.owner, fact.name]))}{'*' * fact.public}"
            for fact in facts
        ]
        assert sorted(found) == sorted(expected.split(", "))
        assert all(fact.kind.endswith(kind) for fact in facts)


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        ("a.py", f"def f(items):\n{BODY}", f"def g(items):\n{BODY}", "renames function f to g"),
        (
            "a.py",
            "def f(a):\n    pass\n",
            "def f(a, b):\n    pass\n",
            "changes the signature of function f",
        ),
        (
            "a.py",
            "def f(\n    a,\n):\n    pass\n",
            "def f(\n    a,\n    b,\n):\n    pass\n",
            "changes the signature of function f",
        ),
        ("a.py", f"class A:\n{METHOD}", f"class B:\n{METHOD}", "renames class A to B"),
        (
            "a.py",
            f"class A:\n{METHOD}class B:\n    x = 1\n" + "    y = 1\n" * 9,
            "class A:\n    pass\nclass B:\n    x = 1\n" + "    y = 1\n" * 9 + METHOD,
            "moves method weigh from A to B",
        ),
        (
            "A.java",
            "class A {\n  A() {}\n  int f() { return 1; }\n  int g() { return 2; }\n}\n",
            "class B {\n  B() {}\n  int f() { return 1; }\n  int g() { return 2; }\n}\n",
            "renames class A to B",
        ),
        (
            "a.go",
            "package a\ntype A struct {\n}\n",
            "package a\ntype A struct {\n\tSize int\n}\n",
            "adds field A.Size",
        ),
        ("a.rs", "enum A {\n    B,\n}\n", "enum A {\n    B,\n    C,\n}\n", "adds enum member A.C"),
        (
            "a.test.js",
            "it('adds', () => {\n  expect(add(1)).toBe(2);\n});\n",
            "it('adds one', () => {\n  expect(add(1)).toBe(2);\n});\n",
            "renames test adds to adds one",
        ),
        ("a.py", "x = 1  # one\n", "x = 1  # two\n", "changes only comments"),
        (
            "a.c",
            "int f(){return 1;}\n",
            "int f()\n{\n    return 1;\n}\n",
            "changes only whitespace",
        ),
        ("README.md", "one\n", "two\n", "changes only documentation"),
    ],
)
def test_one_fact(path, before, after, expected):
    assert phrases(changed(path, before, after)) == [expected]


SILENT = {
    "an overload": ("A.java", ". class A {\n.   void f() {}\n+   void f(int a) {}\n. }"),
    "an alias": ("a.py", "- def f():\n-     return 1\n+ f = g"),
    "an import": ("a.py", "- def f():\n-     return 1\n+ from b import f"),
    "an accessor": ("a.rb", ". class A\n-   def size; @size; end\n+   attr_reader :size\n. end"),
    "a declared attribute": (
        "a.py",
        ". class A:\n+     n: int\n.     def f(self):\n.         self.n = 1",
    ),
    "a second build": ("a.c", ". #ifdef A\n. int f() {}\n+ #else\n+ int f() {}\n. #endif"),
    "a macro": ("a.c", ". int x;\n+ int DEFINE_HOOK(open) { return 1; }"),
    "a parse error": ("a.py", ". x = 1\n+ def f(:\n+     pass"),
    "a new order": ("a.py", "- def f(): pass\n. def g(): pass\n. x = 1\n+ def f(): pass"),
    "a decorator": ("a.py", "+ @cached\n. def f(): pass"),
    "a wrapped signature": ("a.py", "- def f(a): pass\n+ def f(\n+     a,\n+ ): pass"),
    "a function's form": ("a.js", "- function f(a) {}\n+ const f = (a) => {};"),
    "a renamed suite": (
        "a.test.js",
        "- describe('a', () => {\n+ describe('b', () => {\n.   it('x', () => {});\n. });",
    ),
    "indentation with a meaning": ("a.py", ". if a:\n.     b()\n-     c()\n+ c()"),
    "spaces in a string": ("a.go", '. package a\n- var s = "a b"\n+ var s = "a  b"'),
    "a comment mark in a string": ("a.js", "- f('// a');\n+ f('// b');"),
    "code commented out": ("a.c", ". void f() {\n+ /*\n.   g();\n+ */\n. }"),
    "a directive": ("a.go", "- //go:build linux\n+ //go:build darwin\n. package a"),
    "indented settings": ("a.yml", ". a:\n-   b: 1\n+ b: 1"),
    "a script beside the docs": ("docs/conf.py", "- x = 1\n+ x = 2"),
}


@pytest.mark.parametrize("case", SILENT)
def test_nothing_is_said_of(case):
    assert phrases(sketched(*SILENT[case])) == []


def test_a_definition_that_changes_file_is_moved():
    function = f"def weigh(items):\n{BODY}"
    source = changed("a.py", f"x = 1\n{function}", "x = 1\n")
    target = changed("b.py", "y = 1\n", f"y = 1\n{function}")
    assert phrases(source, target) == ["moves function weigh from a.py to b.py"]
    assert phrases(source, replace(target, before=None, after=None)) == []
    rewritten = changed("b.py", "y = 1\n", "y = 1\ndef weigh():\n    pass\n")
    assert phrases(source, rewritten) == []


def test_unlike_definitions_in_one_place_are_no_rename():
    change = changed("a.py", f"def f(items):\n{BODY}", "def g():\n    raise Stop\n")
    assert phrases(change) == ["adds function g", "removes function f"]


def test_hunks_alone_prove_no_definition():
    assert phrases(changed("a.py", "x = 1\n", "x = 1\ndef f(): pass\n", read=False)) == []


def test_texts_that_disagree_with_the_hunks_are_not_used():
    change = changed("a.py", "x = 1\n", "x = 1\ndef f(): pass\n")
    assert phrases(replace(change, after="x = 1\ndef g(): pass\n")) == []


def test_a_signature_fact_has_both_signatures():
    before, after = (
        f"@cached\ndef f(\n    {names},\n) -> int:\n    pass\n" for names in ("a", "a, b")
    )
    [fact] = context_of(changed("a.py", before, after)).facts
    assert (fact.old, fact.new) == ("def f(a) -> int", "def f(a, b) -> int")


def test_files_that_are_renamed_or_binary():
    files = FileChange("b.py", "renamed", "a.py"), FileChange("c.png", "added", content="binary")
    assert phrases(*files) == ["renames file a.py to b.py", "adds file c.png"]


def test_only_means_the_whole_change():
    assert phrases(changed("a.py", "# a\n", "# b\n"), left_out=("40 more files",)) == []
    assert phrases(changed("a.py", "# a\n", "# b\n"), changed("b.py", "x = 1\n", "x = 2\n")) == []


def test_a_revert_is_read_from_the_words():
    change, revert = changed("a.py", "x = 1\n", "x = 2\n"), Commit('Revert "feat: x" (#7)')
    assert phrases(change, words=Words((revert,))) == ['reverts "feat: x"']
    assert phrases(change, words=Words(title=revert.subject)) == ['reverts "feat: x"']
    assert phrases(change, words=Words((Commit("feat: x"), revert))) == []
    assert phrases(change, words=Words((Commit("revert: feat: x"),))) == ['reverts "feat: x"']
    assert phrases(change, words=Words((Commit("Revert to polling on errors"),))) == []
