"""The built-in writer: a local model drafts the title, and the description is selected."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from patchexplainer.model.adapters.checks import check_adapter
from patchexplainer.model.adapters.rankers import read_rankers
from patchexplainer.model.backends.protocol import Backend
from patchexplainer.model.backends.shared import SharedModel
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.context.edits.weighing import with_rankers
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.ladder import Ladder, Title

_Item = TypeVar("_Item")


class BuiltinWriter:
    """Holds one local model, loaded on first use. Any number of threads may call it at once.

    Only the drafting of titles takes turns; all else runs on the caller's thread.
    """

    def __init__(self, model: str | None = None, adapter: Path | None = None) -> None:
        self._name = model or DEFAULT_MODEL
        self._default = adapter or (SHIPPED_ADAPTER if self._name == DEFAULT_MODEL else None)
        self._model = SharedModel(self._name)

    def load(self) -> Backend:
        return self._model.backend(self._adapter(None))

    def suggest_many(
        self,
        contexts: Iterable[Context],
        *,
        adapter: Path | None = None,
        convention: str | None = None,
    ) -> Iterator[Suggestion]:
        """Suggestions in order, computed in batches."""
        adapter = self._adapter(adapter)
        rankers = read_rankers(adapter)
        ranked = (with_rankers(context, rankers) for context in contexts)
        ladders = ((context, Ladder(context, convention)) for context in ranked)
        # A title that the author got right needs no model, nor the time to load one.
        for batch in self._batches(ladders, adapter, alone=lambda pair: bool(pair[1].settled)):
            yield from self._finish(batch, adapter)

    def draft_many(
        self, contexts: Iterable[Context], *, adapter: Path | None = None
    ) -> Iterator[str]:
        """The model's own greedy titles, unchecked. They are for measuring a model."""
        adapter = self._adapter(adapter)
        for batch in self._batches(contexts, adapter):
            found = self._model.titles([(context, 1) for context in batch], adapter)
            yield from (candidates[0].text for candidates in found)

    def _finish(
        self, waiting: list[tuple[Context, Ladder]], adapter: Path | None
    ) -> Iterator[Suggestion]:
        titles = {ladder: ladder.settled for _, ladder in waiting if ladder.settled}
        titles |= self._ask({lad: lad.question for _, lad in waiting if lad not in titles}, adapter)
        for context, ladder in waiting:
            title = titles[ladder]
            description = describe(context, title.text)
            yield Suggestion(
                title.text, title.source, description, title.based_on, context.left_out
            )

    def _ask(self, questions: dict[Ladder, Context], adapter: Path | None) -> dict[Ladder, Title]:
        if not questions:
            return {}
        found = self._model.titles([(each, lad.wanted) for lad, each in questions.items()], adapter)
        return {lad: lad.choose(each) for lad, each in zip(questions, found, strict=True)}

    def _batches(
        self,
        items: Iterable[_Item],
        adapter: Path | None,
        alone: Callable[[_Item], bool] = lambda _: False,
    ) -> Iterator[list[_Item]]:
        remaining = iter(items)
        for first in remaining:
            size = 1 if alone(first) else self._model.backend(adapter).batch_size
            yield [first, *islice(remaining, size - 1)]

    def _adapter(self, adapter: Path | None) -> Path | None:
        if adapter := adapter or self._default:
            check_adapter(adapter, self._name)
        return adapter
