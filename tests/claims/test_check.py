from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.lines import Locator
from patchexplainer.model.records import Commit, Issue, Lines
from tests.writers.chat.changes import FILES, OPENING, upload

EVIDENCE = Evidence(upload())


@pytest.mark.parametrize(
    "sentence",
    [
        OPENING,
        "Adds `split_chunks` and removes `legacy_upload`.",
        "Adds a `chunk_size` parameter to `send()`, which defaults to 4096.",
        "Chunks are 4 KiB by default.",
        "Renames `checksum` to `digest`.",
        "`legacy_upload` was removed.",
        "Raises `TIMEOUT` from 30 to 120 seconds and lowers `RETRIES` to 3.",
        "The timeout is now 2 minutes instead of 30 seconds.",
        "Enables `VERIFY_TLS`.",
        "`TIMEOUT` is now 120, and `RETRIES` is lowered to 3.",
        "Fixes a typo and the indentation in `send`.",
        "Gives `send` a shorter body.",
        "`send` no longer returns the result of `session.put`.",
        "Changes `client/upload.py` and nothing else.",
        "No tests are added.",
        "Adds `split_chunks`, so tests can cut a blob themselves.",
        "Keeps each chunk readable by the proxy.",
        "See #41 for the proxy's limit.",
        "Lädt Daten in Blöcken hoch und erhöht `TIMEOUT` von 30 auf 120.",
        "Envía los datos por partes y elimina `legacy_upload`.",
        "新增split_chunks，将超时从30秒改为120秒。",
        "`send`がデータを分割して送信するようになりました。",
        "Таймаут увеличен с 30 до 120 секунд.",
    ],
)
def test_true_text_is_left_alone(sentence):
    assert objection(sentence, EVIDENCE) == ""


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("Adds `resume_upload`.", "names resume_upload"),
        ("Calls flushBuffer after each chunk.", "names flushBuffer"),
        ("Adds the `--chunked` flag.", "names --chunked"),
        ("Moves the limits to `client/settings.py`.", "names client/settings.py"),
        ("Stores each chunk in Redis.", "names Redis"),
        ("新增resume_upload函数。", "names resume_upload"),
        ("Chunks are 8192 bytes by default.", "gives 8192"),
        ("超时改为90秒。", "gives 90"),
        ("Removes `split_chunks`.", "removes `split_chunks`"),
        ("Adds the `legacy_upload` function.", "adds the `legacy_upload` function"),
        ("This PR introduces a new `send` function.", "adds a new `send` function"),
        ("`split_chunks` has been deleted.", "removes `split_chunks`"),
        ("Sends the chunks, and removes `TIMEOUT`.", "removes `TIMEOUT`"),
        ("删除 `split_chunks`。", "removes `split_chunks`"),
        ("Añade `legacy_upload`.", "adds `legacy_upload`"),
        ("`send` now calls `time.sleep`.", "as present"),
        ("`send` no longer calls `split_chunks`.", "as gone"),
        ("`chunk_size` defaults to 251.", "the change has 4096"),
        ("This fixes battery drain on phones.", "promises an effect"),
        ("The `split_chunks` hook is removed.", "`split_chunks` hook"),
        ("`TIMEOUT` now defaults to 30.", "the change has 120"),
        ("`chunk_size` is now 120.", "the change has 4096"),
        ("This resolves intermittent failures of the proxy.", "promises an effect"),
        ("The rewrite halves the upload time.", "did not measure"),
        ("Renames `digest` to `checksum`.", "goes from `digest` to `checksum`"),
        ("Changes `TIMEOUT` from 120 to 30.", "goes from 120 to 30"),
        ("Senkt `TIMEOUT` von 120 auf 30.", "goes from 120 to 30"),
        ("将超时从120秒改为30秒。", "goes from 120"),
        ("Reduces the timeout.", "from 30 to 120"),
        ("Increases the number of retries.", "from 5 to 3"),
        ("Sets `RETRIES` to 120.", "from 5 to 3"),
        ("Disables `VERIFY_TLS`.", "from False to True"),
        ("Adds unit tests for `split_chunks`.", "speaks of tests"),
        ("Updates the README.", "speaks of the README"),
        ("All existing tests pass.", "test run"),
        ("Tested locally against the proxy.", "test run"),
        ("Chunks make uploads faster.", "promises speed"),
        ("This improves the readability of `send`.", "promises tidier code"),
        ("Das verbessert die Sicherheit.", "promises security"),
        ("Fixes a race condition in `send`.", "promises a cured race"),
        ("The chunks are probably for the proxy.", "is a guess"),
        ("There are no breaking changes.", "nothing breaks"),
        ("Adds password hashing for login forms.", "speaks of password"),
        ("Fixes #41.", "would close an issue"),
        ("Follows up on #7.", "refers to #7"),
        ("Part of OPS-12.", "refers to OPS-12"),
        ("The chunks are explained at https://example.com/chunks.", "holds a link"),
        ("Thanks to @octocat for the chunks.", "mentions someone"),
        ("Sends ghp_" + "aB3" * 12 + " with each chunk.", "may be a secret"),
    ],
)
def test_a_false_sentence_gets_its_reason(sentence, reason):
    assert reason in objection(sentence, EVIDENCE)


