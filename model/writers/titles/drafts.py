"""The candidates for a title when the author has not said what the change does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.records import Context, Edit
from patchexplainer.model.text.mood import as_order
from patchexplainer.model.writers.titles.composing import composed_titles
from patchexplainer.model.writers.titles.faults import fault

Origin = Literal["model", "edits", "test", "place"]

_MOST_NEW_TESTS = 3  # of more, no single one tells the change
_WORDS = range(4, 14)  # of a sentence that can be a title


@dataclass(frozen=True, slots=True)
class Draft:
    """The text of a title, without its prefix."""

    text: str
    origin: Origin
    confidence: float | None = None  # a model's, where it tells
    edits: tuple[Edit, ...] = ()  # those that it was composed from


def drafts(candidates: Sequence[Candidate], evidence: Evidence) -> list[Draft]:
    """Those that break no rule. There is always one, and no two differ only in quotes or case."""
    composed = (
        Draft(each.text, "edits" if each.edits else "place", edits=each.edits)
        for each in composed_titles(evidence.context)
    )
    written = (
        Draft(split_title(each.text)[1], "model", each.confidence)
        for each in candidates
        if each.complete
    )
    doubtful = (*written, *_from_tests(evidence.context))
    found: dict[str, Draft] = {}
    for draft in (*composed, *(each for each in doubtful if not fault(each.text, evidence))):
        found.setdefault(draft.text.lower().replace("`", "").removesuffix("."), draft)
    return list(found.values())


def _from_tests(context: Context) -> Iterator[Draft]:
    """A test named "should reject empty keys" tells what the change to the source is for."""
    tests = [edit for edit in context.edits if (edit.kind, edit.action) == ("test", "added")]
    if len(tests) > _MOST_NEW_TESTS or all(file.role != "source" for file in context.files):
        return
    for test in tests[:1]:
        is_spaced = " " in test.name
        name = test.name if is_spaced else test.name.removeprefix("test_").replace("_", " ")
        # In "parse empty input" the verb may only name the function that is tested.
        is_claim = name.partition(" ")[0].endswith(("s", "should", "it"))
        is_template = any(mark in name for mark in "%{$")
        if is_claim and not is_template and len((text := as_order(name)).split()) in _WORDS:
            yield Draft(text, "test", edits=(test,))
