"""Roles, order, what is read, redaction, and the `context` command."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_sitter import Parser

from patchexplainer.model.context import needs
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.context.syntax.languages import grammar
from patchexplainer.model.context.syntax.trees import parse, with_texts
from patchexplainer.model.records import Commit, FileChange, Issue, Past, PastChange, Words
from patchexplainer.model.text.body import apply_description
from tests.changes import changed, context_of
from tests.context.facts.test_definitions import OUTLINES
from tests.repos import run_cli

TOKEN = "ghp_" + "a1B2" * 9


def edited(path, lines=1):
    return changed(path, "x = 0\n", "".join(f"x{n} = 1\n" for n in range(lines)))


@pytest.mark.parametrize(
    ("role", "paths"),
    {
        "source": "src/history.py lib/contest.js src/changes/apply.py Latest.java bin/news",
        "test": "tests/a.py a_test.go a.spec.ts src/ATest.java App.Tests/A.cs tests/data.json",
        "docs": "README.md docs/conf.py LICENSE guide/start.rst",
        "changelog": "CHANGELOG.md NEWS CHANGES/12.bugfix.rst .changeset/a.md docs/changelog.rst",
        "config": "Makefile requirements.txt CMakeLists.txt .github/workflows/test.yml words.txt",
        "generated": "a.min.js api.pb.go __snapshots__/a.snap",
        "vendored": "vendor/a.go third_party/tests/a.c",
        "lock": "go.sum web/package-lock.json Cargo.lock",
    }.items(),
)
def test_roles(role, paths):
    files = context_of(*map(edited, paths.split())).files
    assert {file.path: file.role for file in files} == dict.fromkeys(paths.split(), role)


def test_attributes_decide_and_the_last_match_wins():
    attributes = (
        "gen/** linguist-generated\ngen/kept.py linguist-generated=false\n"
        "vendor/** -linguist-vendored\n*.c text linguist-vendored=true\n\\ linguist-generated\n"
    )
    files = map(edited, ["gen/a.py", "gen/kept.py", "vendor/a.py", "lib/a.c"])
    assert {file.path: file.role for file in context_of(*files, attributes=attributes).files} == {
        "gen/a.py": "generated",
        "gen/kept.py": "source",
        "vendor/a.py": "source",
        "lib/a.c": "vendored",
    }


def test_the_main_change_leads():
    imports = changed("a.py", "x = 0\n", "x = 0\n" + "".join(f"import m{n}\n" for n in range(9)))
    rest = [edited(path, 50) for path in ("NEWS", "tests/a.py", "README.md", "Cargo.lock")]
    files = [edited("z.py", 5), edited("b.py"), imports, *rest]
    assert [file.path for file in context_of(*reversed(files)).files] == [f.path for f in files]
    assert context_of(edited("NEWS", 9), edited("README.md")).files[0].path == "README.md"


def test_what_a_source_is_asked_to_read():
    new, moved = changed("new/a.py", None, "x = 1\n"), FileChange("c.py", "renamed", "old.py")
    files = [*map(edited, ["b.py", "go.mod", "NEWS", "vendor/a.go"]), new, moved]
    assert [file.path for file in needs.content_paths(files, "")] == ["b.py", "go.mod"]
    assert needs.history_paths(files, "") == ("b.py", "new", "old.py", "go.mod", "vendor/a.go")
    many = [edited(f"f{n}.py") for n in range(150)]
    assert (len(needs.content_paths(many, "")), len(needs.history_paths(many, ""))) == (100, 8)


def test_no_text_keeps_a_secret():
    before = f'def f(key="{TOKEN}"):\n    a = "{TOKEN}"\n' + "    g()\n" * 9 + "    return a\n"
    after = before.replace("return a", f'return a + "{TOKEN}"').replace("f(", "f(b, ")
    text = f"Use {TOKEN} here"
    earlier = (PastChange(text, "author"),)
    context = context_of(
        changed("a.py", before, after),
        changed("a.test.js", None, f"it('{text}', () => {{}});\n"),
        words=Words((Commit(text, text),), text, text, TOKEN, Issue(1, text, text)),
        past=Past(earlier, (earlier,), earlier),
        template=text,
    )
    assert context.files[0].related and context.facts
    assert "ghp_" not in repr(context)


def test_a_key_is_hidden_when_the_hunk_lacks_its_first_line():
    lines = [f"Zm9v{n}QmFy{n}cXV4" for n in range(20)]
    before = "\n".join(['KEY = """', "-----BEGIN RSA PRIVATE" + " KEY-----", *lines, '"""\n'])
    context = context_of(changed("a.py", before, before.replace(lines[10], "Zm9vTmV3S2V5")))
    assert context.files[0].added == 1
    assert "Zm9v" not in repr(context)


def test_our_own_description_is_not_the_author_s_word():
    body = apply_description("Mine.", "Ours.", "")
    assert context_of(edited("a.py"), words=Words(body=body)).words.body.strip() == "Mine."


@given(st.sampled_from(sorted(OUTLINES)), st.data())
def test_any_mangling_of_code_is_analysed_consistently(path, data):
    lines = OUTLINES[path][0].splitlines()
    line = st.sampled_from([*lines, "", "}", "é\r", '"', "/*"])
    before, after = ("".join(f"{x}\n" for x in data.draw(st.lists(line))) for _ in range(2))
    change = changed(path, before, after)
    context = context_of(change)
    for related in context.files[0].related:
        assert before.split("\n")[related.number - 1].rstrip("\r") == related.text
    for fact in context.facts:
        assert fact.name.split(" ")[-1] in (before if fact.kind.endswith("removed") else after)
    if parsed := parse(with_texts(change), Budget()):
        fresh = Parser(grammar(parsed.new.language)).parse(after.encode()).root_node
        assert fresh.has_error or str(fresh) == str(parsed.new.tree.root_node)


@pytest.mark.slow
def test_the_command(repo):
    code = "class Box:\n    def area(self):\n        side = 2\n        return side\n"
    repo.commit("Add a box with an area", {"box.py": code})
    repo.commit("wip", {"box.py": code.replace("n side", "n side**2") + "def unit(): '\x1b[2J'\n"})
    result = run_cli("context", "--repo", repo.path, "--json")
    record = json.loads(result.stdout)
    [file] = record["files"]
    assert (file["path"], file["old_path"], file["status"]) == ("box.py", None, "modified")
    assert (file["scopes"], file["related"]) == (["Box", "area", "unit"], [3])
    assert record["facts"] == ["adds function unit"]
    assert record["history"]["author"] == ["Add a box with an area"]
    assert record["prompt"].endswith("Title:")
    text = run_cli("context", "--repo", repo.path).stdout
    assert "related line 3: side = 2" in text
    assert "\x1b" not in text
