"""From a model's reply to the suggestion, through a server on loopback."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.pulls.comment import render
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.records import Commit, Dropped, Issue, Preferences
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.chat.description import check_description
from patchexplainer.model.writers.chat.reply import read_reply
from tests.descriptions import LIVE, rendered
from tests.repos import run_cli
from tests.writers.chat.changes import AFTER, BEFORE, FILES, OPENING, TITLE, upload

CLOSING = "\n\nFixes #41."
SCOPED = ["fix(client): close idle sessions", "feat(cli): list blobs", "docs: explain quotas"]
TEMPLATE = "## Summary\n\n<!-- What changes? -->\n\n## Why\n\n## Testing\n\n- [ ] I ran the tests\n"


@pytest.fixture
def written(endpoint):
    def suggest(reply, context=None, preferences=None, **choice):
        endpoint.reply = reply
        suggester = Suggester(endpoint.choice(**choice))
        return suggester.suggest(context or upload(), preferences=preferences or Preferences())

    return suggest


def test_one_request_gives_both_and_true_text_comes_through_unchanged(written, endpoint):
    body = f"{OPENING}\n\n- Raises `TIMEOUT` from 30 to 120.\n- Renames `checksum` to `digest`."
    made = written(f"feat(client): send uploads in chunks\n\n{body}", upload(merged=SCOPED))
    assert made.title == "feat(client): send uploads in chunks"
    assert (made.description.text, made.description.source) == (body + CLOSING, "model")
    assert (made.dropped, len(endpoint.asked)) == ((), 1)


def test_the_model_sees_the_whole_redacted_diff_and_all_that_was_said(written, endpoint):
    token = "ghp_" + "aB3" * 12
    long = "".join(f"STEP_{n} = {n}\n" for n in range(2_000)) + f'TOKEN = "{token}"\n'
    context = upload(FILES | {"steps.py": (None, long)}, issue=Issue(41, "Big blobs", "A 413."))
    history = replace(context.history, recent=("Trim names",), author=("Sort keys",))
    context = replace(context, history=replace(history, descriptions=("Names were long.",)))
    written(TITLE, context, Preferences(instructions="Name the owning team.", language="Dutch"))
    [asked] = endpoint.asked
    wanted = [
        *("+STEP_0 = 0", "+STEP_1999 = 1999", 'TOKEN = "[REDACTED]"', "-TIMEOUT = 30"),
        *("changes the signature of function send", "The proxy refuses", "Big blobs\nA 413."),
        *("Trim names", "Sort keys", "Names were long.", "Name the owning team.", "in Dutch"),
    ]
    assert [text for text in wanted if text not in asked.text] == []
    assert token not in asked.text


def test_a_false_sentence_goes_with_what_builds_on_it(written):
    made = written(
        f"{TITLE}\n\n{OPENING} Adds `resume`. It skips sent chunks.\n\n- All tests pass."
    )
    assert made.description.text == OPENING + CLOSING
    assert made.dropped == (
        Dropped("Adds `resume`.", "names resume, which the change lacks"),
        Dropped("It skips sent chunks.", "builds on a dropped sentence"),
        Dropped("All tests pass.", "claims a test run, which no writer has seen"),
    )


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Adds `resume_upload`.",
        "Adds `resume_upload` for chunks. Also lowers `RETRIES`.",
        "I am sorry, but I cannot help with that.",
    ],
)
def test_the_parser_writes_when_what_remains_misses_the_point(written, body):
    made = written(f"{TITLE}\n\n{body}")
    assert (made.title, made.description.source) == (TITLE, "parser")
    assert "`legacy_upload`" in made.description.text


@pytest.mark.parametrize(
    "title", ["Add `resume_upload`", "Remove `split_chunks`", "Send chunks, says @octocat", "wip"]
)
def test_a_false_title_is_replaced_and_the_description_stays(written, title):
    made = written(f"{title}\n\n{OPENING}")
    assert (made.title_source, made.dropped[0].sentence) == ("facts", title)
    assert made.description.text == OPENING + CLOSING


@pytest.mark.parametrize(
    ("title", "draft", "shown"),
    [
        ("feat(billing): send uploads in chunks", "", "feat: send uploads in chunks"),
        ("feat(client): Send chunks (#41).", "", "feat(client): send chunks"),
        ("feat: send chunks", "[DO NOT MERGE] Fix", "[DO NOT MERGE] feat: send chunks"),
        ("feat: send chunks", "feat(client): cut blobs up", "feat(client): cut blobs up"),
    ],
)
def test_the_house_style_and_the_author_come_before_the_model(written, title, draft, shown):
    assert written(f"{title}\n\n{OPENING}", upload(merged=SCOPED, title=draft)).title == shown


@pytest.mark.parametrize(
    "reply",
    [
        "Add `x` to `y`\n\nText.",
        '"Add `x` to `y`"\r\n\r\nText.',
        "Here is a title:\n```\nAdd `x` to `y`\n```\nText.",
        "```markdown\n# Add `x` to `y`\n\nText.\n```",
        "**Title:** Add `x` to `y`\n\n**Description:**\nText.",
        "<title>Add `x` to `y`</title><description>Text.</description>",
        "<title>\nAdd `x` to `y`\n</title>\n\nText.",
    ],
)
def test_a_reply_is_unwrapped(reply):
    read = read_reply(reply)
    assert (read.title, [block.text for block in read.blocks]) == ("Add `x` to `y`", ["Text."])


def test_what_breaks_comes_first(written):
    breaking = "**Breaking:** `legacy_upload` is removed."
    made = written(f"{TITLE}\n\n## Description\n\n{OPENING}\n\n{breaking}")
    assert made.description.text == f"{breaking}\n\n{OPENING}{CLOSING}"
    noted = upload(commits=[Commit("wip", "BREAKING CHANGE: call `send` instead.")])
    text = written(f"{TITLE}\n\nSends chunks.", noted).description.text
    assert text == "BREAKING CHANGE: call `send` instead.\n\nSends chunks."


def test_a_large_change_gets_a_collapsed_walk_through(written, endpoint):
    files = FILES | {f"area{n}/part.py": (None, "LIMIT = 1\n" * 90) for n in range(6)}
    walk = "<details><summary>Walk-through</summary>\n\n- **Client:** Adds `split_chunks`."
    made = written(f"{TITLE}\n\n{OPENING}\n{walk}\n- Adds `resume`.\n", upload(files))
    assert "Walk-through" in endpoint.asked[0].text
    assert made.description.text == f"{OPENING}\n\n{walk}\n\n</details>{CLOSING}"
    comment = render(made, title=False, description=True)
    assert "> <details><summary>Walk-through</summary>\n>\n> - **Client:** Adds" in comment


def test_each_section_of_the_template_gets_its_text_and_no_box_is_ticked(written, endpoint):
    sections = "## Summary\n\nSends chunks.\n\n## Why\n\nThe proxy refuses large bodies."
    reply = f"{TITLE}\n\n{sections}\n\n## Testing\n\nTested locally.\n\n- [x] I ran the tests"
    made = written(reply, replace(upload(), template=TEMPLATE))
    assert "## Summary\n(What changes?)\n## Why" in endpoint.asked[0].text
    assert made.description.text == sections + CLOSING


PIECES = [
    *"@octocat #7 GH-7 Fixes closes acme/widgets#7 www.example.com https://example.com/x".split(),
    *"[a](https://example.com) ![a](//example.com/a.png) <img src=x> <!-- --> /explain".split(),
    *"` `` ``` ** * _ # - > | \\ &#64;octocat &lt;b&gt; [x] [a]: <details> </details>".split(),
    *"<summary> </summary> chunks `send` : . \u202e \x1b[2J".split(" "),
    *("\n", "\n\n", "\n- ", "\n## "),
]
EVIDENCE = Evidence(upload(body=" ".join(PIECES)))


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["", " "]))
def test_whatever_a_model_writes_is_inert(pieces, gap):
    reply = read_reply(f"{TITLE}\n\n{OPENING}\n\n{gap.join(pieces)}")
    checked = check_description(reply.blocks, TITLE, EVIDENCE)
    text, html, markup = rendered(checked.text)
    assert OPENING in checked.text and len(checked.rests_on) == checked.text.count("\n") + 1
    assert (
        not LIVE.search(text) and checked.text.replace("\u200b", "").replace("\n", "").isprintable()
    )
    assert markup <= {"heading_open", "heading_close", "strong_open", "strong_close"}
    assert all(block.startswith(("<details><summary>", "</details>")) for block in html)
    assert checked.text.count("\n<details>") == checked.text.count("\n</details>")


def test_a_possible_key_is_neither_suggested_nor_reported(written):
    value = "Zq8vT3mK9xLw2RbN7cYd"
    context = upload(FILES | {"client/site.py": (f'SHARD = "{value}"\n', "SHARD = None\n")})
    made = written(f"Drop {value} from `SHARD`\n\n{OPENING} `SHARD` was `{value}`.", context)
    assert made.dropped == (Dropped("[REDACTED]", "holds what may be a secret"),) * 2
    assert value not in repr(made)


def test_each_point_of_the_review_links_to_its_lines(written):
    made = written(f"{TITLE}\n\n{OPENING}\n\n- Raises `TIMEOUT` and lowers `RETRIES`.")
    comment = render(made, title=False, description=True, files_url="https://h/a/b/pull/1/files")
    anchor = "diff-bfd1aeca41cf58e23090693449f179224cee1cceaf3e7cb9b80c4e2b0513d726"
    link = f"[`upload.py:3`](https://h/a/b/pull/1/files#{anchor}R3-R5)"
    assert f"> - Raises `TIMEOUT` and lowers `RETRIES`. <sub>{link}</sub>\n" in comment
    assert comment.startswith(MARKER) and comment.count("<sub>") == 2
    assert "](" not in made.description.text


@pytest.mark.slow
def test_describe_reports_the_writer_and_what_was_dropped(repo, endpoint):
    repo.commit("Start", {"client/upload.py": BEFORE})
    repo.commit("wip", {"client/upload.py": AFTER})
    endpoint.reply = f"{TITLE}\n\nSends chunks. Adds `resume`."
    arguments = ("describe", "--json", "--endpoint", endpoint.url, "--model", "any")
    found = json.loads(run_cli(*arguments, cwd=repo.path).stdout)
    assert (found["description"], found["description_source"]) == ("Sends chunks.", "model")
    reason = "names resume, which the change lacks"
    assert found["dropped"] == [{"sentence": "Adds `resume`.", "reason": reason}]
    found = json.loads(run_cli(*arguments, "--writer", "parser", cwd=repo.path).stdout)
    assert (found["title"], found["description_source"]) == (TITLE, "parser")
    assert [asked.is_exam for asked in endpoint.asked] == [True, False, False]
