"""Which references of the commits end a description, and which of them are live."""

import pytest

from patchexplainer.model.context.diff.mail import read_message
from patchexplainer.model.writers.builtin.description.compose import describe
from tests.cache_changes import change

TITLE = "Evict expired entries"
EDIT = "Adds the function `evict_expired` to `store/cache.py`."


def description(*messages, body=""):
    return describe(change(commits=map(read_message, messages), body=body), TITLE).text


def ending(*messages, body=""):
    """What follows the account of the edit."""
    _, found, rest = description(*messages, body=body).partition(EDIT)
    assert found
    return rest.strip()


@pytest.mark.parametrize(
    "text",
    [
        "This is groundwork and does not\nfix #12.",
        "This is groundwork and does not\r\nFix #12.",
        "We need a patch that somehow\nfixes #12",
        "It doesn’t fix #12.",
        "We cannot fix #12.",
        "It no longer fixes #12.",
        "A later change will fix #12.",
        "TODO: fix #12",
        "TODO:\nFix #12",
        "Still to do:\n\n- add a test\n- Fix #12",
        "Follow-ups\n- fix #12",
        "## Future work\n\nFix #12.",
        "- [ ] Fix #12",
        "Fixes #12 partially",
        "Fixes #12\npartially.",
        "Fixes #12\n(on Linux only)",
        "Fixes #12. Maybe.",
        "Fixes #12?",
        "Fixes #12... or so I hoped",
        "Partially-fixes: #12",
        "~~Fixes #12~~",
        "Later work, e.g. fix #12.",
        'The old message was "Tidy up. Fixes #12. Thanks."',
        "The log says:\n\nFixes #12",
        "```\nFixes #12\n```",
        "~~~log\n\nFixes #12\n~~~",
        "A log.\n\n    Fixes #12",
        "`Done. Fixes #12. Bye`",
        "<!-- Fixes #12 -->",
        "Hello <!--\n\nFixes #12\n\n-->",
        "<pre>\n\nFixes #12\n\n</pre>",
        "> Quoted.\nFixes #12",
        "Das behebt nicht, also kein fix #12",
    ],
)
def test_a_reference_amid_other_words_closes_nothing(text):
    assert (
        ending(f"{TITLE}\n\n{text}\n\nSigned-off-by: a <a@example.com>\nCloses #7") == "Closes #7."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fixes: #12", "Fixes #12."),
        ("Fixes\n#12", "Fixes #12."),
        ("It is not pretty\nFixes #12", "Fixes #12."),
        ("It may not be pretty. Fixes #12. No new tests.", "Fixes #12."),
        ("fixes #12\r\ncloses #13", "Fixes #12. Closes #13."),
        ("- Fixes #12\n- **Resolves** a/b#13", "Fixes #12. Resolves a/b#13."),
        ("Result:\n\nFixes #12", "Fixes #12."),
        ("Related issues:\nFixes #12", "Fixes #12."),
        ("Co-authored-by: a <a@example.com>\nclose #12", "Close #12."),
        ("Fixes #12 <!-- the issue -->", "Fixes #12."),
        ("Fixes #12\nFixes GH-12", "Fixes #12."),
        ("Fixes <https://github.com/a/b/issues/3>", "Fixes https://github.com/a/b/issues/3."),
        ("Fixes #12, #13", "Fixes #12, #13."),
        ("Fixes issue #12", "Fixes issue #12"),
        ("Updates #20", "Updates #20"),
        ("Updates #20\nFixes #12\nRefs: a/b#3, #4", "Fixes #12.\nUpdates #20\nRefs: a/b#3, #4"),
        ("Part of #20.\n\nFor #12\nFixes #12", "Fixes #12.\nPart of #20"),
    ],
)
def test_a_sentence_or_trailer_of_references_is_kept(text, expected):
    assert ending(f"{TITLE}\n\n{text}") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("This closes GH-12, at last. More in #20.", ""),
        ("It does not fix #12.", "Updates #20"),
        ("See #12", "Fixes #12.\nUpdates #20"),
        ("<!-- Fixes #12 -->\n\n`Fixes #12`\n\n```\nFixes #12 #20\n```", "Fixes #12.\nUpdates #20"),
        ("Fixes #123", "Fixes #12.\nUpdates #20"),
    ],
)
def test_what_is_live_in_the_body_by_githubs_rule_is_not_repeated(body, expected):
    assert ending(f"{TITLE}\n\nFixes #12\nUpdates #20", body=body) == expected


def test_only_commits_that_stand_close_anything():
    messages = [
        "Speed up the parser (#41)\n\nFixes #1",
        TITLE,
        "wip\n\nFixes #2",
        'Revert "wip"',
        "Rename the helper as suggested\n\nFixes #3",
        "Prune early, though that does not\nfix #4",
    ]
    assert ending(*messages) == "Fixes #3."


def test_a_denial_stays_whole_in_the_opening():
    text = description(f"{TITLE}\n\nMemory grew because nothing left, but this does not\nfix #12.")
    assert text.split("\n\n")[1:] == [
        "Memory grew because nothing left, but this does not fix `#12`.",
        EDIT,
    ]
