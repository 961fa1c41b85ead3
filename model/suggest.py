"""From a Context to its Suggestion: the one path that every interface takes."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from patchexplainer.model.backends.endpoint import EndpointBackend
from patchexplainer.model.backends.protocol import Backend, Candidate
from patchexplainer.model.backends.shared import Question
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError, OutageError
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.writers.builtin import BuiltinWriter

_FELL_BACK = "the built-in model, because the configured endpoint did not answer"

logger = logging.getLogger(__name__)


class Suggester:
    """Holds one model, loaded on first use. Any number of threads may call it at once."""

    def __init__(self, choice: ModelChoice | None = None) -> None:
        self._choice = choice = choice or ModelChoice()
        # With an endpoint, `model` is the server's, and the local model is only the fallback.
        self._builtin = BuiltinWriter(None if choice.endpoint else choice.model, choice.adapter)
        self._writer = _EndpointWriter(choice) if choice.endpoint else self._builtin

    def load(self) -> Backend:
        return self._writer.load()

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
        if self._choice.endpoint and self._choice.fallback:
            return (self._with_fallback(context, adapter, convention) for context in contexts)
        return self._writer.suggest_many(contexts, adapter=adapter, convention=convention)

    def draft_many(
        self, contexts: Iterable[Context], *, adapter: Path | None = None
    ) -> Iterator[str]:
        """The model's own greedy titles, unchecked. They are for measuring a model."""
        return self._writer.draft_many(contexts, adapter=adapter)

    def _with_fallback(
        self, context: Context, adapter: Path | None, convention: str | None
    ) -> Suggestion:
        try:
            return next(self._writer.suggest_many([context], convention=convention))
        except ModelError as error:
            failure = str(error)
        logger.warning("Using the built-in model, because %s.", failure)
        try:
            [made] = self._builtin.suggest_many([context], adapter=adapter, convention=convention)
        except ModelError as error:
            raise OutageError(f"{failure}; so did the built-in model: {error}") from error
        return replace(made, based_on=(*made.based_on, _FELL_BACK))


class _EndpointWriter(BuiltinWriter):
    """The same steps, with a server drafting the titles."""

    def __init__(self, choice: ModelChoice) -> None:
        super().__init__()
        self._endpoint = EndpointBackend(choice, None)

    def load(self) -> Backend:
        return self._endpoint

    def _titles(self, questions: Sequence[Question], adapter: Path | None) -> list[list[Candidate]]:
        contexts, counts = zip(*questions, strict=True)
        return self._endpoint.read(contexts, adapter).titles(counts)

    def _batch_size(self, adapter: Path | None) -> int:
        return 1
