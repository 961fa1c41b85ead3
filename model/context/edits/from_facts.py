"""The edits that are found across files: files, definitions and dependencies that come or go."""

from collections.abc import Iterator, Sequence

from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.records import Edit, Fact


def fact_edits(file: Analysed, facts: Sequence[Fact]) -> Iterator[Edit]:
    yield from ()
