"""The rankers that an adapter brings in place of shipped ones."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from patchexplainer.model.adapters.manifest import require_known_format
from patchexplainer.model.backends.adapter_files import read_json
from patchexplainer.model.context.ranker import Ranker, Rankers
from patchexplainer.model.errors import ModelError

RANKERS = "adapter_rankers.json"

_FORMAT = 1
_Weight = Annotated[float, Field(strict=True, ge=-1000, le=1000)]  # which NaN is not


class _Weights(BaseModel):
    intercept: _Weight
    weights: Annotated[dict[str, _Weight], Field(min_length=1)]


class _File(BaseModel):
    rankers: dict[str, _Weights]


def read_rankers(folder: Path | None) -> Rankers:
    """Empty for an adapter that has none. A file is read in about a millisecond."""
    if folder is None or not (path := folder / RANKERS).exists():
        return {}
    fields = read_json(path)
    require_known_format(fields, _FORMAT, path)
    try:
        stored = _File.model_validate(fields).rankers
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise ModelError(f"{path} is damaged: {place}: {fault['msg']}") from error
    return {name: Ranker(each.intercept, each.weights) for name, each in stored.items()}


def write_rankers(folder: Path, rankers: Rankers) -> None:
    path = folder / RANKERS
    if not rankers:
        path.unlink(missing_ok=True)
        return
    fields = {"format": _FORMAT, "rankers": {name: asdict(each) for name, each in rankers.items()}}
    path.write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")
