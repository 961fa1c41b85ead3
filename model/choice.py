"""Which model to run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SHIPPED_ADAPTER = Path(__file__).parent / "shipped"
ENDPOINT_TIMEOUT = 120.0

Writer = Literal["auto", "model", "parser"]


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """With nothing set: the default model with the shipped adapter."""

    model: str | None = None  # a Hugging Face name or a folder; with an endpoint, its model name
    adapter: Path | None = None
    endpoint: str | None = None  # an OpenAI-compatible server
    endpoint_key: str | None = field(default=None, repr=False)
    fallback: bool = True  # whether the built-in model stands in when the endpoint fails
    writer: Writer = "auto"  # of descriptions; "auto": a chat model that passed the reading test
    endpoint_window: int | None = None  # in tokens; by default, what the server says or shows
    endpoint_timeout: float = ENDPOINT_TIMEOUT  # seconds in which the server answers nobody
    home: Path | None = None  # the data folder, where reading tests are remembered

    @property
    def may_chat(self) -> bool:
        """Whether it may name a chat model that is allowed to write. Only loading it tells."""
        return self.writer != "parser" and bool(self.endpoint or (self.model and not self.adapter))
