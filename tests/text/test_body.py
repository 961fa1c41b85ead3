import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.context.build import build_context
from patchexplainer.model.records import Snapshot, Words
from patchexplainer.model.text.body import (
    END,
    START,
    apply_description,
    has_ours,
    is_applied,
    with_seals,
    without_ours,
)
from tests.descriptions import rendered

OURS = apply_description("", "Our text.", "")


@pytest.mark.parametrize(
    "layout",
    [
        "## Type of change\n- [ ] Fix\n## Description\n<!-- Say why -->\n|## Tests\n- [ ] Added\n",
        "## 관련 이슈\n## 변경 사항\n|## 체크리스트\n- [ ] 테스트\n",
        "## 概要\n|## テスト\n",
        "## Muutokset\n|## Tarkistus\n- [ ] Testit\n",
        "**Changes**\n<!-- Here -->\n|**Issues**\n<!-- Fixes # -->\n",
        "Summary\n-------\n|Testing\n-------\n",
        "<!--\n## Summary\n-->\n## Why\n## What changed\n|## Notes\n",
        "### Description\n|I have:\n\n- [ ] read the guide\n",
        "<!-- Thank you -->\n|## Checklist\n- [ ] Docs\n",
    ],
)
def test_our_text_goes_under_the_right_heading(layout):
    before, after = layout.split("|")
    expected = f"{before}\n{OURS}\n\n{after}"
    assert apply_description("", "Our text.", before + after) == expected
    assert apply_description(before + after, "Our text.", before + after) == expected


def test_the_authors_text_stays_and_a_deleted_template_stays_deleted():
    assert apply_description("Fixes #1", "Our text.", "## Summary\n") == f"Fixes #1\n\n{OURS}"
    assert apply_description(" \n", "Our text.", "") == OURS


def test_applying_again_replaces_only_our_text_even_after_a_web_edit():
    edited = f"Mine.\n\n{OURS}\n\nAlso mine.".replace("\n", "\r\n")
    again = apply_description(edited, "New.", "")
    assert again == f"Mine.\r\n\r\n{apply_description('', 'New.', '')}\r\n\r\nAlso mine."


@pytest.mark.parametrize(
    "body",
    [f"```\n{OURS}\n```", f"{START}\n\nMine.", f"{END}\n\nMine.\n\n{START}", f"> {START}\n> {END}"],
)
def test_quoted_and_stray_markers_take_nothing_from_the_author(body):
    assert not has_ours(body)
    assert without_ours(apply_description(body, "Our text.", "")) == body


@pytest.mark.parametrize("text", ["Our text", "Our Text.", "Our text. Mine.", "Our\n\ntext.", ""])
def test_an_edited_block_is_neither_replaced_nor_removed(text):
    body = OURS.replace("Our text.", text)
    assert without_ours(body) == body
    assert apply_description(body, "New.", "") == f"{body}\n\n{apply_description('', 'New.', '')}"
    assert apply_description(body, "Our text.", "") == body


def test_an_edited_block_reaches_the_context_as_plain_words():
    body = apply_description(OURS.replace("Our text.", "Our text, and mine."), "New.", "")
    context = build_context(Snapshot((), Words(body=body)))
    assert context.words.body.strip() == "Our text, and mine."


def test_a_block_without_a_seal_is_ours_only_if_we_know_its_text():
    body = f"Mine.\n\n{START}\n\nOur text.\n\n{END}"
    assert without_ours(body) == without_ours(with_seals(body, "Our text")) == body
    assert with_seals(body, "Our text.") == f"Mine.\n\n{OURS}"


TEMPLATE = "## Summary\n<!-- What -->\n\n**Why:**\n\n### 🧪 Tests\n- [ ] Added\n\nRisks\n-----\n"
FOLDED = "<details><summary>More</summary>\n\n## Tests\n\nb\n\n</details>"


def layout(body):
    """The body's lines, with brackets for our markers."""
    lines = body.replace(START, "[").replace(END, "]").splitlines()
    return " ".join(line for line in lines if line and not line.startswith(("<!--", "--")))


@pytest.mark.parametrize(
    ("description", "summary", "why", "tests", "risks"),
    [
        ("a", "[ a ]", "", "", ""),
        ("a\n\n## why\nb\n\n**Tests**\nc\n# RISKS:\nd", "[ a ]", "[ b ]", "[ c ]", "[ d ]"),
        ("## Tests\nb\n## Summary\na\n## Why\n", "[ a ]", "", "[ b ]", ""),
        ("a\n## Summary\nb", "[ a ] [ b ]", "", "", ""),
        (
            "a\n## Tests\nb\n### CI\nc\n## Notes\nd",
            "[ a ## Notes d ]",
            "",
            "[ b ### CI c ]",
            "",
        ),
        ("## Why\na\n## Why\nb", "", "[ a b ]", "", ""),
        ("```\n## Tests\n```", "[ ``` ## Tests ``` ]", "", "", ""),
        (f"{FOLDED}\n\n## Risks\nc", f"[ {layout(FOLDED)} ]", "", "", "[ c ]"),
    ],
)
@pytest.mark.parametrize("earlier", ["", "Old.", "## Tests\nOld.\n## Risks\nOld too."])
def test_each_part_goes_into_its_section(description, summary, why, tests, risks, earlier):
    body = apply_description("", earlier, TEMPLATE)
    assert not (earlier and is_applied(body, description, TEMPLATE))
    applied = apply_description(body, description, TEMPLATE)
    expected = f"## Summary {summary} **Why:** {why} ### 🧪 Tests {tests} - [ ] Added Risks {risks}"
    assert layout(applied).split() == expected.split()
    assert is_applied(applied.replace("\n", "\r\n"), description, TEMPLATE)
    assert apply_description(applied, description, TEMPLATE) == applied
    assert without_ours(applied) == TEMPLATE


def test_a_part_whose_section_was_deleted_stays_with_the_main_text():
    description = "a\n\n## Summary\nb\n\n### Tests\nc"
    applied = apply_description("## Summary\nMine.", description, TEMPLATE)
    assert layout(applied) == "## Summary Mine. [ a ### Tests c ] [ b ]"
    assert apply_description(applied, description, TEMPLATE) == applied
    assert not is_applied(applied, "a\n\n### Tests\nc", TEMPLATE)


PIECES = ["## Summary", "## Tests", "**Why**", "- [ ] box", "- item", "```", "<!--", "-->", "---"]
PIECES += ["<details>", "<pre>", "text", "    code", "> quote", "", "", START, "\f", "\u2028"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=12),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["Our text.", "Our text.\n## Tests\nOne.\n## Why\nTwo.\n## Summary\nThree."]),
)
def test_any_body_shows_our_text_and_keeps_all_of_its_own(lines, ending, text):
    body = ending.join(["mine", *lines])
    applied = apply_description(body, text, "")
    assert all(line in rendered(applied)[0] for line in text.split("\n")[::2])
    assert without_ours(applied) == body
    assert is_applied(applied, text, "") and apply_description(applied, text, "") == applied
