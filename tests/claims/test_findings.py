import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.claims.findings import find
from patchexplainer.model.records import Commit, CommitFile, Finding, Lines
from tests.cache_changes import ADDS_EVICT, REMOVES_EVICT, change

BEFORE = "TIMEOUT = 30\nVERIFY_TLS = False\n\n\ndef _total(blob):\n    return sum(blob) % 251\n"
AFTER = (
    "TIMEOUT = 120\nVERIFY_TLS = True\n\n\ndef _digest(blob):\n    return sum(blob) % 251\n\n\n"
    "def split_chunks(data, size=4096):\n    return [data[:size], data[size:]]\n"
)
CHART = "name: shop\nappVersion: {}\n"
CHANGE = change(
    {"net/upload.py": (BEFORE, AFTER), "Chart.yaml": tuple(map(CHART.format, ("1.6.0", "1.6.2")))}
)
TIMEOUT, VERIFY = (Lines("net/upload.py", 1, 1),), (Lines("net/upload.py", 2, 2),)
DIGEST, SPLIT = (Lines("net/upload.py", 5, 5),), (Lines("net/upload.py", 9, 10),)
VERSION = (Lines("Chart.yaml", 2, 2),)
FALSE = "Adds `resume_upload`."


def told(body="", title="Send uploads in chunks", context=CHANGE, **words):
    return replace(context, words=replace(context.words, title=title, body=body, **words))


def absent(quote, name="resume_upload", verb="add", **fields):
    reason = f"The diff does not {verb} `{name}`."
    return Finding("unsupported", quote, reason, "missing-change", **fields)


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        (FALSE, {}),
        ("This PR also introduces a `resume_upload` function.", {}),
        ("Added `split_chunks` and `resume_upload`.", {}),
        ("Raises `TIMEOUT`, and adds `resume_upload`.", {}),
        ("Avoid timeouts by adding resume_upload.", {}),
        ("**Client:** add `Client::resume_upload()`", {"name": "Client::resume_upload()"}),
        ("The `resume_upload` helper has been removed.", {"verb": "remove"}),
        ("Deprecates `resume_upload`.", {"verb": "touch"}),
        ("✨ Add `resume_upload` to fix the crash reported in #12", {}),
        ("In this PR, I added resume_upload.", {}),
        ("[x] Add `resume_upload`", {}),
        ("New helper `resume_upload` sends the rest.", {}),
        ("`resume_upload` was added to the client.", {}),
        ("`resume_upload`: removed, as nothing called it", {"verb": "remove"}),
        ("`resume_upload`: new helper that sends the rest", {"verb": "touch"}),
        ("Adds a helper (`resume_upload`) for large blobs.", {"verb": "touch"}),
        ("Moves the rest into a new `resume_upload` function.", {"verb": "touch"}),
        ("`put` now takes a `resume_upload` argument.", {"verb": "touch"}),
        ("Removes the use of `resume_upload`.", {"verb": "touch"}),
        ("`resume_upload` を追加しました。", {}),
    ],
)
def test_a_name_that_the_diff_lacks(quote, expected):
    assert find(told(f"Blobs are large.\n\n- {quote}")) == [absent(quote, **expected)]


@pytest.mark.parametrize(
    ("above", "quote"),
    [
        ("### Added\n- ", "`resume_upload`"),
        ("This PR adds the following:\n\n1. ", "A `resume_upload` function, for large blobs"),
        ("### 1. ", "Add `resume_upload`"),
        ("| File | Change |\n|---|---|\n", "| `upload.py` | Adds `resume_upload` |"),
    ],
)
def test_a_claim_may_take_its_sense_from_its_place(above, quote):
    assert find(told(above + quote)) == [absent(quote)]


def test_an_assert_in_the_product_is_not_the_test_that_was_promised():
    files = {"net/upload.py": (BEFORE, BEFORE + "    assert blob\n")}
    (found,) = find(change(files, body="## Testing\n- Added a test that fails without this change"))
    assert found.rule == "missing-tests"


def test_a_value_may_be_a_word():
    files = {"net/log.py": ('LEVEL = "info"\n', 'LEVEL = "error"\n')}
    (found,) = find(change(files, title="Set `LEVEL` to `debug`"))
    assert found.correction == "Set `LEVEL` to `error`"
    assert find(change(files, title="Set `LEVEL` to `error`")) == []


