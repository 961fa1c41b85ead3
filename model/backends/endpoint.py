"""A chat model on an OpenAI-compatible server, whose limits are learned from its answers."""

import re
import time
from functools import partial
from typing import Any

import openai
from cachetools import TTLCache
from pydantic import ValidationError

from patchexplainer.model.backends.chat import (
    BadReplyError,
    ChatError,
    Request,
    TooLongError,
    estimate_tokens,
    reply_tokens,
    without_thoughts,
)
from patchexplainer.model.backends.liveness import MOST_WAITS, Liveness
from patchexplainer.model.backends.server_api import Completion, Listed, ServerApi
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.context.secrets import REDACTED, redact
from patchexplainer.model.description.safe import one_line
from patchexplainer.model.errors import SettingsError

ASSUMED_WINDOW = 128_000
LISTING_SECONDS = 8
_FRESH_SECONDS = 5  # a server that answered so recently is not asked whether it is there
_TRIES = 6
_OPTIONAL = ("max_tokens", "max_completion_tokens", "temperature")
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|max\w*[ _]model[ _]len|too (?:long|large)|too many tokens",
    re.IGNORECASE,
)
_STATED_WINDOW = re.compile(r"(?:context (?:length|size|window)|n_ctx|limit)\D{1,12}(\d{3,})", re.I)


