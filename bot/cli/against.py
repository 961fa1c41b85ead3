"""`evaluate --against`: the second writer, as changes to the first."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from patchexplainer.model.choice import ModelChoice, Writer

_USAGE = "--against takes builtin, adapter=DIR, endpoint=URL, model=NAME or writer=NAME"


def other_choice(first: ModelChoice, changes: Sequence[str]) -> ModelChoice:
    given: dict[str, Any] = dict(_setting(change) for change in changes if change != "builtin")
    leaves_server = given.get("endpoint", first.endpoint) != first.endpoint or (
        first.endpoint and "adapter" in given
    )
    start = first
    if leaves_server or "builtin" in changes:
        # A server's key, model and window are for that server alone.
        start = ModelChoice(endpoint_timeout=first.endpoint_timeout, home=first.home)
        start = start if "builtin" in changes else replace(start, writer=first.writer)
    elif "model" in given:
        start = replace(first, adapter=None)  # an adapter fits one model
    other = replace(start, **given)
    if other == first:
        raise click.UsageError("--against names the writer that is already in use")
    return other


def _setting(change: str) -> tuple[str, str | Path]:
    name, _, value = change.partition("=")
    if name not in ("adapter", "endpoint", "model", "writer") or not value:
        raise click.UsageError(_USAGE)
    if name == "writer" and value not in get_args(Writer):
        raise click.UsageError(f"--against writer= takes one of {', '.join(get_args(Writer))}")
    if name != "adapter":
        return name, value
    if not (folder := Path(value).expanduser()).is_dir():
        raise click.UsageError(f"--against: the adapter {value} is not a folder")
    return name, folder
