"""The model process. Its first request chooses the model, and the others ask for suggestions."""

import sys
from dataclasses import replace
from typing import Any

from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.remote import serve_requests
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import OutageError
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.suggest import Suggester


class _Model:
    _suggester: Suggester

    def answer(self, request: ModelChoice | tuple[Context, dict[str, Any]]) -> Suggestion | None:
        if isinstance(request, ModelChoice):
            self._load(request)
            return None
        context, choices = request
        return self._suggester.suggest(context, **choices)

    def _load(self, choice: ModelChoice) -> None:
        # The operator's adapter comes with each request, as it may not serve every repository.
        self._suggester = Suggester(replace(choice, adapter=None))
        try:
            self._suggester.load()
        except OutageError as error:
            log.warning("no model for now", extra={"error": summarise(error)})
        else:
            log.info("model loaded")


def main() -> None:
    # torch lets go of Python's lock at each operation, and by default would then wait 5 ms for it
    # whenever another request's thread is busy.
    sys.setswitchinterval(0.0002)
    serve_requests(_Model().answer)


if __name__ == "__main__":
    main()
