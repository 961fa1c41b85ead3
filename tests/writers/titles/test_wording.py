"""The author's words are neither taken for routine work nor bent into an order."""

import pytest

from tests.cache_changes import change
from tests.writers.titles.test_ladder import CONVENTIONAL, title

DRAFT = "Add evict_expired function"
FIRST = "Stop running out of memory overnight"


@pytest.mark.parametrize(
    "subject",
    [
        "Add haptic feedback",
        "Add product reviews",
        "Fix crash when posting review comments",
        "Address feedback loop in the mixer",
        "Apply suggestions on Tab",
        "Resolve review comments automatically",
        "Implement code review dashboard",
        "Handle empty PR comments",
        "Add feedback from customers",
        "Review comments render as Markdown",
        "Update Node.js",
        "Merge user settings into the profile",
        "Merge branch coverage reports",
        "Merge remote and local settings",
        "Run CI on Node 24",
        "Rebase on save without losing the cursor",
    ],
)
def test_a_title_that_names_something_is_kept(subject):
    assert title(change(title=subject), DRAFT).text == subject
    assert title(change(commits=["wip", subject], title=subject), DRAFT).source == "author"
    assert title(change(commits=[subject]), DRAFT).text == subject


@pytest.mark.parametrize(
    "subject", ["Rename Cache.get to Cache.fetch", "Delete Snapshot.KnownPackages"]
)
def test_a_dotted_name_is_not_taken_for_a_file(subject):
    assert title(change(commits=[subject]), DRAFT).text == subject


@pytest.mark.parametrize(
    "subject",
    [
        "Address review comments",
        "Addressed Dana's feedback",
        "Address feedback on the parser",
        "Apply suggestions from code review",
        "Apply suggestion from @dana",
        "Fixes after second review",
        "Take review remarks into account",
        "Code review: use a struct",
        "PR feedback, round 2",
        "Requested changes",
        "Add review feedback",
        "Merge branch 'main' into evict",
        "Merge origin/main",
        "Merge main into evict",
        "Rebase onto upstream/main",
        "Resolve merge conflicts",
        "Trigger CI again",
        "Update cache.py",
        "Rename notes.txt to notes.md",
    ],
)
def test_routine_work_is_no_title(subject):
    assert title(change(commits=[subject]), DRAFT).text == DRAFT
    assert title(change(commits=[FIRST, subject]), DRAFT).text == FIRST


@pytest.mark.parametrize("subject", ["Add reviews", "Add comments", "Fix review comments"])
def test_the_diff_can_bear_out_words_about_reviews(subject):
    files = {"shop/models.py": ("", "class ReviewComment:\n    pass\n")}
    assert title(change(files, commits=[subject]), DRAFT).text == subject
    assert title(change(commits=[subject]), DRAFT).text == DRAFT


@pytest.mark.parametrize(
    "subject",
    [
        "Disabled buttons no longer submit the form",
        "Migrations run twice on start",
        "Deleted files reappear after sync",
        "Removed user keeps access",
        "Added items in the cart vanish on reload",
        "Fixed header overlaps content",
        "Updates fail behind a proxy",
        "Changes tab shows stale counts",
        "Disabling the cache breaks login",
        "Removing an item crashes",
        "Implementations of the cache protocol",
        "Corrections page layout",
        "Reduced motion support",
        "Fixed width columns",
        "Moving average filter",
        "Skipped tests count as passed",
        "Added retries and removed the timeout",
    ],
)
def test_a_statement_or_noun_phrase_keeps_its_words(subject):
    assert title(change(commits=[subject]), subject).text == subject
    found = title(change(title=subject, merged=CONVENTIONAL), f"fix: {subject}")
    assert found.text == f"fix: {subject[0].lower()}{subject[1:]}"


def test_the_model_may_not_turn_a_statement_into_an_order():
    subject = "Disabled buttons no longer submit the form"
    assert title(change(commits=[subject]), subject.replace("Disabled", "Disable")).text == subject


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Added retry limits", "Add retry limits"),
        ("Adds retries that are logged", "Add retries that are logged"),
        ("Adding retries to uploads", "Add retries to uploads"),
        ("Fixes crash on start", "Fix crash on start"),
        ("Fixed a crash when keys are empty", "Fix a crash when keys are empty"),
        ("Removed unused imports", "Remove unused imports"),
        ("Disabled the cache", "Disable the cache"),
        ("Renamed lookup to find", "Rename lookup to find"),
        ("This commit updates eviction", "Update eviction"),
    ],
)
def test_a_report_of_what_was_done_becomes_an_order(subject, expected):
    assert title(change(commits=[subject])).text == expected


def test_a_subject_may_be_cut_between_clauses_but_not_inside_a_list():
    start = "Evict the expired entries of every cache for users, groups"
    assert title(change(commits=[f"{start}, which saves room"]), start).text == start
    listed = f"{start}, roles and teams"
    assert title(change(commits=[listed]), start).text == listed


def test_the_model_may_not_respell_a_name():
    subject = "Call evict_expired on every lookup"
    assert title(change(commits=[subject]), "Call evictExpired on lookup").text == subject