class Endpoint:
    def __init__(self, choice: ModelChoice) -> None:
        self._api = ServerApi(choice.endpoint or "", choice.endpoint_key)
        self._choice = choice
        self._name = choice.model or self._api.deployment
        self._liveness = Liveness()
        self._listed: list[Listed] | None = None
        self._refused: set[str] = set()  # optional parameters that this model does not take
        # Forgotten after a while, because the admin may restart the server with more room.
        self._learned: TTLCache[str, int] = TTLCache(1, ttl=3600)

    def name(self) -> str:
        if not self._name:
            names = [model.id for model in self._models()]
            if len(names) != 1:
                listed = f"lists {one_line(', '.join(names[:8]))}" if names else "lists no models"
                raise SettingsError(
                    f"the endpoint {listed}; choose one with --model or PATCHEXPLAINER_MODEL"
                )
            self._name = names[0]
        return self._name

    def identity(self) -> str:
        # llama.cpp answers to any name, so the one that it lists counts too.
        listed = self._listing()
        return f"{self._api.base} {self.name()} {listed.id if listed else self.name()}"

    def window(self) -> int:
        listed = self._listing()
        stated = self._choice.endpoint_window or (listed and listed.window) or ASSUMED_WINDOW
        return min(stated, self._learned.get("window", stated))

    def ask(self, request: Request) -> str:
        room = reply_tokens(self.window())
        self._check_presence()
        completion = self._complete(request, room)
        if completion.finish == "length" and not without_thoughts(completion.content or ""):
            completion = self._complete(request, None)  # its thoughts took all the room
        self._check_all_was_read(request, completion.prompt_tokens or 0)
        if completion.finish == "length":
            # It may be a thought that never reached its closing tag.
            raise BadReplyError("the endpoint's reply was cut off at its token limit")
        if not (answer := without_thoughts(completion.content or "")):
            raise BadReplyError("the endpoint's reply was empty")
        return answer

    def _listing(self) -> Listed | None:
        models = self._models()
        own = models if len(models) == 1 else [each for each in models if each.id == self.name()]
        return own[0] if own else None

    def _models(self) -> list[Listed]:
        if self._listed is None:
            self._check_presence()
        return self._listed or []

    def _check_presence(self) -> None:
        """A working server lists its models at once, however busy; a wedged one does not."""
        self._liveness.admit()
        if self._listed is not None and self._liveness.is_fresh(_FRESH_SECONDS):
            return
        try:
            self._listed = self._api.models(min(LISTING_SECONDS, self._choice.endpoint_timeout))
        except openai.APIConnectionError as error:
            raise self._liveness.died(self._unreachable(error)) from None
        except openai.APIStatusError as error:
            if not self._name and error.status_code not in (404, 405, 501):
                raise ChatError(self._refusal(error)) from None
            self._listed = []  # a server needs nothing beyond chat completions
        except ValidationError:
            self._listed = []
        self._liveness.present()

    def _complete(self, request: Request, room: int | None) -> Completion:
        timeout, problem = self._choice.endpoint_timeout, ""
        for attempt in range(_TRIES):
            fields = self._fields(request, room)
            try:
                call = partial(self._api.complete, fields, MOST_WAITS * timeout)
                completion = self._liveness.wait_for(call, timeout)
            except openai.APIConnectionError as error:
                raise self._liveness.died(self._unreachable(error)) from None
            except openai.APIStatusError as error:
                problem = self._refusal(error)
                self._learn_from(error, fields, request, attempt)
            except ValidationError:
                raise ChatError("the endpoint's answer is not a chat completion") from None
            else:
                self._liveness.answered()
                return completion
        raise ChatError(problem)

    def _fields(self, request: Request, room: int | None) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        optional = {"temperature": 0, **({limit: room} if room else {})}
        return {
            "model": self.name(),
            "messages": [
                {"role": "system", "content": request.instructions},
                {"role": "user", "content": request.material},
            ],
            **{name: value for name, value in optional.items() if name not in self._refused},
        }

    def _learn_from(
        self, error: openai.APIStatusError, fields: dict[str, Any], request: Request, attempt: int
    ) -> None:
        """Returns if the request is worth sending again."""
        status, message = error.status_code, error.response.text[:2_000]
        if status == 413 or _OVERFLOW.search(message):
            stated = _STATED_WINDOW.search(message)
            self._shrink(request, int(stated[1]) if stated else _tokens(request) * 2 // 3)
        named = [name for name in _OPTIONAL if name in fields and name in message]
        if status in (400, 422) and named:
            self._refused.update(named)
        elif status == 429 or status >= 500:
            stated_wait = error.response.headers.get("retry-after", "")
            seconds = float(stated_wait) if re.fullmatch(r"\d+(\.\d+)?", stated_wait) else None
            if (seconds or 0) > self._choice.endpoint_timeout or attempt >= 3:
                # A 500 may be about this request alone.
                failure = ChatError if status == 500 else self._liveness.died
                raise failure(self._refusal(error)) from None
            time.sleep(2**attempt / 4 if seconds is None else seconds)
        else:
            raise ChatError(self._refusal(error)) from None

    def _check_all_was_read(self, request: Request, read: int) -> None:
        """Ollama cuts a prompt to its window without a word, but does report what is left."""
        pieces = len(re.findall(r"\w+|[^\w\s]+", request.instructions + request.material))
        too_few = read < 0.7 * pieces  # a piece is seldom less than a token
        at_a_limit = any(0 <= 2**power - read <= 4 for power in range(11, 18))
        # A count below any real window is a placeholder.
        if read >= 500 and (too_few or (at_a_limit and read < _tokens(request))):
            self._shrink(request, read)

    def _shrink(self, request: Request, window: int) -> None:
        """At least so far that the next request is shorter, for our estimate may be too low."""
        self._learned["window"] = min(window, _tokens(request))
        raise TooLongError(f"the request does not fit the model's window of {window:,} tokens")

    def _refusal(self, error: openai.APIStatusError) -> str:
        body = error.body
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        if key := self._choice.endpoint_key:
            said = said.replace(key, REDACTED)
        return f"the endpoint answered {error.status_code}: {one_line(redact(said[:300]))}"

    def _unreachable(self, error: openai.APIConnectionError) -> str:
        return f"the endpoint cannot be reached ({error.__cause__ or error})"


def _tokens(request: Request) -> int:
    return estimate_tokens(request.instructions + request.material)
