"""Holds the author's own title and body against the change."""

from dataclasses import replace

from patchexplainer.model.claims.direction import wrong_direction
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import unknown_name
from patchexplainer.model.claims.prose import said
from patchexplainer.model.claims.reading import actions
from patchexplainer.model.claims.side_work import absent_side_work
from patchexplainer.model.claims.untold import UNTOLD_BREAK, untold
from patchexplainer.model.claims.values import wrong_value
from patchexplainer.model.records import Context, Finding, Words

_RULES = {
    "missing-change": unknown_name,
    "reversed-change": wrong_direction,
    "wrong-value": wrong_value,
    "missing-tests": absent_side_work,
}
RULE_NAMES = (*_RULES, UNTOLD_BREAK)


def find(context: Context) -> list[Finding]:
    """The `unsupported` and `untold` findings. None if part of the diff was not read."""
    if context.left_out or any(file.content == "unread" for file in context.files):
        return []
    evidence, found = Evidence(replace(context, words=Words())), []
    for each in said(context):
        for name, rule in _RULES.items() if any(actions(each.text)) else ():
            if reason := rule(each.text, evidence):
                found.append(Finding("unsupported", each.quote, f"It {reason}.", name))
                break
    return [*found, *untold(context)]