@pytest.mark.parametrize(
    ("quote", "reason", "rule", "correction", "lines"),
    [
        (
            "Adds `split_chunked`.",
            "The diff adds `split_chunks`, but no `split_chunked`.",
            "missing-change",
            "Adds `split_chunks`.",
            SPLIT,
        ),
        (
            "Renames `_total` to `_checksum`.",
            "The diff renames `_total` to `_digest`.",
            "missing-change",
            "Renames `_total` to `_digest`.",
            DIGEST,
        ),
        (
            "Removes `split_chunks`.",
            "The diff adds `split_chunks`.",
            "reversed-change",
            "Adds `split_chunks`.",
            SPLIT,
        ),
        (
            "Changes `TIMEOUT` from 120 to 30.",
            "The diff goes from 30 to 120.",
            "reversed-change",
            "Changes `TIMEOUT` from 30 to 120.",
            TIMEOUT,
        ),
        (
            "Raises `TIMEOUT` from 30 to 60.",
            "The diff sets `TIMEOUT` to `120`.",
            "wrong-value",
            "Raises `TIMEOUT` from 30 to 120.",
            TIMEOUT,
        ),
        (
            "Timeout: 30 → 60",
            "The diff goes from `30` to `120`.",
            "wrong-value",
            "Timeout: 30 → 120",
            TIMEOUT,
        ),
        (
            "`_total` → `_checksum`",
            "The diff renames `_total` to `_digest`.",
            "missing-change",
            "`_total` → `_digest`",
            DIGEST,
        ),
        (
            "Uploads now get a timeout of 90 seconds.",
            "The diff has `120`, not `90`.",
            "wrong-value",
            "Uploads now get a timeout of 120 seconds.",
            TIMEOUT,
        ),
        (
            "Prepare the v1.6.1 release.",
            "The diff has `1.6.2`, not `1.6.1`.",
            "wrong-value",
            "Prepare the v1.6.2 release.",
            VERSION,
        ),
        (
            "Disables `VERIFY_TLS`.",
            "The value goes from `False` to `True`.",
            "wrong-value",
            "",
            VERIFY,
        ),
        ("Added unit tests for it.", "The diff adds no tests.", "missing-tests", "", ()),
        ("Updates the README.", "The diff does not touch the README.", "missing-docs", "", ()),
    ],
)
def test_a_finding_says_what_the_diff_shows(quote, reason, rule, correction, lines):
    assert find(told(quote)) == [Finding("unsupported", quote, reason, rule, correction, "", lines)]


@pytest.mark.parametrize(
    "text",
    [
        "Adds `split_chunks`, renames `_total` to `_digest` and raises `TIMEOUT` to 120.",
        "Adds a `--split-chunks` flag. The timeout is now 2 minutes instead of 30 seconds.",
        "Adds `split_chunks`, which removes `\\r` and adds `chunk_header` later.",
        "Fixes a `TimeoutError` in `Session.put`. Adds a BlockHound rule. Adds no tests.",
        "Uploads now take 75 ms. Disable `VERIFY_TLS` to get the old behaviour.",
        "#12 added `purge_all`. Removed `purge_all` in #13. `purge_all` was added last year.",
        "A follow-up will add `purge_all`. TODO: add `purge_all`. Should this add `purge_all`?",
        "Add `purge_all` to your settings. Remove `tmp_dir` when the upload ends.",
        "## Steps to reproduce\n\n1. Add `purge_all`.\n\n## Changes",
        "Ideas for the future:\n- Add `purge_all`\n\nThat is all.",
        "```\nAdd `purge_all`\n```\n\n    Add `purge_all`\n\n> Add `purge_all`",
        "<!-- Add `purge_all`. -->\n\n~~Add `purge_all`.~~",
        "- [ ] Add `purge_all`\n- [x] Added tests",
        "- Add `purge_all`. (#12)\n- [Remove `curl`](https://example.com/pull/13)",
        "Add tests for each change.",
        "Adds a doc test.",
        "`purge_all` was added in 2.0. `split_chunks` was removed. This brings it back.",
        "A new `Session` is created for each blob. New users hit `purge_all` first.",
        "Now supports `SIGTERM`. It adds `purge_all` to each row. Adding `purge_all` breaks it.",
        "| Case | Before | After |\n|---|---|---|\n| timeout | 75 ms | 40 ms |",
        "| Option | Meaning |\n|---|---|\n| `-p` | Add `purge_all` |",
        "## Testing\n\n- Created `my_bucket`\n- Add `purge_all`\n\n## Changes",
        "### Added\n- `split_chunks`\n  - `purge_all`, its model\n\n## Changes",
        "- [x] Updated `CHANGES.rst`\n- [x] Added `Signed-off-by`\n- ❌ Add `purge_all`",
    ],
)
def test_true_text_and_what_is_no_claim_are_left_alone(text):
    context = replace(CHANGE, template="Add tests for each change.\n")
    assert find(told(f"{text}\n\n{FALSE}", context=context)) == [absent(FALSE)]


def test_under_background_only_the_change_itself_makes_a_claim():
    claim = "So this PR adds `resume_upload`."
    assert find(told(f"## Motivation\r\n\r\nAdd `purge_all`. {claim}")) == [absent(claim)]


def test_a_title_is_quoted_whole_and_no_message_vouches_for_it():
    title = "feat(net): add resume_upload"
    assert find(told(title=title, commits=(Commit(title),))) == [absent(title)]


