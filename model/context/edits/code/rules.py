"""The rules that read edits from a source file's two syntax trees."""

from collections.abc import Iterator

from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.records import Edit


def code_edits(file: Analysed) -> Iterator[Edit]:
    yield from ()
