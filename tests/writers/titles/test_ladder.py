"""The ladder's decisions, given what a model wrote."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.subjects import is_informative, own_commits
from patchexplainer.model.records import Commit
from patchexplainer.model.writers.titles.ladder import Ladder
from tests.cache_changes import ADDS_EVICT, CACHE, REMOVES_EVICT, change

TOPICS = ["retry uploads", "close idle sockets", "log slow queries", "trim names", "sort keys"]
CONVENTIONAL = [f"fix(store): {topic}" for topic in TOPICS]
AREAS = [f"store: {topic}" for topic in TOPICS]
BRACKETS = [f"[Store] {topic.capitalize()}" for topic in TOPICS]
TICKETS = [f"ABC-{number}: {topic.capitalize()}" for number, topic in enumerate(TOPICS, 1)]
SENTENCES = [f"{topic.capitalize()}." for topic in TOPICS]
REWRITTEN = "def lookup(cache, key):\n    for name in cache:\n        yield name == key\n"


def title(context, *written, convention=None):
    ladder = Ladder(context, convention)
    return ladder.settled or ladder.choose([Candidate(text, -0.3) for text in written])


@pytest.mark.parametrize(
    ("merged", "draft"),
    [
        (CONVENTIONAL, "feat: evict expired entries"),
        (AREAS, "cache: evict expired entries"),
        (SENTENCES, "Evict expired entries."),
        (TICKETS, "Evict expired entries"),
        ([], "evict expired entries"),
        ([], "期限切れのエントリを削除する"),
    ],
)
def test_a_good_title_is_kept_without_the_model(merged, draft):
    settled = Ladder(change(title=draft, merged=merged)).settled
    assert (settled.text, settled.source) == (draft, "author")


@pytest.mark.parametrize(
    ("merged", "expected"),
    [
        (CONVENTIONAL, "feat(store): add eviction of expired entries"),
        (AREAS, "store: add eviction of expired entries"),
        (BRACKETS, "[Store] Add eviction of expired entries"),
        (TICKETS, "ABC-77: Add eviction of expired entries"),
        (SENTENCES, "Add eviction of expired entries."),
    ],
)
def test_the_authors_words_are_put_into_house_style(merged, expected):
    context = change(
        title="added eviction of expired entries", branch="abc-77-evict", merged=merged
    )
    found = title(context, "Something unrelated")
    assert (found.text, found.source) == (expected, "words")


def test_a_ticket_is_never_invented():
    found = title(
        change(commits=["Evict expired entries"], merged=TICKETS), "ABC-6: Evict expired entries"
    )
    assert found.text == "Evict expired entries"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("feat(cache): ", "feat(store): "),
        ("feat(router): ", "feat(store): "),
        ("feat: ", "feat: "),
        ("feat(store)!: ", "feat(store): "),
        ("docs(store): ", "feat(store): "),
        ("perf(store): ", "feat(store): "),
    ],
)
def test_a_prefix_keeps_only_what_the_change_supports(written, expected):
    context = change(commits=["add eviction"], merged=CONVENTIONAL)
    assert title(context, f"{written}add eviction").text == f"{expected}add eviction"


def test_a_configured_convention_overrides_the_history():
    context = change(title="Add eviction of entries", merged=SENTENCES[:2])
    assert title(context, convention="conventional").text == "feat: add eviction of entries"


@given(st.text(max_size=80), st.text(max_size=80), st.text(max_size=80))
def test_a_conventional_repository_always_gets_a_valid_title(draft, subject, written):
    found = title(change(title=draft, commits=[subject], merged=CONVENTIONAL), written)
    assert re.fullmatch(r"[a-z]+(\([^()]+\))?!?: \S.*", found.text)
    assert found.text.isprintable()


@pytest.mark.parametrize(
    ("merged", "expected"),
    [(CONVENTIONAL, "revert: feat: evict entries"), (SENTENCES, 'Revert "feat: evict entries"')],
)
def test_a_revert_is_recognised(merged, expected):
    context = change(REMOVES_EVICT, commits=['Revert "feat: evict entries"'], merged=merged)
    assert title(context).text == expected


@pytest.mark.parametrize(
    "draft",
    ["wip", "fix", "Update cache.py", "WIP: stuff", "fix tests", "chore: cleanup", "patch-1"],
)
def test_an_empty_title_is_not_informative(draft):
    assert not is_informative(draft)


def test_commits_of_other_changes_are_set_aside():
    commits = [
        "Retry uploads",
        "Speed up the parser (#41)",
        Commit("Merge branch 'main' into evict", merge=True),
        "Evict expired entries",
        "Try a background thread",
        'Revert "Try a background thread"',
        "fixup! Evict expired entries",
        "Address review comments",
    ]
    context = change(commits=commits, merged=SENTENCES)
    assert [commit.subject for commit in own_commits(context)] == ["Evict expired entries"]


def test_the_model_may_condense_but_not_reverse():
    context = change(commits=["Do not keep expired entries around in the cache"])
    assert title(context, "Do not keep expired entries").text == "Do not keep expired entries"
    assert title(context, "Keep expired entries").text.startswith("Do not keep")


def test_a_name_is_not_condensed_to_its_punctuation():
    subject = "Filter expired entries in $cache()"
    assert title(change(commits=[subject]), "Filter expired entries in ()").text == subject


def test_false_drafts_fall_back_to_the_facts():
    found = title(change(REMOVES_EVICT, title="wip"), "Add evict_expired", "Remove `purge_all`")
    assert (found.text, found.source) == ("Remove evict_expired function", "facts")


def test_a_type_is_spelled_as_the_repository_spells_it():
    merged = [title.replace("fix", "ref") for title in CONVENTIONAL]
    found = title(
        change(commits=["split eviction out"], merged=merged), "refactor: split eviction out"
    )
    assert found.text == "ref: split eviction out"


def test_a_title_for_docs_alone_does_not_claim_a_feature():
    context = change({"docs/cache.md": ("Cache\n", "Cache\nThe origin check rejects strangers.\n")})
    assert (
        Ladder(context).choose([Candidate("Add an origin check")]).text
        == "Add an origin check (docs)"
    )


def test_a_subject_that_a_later_commit_reversed_is_not_used():
    found = title(change(REMOVES_EVICT, commits=["Add evict_expired", "wip"]), "Add evict_expired")
    assert found.text == "Remove evict_expired function"


def test_a_title_neither_mentions_nor_closes():
    context = change({"a.md": ("Text\n", "Text\n\n## Ask @stranger, fixes #7 now\n\nHi.\n")})
    assert title(context).text == 'Add "Ask `@stranger`, fixes issue 7 now" section to a.md'


def test_a_changelog_entry_comes_before_the_facts():
    entry = "- Fixed lookups of missing keys, which raised an error. See the guide."
    files = {"store/cache.py": (CACHE, REWRITTEN), "CHANGELOG.md": ("# Log\n", f"# Log\n{entry}\n")}
    assert title(change(files)).text == "Fix lookups of missing keys, which raised an error"
    release = {"CHANGELOG.md": ("# Log\n", f"# Log\n## 1.2.0\n{entry}\n")}
    assert title(change(files | release)).source == "facts"


@pytest.mark.parametrize(
    "commits",
    [
        ["Evict in the format of expired entries", "simplify the code"],
        ["Evict in the format of expired entries\\n\\nMore words", "go mod tidy"],
        ["Evict in the format of `stale` entries", "Evict in the format of expired entries"],
        ["ref(router): Evict expired routes", "Evict in the format of expired entries"],
        ["Remove the cache pruning", "Evict in the format of expired entries"],
        ["Throttle websocket handshakes", "Evict in the format of expired entries"],
        ["Evict in the format of expired entries (#9)", "Add tests for eviction (#9)"],
    ],
)
def test_the_subject_that_tells_the_final_change_wins(commits):
    assert title(change(commits=commits), commits[0]).text.endswith(
        "Evict in the format of expired entries"
    )


def test_a_symptom_is_not_dropped_for_a_vague_subject():
    commits = ["Stop running out of memory overnight", "Refactor the expired cache"]
    assert title(change(commits=commits), commits[0]).text == commits[0]


def test_a_change_to_comments_is_not_called_a_change_to_code():
    commented = CACHE.replace("    return", "    # It may be None.\n    return")
    assert title(change({"a.py": (CACHE, commented)})).text == "Add comment to lookup"


def test_a_changelog_entry_with_a_link_is_no_title():
    entry = "- Download expired entries from https://example.com/cache"
    found = title(change(ADDS_EVICT | {"CHANGELOG.md": ("# Log\n", f"# Log\n{entry}\n")}))
    assert (found.text, found.source) == ("Add evict_expired function", "facts")


def test_a_type_without_its_space_is_not_doubled():
    context = change(commits=["feat(store):evict expired entries"], merged=CONVENTIONAL)
    assert title(context).text == "feat(store): evict expired entries"


def test_a_feature_with_a_line_of_docs_is_not_typed_as_docs():
    files = ADDS_EVICT | {"README.md": ("Cache\n", "Cache\n\nIt evicts.\n")}
    context = change(files, commits=["add eviction"], merged=CONVENTIONAL)
    assert title(context, "docs: add eviction").text == "feat: add eviction"


def test_the_authors_area_becomes_the_scope():
    context = change(commits=["cache: add eviction"], merged=CONVENTIONAL)
    assert title(context, "feat: add eviction").text == "feat(cache): add eviction"


@pytest.mark.parametrize(
    ("usual", "times", "convention", "expected"),
    [
        ("Tidy part {}", 2, None, "[chore] Evict expired entries"),
        ("Tidy part {}", 1, None, "Evict expired entries"),
        ("Tidy part {}", 2, "none", "Evict expired entries"),
        ("fix: Tidy part {}", 2, None, "fix: Evict expired entries"),
    ],
)
def test_a_rare_prefix_stays_if_it_was_merged_twice(usual, times, convention, expected):
    merged = [*map("[chore] Sort list {}".format, range(times)), *map(usual.format, range(30))]
    context = change(title="[chore] Evict expired entries", merged=merged)
    assert title(context, convention=convention).text == expected