def test_the_commit_that_took_a_name_back_is_named():
    def commit(subject, *lines):
        added = sum(line[0] == "+" for line in lines)
        return Commit(
            subject, files=(CommitFile("store/cache.py", added, len(lines) - added, lines),)
        )

    commits = [
        commit("Add resume_upload", "+def resume_upload(): pass"),
        commit("Evict", "+def evict_expired(cache, now):"),
        commit("Call it", "+resume_upload()"),
        commit("Tidy", "-resume_upload()"),
        commit("Address review", "-def resume_upload(): pass"),
    ]
    found = find(change(ADDS_EVICT, commits=commits, body=FALSE))
    assert found == [absent(FALSE, overtaken_by="Address review")]
    subjects = ["wip", "Drop resume_upload again", "Tidy"]
    found = find(change(ADDS_EVICT, commits=subjects, body=FALSE))
    assert found == [absent(FALSE, overtaken_by=subjects[1])]


def test_nothing_is_said_where_part_of_the_diff_was_not_read():
    context = told(FALSE, context=change(REMOVES_EVICT))
    assert [each.kind for each in find(context)] == ["unsupported", "untold"]
    assert find(replace(context, left_out=("the repository's history",))) == find(context)
    assert find(replace(context, lacks_files=True)) == []
    assert find(replace(context, files=(replace(context.files[0], content="unread"),))) == []


def test_a_context_without_edits_is_still_checked():
    assert find(replace(told(FALSE), edits=())) == [absent(FALSE)]


@pytest.mark.parametrize("body", ["", "No breaking changes.", "- [ ] Breaking change"])
def test_a_break_that_the_text_does_not_mention(body):
    context = change(REMOVES_EVICT, title="Tidy up", body=body)
    reason = (
        "The diff removes the function `evict_expired`, which can break its users,"
        " and the text does not"
        " say so."
    )
    fix, lines = (
        "**Breaking:** Removes the function `evict_expired`.",
        (Lines("store/cache.py", 6, 7, True),),
    )
    assert find(context) == [Finding("untold", "", reason, "untold-break", fix, lines=lines)]


@pytest.mark.parametrize(
    "title",
    ["Tidy up `evict_expired`", "Stop evicting expired keys", "fix!: tidy up", "Remove dead code"],
)
def test_a_break_may_be_mentioned_in_other_words(title):
    assert find(change(REMOVES_EVICT, title=title, body=FALSE)) == [absent(FALSE)]


def test_a_new_name_does_not_mention_an_old_one_that_is_like_it():
    before, after = (
        "def fetch_all():\n    pass\n",
        "def retry_fetch(url, n):\n    return [url] * n\n",
    )
    files = {"net/all.py": ("X = 1\n" + before, "X = 1\n"), "net/retry.py": (None, after)}
    (found,) = find(change(files, title="Add `retry_fetch`"))
    assert found.correction == "**Breaking:** Removes the function `fetch_all`."
    assert find(change(files, title="Replace bulk loading with `retry_fetch`")) == []


def test_a_large_removal_need_not_be_listed():
    files = {"store/cache.py": ("".join(f"def take_{n}():\n    pass\n" for n in range(12)), "")}
    assert [each.rule for each in find(change(files, title="Tidy up"))] == ["untold-break"] * 3
    assert find(change(files, title="Move the providers to their own project")) == []


def test_a_value_may_belong_to_any_key_that_the_sentence_fits():
    props = (
        "<VersionPrefix>1.{}.0</VersionPrefix>\n<PackageBaseVersion>1.{}.0</PackageBaseVersion>\n"
    )
    context = change({"app.props": (props.format(8, 7), props.format(9, 8))})
    assert find(told(FALSE, "Bump package version to 1.9.0", context)) == [absent(FALSE)]


def test_a_changed_default_is_mentioned_by_its_name():
    files = {"chart/values.yaml": ("replicaCount: 1\n", "replicaCount: 3\n")}
    (found,) = find(change(files, title="Tidy up"))
    assert (
        found.correction == "**Breaking:** Changes the Helm value `replicaCount` from `1` to `3`."
    )
    assert find(change(files, title="Raise the replica count")) == []
    assert find(change(files, title="Run three pods by default")) == []


WORDS = "Adds Removes Renames Sets now from to and by support for ` `` ( ) . , : - ## \n\n".split(
    " "
)
WORDS += "30 1.6.1 `_total` `()` `--` `a.` `@` TIMEOUT split_chunks".split()


@settings(derandomize=True)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=14).map(" ".join))
def test_every_quote_is_the_authors(words):
    body = f"{FALSE}\n\n{words}"
    found = find(told(body))
    assert found[0] == absent(FALSE)
    assert all(each.quote in " ".join(body.split()) for each in found)


@pytest.mark.parametrize(
    "piece", ["Adds `split_chunks` {}. ", "- Sets it to {}\n", "Add a{}, and add ", "`{}", "> [{}"]
)
def test_the_longest_body_is_read_in_a_moment(piece):
    body = f"{FALSE}\n\n" + "".join(piece.format(n) + "\n\n" * (n % 40 == 0) for n in range(20_000))
    start = time.process_time()
    assert find(told(body[:65_000]))[0] == absent(FALSE)
    assert time.process_time() - start < 3
