import pytest

from patchexplainer.model.text.template import open_sections


@pytest.mark.parametrize(
    ("template", "headings"),
    [
        ("", []),
        ("Please say what you changed.\n", []),
        ("## Why\n## How\n## Checklist\n- [ ] Docs\n", ["## Why", "## How"]),
        ("\ufeff## Why\r\n\r\n## Kind\r\nPick one:\r\n* [x] Fix\r\n", ["## Why"]),
        ("# Pull request\n\n## What <!-- briefly -->\n<!--\n## Hidden\n-->\n", ["## What"]),
        ("**Changes:**\n<!-- Here -->\n\n__Risks__\n", ["**Changes:**", "__Risks__"]),
        ("Summary\n-------\n\nChecklist\n---------\n- Docs\n", ["Summary\n-------"]),
        ("## Tests\nDescribe what you ran.\n- [ ] Unit\n", ["## Tests"]),
        ("## Before merging\n- [ ] I explain each flag\n", []),
        ("### Description\n\nI have:\n- [ ] read the guide\n", ["### Description"]),
        ("## Notes\n<!-- Such as:\n- [ ] a box\n-->\n", ["## Notes"]),
        ("## 변경 사항\n## 체크리스트\n- [ ] 테스트\n", ["## 변경 사항"]),
    ],
)
def test_the_sections_that_ask_for_prose(template, headings):
    assert open_sections(template) == headings
