"""Which of the author's words speak for a change."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.context.account.account import Account, Statement, read_account
from patchexplainer.model.records import Commit, CommitFile, Issue
from tests.cache_changes import ADDS_EVICT, CACHE, EVICT, change
from tests.context.account.branches import PATH, TESTS, branch, code, function, main_of

POOL = "store/pool.py"


def by_text(*commits):
    return {each.text: each for each in read_account(branch(*commits)).statements}


def test_a_lone_commit_is_the_whole_account():
    commit = Commit("WIP: fix(cache): evict old entries (#7)", "They piled up overnight.")
    told = Statement(
        "evict old entries",
        "fix(cache): ",
        body=("They piled up overnight.",),
        paths=(PATH,),
        share=1.0,
        weight=1.0,
    )
    assert read_account(change(commits=[commit])) == Account((told,), told)


def test_the_body_of_a_lone_commit_counts_however_little_its_subject_says():
    account = read_account(change(commits=[Commit("wip", "Old entries piled up overnight.")]))
    told = Statement("", body=("Old entries piled up overnight.",), paths=(PATH,), share=1.0)
    assert account == Account((told,), None)


def test_the_title_leads_then_a_commit_then_the_changelog_then_the_issue():
    log = {"CHANGELOG.md": ("# Log\n", "# Log\n- Old entries are evicted. Memory stays flat.\n")}
    words = {"title": "Bound the cache", "issue": Issue(4, "The cache grows for ever")}
    account = read_account(change(ADDS_EVICT | log, commits=["Evict old entries"], **words))
    assert [(each.source, each.text, each.body) for each in account.statements] == [
        ("title", "Bound the cache", ()),
        ("commit", "Evict old entries", ()),
        ("changelog", "Old entries are evicted", ("Memory stays flat.",)),
        ("issue", "The cache grows for ever", ()),
    ]
    assert account.main == account.statements[0]


def test_an_issue_is_never_the_main_statement():
    account = read_account(change(issue=Issue(4, "The cache grows for ever")))
    assert account == Account((Statement("The cache grows for ever", source="issue"),), None)


def test_each_commit_knows_its_files_and_its_share():
    found = by_text(
        ("Evict expired entries", code(function("evict_expired", 27))),
        ("Close idle sockets", code(function("close_idle", 7), path=POOL)),
        ("Cover eviction", TESTS),
    )
    assert [replace(each, weight=0) for each in found.values()] == [
        Statement("Evict expired entries", paths=(PATH,), share=0.75),
        Statement("Close idle sockets", paths=(POOL,), share=0.25),
        Statement("Cover eviction", paths=tuple(TESTS), side=True),
    ]


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        pytest.param(
            [
                ("Stop running out of memory overnight", code(function("evict", 8))),
                ("Prune in batches", code(function("evict", 8), function("prune_batches", 3))),
                ("Cover eviction of expired entries", TESTS),
            ],
            "Stop running out of memory overnight",
            id="follow-ups",
        ),
        pytest.param(
            [("Show that entries stay", TESTS), ("fix: evict expired entries", code(EVICT))],
            "fix: evict expired entries",
            id="a failing test first",
        ),
        pytest.param(
            [
                ("Quote the Python version", {".github/workflows/ci.yml": "python: '3.10'\n"}),
                ("Evict expired entries", code(EVICT)),
            ],
            "Evict expired entries",
            id="a repair of CI first",
        ),
        pytest.param(
            [
                ("refactor: split the lookup", code(function("lookup_entry"))),
                ("feat: evict expired entries", code(function("lookup_entry"), function("evict"))),
            ],
            "feat: evict expired entries",
            id="groundwork",
        ),
        pytest.param(
            [
                ("Skip expired cache entries", code(function("skip_expired_entries", 20))),
                ("Evict expired cache entries", code(function("evict_expired_entries", 20))),
            ],
            "Evict expired cache entries",
            id="redone",
        ),
        pytest.param(
            [
                ("Add `drop_expired_keys`", code(function("drop_expired_keys"))),
                ("Rename it to evict_expired_keys", code(function("evict_expired_keys"))),
            ],
            "Add `evict_expired_keys`",
            id="renamed",
        ),
        pytest.param(
            [
                ("Evict expired entries and export metrics", code(EVICT, function("metrics"))),
                ("Remove metrics for now", code(EVICT)),
            ],
            "Evict expired entries",
            id="a part taken out",
        ),
        pytest.param(
            [
                ("Evict expired entries from the cache", code(EVICT)),
                ("Evict expired entries from the pool", code(EVICT, path=POOL)),
            ],
            "Evict expired entries from the cache and pool",
            id="one pattern",
        ),
        pytest.param(
            [(f"fix({n}): evict expired entries", {f"{n}.py": EVICT}) for n in ("io", "db", "ui")],
            "fix: evict expired entries",
            id="many scopes",
        ),
        pytest.param(
            [
                ("store: evict expired entries", code(function("evict_expired"))),
                ("store: close idle sockets", code(function("close_idle"), path=POOL)),
            ],
            "store: evict expired entries and close idle sockets",
            id="two halves",
        ),
        pytest.param(
            [("Stop running out of memory (#9)", code(EVICT)), ("wip", TESTS)],
            "Stop running out of memory",
            id="an issue's number",
        ),
    ],
)
def test_the_main_statement(commits, expected):
    assert main_of(branch(*commits)) == expected


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (("Add `drop_old_keys`", code(function("drop_old_keys"))), code(function("evict_keys"))),
        (("Require version 1.2", code("V = '1.2'\n")), code("V = '1.3'\n")),
        (("Close idle sockets", code(function("idle"), path=POOL)), code(EVICT) | code(path=POOL)),
    ],
)
def test_an_overtaken_subject_is_never_the_main_one(first, later):
    account = read_account(branch(first, ("Address review comments", later)))
    assert [(each.text, each.stands) for each in account.statements] == [(first[0], False)]
    assert account.main is None


def test_a_step_that_mends_the_branchs_own_work_is_a_side():
    account = read_account(
        branch(
            ("wip", code(function("evict_expired", 30))),
            ("Take the shorter way", code(function("evict_expired", 29))),
        )
    )
    assert [(each.text, each.side) for each in account.statements] == [
        ("Take the shorter way", True)
    ]
    assert account.main is None


def test_nothing_speaks_for_many_unrelated_steps():
    topics = ["trim names", "sort keys", "close sockets", "retry uploads", "log queries"]
    steps = [
        (topic.capitalize(), {f"store/part{n}.py": function(topic.replace(" ", "_"), 1 + 20 * n)})
        for n, topic in enumerate(topics)
    ]
    account = read_account(branch(("wip", code(function("evict", 60))), *steps))
    assert (len(account.statements), account.main) == (5, None)


def test_a_stacked_branchs_commits_do_not_stand():
    below = code(function("size_limit", 20))
    above = code(function("size_limit", 20), EVICT)
    context = branch(("Bound memory use", below), ("Evict expired entries", above), base=below)
    found = [(each.text, each.stands) for each in read_account(context).statements]
    assert found == [("Evict expired entries", True), ("Bound memory use", False)]


def test_without_files_the_first_subject_that_the_diff_bears_out_leads():
    commits = ["Add tests for eviction", "Add `drop_keys`", "Evict expired entries", "Prune more"]
    assert main_of(change(commits=commits)) == "Evict expired entries"


WORDS = "Add Remove Rename to fix: feat(a): tests evict_expired evict_all `x` and the cache ( . ?"
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)
COUNTS = st.integers(0, 6)
LINES = st.lists(st.sampled_from([f"{m}{x}" for m in "+-" for x in (CACHE + EVICT).split("\n")]))
FILES = st.builds(CommitFile, st.sampled_from([PATH, POOL]), COUNTS, COUNTS, LINES.map(tuple))
COMMITS = st.builds(
    Commit, TEXTS, TEXTS, st.just(False), st.none() | COUNTS, COUNTS, st.tuples(FILES) | st.just(())
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(COMMITS, max_size=5))
def test_the_main_statement_is_always_the_first_and_sound(commits):
    account = read_account(change(commits=commits))
    assert all(0 <= each.share <= 1 and 0 <= each.weight <= 1 for each in account.statements)
    if main := account.main:
        assert main is account.statements[0]
        assert main.text and main.stands and not main.side
