"""What a description takes from the author, and when it leaves the author's body alone."""

import pytest

from patchexplainer.model.description.compose import describe
from patchexplainer.model.records import Context, Issue, Words
from patchexplainer.model.text.body import apply_description
from tests.descriptions import described

BEFORE, AFTER = {"net.py": "TIMEOUT = 15\n"}, {"net.py": "TIMEOUT = 30\n"}
TITLE = "Raise the timeout"
REASON = "Slow mirrors need more than fifteen seconds, so downloads failed."
EDIT = "Changes `TIMEOUT` from `15` to `30` in `net.py`."
TEMPLATE = "## Summary\n\nTell us what this does and why it matters.\n\n- [ ] Tests were added\n"


def describe_with(repo, *messages, files=None, **words):
    return described(repo, BEFORE, {**AFTER, **(files or {})}, TITLE, messages, **words)


@pytest.mark.parametrize(
    "messages",
    [
        [f"{TITLE}\n\n{REASON}"],
        [f"wip\n\n{REASON}"],
        [f"Update net.py\n\n{REASON}"],
        [f"{TITLE}\n\nMotivation:\n\n{REASON}\n\nSigned-off-by: author <author@example.com>"],
        [f"{TITLE}\n\nRaise the timeout. {REASON}"],
        ["Add a test", f"{TITLE}\n\n{REASON}"],
        [f"{TITLE}\n\n{REASON}", "Address review comments\n\nThe name was wrong, so rename it."],
        [f"{TITLE}\n\n{REASON}", "Fix the timeout test\n\nThe test failed because it used DNS."],
        ["Add a parser (#7)\n\nThe old grammar was wrong.\n\nFixes #3", f"{TITLE}\n\n{REASON}"],
    ],
)
def test_the_reason_comes_from_the_commit_that_is_about_the_change(repo, messages):
    description = describe_with(repo, *messages)
    assert description.text == f"{REASON}\n\n{EDIT}"
    assert not description.lacks_reason
    assert description.based_on == ("commit messages",)


@pytest.mark.parametrize(
    "messages",
    [
        [],
        [TITLE],
        [f"{TITLE}\n\nCo-authored-by: maintainer <m@example.com>\nRELEASE NOTES: none"],
        [f"{TITLE}\n\n<!-- Say why this change is needed, and link the issue. -->"],
        [f"{TITLE}\n\nAdd `retry_policy` to back off between downloads.", "Simplify"],
        [TITLE, "Remove the unnecessary download lock", "Rename retry_count to attempt_count"],
    ],
)
def test_no_reason_is_invented_and_nothing_stale_is_repeated(repo, messages):
    description = describe_with(repo, *messages)
    assert (description.text, description.lacks_reason) == (EDIT, True)


def test_a_changelog_entry_opens_without_its_markup_and_credit(repo):
    entry = "Fixed :func:`fetch` giving up on slow mirrors -- by :user:`author`.\n"
    description = describe_with(repo, files={"CHANGES/12.bugfix.rst": entry})
    assert description.text == f"Fixed `fetch` giving up on slow mirrors.\n\n{EDIT}"
    assert not description.lacks_reason


def test_the_linked_issue_is_the_reason_but_closes_nothing(repo):
    description = describe_with(repo, issue=Issue(4, "Downloads die on slow links", "Fixes #9"))
    assert description.text == f"The linked issue: “Downloads die on slow links.”\n\n{EDIT}"
    assert not description.lacks_reason


@pytest.mark.parametrize(
    ("message", "body", "ending"),
    [
        ("wip\n\nfixes #12, closes other/repo#3", "", "\n\nFixes #12. Closes other/repo#3."),
        ("Raise the timeout (resolves GH-5)", "", "\n\nResolves GH-5."),
        ("wip\n\nFixes #12", "Closes #12", ""),
        ("wip\n\nRefs #12", "", "\n\nRefs #12"),
        ("wip\n\nPartially fixes #12", "", ""),
        ("wip\n\n> Fixes #12", "", ""),
    ],
)
def test_only_the_authors_closing_references_are_kept(repo, message, body, ending):
    text = describe_with(repo, message, body=body).text
    assert text.endswith(EDIT + ending)


def test_a_revert_is_named(repo):
    text = describe_with(repo, 'Revert "feat: shorten waits"\n\nThis reverts commit 1234abc.').text
    assert text.startswith("Reverts “feat: shorten waits”.")


@pytest.mark.parametrize(
    ("body", "improves"),
    [
        ("", True),
        ("wip", True),
        ("Raises the timeout.", True),
        ("Fixes #12. See https://example.com/some/long/thread for context.", True),
        ("By submitting this pull request, I confirm that I accept the licence.", True),
        (TEMPLATE.replace("[ ]", "[x]").replace("\n", "\r\n"), True),
        (apply_description("", REASON, TEMPLATE), True),
        (REASON, False),
        (TEMPLATE.replace("- [", f"{REASON}\n\n- ["), False),
        ("- Wait longer for slow mirrors\n- Log each retry", False),
        ("镜像太慢，十五秒内下载不完，所以延长等待时间。", False),
        ("느린 미러에서 다운로드가 실패해서 대기 시간을 늘렸습니다.", False),
    ],
)
def test_a_body_that_says_something_is_left_alone(body, improves):
    context = Context((), words=Words(title=TITLE, body=body), template=TEMPLATE)
    assert describe(context, TITLE).improves is improves


@pytest.mark.parametrize(
    "sentence",
    [
        "Downloads of product reviews failed on slow links.",
        "Users got no feedback when a download failed.",
        "Reviewers could not download large attachments.",
        "The download of a review failed after the timeout.",
        "The feedback form failed to download in time.",
        "Downloads failed on links below 10 kB/s.",
        "Downloads above the quota failed with a timeout.",
        'Downloads failed with "Timed out. Try again later."',
    ],
)
def test_a_sentence_about_the_product_is_kept_whatever_its_words(repo, sentence):
    assert describe_with(repo, f"{TITLE}\n\n{sentence}").text == f"{sentence}\n\n{EDIT}"


@pytest.mark.parametrize(
    "aside",
    [
        "This addresses the review feedback.",
        "The old value was wrong, as pointed out in review.",
        "The reviewer asked for a longer timeout.",
        "It was raised again based on Sam's feedback.",
        "This is ready for review.",
        "Any feedback is welcome.",
        "It was split up to make it easier to review.",
        "The log below shows the failure.",
    ],
)
def test_talk_of_the_review_is_left_out(repo, aside):
    assert describe_with(repo, f"{TITLE}\n\n{REASON} {aside}").text == f"{REASON}\n\n{EDIT}"
