"""The model process. Its first request chooses the model, and the others put questions to it."""

import sys
from dataclasses import replace
from typing import Any

from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.worker.model_start import Start
from patchexplainer.bot.worker.rpc import serve_requests
from patchexplainer.model.adapters.checks import base_model
from patchexplainer.model.backends.chat import Meter
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.fit import check_fit
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError, OutageError
from patchexplainer.model.records import Context, Finding, Preferences, Suggestion
from patchexplainer.model.suggest import Suggester


class _Model:
    _suggester: Suggester

    def answer(
        self, request: Start | tuple[Context, dict[str, Any] | Preferences]
    ) -> Suggestion | list[Finding] | None:
        if isinstance(request, Start):
            self._load(request.choice, _meter(request))
            return None
        context, choices = request
        if isinstance(choices, Preferences):
            return self._suggester.audit(context, choices)
        try:
            return self._suggester.suggest(context, **choices)
        except Exception as error:
            if not choices.get("adapter"):
                raise
            # The adapter was at fault if the same change succeeds without it.
            others = {name: value for name, value in choices.items() if name != "adapter"}
            suggestion = self._suggester.suggest(context, **others)
            about = {"adapter": choices["adapter"], "error": summarise(error)}
            log.warning("adapter set aside", extra=about)
            return suggestion

    def _load(self, choice: ModelChoice, meter: Meter | None) -> None:
        _check_fit(choice)
        # The operator's adapter comes with each request, as it may not serve every repository.
        self._suggester = Suggester(replace(choice, adapter=None), meter)
        try:
            self._suggester.load()
        except OutageError as error:
            log.warning("no model for now", extra={"error": summarise(error)})
        else:
            log.info("model loaded")


def _meter(start: Start) -> Meter | None:
    """Counting here, and not in the worker, also counts the requests of a job that fails."""
    if not (settings := start.counting):
        return None
    from patchexplainer.bot.store.database import Database
    from patchexplainer.bot.store.tokens import Ledger

    return Ledger(Database(settings), settings.daily_tokens)


def _check_fit(choice: ModelChoice) -> None:
    if choice.adapter:
        try:
            base = model_folder(base_model(choice))
        except ModelError:
            return  # loading reports it, unless the model is only an endpoint's fallback
        check_fit(choice.adapter, base)


def main() -> None:
    # The model lets go of Python's lock at each step, and by default would then wait 5 ms for it
    # whenever another request's thread is busy.
    sys.setswitchinterval(0.0002)
    serve_requests(_Model().answer)


if __name__ == "__main__":
    main()
