"""The author's marks outlast every rung of the ladder, and a break is told first."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.records import Commit
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.ladder import Ladder
from tests.cache_changes import REMOVES_EVICT, change
from tests.writers.titles.test_ladder import (
    AREAS,
    BRACKETS,
    CONVENTIONAL,
    SENTENCES,
    TICKETS,
    title,
)

LEADING = [
    "[DO NOT MERGE]",
    "DO NOT MERGE",
    "Don't merge yet:",
    "do-not-merge -",
    "[DNM]",
    "WIP:",
    "WIP",
    "WIP(store):",
    "(wip)",
    "**WIP**",
    "[WIP, needs tests]",
    "Draft:",
    "[RFC]",
    "[On hold]",
    "🚧",
    "[1.x backport]",
    "[3.12]",
    "(release-1.5)",
    "Backport to 2.x:",
    "[cherry-pick] [WIP]",
]
TRAILING = [
    "[WIP]",
    "(do not merge)",
    "- DO NOT MERGE",
    "(backport #123)",
    "(1.x)",
    "(ABC-12)",
    "[needs QA]",
    "[ABC-12] [WIP]",
]
NOTE = "`lookup` no longer returns\nexpired entries."
SHOWN = "BREAKING CHANGE: `lookup` no longer returns expired entries."


def conventional(*, draft="feat: add evict_expired", **words):
    return title(change(merged=CONVENTIONAL, **words), draft)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((f"{mark} Added retries", f"{mark} feat: add retries") for mark in LEADING),
        *((f"Added retries {mark}", f"feat: add retries {mark}") for mark in TRAILING),
        ("ABC-12 Added retries", "feat: ABC-12 add retries"),
        ("ABC-12: Added retries", "feat: ABC-12 add retries"),
        ("[ABC-12][WIP] Added retries", "[WIP] feat: [ABC-12] add retries"),
        ("[security] Added retries", "feat: [security] add retries"),
        ("URGENT: Added retries", "feat: URGENT: add retries"),
        ("BREAKING: Added retries", "feat!: BREAKING: add retries"),
        ("Added retries (breaking change)", "feat!: add retries (breaking change)"),
        ("feat: [WIP] Added retries.", "[WIP] feat: add retries"),
        ("[Backport release/2.x] fix: Refuse keys.", "[Backport release/2.x] fix: refuse keys"),
        ("[Backport release/2.x] fix: refuse keys", "[Backport release/2.x] fix: refuse keys"),
        ("Backport fix: Refuse keys.", "Backport fix: refuse keys"),
        ("Security: Added retries", "feat: Security: add retries"),
        ("[Store] fix: refuse keys", "fix: refuse keys"),
        ("fix: fix(store): refuse keys", "fix(store): refuse keys"),
        ("[Feature] Added retries", "feat: add retries"),
        ("Do not merge empty cells", "feat: do not merge empty cells"),
        ("Draft, edit and send replies", "feat: draft, edit and send replies"),
        ("Support breaking up keys", "feat: support breaking up keys"),
        ("[hold until we fix #12] Add retries", "[hold until we fix issue 12] feat: add retries"),
    ],
)
def test_a_mark_survives_restyling_under_one_type(written, expected):
    assert conventional(title=written).text == expected
    assert conventional(commits=[written]).text == expected


@pytest.mark.parametrize(
    ("merged", "expected"),
    [
        (AREAS, "[WIP] store: ABC-12 add retries"),
        (BRACKETS, "[WIP] ABC-12 [Store] Add retries"),
        (TICKETS, "[WIP] ABC-12: Add retries"),
        (SENTENCES, "[WIP] ABC-12 Add retries."),
    ],
)
def test_marks_survive_in_every_house_style(merged, expected):
    assert title(change(commits=["[WIP] ABC-12 added retries"], merged=merged)).text == expected


def test_marks_survive_a_draft_the_facts_and_a_revert():
    context = change(title="[DO NOT MERGE] stuff", merged=CONVENTIONAL)
    drafted = Ladder(context).choose([Candidate("feat: add evict_expired")])
    assert (drafted.text, drafted.source) == ("[DO NOT MERGE] feat: add evict_expired", "diff")
    composed = title(change(REMOVES_EVICT, title="[1.x] fix"))
    assert (composed.text, composed.source) == ("[1.x] Remove evict_expired function", "facts")
    reverted = title(change(REMOVES_EVICT, commits=['[1.x] Revert "Evict entries"']))
    assert reverted.text == '[1.x] Revert "Evict entries"'


def test_a_mark_that_the_author_has_moved_past_is_not_revived():
    finished = conventional(commits=["WIP: Evict expired entries", "Add tests for eviction"])
    assert finished.text == "feat: evict expired entries"
    retitled = conventional(title="Added retries", commits=["[DO NOT MERGE] Added retries"])
    assert retitled.text == "feat: add retries"


@pytest.mark.parametrize(
    "footer",
    [
        f"BREAKING CHANGE: {NOTE}",
        f"BREAKING-CHANGE: {NOTE}\nReviewed-by: a <a@example.com>",
        f"**Breaking change:** {NOTE}",
        f"BREAKING: {NOTE}",
        f"BREAKING CHANGES:\r\n\r\n- {NOTE}",
        f"Refs: ABC\nBREAKING CHANGE:\n{NOTE} Write this:\n\n```\nlookup()\n```",
    ],
)
@pytest.mark.parametrize("subject", ["feat: drop stale entries", "Address review comments"])
def test_a_footer_in_any_commit_gives_the_bang_and_opens_the_description(subject, footer):
    commits = dict.fromkeys(["feat: drop stale entries", subject], "") | {subject: footer}
    context = change(
        title="feat: drop stale entries",
        commits=[Commit(*message) for message in commits.items()],
        merged=CONVENTIONAL,
    )
    found = title(context)
    assert (found.text, found.source) == ("feat!: drop stale entries", "words")
    first, *_, last = describe(context, found.text).text.split("\n\n")
    assert (first, last) == (SHOWN, "Adds the function `evict_expired` to `store/cache.py`.")


@pytest.mark.parametrize(
    "body",
    [
        "BREAKING CHANGE: none",
        "Breaking changes: N/A.",
        "This is not a\nBREAKING CHANGE: callers are fine.",
        "This is not a BREAKING CHANGE at all.",
        "```\nBREAKING CHANGE: an example\n```",
        "<!--\nBREAKING CHANGE: say what breaks\n-->",
    ],
)
def test_talk_of_a_break_is_no_footer(body):
    assert conventional(commits=[Commit("Added retries", body)]).text == "feat: add retries"


def test_a_note_is_only_text():
    context = change(commits=[Commit("Evict", "BREAKING CHANGE: ask @a, it won't fix #3 <b>")])
    note = describe(context, "Evict").text.split("\n\n")[0]
    assert note == "BREAKING CHANGE: ask `@a`, it won't fix `#3` `<b>`"


def test_a_bang_becomes_a_word_where_titles_have_no_type():
    found = title(change(title="feat!: drop stale entries", merged=SENTENCES))
    assert found.text == "BREAKING: Drop stale entries."


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Evict entries, which does not fix #12", "Evict entries, which does not fix issue 12"),
        ("Evict to close https://github.com/a/b/issues/3", "Evict to close a/b issue 3"),
        ("Fix #12 by evicting entries", "Fix issue 12 by evicting entries"),
        ("Evict entries (fixes https://github.com/a/b/issues/3)", "Evict entries"),
        ("Evict entries, fixes Gh-12", "Evict entries"),
    ],
)
def test_a_title_closes_nothing_and_still_reads(subject, expected):
    assert title(change(commits=[subject])).text == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(LEADING),
    st.sampled_from(TRAILING),
    st.sampled_from([CONVENTIONAL, AREAS, BRACKETS, TICKETS, SENTENCES]),
)
def test_an_applied_title_stays_as_it_is(first, last, merged):
    suggested = title(change(title=f"{first} added retries {last}", merged=merged)).text
    assert suggested.startswith(first)
    again = title(change(title=suggested, merged=merged))
    assert (again.text, again.source) == (suggested, "author")


@pytest.mark.parametrize("mark", ["", "[stable/2024.1] "])
def test_a_type_in_capitals_is_still_the_authors_type(mark):
    found = conventional(title=f"{mark}Fix: evict expired entries")
    assert found.text == f"{mark}fix: evict expired entries"
