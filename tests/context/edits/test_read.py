from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.context.edits import read
from tests.changes import changed, context_of

LINES = ["def f(a):", "def g(b=1):", "class A:", "    return a", "    x = 2", "# note", "N = 1"]
TEXTS = st.lists(st.sampled_from(LINES), min_size=1, max_size=8).map("\n".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(TEXTS, TEXTS, st.sampled_from(["a.py", "a.lua", "a.swift"]), st.booleans())
def test_each_changed_line_counts_once(before, after, path, whole):
    context = context_of(changed(path, f"{before}\n", f"{after}\n", read=whole))
    [file] = context.files
    assert sum(edit.size for edit in context.edits) == file.added + file.removed


def test_a_files_least_edits_are_folded_into_one():
    text = "".join(f"def f{number}(): ...\n" for number in range(100))
    edits = context_of(changed("a.py", "x = 1\n", f"x = 1\n{text}")).edits
    kept = read.MAX_FILE_EDITS - 1
    assert sorted((edit.kind, edit.size) for edit in edits) == [
        *[("definition", 1)] * kept,
        ("other", 100 - kept),
    ]


def test_past_the_limit_each_file_has_one_edit(monkeypatch):
    monkeypatch.setattr(read, "MAX_EDITS", 4)
    files = [changed(f"{n}.lua", "keep\n", f"a{n}()\nkeep\nb{n}()\n") for n in range(4)]
    assert sorted((edit.path, edit.kind) for edit in context_of(*files).edits) == [
        *[("0.lua", "statement")] * 2,
        *[("1.lua", "statement")] * 2,
        ("2.lua", "other"),
        ("3.lua", "other"),
    ]
