"""What an adapter's folder records about how the adapter was made."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from patchexplainer.model.adapters.comparison import Comparison
from patchexplainer.model.backends.adapter_files import MANIFEST, read_json
from patchexplainer.model.errors import ModelError

FORMAT = 1

Position = Literal["before", "after"]  # only adapters of an earlier release have "before"


@dataclass(frozen=True, slots=True)
class Manifest:
    """`private`, `organisation` and `repositories` cover the adapters that this one continued."""

    base_model: str
    prompt_version: int | str
    private: bool
    data_digest: str = ""
    repositories: tuple[str, ...] = ()
    organisation: str | None = None  # the only one that it may serve
    base_revision: str | None = None
    continued_from: str | None = None  # the digest of that adapter's weights
    cluster_position: Position | None = None  # relative to the title; None without cluster tokens
    created: str = ""
    recipe: dict[str, Any] = field(default_factory=dict)
    run: dict[str, Any] = field(default_factory=dict)  # examples seen, steps, seconds, hardware
    scores: dict[str, float] = field(default_factory=dict)  # on held-out changes
    comparison: Comparison | None = field(default=None, repr=False)
    format: int = FORMAT


def read_manifest(folder: Path) -> Manifest | None:
    """None for a plain peft folder."""
    path = folder / MANIFEST
    if not path.exists():
        return None
    fields = read_json(path)
    require_known_format(fields, FORMAT, path)
    try:
        return TypeAdapter(Manifest).validate_python(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ModelError(f"{path} is damaged: {fault['loc'][0]}: {fault['msg']}") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    text = json.dumps(asdict(manifest), indent=2)
    (folder / MANIFEST).write_text(f"{text}\n", encoding="utf-8")


def require_known_format(fields: dict[str, Any], newest: int, path: Path) -> None:
    if fields.get("format") not in range(1, newest + 1):
        raise ModelError(
            f"{path} has format {fields.get('format')}, and this release reads up to {newest}; "
            "upgrade PatchExplainer"
        )
