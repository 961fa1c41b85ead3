from patchexplainer.model.text.commit_message import commit_message

DESCRIPTION = """\
**Breaking:** `get` no longer takes a default, so callers that relied on `get(key, None)` break.

<details><summary>More</summary>

- Thanks to `@someone`, the store now forgets each entry that has outlived its time.
- Tests it.

</details>

Fixes #12.
Updates #20"""
MESSAGE = """\
 #7: drop the default

Breaking: `get` no longer takes a default, so callers that relied on
`get(key, None)` break.

- Thanks to `@someone`, the store now forgets each entry that has
  outlived its time.
- Tests it.

Fixes #12.
Updates #20"""


def test_markdown_becomes_wrapped_text_that_git_keeps():
    assert commit_message("#7: drop the default", DESCRIPTION) == MESSAGE


def test_without_a_description_it_is_the_title():
    assert commit_message("Drop the default", "") == "Drop the default"
