"""What holds for every format."""

import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from patchexplainer.model.context.edits.formats.known import reader_of
from patchexplainer.model.context.syntax.budget import Budget, OutOfTime
from tests.changes import changed
from tests.context.edits.formats.reading import edit, told

SAMPLES = {
    "a.yaml": "a:\n  - name: b\n    c: 1\n",
    "templates/a.yaml": "{{- if .a }}\na:\n  - b: 1\n  {{- toYaml . | nindent 2 }}\n{{- end }}\n",
    "a.json": '{\n"a": [{"b": 1}]\n}\n',
    "a.toml": "[a]\nb = { c = [1] }\n",
    "a.tf": 'variable "a" {\n  default = { b = [1] }\n}\n',
    "a.sql": "CREATE TABLE a (\n  b char(1)\n);\nALTER TABLE a DROP c;\n",
    "a.sh": "a() {\n  if b; then\n    c=1\n  fi\n}\n",
    "Dockerfile": "FROM a AS b\nENV c=1\nRUN d && \\\n  e\n",
    "Makefile": "ifdef a\nb = 1\nendif\nc: d\n\te\n",
    "a.cmake": 'if(a)\n  option(b "c" 1)\nendif()\n',
    "a.md": "# A\n\nb 1\n",
    "a.rst": "Abc\n===\n\nb 1\n",
}
SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
}


def read(path, before, after, budget=None):
    return list(reader_of(path)(changed(path, before, after), budget or Budget()))


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("path", SAMPLES)
def test_line_endings_and_a_byte_order_mark_do_not_matter(path, spell):
    before, after = SAMPLES[path], SAMPLES[path].replace("1", "2")
    plain = read(path, before, after)
    assert plain
    assert read(path, spell(before), spell(after)) == plain


@pytest.mark.parametrize("path", sorted(SAMPLES.keys() - {"a.rst"}))
def test_a_reader_stops_when_its_time_is_spent(path):
    budget = Budget()
    with pytest.raises(OutOfTime), budget.step(0.002):
        read(path, SAMPLES[path] * 3_000, SAMPLES[path] * 3_000 + "\n", budget)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(sorted(SAMPLES)),
    st.integers(0, 60),
    st.integers(0, 9),
    st.text('\n\\ -:{}()"#=a', max_size=4),
)
@example("Dockerfile", 12, 3, "\\\n")
def test_a_damaged_file_is_read_or_refused(path, start, length, inserted):
    text = SAMPLES[path]
    damaged = text[:start] + inserted + text[start + length :] + "\n"
    for before, after in ((text, damaged), (damaged, text)):
        with suppress(ValueError):
            assert all(each.path == path for each in read(path, before, after))


NAMES = st.text("abcd", min_size=1, max_size=3)
TREES = st.recursive(
    st.integers(0, 9),
    lambda inner: st.dictionaries(NAMES, inner, min_size=1, max_size=4),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TREES, st.lists(st.sampled_from(["x", "z"]), min_size=1, max_size=4))
def test_one_changed_leaf_is_one_edit_under_its_full_path(rest, keys):
    def tree(value):
        for key in reversed(keys):
            value = {"rest": rest, key: value}
        return value

    expected = [edit("setting", "changed", ".".join(keys), "setting", old="10", new="11")]
    for path, dump in (
        ("a.yaml", yaml.safe_dump),
        ("a.json", lambda t: json.dumps(t, indent=1) + "\n"),
    ):
        assert told(changed(path, dump(tree(10)), dump(tree(11)))) == expected


def test_aliases_are_never_expanded():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert told(changed("a.yaml", bomb + "port: 1\n", bomb + "port: 2\n")) == [
        edit("setting", "changed", "port", "setting", old="1", new="2")
    ]


@pytest.mark.parametrize("path", ["a.yaml", "a.json", "a.toml", "a.tf"])
def test_deep_nesting_leaves_the_lines_unread(path):
    key = {"a.yaml": "a: ", "a.json": ""}.get(path, "a = ")
    before, after = (f"{key}{'[' * 5_000}{value}{']' * 5_000}\n" for value in "12")
    assert told(changed(path, before, after)) == [edit("other", "changed")]
