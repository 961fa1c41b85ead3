"""Holds a sentence against a change, whoever wrote it."""

from collections.abc import Callable

from patchexplainer.model.claims.benefits import unstated_benefit, wrong_breakage
from patchexplainer.model.claims.bound import wrong_bound_value
from patchexplainer.model.claims.direction import wrong_direction
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.names import unknown_name
from patchexplainer.model.claims.numbers import unknown_number
from patchexplainer.model.claims.references import foreign_reference, secret
from patchexplainer.model.claims.side_work import absent_side_work, claimed_run
from patchexplainer.model.claims.states import wrong_state
from patchexplainer.model.claims.swaps import wrong_swap
from patchexplainer.model.claims.switching import wrong_switch
from patchexplainer.model.claims.topic import earlier_change, foreign_topic
from patchexplainer.model.claims.values import misquoted_value, wrong_value

LONGEST_SENTENCE = 1_000

# Each gives its objection, or nothing. A rule objects only to what it can show, so a sentence
# that it cannot read passes. Secrets come first, because the other reasons quote the sentence.
RULES: tuple[Callable[[str, Evidence], str], ...] = (
    secret,
    foreign_reference,
    claimed_run,
    unknown_name,
    unknown_number,
    wrong_direction,
    wrong_swap,
    wrong_value,
    wrong_switch,
    misquoted_value,
    wrong_bound_value,
    wrong_state,
    absent_side_work,
    unstated_benefit,
    wrong_breakage,
    foreign_topic,
    earlier_change,
)


def objection(sentence: str, evidence: Evidence) -> str:
    """Why the change and its author's words do not bear a sentence out; empty if they do."""
    if len(sentence) > LONGEST_SENTENCE:
        return "is too long to check"
    return next(filter(None, (rule(sentence, evidence) for rule in RULES)), "")
