"""Finding a model's files, without the network once they are cached."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from patchexplainer.model.choice import DEFAULT_MODEL, EMBEDDING_MODEL
from patchexplainer.model.errors import ModelError
from patchexplainer.model.git.tracked import tracking

# Weights, configuration and tokenizer; not the ONNX, pickle or other copies beside them.
_FILES = ["*.json", "model*.safetensors", "*.model", "merges.txt", "vocab.txt", "*.jinja"]


def model_folder(name: str) -> Path:
    """The folder that holds `name`, which is downloaded with a progress bar on first use."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Otherwise transformers downloads and runs compiled kernels on a GPU. Unlike `use_kernels`,
    # this also covers those that a model's layers or its configuration ask for by name.
    os.environ["USE_HUB_KERNELS"] = "NO"
    if Path(name, "config.json").is_file():
        if _means_folder(name):
            return Path(name)
        logging.getLogger("patchexplainer").warning(
            f"passed over the folder {name}, which may be someone else's; to use it, give ./{name}"
        )
    if cached := _cached(name):
        return cached
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns="onnx/*"))
    except Exception as error:  # the hub's client has no common base for its failures
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"cannot get the model {name}: it is not a model folder, and the download failed "
            f"({cause})"
        ) from error
    if not _is_whole(folder):
        raise ModelError(f"the model {name} lacks safetensors weights or a tokenizer")
    return folder


def _means_folder(name: str) -> bool:
    """`owner/model` is also a relative path, and any repository can hold a folder there."""
    if os.path.isabs(name) or name.partition("/")[0] in (".", ".."):
        return True
    if name in (DEFAULT_MODEL, EMBEDDING_MODEL) or _cached(name):
        return False
    return tracking(Path(name, "config.json").absolute(), Path.cwd()) != "tracked"


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, OSError):  # not a name that the hub could have, or no cache
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _is_whole(Path(config).parent):
            return Path(config).parent
    return None


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves the configuration without the rest."""
    weights = sorted(folder.glob("model*.safetensors"))
    if not weights or not any(folder.glob("tokenizer*")):
        return False
    _, sharded, count = weights[0].stem.rpartition("-of-")
    return not sharded or len(weights) == int(count)
