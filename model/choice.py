"""Which model to run."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SHIPPED_ADAPTER = Path(__file__).parent / "shipped"


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """With nothing set: the default model with the shipped adapter."""

    model: str | None = None  # a Hugging Face name or a folder; with an endpoint, its model name
    adapter: Path | None = None
    endpoint: str | None = None  # an OpenAI-compatible server
    endpoint_key: str | None = field(default=None, repr=False)
    fallback: bool = True  # whether the built-in model stands in when the endpoint fails
