"""The two calls that we make to an OpenAI-compatible server, and what their answers hold."""

from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

import openai
from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

from patchexplainer.model.backends.chat import Request, Usage, estimate_tokens
from patchexplainer.model.errors import SettingsError

_CONNECT_SECONDS = 10
# As vLLM, llama.cpp, OpenRouter and Groq name it.
_WINDOW = AliasChoices(
    "max_model_len", AliasPath("meta", "n_ctx"), "context_length", "context_window"
)

_MOST_TOKENS = 10**8


def _count(value: object) -> int | None:
    """Some servers put 0 or -1 where they have no count. No odd one is worth losing a reply."""
    return int(value) if isinstance(value, int | float) and 1 <= value <= _MOST_TOKENS else None


_Count = Annotated[int | None, BeforeValidator(_count)]


class Listed(BaseModel):
    id: str
    window: int | None = Field(default=None, validation_alias=_WINDOW, gt=0)


class _Listing(BaseModel):
    data: list[Listed] | None


class Completion(BaseModel):
    content: str | None = Field(
        default=None, validation_alias=AliasPath("choices", 0, "message", "content")
    )
    finish: str | None = Field(
        default=None, validation_alias=AliasPath("choices", 0, "finish_reason")
    )
    thoughts: object = Field(
        default=None,
        validation_alias=AliasChoices(
            AliasPath("choices", 0, "message", "reasoning_content"),
            AliasPath("choices", 0, "message", "reasoning"),
        ),
    )
    prompt_tokens: _Count = Field(
        default=None, validation_alias=AliasPath("usage", "prompt_tokens")
    )
    reply_tokens: _Count = Field(
        default=None, validation_alias=AliasPath("usage", "completion_tokens")
    )
    total_tokens: _Count = Field(default=None, validation_alias=AliasPath("usage", "total_tokens"))

    def usage(self, request: Request) -> Usage:
        prompt = self.prompt_tokens or request.estimate
        # Some servers count a model's thoughts only in the total.
        rest = self.total_tokens - prompt if self.total_tokens and self.prompt_tokens else 0
        counted = max(self.reply_tokens or 0, rest)
        reply = counted or estimate_tokens(f"{self.thoughts or ''}{self.content or ''}")
        return Usage(prompt, reply, prompt * (not self.prompt_tokens) + reply * (not counted))


class ServerApi:
    """Raises the client's errors, and pydantic's for an answer of another shape."""

    def __init__(self, endpoint: str, key: str | None) -> None:
        url = urlsplit(endpoint)
        if url.scheme not in ("http", "https") or not url.hostname:
            raise SettingsError("the endpoint must be a URL such as http://localhost:8080/v1")
        path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        query = dict(parse_qsl(url.query))
        self.base = url._replace(path=path, query="", fragment="").geturl()
        self.deployment = path.partition("/deployments/")[2]  # Azure names the model in the path
        self._client = openai.OpenAI(
            base_url=self.base,
            api_key=key or "none",  # or the client would send OPENAI_API_KEY to this server
            default_query=query,
            max_retries=0,
            # A redirect would carry the diff, and Azure's key, to some other server.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        # The client adds headers from OPENAI_ variables, which are meant for another server.
        usual = ("accept", "content-type", "user-agent")
        ambient = [name for name in self._client.default_headers if name.lower() not in usual]
        self._headers: dict[str, Any] = dict.fromkeys(ambient, openai.omit)
        self._headers["Authorization"] = f"Bearer {key}" if key else openai.omit
        if key and "api-version" in query:
            self._headers["api-key"] = key

    def models(self, seconds: float) -> list[Listed]:
        answer = self._client.models.with_raw_response.list(
            extra_headers=self._headers, timeout=seconds
        )
        return _Listing.model_validate_json(answer.content).data or []

    def complete(self, fields: dict[str, Any], seconds: float) -> Completion:
        answer = self._client.chat.completions.with_raw_response.create(
            **fields,
            extra_headers=self._headers,
            timeout=openai.Timeout(seconds, connect=_CONNECT_SECONDS),
        )
        return Completion.model_validate_json(answer.content)
