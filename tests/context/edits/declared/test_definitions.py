from dataclasses import replace

import pytest

from patchexplainer.model.context.edits.declared.notes import note_from
from patchexplainer.model.records import Edit, FileChange
from tests.changes import changed, context_of, sketched
from tests.context.edits.records import between, edits_of

PARSE = """\
def parse(text):
    words = [word.strip() for word in text.split(",") if word]
    return {word: len(word) for word in sorted(words)}
"""


def test_a_new_definition_spans_its_comment_and_annotations():
    file = sketched(
        "Cache.java",
        """
          public class Cache {
        +     /** Drops every {@link Entry}. It is quick. */
        +     @Beta
        +     public void clear() {
        +         entries = null;
        +     }
          }
        """,
    )
    [edit] = context_of(file).edits
    assert replace(edit, weight=0) == Edit(
        *("definition", "added", "Cache.java", "clear", "method", "Cache"),
        note="Drops every Entry.",
        public=True,
        new_lines=((2, 6),),
        size=4,
    )


@pytest.mark.parametrize(
    ("path", "frame", "text", "what"),
    [
        ("a.py", "x = 1\n@@", 'class Pool:\n    """Holds it."""\n    def get(self): ...', "class"),
        (
            "a.go",
            "package a\n\n@@",
            "// Holds it.\ntype Pool struct{}\n\nfunc (Pool) Get() {}",
            "struct",
        ),
        (
            "a.rs",
            "use a;\n@@",
            "/// Holds it.\npub struct Pool;\nimpl Pool {\n fn get() {}\n}",
            "struct",
        ),
        (
            "a.swift",
            "import A\n@@",
            "/// Holds it.\npublic struct Pool {\n func get() {}\n}",
            "struct",
        ),
        ("a.scala", "import a.b\n@@", "/** Holds it. */\nclass Pool {\n def get = 1\n}", "class"),
        ("a.dart", "import 'a';\n@@", "/// Holds it.\nclass Pool {\n void get() {}\n}", "class"),
    ],
)
def test_a_new_type_is_one_edit(path, frame, text, what):
    assert edits_of(between(path, frame, "", text)) == {
        Edit("definition", "added", path, "Pool", what, note="Holds it.", public=True)
    }


@pytest.mark.parametrize(
    ("path", "frame", "text", "what"),
    [
        ("a.py", "x = 1\n@@", "LIMIT = 30", "constant"),
        ("a.go", "package a\n@@", "const LIMIT = 30", "constant"),
        ("a.h", "int x;\n@@", "#define LIMIT 30", "macro"),
        ("a.svelte", "<script>\n@@\n</script>", "export let LIMIT = 30;", "variable"),
    ],
)
def test_a_short_value_is_kept(path, frame, text, what):
    assert edits_of(between(path, frame, "", text)) == {
        Edit("definition", "added", path, "LIMIT", what, new="30", public=True)
    }


@pytest.mark.parametrize(
    ("path", "frame", "text", "name"),
    [
        ("test_a.py", "import a\n@@", "class TestA:\n    def test_it(self): ...", "test_it"),
        ("a.rs", "use a;\n@@", "#[cfg(test)]\nmod tests {\n #[test]\n fn it() {}\n}", "it"),
        ("ATests.swift", "class A: XCTestCase {\n@@\n}", "func testIt() {}", "testIt"),
        ("ASpec.scala", "class A extends B {\n@@\n}", 'test("it") {\n run()\n}', "it"),
        ("a_test.dart", "void main() {\n@@\n}", "test('it', () {\n run();\n});", "it"),
    ],
)
def test_a_new_test_takes_the_lines_of_its_new_class(path, frame, text, name):
    assert edits_of(between(path, frame, "", text)) == {Edit("test", "added", path, name)}


def test_a_value_of_several_nodes_is_kept_whole():
    assert edits_of(between("a.dart", "import 'a';\n@@", "", "final _top = a.b(1);")) == {
        Edit("definition", "added", "a.dart", "_top", "constant", new="a.b(1)")
    }


def test_a_new_file_claims_what_its_definitions_leave():
    text = f'# Copyright the authors\n\n"""Reads lists of words."""\nimport os\n\n{PARSE}'
    edits = context_of(changed("a.py", None, text)).edits
    assert {(edit.kind, edit.note, edit.new_lines) for edit in edits} == {
        ("definition", "", ((6, 8),)),
        ("file", "Reads lists of words.", ((1, 1), (3, 4))),
    }


def test_files_that_go_or_are_renamed():
    assert edits_of(changed("a.bin", "x\n", None), FileChange("new.py", "renamed", "old.py")) == {
        Edit("file", "removed", "a.bin"),
        Edit("file", "renamed", "new.py", old="old.py", new="new.py"),
    }


def test_a_move_is_the_same_edit_in_both_files():
    files = between("a.py", "x = 1\n@@", PARSE, ""), between("b.py", "x = 1\n@@", "", PARSE)
    move = Edit("definition", "moved", "a.py", "parse", "function", "", "a.py", "b.py", public=True)
    assert edits_of(*files) == {move, replace(move, path="b.py")}


def test_the_uses_of_a_renamed_definition_are_upkeep():
    defining = changed("a.py", PARSE, PARSE.replace("parse", "count"))
    assert edits_of(defining, between("b.py", "a.@@(x)", "parse", "count")) == {
        Edit("definition", "renamed", "a.py", "count", "function", old="parse", public=True),
        Edit("upkeep", "changed", "b.py", what="references"),
    }


def test_an_implementation_of_a_trait():
    text = "impl Display for Pool {\n    fn fmt(&self) {}\n}"
    assert edits_of(between("a.rs", "struct Pool;\n@@", "", text)) == {
        Edit("definition", "added", "a.rs", "Display for Pool", "implementation")
    }


def test_a_lock_file_follows_its_manifest():
    manifest = between("Cargo.toml", '[dependencies]\nlog = "@@"', "0.3", "0.4")
    lock = between("Cargo.lock", 'name = "cfg"\nversion = "@@"\nsource = "x"', "1.0.0", "2.0.0")
    assert edits_of(manifest, lock) == {
        Edit(
            "dependency",
            "changed",
            "Cargo.toml",
            "log",
            "dependency",
            "",
            "0.3",
            "0.4",
            public=True,
        ),
        Edit("upkeep", "changed", "Cargo.lock", what="lock file"),
    }
    assert edits_of(lock) >= {
        Edit("dependency", "changed", "Cargo.lock", "cfg", "dependency", "", "1.0.0", "2.0.0")
    }


@pytest.mark.parametrize(
    ("comment", "note"),
    [
        ("/**\r\n * Reads the\r\n * index. Then more.\r\n */", "Reads the index."),
        ("/**\n * Reads it\n * @param a the a\n */", "Reads it"),
        ('/// <summary>\n/// Gets a <see cref="Row"/>.\n/// </summary>', "Gets a Row."),
        ("/// Wraps a [`Pool`] in a **lock**.", "Wraps a Pool in a lock."),
        ("Returns a :class:`Pool`.\n\nMore.", "Returns a Pool."),
        ("// ------\n// Helpers\n// ------", ""),
        ("// TODO: make it quick", ""),
        ("// eslint-disable-next-line no-var", ""),
        ("// let old = read();", ""),
        ("/* Copyright 2020 the authors. */", ""),
    ],
)
def test_notes(comment, note):
    assert note_from(comment) == note