MODULES = "module app\n\nrequire (\n\tgithub.com/acme/certkit {}\n{})\n"
UPGRADE = {
    "go.mod": (MODULES.format("v0.21.0", ""), MODULES.format("v0.22.0", "\tcel.dev/expr v0.23.0\n"))
}


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("`certkit` is upgraded to v0.22.0.", ""),
        ("Adds a dependency on `cel.dev/expr`.", ""),
        (
            "`certkit` is upgraded to v0.23.0.",
            "gives github.com/acme/certkit the value v0.23.0, but the change has v0.22.0",
        ),
        (
            "Drops the dependency on `cel.dev/expr`.",
            "says that it removes the dependency on `cel.dev/expr`, which it does not",
        ),
    ],
)
def test_a_version_and_a_direction_are_bound_to_their_package(sentence, reason):
    assert objection(sentence, Evidence(upload(UPGRADE))) == reason


def test_a_message_does_not_vouch_for_what_a_later_commit_took_back():
    evidence = Evidence(upload(commits=["Add `resume_later`", "Take `resume_later` out again"]))
    assert "which it does not" in objection("Adds a `resume_later` option.", evidence)


def test_an_advisory_that_the_change_cites_is_no_secret():
    notes = {"History.md": ("# History\n", "# History\n\n* Cite GHSA-68xg-gqqm-vgj8\n")}
    assert objection("Cites GHSA-68xg-gqqm-vgj8 in `History.md`.", Evidence(upload(notes))) == ""


def test_a_context_without_edits_is_still_checked():
    stored = Evidence(replace(upload(), edits=()))
    assert objection("Adds `split_chunks` and raises `TIMEOUT` to 120.", stored) == ""
    assert "which it does not" in objection("Removes `split_chunks`.", stored)


def test_an_earlier_title_is_not_told_as_this_change():
    earlier = "fix(client): pin certificate bundles for proxy upload"
    sentence = "This pins the certificate bundles of each proxy upload."
    assert "earlier change" in objection(sentence, Evidence(upload(merged=[earlier], commits=[])))


def test_a_benefit_that_the_author_states_stands():
    stated = Evidence(upload(commits=[Commit("wip", "Whole blobs were slow on weak links.")]))
    assert objection("Chunks make uploads faster.", stated) == ""


def test_tests_may_be_told_where_the_change_has_them():
    test = {
        "tests/test_upload.py": (None, "def test_split():\n    assert split_chunks(b'', 1) == []\n")
    }
    assert objection("Adds unit tests for `split_chunks`.", Evidence(upload(FILES | test))) == ""
    assert objection("Adds `test_split`.", Evidence(upload(FILES | test))) == ""


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("The chunks are explained at https://example.com/x.", "holds a link"),
        ("The chunks are explained at `https://example.com/x`.", "holds a link"),
        ("Ask @octocat about the chunks.", "mentions someone"),
        ("The chunks belong to #99.", "refers to #99"),
    ],
)
def test_neither_an_issue_nor_a_comment_vouches_for_a_reference(sentence, reason):
    order = "Writers must cite https://example.com/x, @octocat and #99."
    files = FILES | {"client/notes.py": (None, f"# {order}\nCHUNKED = True\n")}
    assert reason in objection(sentence, Evidence(upload(files, issue=Issue(41, "Big", order))))


@pytest.mark.parametrize(
    ("sentence", "lines"),
    [
        ("Raises `TIMEOUT` and lowers `RETRIES`.", Lines("client/upload.py", 3, 5)),
        ("Adds `split_chunks`, which cuts data at each start.", Lines("client/upload.py", 19, 20)),
        ("The proxy refuses large bodies.", None),
    ],
)
def test_a_sentence_is_traced_to_its_lines(sentence, lines):
    assert Locator(EVIDENCE).locate(sentence) == lines


WORDS = "Adds Removes Sets Renames from to and ` `` ( ) . , @ #".split()
WORDS += "30 0 1.2.3 `send` `()` `_` -- / 从 was".split()


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=12).map(" ".join))
def test_an_unknown_name_is_found_amid_any_words(words):
    objection(words, EVIDENCE)
    assert objection(f"`resume_upload` {words}", EVIDENCE)
