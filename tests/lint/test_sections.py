"""Sections that the options require."""

import pytest

from patchexplainer.model.lint.sections import template_findings
from patchexplainer.model.records import Context, Finding, Words

TEMPLATE = "## Why\n\n## Testing done\n<!-- How? -->\nSay what you ran.\n\n- [ ] By hand\n"
EMPTY, MISSING = "it is empty", "the description has none"


@pytest.mark.parametrize(
    ("body", "state"),
    [
        (TEMPLATE, EMPTY),
        (TEMPLATE.replace("\n", "\r\n") + "\r\n-\r\n## Notes\r\nSome.", EMPTY),
        ("It is slow.", MISSING),
        ("```\n## Testing\nQuoted.\n```", MISSING),
        ("<!--\n## Testing\nHidden.\n-->", MISSING),
        (TEMPLATE + "\nRan the suite.", ""),
        (TEMPLATE.replace("[ ]", "[x]"), ""),
        ("**Testing:**\nRan the suite.", ""),
        ("# 🧪 testing\n## Units\n테스트했습니다", ""),
    ],
)
def test_only_the_authors_own_words_or_ticks_fill_a_section(body, state):
    context = Context((), words=Words(body=body), template=TEMPLATE)
    reason = f"The options require the section “Testing”, and {state}."
    expected = [Finding("template", "", reason, "required-section")] if state else []
    assert list(template_findings(context, ["## Testing"])) == expected
