"""What the chat writer needs from a model that follows instructions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from patchexplainer.model.errors import ModelError

_MOST_REPLY_TOKENS = 4_096  # far more than an answer takes, because many models think first
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>(?!`)|\[/THINK\]")
_THOUGHT_START = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")

Purpose = Literal["suggestion", "audit", "reading_test"]


class ChatError(ModelError):
    """The model gave no answer that can be used."""


class BadReplyError(ChatError):
    """The model answered, but with nothing or without an end."""


class TooLongError(ChatError):
    """The request did not fit, and the model's `window` is now smaller."""


class CapReachedError(ChatError):
    """The request was not sent, because no more tokens may be spent for now."""


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    material: str
    # Not in the repr, by which the reading test's scores are remembered.
    purpose: Purpose = field(default="suggestion", repr=False)

    @property
    def estimate(self) -> int:
        return estimate_tokens(self.instructions + self.material)


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens spent."""

    prompt: int = 0
    reply: int = 0  # thoughts included
    estimated: int = 0  # how many of both are our estimate, because the server gave no count


class Meter(Protocol):
    """Is told of every request to a chat model, from any number of threads at once."""

    def admit(self, request: Request) -> Callable[[Usage], None]:
        """Raises CapReachedError, or gives a function to call once, when the request has ended."""
        ...


class Unmetered:
    def admit(self, request: Request) -> Callable[[Usage], None]:
        return lambda usage: None


class ChatModel(Protocol):
    """Any number of threads may call it at once. Each method may raise ChatError."""

    def name(self) -> str: ...

    def identity(self) -> str:
        """Differs for another model or server."""
        ...

    def window(self) -> int:
        """The tokens that a request and its reply may take together."""
        ...

    def ask(self, request: Request) -> str:
        """The whole answer, without the model's thoughts."""
        ...


def reply_tokens(window: int) -> int:
    return min(_MOST_REPLY_TOKENS, window // 4)


def estimate_tokens(text: str) -> int:
    """More than most tokenizers need for code or prose, in any script."""
    return len(text.encode(errors="replace")) // 3 + 1


def without_thoughts(reply: str) -> str:
    """Some chat templates open the thought themselves, so only its end need be there."""
    answer = _THOUGHT_END.split(reply)[-1]
    return "" if _THOUGHT_START.match(answer) else answer.strip()
