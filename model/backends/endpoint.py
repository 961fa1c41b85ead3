"""A chat model on an OpenAI-compatible server, whose limits are learned from its answers."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import openai
from pydantic import ValidationError

from patchexplainer.model.backends.chat import (
    BadReplyError,
    ChatError,
    Meter,
    Request,
    TooLongError,
    Usage,
    reply_tokens,
    without_thoughts,
)
from patchexplainer.model.backends.liveness import MOST_WAITS, Liveness
from patchexplainer.model.backends.server_api import Completion, Listed, ServerApi
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.context.secrets import REDACTED, redact
from patchexplainer.model.errors import SettingsError
from patchexplainer.model.text.safe import one_line

ASSUMED_WINDOW = 128_000
LISTING_SECONDS = 8
_FRESH_SECONDS = 5  # a server that answered so recently is not asked whether it is there
_TRIES = 8
_BUSY_TRIES = 3
_LEARNED_SECONDS = 3600  # after which a window is forgotten, as the server may have been given more
_OPTIONAL = ("max_tokens", "max_completion_tokens", "temperature")
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|max\w*[ _]model[ _]len|too long|too many tokens",
    re.IGNORECASE,
)
_STATED_WINDOW = re.compile(r"(?:context (?:length|size|window)|n_ctx|limit)\D{1,12}(\d{3,})", re.I)


class Endpoint:
    def __init__(self, choice: ModelChoice, meter: Meter) -> None:
        self._api = ServerApi(choice.endpoint or "", choice.endpoint_key)
        self._choice, self._meter = choice, meter
        self._name = choice.model or self._api.deployment
        self._liveness = Liveness()
        self._listed: list[Listed] | None = None
        self._refused: set[str] = set()  # the parameters and roles that this model does not take
        self._learned = (0, 0.0)  # a window that the server has shown, and until when it counts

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
        learned, until = self._learned
        return min(stated, learned) if time.monotonic() < until else stated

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
            call = partial(self._send, request, fields, self._meter.admit(request))
            try:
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

    def _send(
        self, request: Request, fields: dict[str, Any], settle: Callable[[Usage], None]
    ) -> Completion:
        """It runs on when its caller has given up waiting, so a late reply is counted too."""
        usage = Usage(
            request.estimate, 0, request.estimate
        )  # with no answer, it may have been read
        try:
            completion = self._api.complete(fields, MOST_WAITS * self._choice.endpoint_timeout)
            usage = completion.usage(request)
            return completion
        except openai.APIStatusError:
            usage = Usage()
            raise
        finally:
            settle(usage)

    def _fields(self, request: Request, room: int | None) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        optional = {"temperature": 0, **({limit: room} if room else {})}
        system, user = request.instructions, request.material
        turns = {"system": system, "user": user}
        if "system" in self._refused:  # as some chat templates do
            turns = {"user": f"{system}\n{user}"}
        return {
            "model": self.name(),
            "messages": [{"role": role, "content": text} for role, text in turns.items()],
            **{name: value for name, value in optional.items() if name not in self._refused},
        }

    def _learn_from(
        self, error: openai.APIStatusError, fields: dict[str, Any], request: Request, attempt: int
    ) -> None:
        """Returns if the request is worth sending again."""
        status, message = error.status_code, error.response.text[:2_000]
        named = [name for name in _OPTIONAL if name in fields and name in message]
        named += ["system"] if "system" in message.lower() and len(fields["messages"]) > 1 else []
        is_too_large = status == 413 or (not named and "too large" in message)
        if is_too_large or (status != 429 and _OVERFLOW.search(message)):
            stated = _STATED_WINDOW.search(message)
            self._shrink(request, int(stated[1]) if stated else request.estimate * 2 // 3)
        if status == 429 or status >= 500:
            self._wait_to_retry(error, attempt)
            return
        self._liveness.answered()
        if status not in (400, 422) or not named:
            raise ChatError(self._refusal(error)) from None
        self._refused.update(named)

    def _wait_to_retry(self, error: openai.APIStatusError, attempt: int) -> None:
        stated = error.response.headers.get("retry-after", "")
        seconds = float(stated) if re.fullmatch(r"\d+(\.\d+)?", stated) else 2**attempt / 4
        if seconds <= self._choice.endpoint_timeout and attempt < _BUSY_TRIES:
            time.sleep(seconds)
        elif error.status_code == 500:  # it may be about this request alone
            raise ChatError(self._refusal(error)) from None
        else:
            raise self._liveness.died(self._refusal(error), seconds) from None

    def _check_all_was_read(self, request: Request, read: int) -> None:
        """Ollama cuts a prompt to its window without a word, but does report what is left."""
        pieces = len(re.findall(r"\w+|[^\w\s]+", request.instructions + request.material))
        too_few = read < 0.7 * pieces  # a piece is seldom less than a token
        at_a_limit = any(0 <= 2**power - read <= 4 for power in range(11, 18))
        # A count below any real window is a placeholder.
        if read >= 500 and (too_few or (at_a_limit and read < request.estimate)):
            self._shrink(request, read)

    def _shrink(self, request: Request, window: int) -> None:
        """At least so far that the next request is shorter, for our estimate may be too low."""
        self._learned = min(window, request.estimate), time.monotonic() + _LEARNED_SECONDS
        raise TooLongError(f"the request does not fit the model's window of {window:,} tokens")

    def _refusal(self, error: openai.APIStatusError) -> str:
        body = error.body
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        if key := self._choice.endpoint_key:
            said = said.replace(key, REDACTED)
        return f"the endpoint answered {error.status_code}: {one_line(redact(said[:300]))}"

    def _unreachable(self, error: openai.APIConnectionError) -> str:
        return f"the endpoint cannot be reached ({error.__cause__ or error})"
