"""The eight-bit copies of a model, one for each adapter, kept beside the downloaded models."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from filelock import FileLock
from huggingface_hub import constants

from patchexplainer.model.backends.adapter_files import CONFIG, WEIGHTS
from patchexplainer.model.backends.int8.shape import MODEL_WEIGHTS
from patchexplainer.model.errors import ModelError

_Opened = TypeVar("_Opened")

_VERSION = 1  # raise it with any change to the graph, the rounding or the number of slots
_KEPT = 8  # the default model's take 365 MB each
_GRAPH = "model.onnx"

logger = logging.getLogger(__name__)


def open_copy(
    folder: Path,
    adapter: Path | None,
    write: Callable[[Path], None],
    read: Callable[[Path], _Opened],
) -> _Opened:
    """What `read` makes of the copy. `write` is called first if there is none, or it is damaged."""
    copy = Path(constants.HF_ASSETS_CACHE, "patchexplainer", _name(folder, adapter))
    try:
        # Only their owner may read them, as an adapter may have learned from private code.
        copy.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(copy.parent / "lock"):
            with suppress(FileNotFoundError, ModelError):
                os.utime(copy)
                return read(copy / _GRAPH)
            _replace(copy, write)
            return read(copy / _GRAPH)
    except OSError as error:
        logger.warning(
            "converting the model at each start, as %s cannot be written (%s); "
            "HF_ASSETS_CACHE can name another folder",
            *(copy.parent, error.strerror),
        )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        write(Path(scratch, _GRAPH))
        return read(Path(scratch, _GRAPH))


def _name(folder: Path, adapter: Path | None) -> str:
    """The base's weights are too large to hash at each start, so their place and time stand in."""
    file = (folder / MODEL_WEIGHTS).resolve()
    digest = hashlib.sha256(f"{_VERSION} {file} {int(file.stat().st_mtime)}".encode())
    of_adapter = [adapter / CONFIG, adapter / WEIGHTS] if adapter else []
    for path in (folder / "config.json", *of_adapter):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]


def _replace(copy: Path, write: Callable[[Path], None]) -> None:
    """It appears whole or not at all, and pushes out those that were used longest ago."""
    draft = copy.with_name("draft")  # a process that was killed may have left one
    others = {each for each in copy.parent.iterdir() if each.is_dir()} - {copy, draft}
    for old in (copy, draft, *sorted(others, key=lambda each: -each.stat().st_mtime)[_KEPT - 1 :]):
        shutil.rmtree(old, ignore_errors=True)
    draft.mkdir()
    try:
        write(draft / _GRAPH)
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file)
        draft.rename(copy)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
