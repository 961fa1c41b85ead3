"""`template`: a section that the options require is missing or empty."""

from collections.abc import Iterator, Sequence

from patchexplainer.model.records import Context, Finding
from patchexplainer.model.text.template import is_filled_in

REQUIRED_SECTION = "required-section"


def template_findings(context: Context, required: Sequence[str]) -> Iterator[Finding]:
    for heading in dict.fromkeys(required):
        filled = is_filled_in(heading, context.words.body, context.template)
        if not filled:
            state = "the description has none" if filled is None else "it is empty"
            reason = f"The options require the section “{heading.strip('#* ')}”, and {state}."
            yield Finding("template", "", reason, REQUIRED_SECTION)
