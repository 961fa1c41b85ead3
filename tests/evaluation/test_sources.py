import pytest

from patchexplainer.model.data import mine
from patchexplainer.model.data.dataset import write_examples
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.baselines import Bag, first_commit, last_title, nngen
from patchexplainer.model.evaluation.cases import Selection
from patchexplainer.model.evaluation.sources import open_clone, open_dataset, open_rows
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import Commit, Context, History, Words
from tests.evaluation.replayed import build_history


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return build_history(tmp_path_factory.mktemp("history"))


def titles(opened):
    with opened as source:
        return [case.example.title for case in source.cases]


def test_a_clone_gives_its_newest_changes(history):
    expected = [change.title for change in history.changes[::-1][:3]]
    assert titles(open_clone(history.repo.path, Selection(count=3))) == expected


@pytest.mark.parametrize("commits", [0, 3])
def test_too_little_history_is_refused(repo, commits):
    for number in range(commits):
        repo.commit(f"Add the file number {number}", {f"{number}.py": "x = 1\n"})
    with pytest.raises(InputError, match="too little history"):
        titles(open_clone(repo.path, Selection()))


@pytest.mark.parametrize("source", ["rows", "data"])
def test_a_smaller_sample_is_the_start_of_a_larger_one(history, source):
    def sample(count, seed=0):
        selection = Selection(count=count, seed=seed)
        if source == "data":
            return titles(open_dataset(history.data, selection))
        return titles(open_rows(history.rows, history.clones, selection))

    assert len(sample(5)) == 5
    assert sample(2) == sample(5)[:2]
    assert sample(5, seed=1) != sample(5)


@pytest.mark.parametrize(("subset", "count"), [("diff", 6), ("pull", 3), ("reworded", 2)])
def test_rows_are_filtered_by_kind(history, subset, count):
    assert len(titles(open_rows(history.rows, history.clones, Selection(subset)))) == count


def test_unreadable_rows_are_counted_and_a_reference_can_be_given(history, tmp_path):
    rows = tmp_path / "rows.csv"
    commit = history.changes[0].commit
    rows.write_text(
        f"repository,commit,reference\nacme/app,{commit},Given\nacme/app,1234567\nacme/no,{commit}"
    )
    with open_rows(rows, history.clones, Selection()) as source:
        assert [case.example.title for case in source.cases] == ["Given"]
        assert sorted(reason.split(" of ")[0] for reason in source.left_out) == ["line 3", "line 4"]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["clone", "data"])
def test_nngen_finds_the_nearest_earlier_diff_and_no_later_one(repo, tmp_path, source):
    repo.commit("Initial commit", {"README": "app\n"})
    repo.commit("Add the socket timeout", {"a.py": "socket_timeout = connect(host)\n"})
    repo.commit("Add the colour palette", {"b.py": "palette = colours(theme)\n"})
    repo.commit("Add the retry timeout", {"c.py": "retry_timeout = connect(host, port)\n"})
    repo.clock -= 10_000  # later changes can carry earlier dates
    repo.commit("Copy the retry timeout", {"d.py": "retry_timeout = connect(host, port)\n"})
    repo.commit("Add a huge table", {"e.py": "row = 1\n" * 50_000})
    with Repository(repo.path) as repository:
        write_examples(tmp_path / "data", mine.examples(repository), test_share=1)
    opener, path = (
        (open_clone, repo.path) if source == "clone" else (open_dataset, tmp_path / "data")
    )
    with opener(path, Selection()) as opened:
        nearest = {case.example.title: case.nearest() for case in opened.cases}
    assert nearest["Add the retry timeout"] == "Add the socket timeout"
    assert nearest["Copy the retry timeout"] == "Add the retry timeout"
    assert nearest["Add the socket timeout"] == ""


def test_nngen_breaks_a_tie_of_words_by_their_order():
    earlier = [Bag.of("shuffled", "cc bb aa"), Bag.of("ordered", "aa bb cc"), Bag.of("empty", "")]
    assert nngen(Bag.of("", "aa bb cc"), earlier) == "ordered"


def test_the_copying_baselines():
    commits = (Commit("Merge main", merge=True), Commit("Fix it (#4)"), Commit("Test it"))
    assert first_commit(Context((), words=Words(commits))) == "Fix it"
    assert last_title(Context((), history=History(files=("a", "b"), recent=("c",)))) == "b"
    assert last_title(Context((), history=History(recent=("c", "d")))) == "d"
    assert last_title(Context(())) == ""
