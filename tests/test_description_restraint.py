"""What a description leaves unsaid, because it would mislead or tell nothing."""

import pytest

from tests.descriptions import described

LOAD = "def load(path, limit):\n    data = read(path)\n    return parse(data)\n"
CHECKED = LOAD.replace("    return", "    if is_oversized(data):\n        warn()\n    return")
NET = {"net.py": "TIMEOUT = 15\n"}, {"net.py": "TIMEOUT = 30\n"}
EDIT = "Changes `TIMEOUT` from `15` to `30` in `net.py`."


def load_with(*lines):
    return LOAD.replace("    return", "".join(f"    {line}\n" for line in lines) + "    return")


def text_of(repo, before, after, path="a.py"):
    return described(repo, {path: before}, {path: after}).text


def test_a_nested_condition_comes_with_the_one_around_it(repo):
    after = load_with("if limit > 0:", "    if len(data) > limit:", "        raise ValueError")
    expected = "`load` now raises `ValueError` if `limit > 0` and `len(data) > limit`."
    assert text_of(repo, LOAD, after) == expected


@pytest.mark.parametrize(
    ("path", "before", "after", "unsaid"),
    [
        (
            "a.py",
            LOAD,
            load_with(
                "for row in data:", "    if not row.name:", "        continue", "    use(row)"
            ),
            "row.name",
        ),
        (
            "a.py",
            LOAD,
            load_with("if limit > 0:", "    a = 1", "    b = 2", "elif data.big:", "    return"),
            "data.big",
        ),
        (
            "a.py",
            LOAD,
            LOAD.replace("    return parse(data)", "    tree = parse(data, 1)\n    return tree"),
            "with `tree`",
        ),
        ("a.py", CHECKED, CHECKED.replace("warn()", "warn()\n        return"), "adds `return`"),
        ("a.py", "ON = [\n    1,\n]\n", "ON = [\n    1,\n]\nTrue\nFalse\n", "`True`"),
        (
            "a.py",
            CHECKED,
            load_with("assert not is_oversized(data), path", "note(data)"),
            "removes the check",
        ),
        ("a.py", LOAD, load_with("# Trim it here so that the gap is closed.", "trim()"), "gap"),
        (
            "a.js",
            "function f() {\n  rows.forEach((row) => close(row))\n}\n",
            "function f() {\n  rows.forEach((row) => {\n    close(row)\n  })\n}\n",
            "adds `close",
        ),
        (
            "a.ts",
            "type T = {\n  all: [Box<A, B>, Box<C, D>]\n}\n",
            "type T = {\n  all: [Box<A, B> & M, Box<C, D>]\n}\n",
            "`B>",
        ),
        (
            "a.go",
            "package a\n\nfunc F() {\n\tif e.Cause != nil {\n\t\tlog()\n\t}\n}\n",
            "package a\n\nfunc F() {\n\tif c := e.Cause; c != nil {\n\t\tlog()\n\t}\n}\n",
            "instead of",
        ),
        (
            "a.cs",
            "class A\n{\n    public string Name { get; set; }\n}\n",
            "class A\n{\n    public string Name\n    {\n        get => name;\n    }\n}\n",
            "with `Name`",
        ),
        (
            "a.py",
            LOAD,
            LOAD.replace("limit", f"limit: Literal[{', '.join(map(str, range(100, 122)))}]"),
            "…",
        ),
        (
            "a.py",
            LOAD,
            "try:\n    import fast\nexcept ImportError:\n    fast = None\n" + LOAD,
            "None",
        ),
        (
            ".github/workflows/ci.yml",
            "steps:\n  - run: make\n",
            "steps:\n  - run: make\n  - name: >-\n      Lint\n    run: lint\n",
            "step “",
        ),
        (
            "a.go",
            "package a\n\nfunc Add(names []string) {}\n",
            "package a\n\nfunc Add(names, tags []string) {}\n",
            "[]`",
        ),
        (
            "a.rs",
            'fn f() {\n    if bad_byte(x).is_some() {\n        panic!("invalid byte in a reason");'
            "\n    }\n}\n",
            'fn f() {\n    assert!(bad_byte(x).is_none(), "invalid byte in a reason");\n}\n',
            "removes the check",
        ),
        (
            "guide.md",
            "# Guide\n",
            "# Guide\n\n**Scope.** Parsing of frames, masks and the other extensions.\n",
            "**",
        ),
    ],
)
def test_what_would_mislead_is_not_said(repo, path, before, after, unsaid):
    text = text_of(repo, before, after, path)
    assert text and unsaid.lower() not in text.lower()


