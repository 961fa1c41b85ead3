"""From a Context to its Suggestion: the one path that every interface takes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from patchexplainer.model.adapters import check_adapter
from patchexplainer.model.backends.load import load_backend
from patchexplainer.model.backends.protocol import Backend
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.description.compose import describe
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.titles.ladder import Ladder, Title

_Item = TypeVar("_Item")


class Suggester:
    """Holds one model, loaded on first use. Use it from one thread at a time."""

    def __init__(self, choice: ModelChoice | None = None) -> None:
        self._choice = choice or ModelChoice()
        # With an endpoint, `model` is the server's, and the local model is only the fallback.
        self._model = (not self._choice.endpoint and self._choice.model) or DEFAULT_MODEL
        self._backend: Backend | None = None

    def load(self) -> Backend:
        if self._backend is None:
            self._backend = load_backend(self._choice, self._adapter(None))
        return self._backend

    def suggest(
        self, context: Context, *, adapter: Path | None = None, convention: str | None = None
    ) -> Suggestion:
        return next(self.suggest_many([context], adapter=adapter, convention=convention))

    def suggest_many(
        self,
        contexts: Iterable[Context],
        *,
        adapter: Path | None = None,
        convention: str | None = None,
    ) -> Iterator[Suggestion]:
        """Suggestions in order, computed in batches."""
        adapter = self._adapter(adapter)
        ladders = ((context, Ladder(context, convention)) for context in contexts)
        # A title that the author got right needs no model, nor the time to load one.
        for batch in self._batches(ladders, alone=lambda pair: bool(pair[1].settled)):
            yield from self._finish(batch, adapter)

    def draft_many(
        self, contexts: Iterable[Context], *, adapter: Path | None = None
    ) -> Iterator[str]:
        """The model's own greedy titles, unchecked. They are for measuring a model."""
        adapter = self._adapter(adapter)
        for batch in self._batches(contexts):
            found = self.load().read(batch, adapter).titles([1] * len(batch))
            yield from (candidates[0].text for candidates in found)

    def _finish(
        self, waiting: list[tuple[Context, Ladder]], adapter: Path | None
    ) -> Iterator[Suggestion]:
        titles = {ladder: ladder.settled for _, ladder in waiting if ladder.settled}
        titles |= self._ask({lad: lad.question for _, lad in waiting if lad not in titles}, adapter)
        parts = {
            lad: question for lad, title in titles.items() if (question := lad.in_parts(title))
        }
        titles |= self._ask(parts, adapter)
        for context, ladder in waiting:
            title = titles[ladder]
            description = describe(context, title.text)
            yield Suggestion(
                title.text, title.source, description, title.based_on, context.left_out
            )

    def _ask(self, questions: dict[Ladder, Context], adapter: Path | None) -> dict[Ladder, Title]:
        if not questions:
            return {}
        reading = self.load().read(list(questions.values()), adapter)
        found = reading.titles([ladder.wanted for ladder in questions])
        titles = {lad: lad.choose(each) for lad, each in zip(questions, found, strict=True)}
        return {
            lad: replace(t, based_on=(*t.based_on, *reading.notes)) for lad, t in titles.items()
        }

    def _batches(
        self, items: Iterable[_Item], alone: Callable[[_Item], bool] = lambda _: False
    ) -> Iterator[list[_Item]]:
        remaining = iter(items)
        for first in remaining:
            yield [first, *islice(remaining, 0 if alone(first) else self.load().batch_size - 1)]

    def _adapter(self, adapter: Path | None) -> Path | None:
        shipped = SHIPPED_ADAPTER if self._model == DEFAULT_MODEL else None
        if adapter := adapter or self._choice.adapter or shipped:
            check_adapter(adapter, self._model)
        return adapter
