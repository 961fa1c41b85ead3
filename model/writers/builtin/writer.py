"""The built-in writer: a local model drafts the title, and the description is selected."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from patchexplainer.model.adapters.checks import check_adapter
from patchexplainer.model.adapters.rankers import read_rankers
from patchexplainer.model.backends.protocol import Backend
from patchexplainer.model.backends.shared import SharedModel
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.context.edits.weighing import with_rankers
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.ladder import Ladder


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
        """Suggestions in order, each computed when it is asked for."""
        adapter = self._adapter(adapter)
        rankers = read_rankers(adapter)
        for context in contexts:
            yield self._suggest(with_rankers(context, rankers), adapter, convention)

    def draft_many(
        self, contexts: Iterable[Context], *, adapter: Path | None = None
    ) -> Iterator[str]:
        """The model's own greedy titles, unchecked. They are for measuring a model."""
        adapter = self._adapter(adapter)
        for context in contexts:
            yield self._model.titles(context, 1, adapter)[0].text

    def _suggest(
        self, context: Context, adapter: Path | None, convention: str | None
    ) -> Suggestion:
        ladder = Ladder(context, convention)
        # A title that the author got right needs no model, nor the time to load one.
        title = ladder.settled or ladder.choose(
            self._model.titles(ladder.question, ladder.wanted, adapter)
        )
        description = describe(context, title.text)
        return Suggestion(title.text, title.source, description, title.based_on, context.left_out)

    def _adapter(self, adapter: Path | None) -> Path | None:
        if adapter := adapter or self._default:
            check_adapter(adapter, self._name)
        return adapter
