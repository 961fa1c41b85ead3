"""Edits that look like something else: neither a fact nor a description may be taken in."""

import pytest

from tests.changes import changed, context_of
from tests.descriptions import described


def facts_of(path, before, after):
    facts = context_of(changed(path, before, after)).facts
    return {(fact.kind, fact.owner, fact.name) for fact in facts}


def text_of(repo, path, before, after):
    return described(repo, {path: before}, {path: after}).text


@pytest.mark.parametrize(("base", "kind"), [("", "added"), (" extends TestCase", "test_added")])
def test_a_java_method_is_a_test_by_name_only_in_a_test_case(base, kind):
    before = f"class Box{base} {{\n}}\n"
    after = before.replace("}", "  public void testSize() {}\n}")
    assert facts_of("src/test/BoxTest.java", before, after) == {(kind, "Box", "testSize")}


def test_a_test_that_was_renamed_and_extended_is_neither_added_nor_removed():
    before = "def test_one():\n    assert one()\n"
    after = "def test_many():\n    prepare(2)\n    assert many(2) == [1, 2]\n    assert one()\n"
    assert not facts_of("test_a.py", before, after)


def test_a_field_replaced_in_place_is_not_called_removed():
    before = "package a\ntype Box struct {\n\tWide bool\n}\n"
    after = before.replace("Wide", "Broad")
    assert facts_of("a.go", before, after) == {("added", "Box", "Broad")}


def test_a_trait_object_is_named_by_its_first_trait():
    before = "impl dyn Shape + Send {\n}\n"
    after = before.replace("}", "    fn area(&self) {}\n}")
    assert facts_of("a.rs", before, after) == {("added", "Shape", "area")}


def test_a_typed_go_constant_is_called_by_its_name(repo):
    before = "package a\nconst (\n\tLimit int = 32\n)\n"
    text = text_of(repo, "a.go", before, before.replace("32", "64"))
    assert "Changes `Limit` from `32` to `64`" in text


def test_an_argument_is_not_added_to_a_variable(repo):
    before = "class A {\n  void Run() {\n    var item = store.Find<Box>(key);\n  }\n}\n"
    text = text_of(repo, "A.cs", before, before.replace("key", "key, user"))
    assert "`store.Find<Box>(key, user)`" in text
    assert "adds `user`" not in text.lower()


def test_a_name_with_two_replacements_is_not_said_to_have_one(repo):
    lines = "def run(a):\n    log(a, {}())\n    step()\n    save({}())\n    send({}(), 1)\n"
    before, after = lines.format(*["wants_all"] * 3), lines.format("wants_in", *["wants_out"] * 2)
    assert "replaces" not in text_of(repo, "a.py", before, after).lower()


@pytest.mark.parametrize(("block", "said"), [("record(job)", False), ("raise Full", True)])
def test_a_check_that_goes_with_its_work_is_not_merely_removed(repo, block, said):
    before = f"def run(job):\n    if len(job.steps) > 0:\n        {block}\n    start(job)\n"
    after = "def run(job):\n    start(job)\n"
    assert ("Removes the check" in text_of(repo, "a.py", before, after)) == said


@pytest.mark.parametrize(
    ("messages", "unsaid"),
    [
        (
            ["Raise the timeout\n\nWait longer for mirrors so that\n\nslow links work too."],
            "mirror",
        ),
        (["Raise the timeout\n\nWait longer for mirrors so that\n\nslow links work too."], "links"),
        (["Raise the timeout\n\n", "Hide the banner\n\nThis leaks the net timeout."], "leaks"),
    ],
)
def test_a_sentence_without_its_other_half_is_left_out(repo, messages, unsaid):
    files = {"net.py": "TIMEOUT = 15\n"}, {"net.py": "TIMEOUT = 30\n"}
    assert unsaid not in described(repo, *files, "Raise the timeout for slow hosts", messages).text
