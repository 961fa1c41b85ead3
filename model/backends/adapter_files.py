"""The files in an adapter's folder, read without torch."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from patchexplainer.model.errors import ModelError

MANIFEST = "manifest.json"
CONFIG = "adapter_config.json"
WEIGHTS = "adapter_model.safetensors"
TOKENS = "added_tokens.json"

Shapes = dict[str, tuple[int, ...]]  # by tensor name
Stamp = tuple[object, ...]


def read_json(path: Path) -> dict[str, Any]:
    """One of the JSON objects that describe adapters."""
    try:
        fields = json.loads(path.read_bytes())
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    if not isinstance(fields, dict):
        raise ModelError(f"{path} is damaged: it holds no JSON object")
    return fields


def stamp(folder: Path) -> Stamp:
    """A cache key that changes when one of the adapter's files does."""
    paths = (folder / name for name in (CONFIG, WEIGHTS, TOKENS, MANIFEST))
    found = (path.stat() for path in paths if path.exists())
    return folder, *((each.st_ino, each.st_size, each.st_ctime_ns) for each in found)


def read_shapes(path: Path) -> Shapes:
    try:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            return {name: tuple(file.get_slice(name).get_shape()) for name in names}
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def read_added_tokens(folder: Path) -> list[int]:
    path = folder / TOKENS
    tokens = list(read_json(path).values()) if path.exists() else []
    if not all(type(token) is int and token >= 0 for token in tokens):
        raise ModelError(f"{path} is damaged: a token's id is not a whole number")
    return tokens


def cluster_position(folder: Path) -> str | None:
    """Whether the adapter writes its cluster token "before" or "after" the title, if it has any."""
    path = folder / MANIFEST
    return read_json(path).get("cluster_position") if path.exists() else None
