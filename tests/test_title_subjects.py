"""Which of several commits' subjects becomes the title. Every commit here is a real one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.build import build_context
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.records import Commit, Words
from patchexplainer.model.writers.titles.ladder import Ladder
from tests.cache_changes import CACHE, EVICT, change
from tests.changes import changed, context_of


def function(name, lines=4):
    return f"\n\ndef {name}(cache):\n" + "".join(f"    {name}_{n}(cache)\n" for n in range(lines))


def code(*parts, path="store/cache.py"):
    return {path: CACHE + "".join(parts)}


TESTS = {"tests/test_cache.py": function("test_evict_expired", 30)}


@pytest.fixture
def suggest(repo):
    repo.commit("Lay out the project", code() | code(path="store/pool.py"))
    repo.git("checkout", "-qb", "topic")

    def title(*commits):
        """The model is taken to repeat the subject that it is shown."""
        for message, files in commits:
            repo.commit(message, files)
        with Repository(repo.path) as repository:
            ladder = Ladder(build_context(read_change(repository, "main..topic")))
        return ladder.choose([Candidate(c.subject) for c in ladder.question.words.commits])

    return title


def test_the_first_subject_outlasts_larger_follow_ups(suggest):
    found = suggest(
        ("Stop running out of memory overnight", code(EVICT)),
        ("Prune the cache in batches", code(EVICT, function("prune_batches", 3))),
        ("Cover eviction of expired entries", TESTS),
    )
    assert found.text == "Stop running out of memory overnight"


@pytest.mark.parametrize(
    "first", ["test: show that expired entries stay", "CI: test_cache.py - expired entries stay"]
)
def test_a_failing_test_yields_to_its_fix(suggest, first):
    found = suggest((first, TESTS), ("fix: evict expired entries", code(EVICT)))
    assert found.text == "fix: evict expired entries"


def test_an_empty_commit_does_not_open_the_branch(repo, suggest):
    repo.git("commit", "-q", "--allow-empty", "-m", "Initial plan")
    found = suggest(("Stop running out of memory overnight", code(EVICT)), ("More tests", TESTS))
    assert found.text == "Stop running out of memory overnight"


def test_a_subject_does_not_speak_of_its_commit(suggest):
    found = suggest(("This commit adds eviction of expired entries", code(EVICT)))
    assert found.text == "Add eviction of expired entries"


def test_a_change_to_tests_does_not_yield_to_a_small_step(suggest):
    found = suggest(
        ("Add tests for eviction", TESTS | code(EVICT)),
        ("Use a shorter name", code(EVICT.replace("now", "t"))),
    )
    assert found.text == "Add tests for eviction"


def test_groundwork_yields_to_what_it_prepares(suggest):
    found = suggest(
        ("refactor: split the cache lookup", code(function("lookup_entry"))),
        ("feat: evict expired entries", code(function("lookup_entry"), function("evict_expired"))),
    )
    assert found.text == "feat: evict expired entries"


def test_a_subject_yields_to_the_commit_that_redid_its_work(suggest):
    found = suggest(
        ("Skip expired cache entries", code(function("skip_expired_entries"))),
        ("Evict expired cache entries", code(function("evict_expired_entries"))),
    )
    assert found.text == "Evict expired cache entries"


def test_a_renamed_thing_goes_by_its_final_name(suggest):
    found = suggest(
        ("Add `drop_expired_keys`", code(function("drop_expired_keys"))),
        ("Rename it to evict_expired_keys", code(function("evict_expired_keys"))),
    )
    assert found.text == "Add `evict_expired_keys`"


def test_a_name_that_changed_in_silence_is_not_suggested(suggest):
    found = suggest(
        ("Add `drop_expired_keys`", code(function("drop_expired_keys"))),
        ("Address review comments", code(function("evict_expired_keys"))),
    )
    assert (found.text, found.source) == ("Add evict_expired_keys function", "facts")


def test_a_part_that_was_taken_out_leaves_the_title(suggest):
    found = suggest(
        ("Evict expired entries and export metrics", code(EVICT, function("metrics"))),
        ("Remove metrics for now", code(EVICT)),
    )
    assert found.text == "Evict expired entries"


def test_a_stacked_branch_is_titled_by_its_own_commit(repo, suggest):
    below = code(function("cache_size_limit", 20))
    repo.commit("Limit the cache size", below)
    repo.commit("Evict expired entries", below | code(EVICT, path="store/pool.py"))
    repo.git("checkout", "-q", "main")
    repo.commit("Bound memory use (#4)", below)
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "-q", "-m", "Merge branch 'main'", "main")
    assert suggest().text == "Evict expired entries"


def test_an_issue_number_does_not_make_a_commit_another_changes(suggest):
    found = suggest(("Stop running out of memory (#9)", code(EVICT)), ("wip", TESTS))
    assert found.text == "Stop running out of memory"


def test_subjects_of_one_pattern_are_listed(suggest):
    found = suggest(
        ("Evict expired entries from the cache", code(function("evict_expired"))),
        ("Evict expired entries from the pool", code(EVICT, EVICT, path="store/pool.py")),
    )
    assert found.text == "Evict expired entries from the cache and pool"


def test_two_halves_are_joined(suggest):
    found = suggest(
        ("store: evict expired entries", code(function("evict_expired", 10))),
        ("store: close idle sockets", code(function("close_idle", 10), path="store/pool.py")),
    )
    assert found.text == "store: evict expired entries and close idle sockets"


def test_the_same_subject_in_many_scopes_loses_its_scope(suggest):
    steps = [(f"fix({n}): evict expired entries", {f"{n}.py": EVICT}) for n in ("io", "db", "ui")]
    assert suggest(*steps).text == "fix: evict expired entries"


def test_no_subject_is_taken_from_many_small_ones(suggest):
    topics = ["trim names", "sort keys", "close sockets", "retry uploads", "log queries"]
    steps = [
        (topic.capitalize(), {f"store/part{n}.py": function(topic.replace(" ", "_"), 1 + 9 * n)})
        for n, topic in enumerate(topics)
    ]
    assert suggest(*steps).source == "facts"


def test_a_step_after_an_empty_subject_is_no_title(suggest):
    found = suggest(
        ("wip", code(function("evict_expired", 30))),
        ("Take the shorter way", code(function("evict_expired", 29))),
    )
    assert found.source == "facts"


@pytest.mark.parametrize(
    ("subject", "written", "expected"),
    [
        ("Fix flaky test: eviction", "Fix flaky test: eviction", "Fix flaky test: eviction"),
        ("Update cache.py to evict", "Update cache.py", "Update cache.py to evict"),
        (f"Evict expired entries, because {'they pile up ' * 9}", "", "Evict expired entries"),
    ],
)
def test_a_lone_subject_keeps_its_point(subject, written, expected):
    assert Ladder(change(commits=[subject])).choose([Candidate(written)]).text == expected


WORDS = "Add Remove Rename fix: feat(a): tests evict_expired evict_all `x` and the cache ( ."
SUBJECTS = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)
SIZES = st.none() | st.integers(0, 6)


@given(st.lists(st.builds(Commit, SUBJECTS, added=SIZES, removed=SIZES), max_size=5))
def test_any_commits_give_a_title(commits):
    ladder = Ladder(change(commits=commits))
    assert (ladder.settled or ladder.choose([])).text.strip()


def test_a_tidy_series_is_titled_by_its_main_step(suggest):
    found = suggest(
        ("pool: allow an empty cache", code("CACHE = None\n", path="store/pool.py")),
        ("cache: introduce eviction of expired entries", code(function("evict_expired", 40))),
    )
    assert found.text.endswith("ntroduce eviction of expired entries")


def test_a_step_that_is_false_of_the_whole_is_no_title(suggest):
    found = suggest(("fixed", code(EVICT, EVICT)), ("Remove evict_expired", code(EVICT)))
    assert found.text == "Add evict_expired function"


def test_two_cases_of_one_fault_share_their_opening(suggest):
    fault = "Fix eviction of expired entries"
    found = suggest(
        (f"{fault} with a cache that has no entry", code(EVICT)),
        (f"{fault} when now is before the prune", code(EVICT, path="store/pool.py")),
    )
    assert found.text == fault


def test_empty_words_that_spell_a_new_name_are_a_title():
    file = changed("disk.py", "A = 1\n", "A = 1\n\n\ndef cleanup_temp_files():\n    return A\n")
    context = context_of(file, words=Words((Commit("Add temp file cleanup"),)))
    assert Ladder(context).choose([]).text == "Add temp file cleanup"
