import pytest

from tests.changes import changed, context_of

BODY = "  {0} size = 1{1}\n  {0} other = 2{1}\n  use(size, @@){1}\n"


@pytest.mark.parametrize(
    ("path", "head", "declare", "end", "tail"),
    [
        ("a.swift", "func run() {", "let", "", "}"),
        ("a.scala", "def run() = {", "val", "", "}"),
        ("a.dart", "void run() {", "var", ";", "}"),
        ("a.vue", '<script lang="ts">function run() {', "const", ";", "}</script>"),
        ("a.svelte", "<script>function run() {", "const", ";", "}</script>"),
    ],
)
def test_scope_and_related_code(path, head, declare, end, tail):
    text = f"{head}\n{BODY.format(declare, end)}{tail}\n"
    [file] = context_of(changed(path, text.replace("@@", "1"), text.replace("@@", "2"))).files
    assert (file.scopes, [line.number for line in file.related]) == (("run",), [2])
