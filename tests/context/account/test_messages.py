import pytest

from patchexplainer.model.context.account.messages import read_body, says_something, written_words
from patchexplainer.model.context.diff.mail import read_message

REASON = "Slow mirrors need more than fifteen seconds, so downloads failed."
TEMPLATE = "## Summary\n\nTell us what this does and why it matters.\n\n- [ ] Tests were added\n"
WHOLE = """\
Motivation:

Slow mirrors need more than fifteen seconds, so
downloads failed. Nothing was logged. Users saw a half-
written file. A second run found it there.

The client changes in two ways:

* wait for :func:`deadline` to pass
* retry a [download](https://example.com) once,
  after a pause

    Traceback (most recent call last)

Fixes #12
Signed-off-by: author <author@example.com>
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_good_body_is_kept_whole(ending):
    assert read_body(WHOLE.replace("\n", ending)) == (
        f"{REASON} Nothing was logged. Users saw a half-written file. A second run found it there.",
        "The client changes in two ways:",
        "- wait for `deadline` to pass",
        "- retry a download once, after a pause",
    )


@pytest.mark.parametrize(
    "rest",
    [
        "Co-authored-by: maintainer <m@example.com>\nRELEASE NOTES: none",
        "<!-- Say why this change is needed, and link the issue. -->",
        TEMPLATE,
        "```\nthe mirror did not answer in time\n```",
        "  the mirror did not answer in time",
        "> the mirror did not answer in time",
        "See: #12,\nwhich tells of an overflow.",
        "Mirror v3.14 -- October 7th",
        "Not sure why, but slow hosts failed.",
        "Slow hosts failed (as they do at night.",
        "It happens like so:\n\n    fetch()\n\nOnly slow hosts failed that way.",
        "Two things are left to do:\n\n- maybe retry",
        "This addresses the review feedback.",
        "The old value was wrong, as pointed out in review.",
        "The reviewer asked for a longer timeout. It is thirty seconds.",
        "It was raised again based on Sam's feedback.",
        "Any feedback is welcome.",
        "It was split up to make it easier to review.",
        "The log below shows the failure.",
    ],
)
def test_what_is_not_about_the_change_or_cannot_stand_alone_is_left_out(rest):
    assert read_body(f"{REASON}\n\n{rest}", TEMPLATE) == (REASON,)


@pytest.mark.parametrize(
    "sentence",
    [
        "Downloads of product reviews failed on slow links.",
        "Users got no feedback when a download failed.",
        "Reviewers could not download large attachments.",
        "The download of a review failed after the timeout.",
        "Downloads failed on links below 10 kB/s.",
        "Downloads above the quota failed with a timeout.",
        'Downloads failed with "Timed out. Try again later."',
        "The wrapper dropped **kwargs and any Vec<T> in them.",
        "镜像太慢，十五秒内下载不完，所以延长等待时间。",
    ],
)
def test_a_sentence_about_the_product_is_kept_whatever_its_words(sentence):
    assert read_body(sentence) == (sentence,)


def test_a_wrapped_sentence_after_a_label_stays_whole():
    body = "Issue: the check for a leading zero, which rejects octal,\nignores an overflow."
    expected = "the check for a leading zero, which rejects octal, ignores an overflow."
    assert read_body(body) == (expected,)


def test_a_footnote_goes_with_its_mark():
    body = "Commas split the value [1], so args[2] was lost.\n\n[1] https://example.com/90"
    assert read_body(body) == ("Commas split the value, so args[2] was lost.",)


def test_a_wrapped_subject_is_read_whole():
    start = "Make the setup script stop with a clear error if the venv already"
    commit = read_message(f"{start}\nexists\n\nIt was overwritten.")
    assert (commit.subject, commit.body) == (f"{start} exists", "It was overwritten.")
    assert read_message("Stop early\nexists").subject == "Stop early"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("", False),
        ("wip", False),
        ("Raises the timeout.", False),
        ("Fixes #12. See https://example.com/some/long/thread for context.", False),
        ("By submitting this pull request, I confirm that I accept the licence.", False),
        (TEMPLATE.replace("[ ]", "[x]").replace("\n", "\r\n"), False),
        (REASON, True),
        (TEMPLATE.replace("- [", f"{REASON}\n\n- ["), True),
        ("- Wait longer for slow mirrors\n- Log each retry", True),
        ("镜像太慢，十五秒内下载不完，所以延长等待时间。", True),
        ("느린 미러에서 다운로드가 실패해서 대기 시간을 늘렸습니다.", True),
    ],
)
def test_whether_a_body_says_more_than_the_title(body, says):
    assert says_something(written_words(body, TEMPLATE), "Raise the timeout") is says
