from patchexplainer.model.records import Edit
from tests.changes import sketched
from tests.context.edits.records import between, edits_of

PATHS = ("a.lua", "b.lua", "c.lua")


def test_one_name_in_several_files_is_the_same_edit_in_each():
    files = [between(path, f"{path[0]}.@@(x)", "drop", "evict") for path in PATHS]
    assert edits_of(*files) == {
        Edit("replacement", "changed", path, old="drop", new="evict") for path in PATHS
    }


def test_a_name_that_is_the_same_everywhere_stays_whole():
    frame = "package a\nvar a = @@\nvar b = f(@@)\nvar c = g(@@)"
    assert edits_of(between("a.go", frame, "ioutil.ReadAll", "io.ReadAll")) == {
        Edit("replacement", "changed", "a.go", old="ioutil.ReadAll", new="io.ReadAll")
    }


def test_a_version_on_more_lines_than_are_read_one_by_one():
    assert edits_of(between("a.lua", "f(@@)\n" * 101, "1.2.3", "1.2.4")) == {
        Edit("replacement", "changed", "a.lua", old="1.2.3", new="1.2.4")
    }


def test_two_places_are_too_few():
    assert edits_of(*(between(path, "@@(x)", "drop", "evict") for path in PATHS[:2])) == {
        Edit("statement", "changed", path, old="drop", new="evict") for path in PATHS[:2]
    }


def test_a_line_with_another_change_is_not_claimed():
    files = [between(path, "@@", "drop(x)", "evict(x)") for path in PATHS]
    edits = edits_of(*files, between("d.lua", "@@", "drop(x)", "evict(y)"))
    assert {edit for edit in edits if edit.path == "d.lua"} == {
        Edit("statement", "changed", "d.lua", old="drop(x)", new="evict(y)")
    }


def test_lines_that_change_places_replace_nothing():
    files = [sketched(path, "- one()\n  two()\n+ one()") for path in PATHS]
    assert edits_of(*files) == {Edit("other", "changed", path) for path in PATHS}
