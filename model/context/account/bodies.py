"""How much of a commit's body is still true of the whole change."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from patchexplainer.model.context.account.final_diff import FinalDiff, code_names
from patchexplainer.model.context.account.messages import read_body, without_lone_openings
from patchexplainer.model.context.account.steps import Step
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.sentences import gives_reason, leans_back, sentences
from patchexplainer.model.text.vocabulary import VERBS, opening_verb

_INTACT = 0.7  # of its lines; with fewer, a commit may no longer work as its body says
_OF_THE_REMEDY = Phrases("now/instead; no longer; this change/commit/patch/pr/fix; the fix/new")
_OPENS_THE_REMEDY = Phrases("this/we/i/let's/by")


def standing_body(step: Step, diff: FinalDiff) -> tuple[str, ...]:
    """What was wrong stays true, though a later commit may have mended it another way."""
    commit = max(step.commits, key=lambda commit: len(commit.body))
    body = read_body(commit.body, diff.context.template)
    if not body or not step.stands:
        return ()
    if step.kept is None or step.kept < _INTACT:
        return _fault(body)
    return (
        without_lone_openings(list(_without_names(body, set(commit.lost)))) if commit.lost else body
    )


def _fault(body: Sequence[str]) -> tuple[str, ...]:
    """The opening sentences, as long as they tell how things stood."""
    opening = [] if body[0].startswith("- ") else sentences(body[0])
    told = " ".join(takewhile(lambda sentence: not _is_remedy(sentence), opening))
    return without_lone_openings([told]) if gives_reason(told) else ()


def _is_remedy(sentence: str) -> bool:
    opens_so = opening_verb(sentence) in VERBS or _OPENS_THE_REMEDY.opens(sentence)
    return opens_so or _OF_THE_REMEDY.is_in(sentence)


def _without_names(body: Sequence[str], lost: set[str]) -> Iterator[str]:
    """Without each sentence that names something lost, and those that lean on it."""
    is_gap = False
    for block in body:
        kept = []
        for sentence in sentences(block):
            is_gap = not lost.isdisjoint(code_names(sentence)) or (is_gap and leans_back(sentence))
            if not is_gap:
                kept.append(sentence)
        if kept and (kept[0].startswith("- ") or not block.startswith("- ")):
            yield " ".join(kept)
