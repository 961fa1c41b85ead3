"""From a Context to its Suggestion, by the best writer at hand. Every interface takes this path."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from patchexplainer.model.backends.chat import (
    CapReachedError,
    ChatError,
    ChatModel,
    Meter,
    Unmetered,
)
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.extra import require_extra
from patchexplainer.model.backends.load import is_chat_model
from patchexplainer.model.backends.protocol import Backend
from patchexplainer.model.check import enabled
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.claims.findings import MODEL_CLAIM, MODEL_OMISSION
from patchexplainer.model.context.style.stated.rules import with_options
from patchexplainer.model.errors import ModelError, OutageError
from patchexplainer.model.records import Context, Finding, Preferences, Suggestion
from patchexplainer.model.writers.builtin.writer import BuiltinWriter
from patchexplainer.model.writers.chat.asking import SIDE_BY_SIDE
from patchexplainer.model.writers.chat.writer import ChatWriter

_Result = TypeVar("_Result")
_NO_PREFERENCES = Preferences()

logger = logging.getLogger(__name__)


class Suggester:
    """Holds the chosen model, loaded on first use. Any number of threads may call it at once."""

    def __init__(self, choice: ModelChoice | None = None, meter: Meter | None = None) -> None:
        self._meter = meter or Unmetered()
        self._choice = choice = choice or ModelChoice()
        # With an endpoint, `model` is the server's, and the local model is only the fallback.
        self._builtin = BuiltinWriter(None if choice.endpoint else choice.model, choice.adapter)
        self._stand_in = self._builtin if choice.endpoint else BuiltinWriter()
        self._chat: ChatWriter | None = None
        self._loading, self._looked = threading.Lock(), False
        self._last_failure = ""

    def load(self) -> Backend | ChatModel:
        """Load the model now, which shows mistakes in the settings. A server may still be down."""
        if not (chat := self.chat_writer()):
            return self._builtin.load()
        with suppress(ChatError):
            chat.model.name()
        return chat.model

    def chat_writer(self, adapter: Path | None = None) -> ChatWriter | None:
        """The writer for a server, or for an instruction-tuned model that has no adapter."""
        choice = self._choice
        if not choice.endpoint and (adapter or choice.adapter or not choice.model):
            return None
        with self._loading:
            if not self._looked:
                model = _chat_model(choice, self._meter)
                self._chat = ChatWriter(model, choice) if model else None
                self._looked = True
        return self._chat

    def suggest(
        self,
        context: Context,
        *,
        adapter: Path | None = None,
        preferences: Preferences = _NO_PREFERENCES,
    ) -> Suggestion:
        if not (chat := self.chat_writer(adapter)):
            return next(self.suggest_many([context], adapter=adapter, preferences=preferences))
        context = with_options(context, preferences)
        try:
            return chat.suggest(context, preferences)
        except ChatError as error:
            if not self._choice.fallback:
                raise
            return self._fall_back(error, context, adapter, preferences)

    def suggest_many(
        self,
        contexts: Iterable[Context],
        *,
        adapter: Path | None = None,
        preferences: Preferences = _NO_PREFERENCES,
    ) -> Iterator[Suggestion]:
        """Suggestions in order. A chat model is asked for several side by side."""
        if self.chat_writer(adapter):
            suggest = partial(self.suggest, adapter=adapter, preferences=preferences)
            return _side_by_side(suggest, contexts)
        convention = preferences.convention
        contexts = (with_options(context, preferences) for context in contexts)
        return self._builtin.suggest_many(contexts, adapter=adapter, convention=convention)

    def audit(self, context: Context, preferences: Preferences = _NO_PREFERENCES) -> list[Finding]:
        """What a trusted chat model finds beyond `check`. Raises ModelError if the model fails."""
        off = set(preferences.disabled)
        is_off = off & {"unsupported", MODEL_CLAIM} and off & {"untold", MODEL_OMISSION}
        chat = self.chat_writer() if self._choice.may_chat and not is_off else None
        return enabled(chat.audit(context), preferences) if chat else []

    def draft_many(
        self, contexts: Iterable[Context], *, adapter: Path | None = None
    ) -> Iterator[str]:
        """The model's own greedy titles, unchecked. They are for measuring a model."""
        if chat := self.chat_writer(adapter):
            return _side_by_side(chat.draft, contexts)
        return self._builtin.draft_many(contexts, adapter=adapter)

    def _fall_back(
        self, cause: ChatError, context: Context, adapter: Path | None, preferences: Preferences
    ) -> Suggestion:
        if (failure := str(cause)) != self._last_failure:
            self._last_failure = failure
            logger.warning("Using the built-in model, because %s.", failure)
        try:
            [made] = self._stand_in.suggest_many(
                [context], adapter=adapter, convention=preferences.convention
            )
        except ModelError as error:
            raise OutageError(f"{failure}, and the built-in model failed too: {error}") from error
        # The server's own message is for the admin, and a review is public.
        chosen = "endpoint" if self._choice.endpoint else "model"
        why = f"the configured {chosen} did not answer"
        note = (
            f"the built-in model, because {failure if isinstance(cause, CapReachedError) else why}"
        )
        return replace(made, based_on=(*made.based_on, note))


def _chat_model(choice: ModelChoice, meter: Meter) -> ChatModel | None:
    """The client and torch take long to import, so each waits until it is needed."""
    if choice.endpoint:
        from patchexplainer.model.backends.endpoint import Endpoint

        return Endpoint(choice, meter)
    if choice.model and is_chat_model(folder := model_folder(choice.model)):
        require_extra(f"running {choice.model} in this process")
        from patchexplainer.model.backends.local_chat import LocalChat

        return LocalChat(choice.model, folder, meter)
    return None


def _side_by_side(
    work: Callable[[Context], _Result], contexts: Iterable[Context]
) -> Iterator[_Result]:
    """In order, reading only a few contexts ahead."""
    pool, running = ThreadPoolExecutor(SIDE_BY_SIDE), deque[Future[_Result]]()
    try:
        for context in contexts:
            running.append(pool.submit(work, context))
            if len(running) == SIDE_BY_SIDE:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(wait=False)