def test_a_comment_is_not_quoted_for_places_that_lack_it(repo):
    guard = ("if busy.now:", "    return")
    before = {"a.py": LOAD, "b.py": LOAD.replace("load", "save")}
    after = {
        "a.py": load_with("# Loading needs the lock, because scans would clash.", *guard),
        "b.py": load_with(*guard).replace("load", "save"),
    }
    text = described(repo, before, after).text
    assert text == "`load` and `save` now return early if `busy.now`."


def test_handing_on_a_new_parameter_goes_without_saying(repo):
    after = LOAD.replace("limit)", "limit, strict=False)").replace("(data)", "(data, strict)")
    assert text_of(repo, LOAD, after) == "Adds the parameter `strict=False` to `load`."


def test_tests_named_by_short_phrases_are_told_by_their_file(repo):
    spec = "describe 'Rule' do\n  it 'reports an offense' do\n    run\n  end\nend\n"
    text = described(repo, {}, {"spec/rule_spec.rb": spec}).text
    assert text == "Adds a test in `spec/rule_spec.rb`."


def test_a_fixture_is_no_test(repo):
    source = "@pytest.fixture\ndef test_warning():\n    run()\n"
    assert described(repo, {}, {"testing/a.py": source}).text == "Adds the function `test_warning`."


@pytest.mark.parametrize(
    ("added", "title", "opening"),
    [
        (
            "- `#15`: Slow mirrors get longer.\n",
            "Raise the timeout",
            "Slow mirrors get longer.\n\n",
        ),
        ("- Fixed a crash in the parser.\n", "Prepare release 2.1.0", ""),
        ("## 2.1.0\n\n- Fixed a crash in the parser.\n", "Raise the timeout", ""),
    ],
)
def test_only_the_changes_own_changelog_entry_opens(repo, added, title, opening):
    before, after = ({"CHANGELOG.md": f"# Changes\n\n{text}"} for text in ("", added))
    assert described(repo, NET[0] | before, NET[1] | after, title).text == opening + EDIT


def test_a_name_that_only_the_tests_still_have_is_stale(repo):
    after = NET[1] | {"tests/test_net.py": "build_retry_policy(mirror, backoff)\n"}
    messages = ["Use build_retry_policy for mirror backoff", "Raise the timeout"]
    assert "backoff" not in described(repo, NET[0], after, "Raise the timeout", messages).text


def test_a_remedy_that_later_commits_rework_is_stale(repo):
    first = "Raise the timeout\n\nSlow mirrors failed. Key the pool by host, so each waits alone."
    messages = [first, "Expose the pool size", "Narrow the fix to one constant"]
    text = described(repo, *NET, "Raise the timeout", messages).text
    assert text == f"Slow mirrors failed.\n\n{EDIT}"


def test_a_new_case_is_named_and_not_its_lines(repo):
    source = "package a\n\nfunc F(k string) int {\n\tswitch k {\n%s\t}\n\treturn 0\n}\n"
    text = text_of(repo, source % "", source % '\tcase "size":\n\t\treturn size\n', "a.go")
    assert text == '`F` now handles the case `"size"`.'


def test_a_dependency_of_two_manifests_is_named_once(repo):
    before = {"requirements.txt": "idna\n", "requirements-dev.txt": "idna\n"}
    after = {"requirements.txt": "idna\nattrs>=2\n", "requirements-dev.txt": "idna\nattrs==2.1\n"}
    assert described(repo, before, after).text.count("attrs") == 1


def test_a_pointer_to_an_issue_is_not_the_reason(repo):
    message = 'Raise the timeout\n\nFixes issue #7\n\nMirrors marked \\"slow\\" failed to answer.'
    text = described(repo, *NET, "Raise the timeout", [message]).text
    assert text.startswith('Mirrors marked "slow" failed to answer.')


def test_the_purpose_outlives_later_commits(repo):
    purpose = "This prevents slow mirrors from being dropped."
    messages = [f"Raise the timeout\n\n{purpose}", "Use thirty", "Share the constant"]
    assert described(repo, *NET, "Raise the timeout", messages).text == f"{purpose}\n\n{EDIT}"


def test_files_past_the_limit_are_said_to_be_left_out(repo):
    after = NET[1] | {"table.py": "".join(f"put({n})\n" for n in range(8_100))}
    based_on = described(repo, NET[0], after).based_on
    assert based_on == ("Left out: the edits in 1 file of a long diff",)
