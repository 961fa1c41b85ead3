"""Which backend runs a local model with an adapter. Heavy imports wait until here."""

from collections.abc import Callable
from pathlib import Path

from patchexplainer.model.backends.extra import has_extra, require_extra
from patchexplainer.model.backends.int8.shape import can_run
from patchexplainer.model.backends.protocol import Backend

Engine = Callable[[Path], Backend]  # for the model in a folder

_GPU_DEVICES = ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd")  # NVIDIA's, WSL's and AMD's drivers


def engine_for(folder: Path, adapter: Path | None) -> Engine:
    """Eight bits on a CPU; transformers on a GPU, and for other kinds of model or adapter."""
    if can_run(folder, adapter) and not _has_gpu():
        from patchexplainer.model.backends.int8.backend import Int8Backend

        return Int8Backend
    require_extra(f"running the model in {folder}")
    from patchexplainer.model.backends.hf import TransformersBackend

    return TransformersBackend


def _has_gpu() -> bool:
    """torch takes seconds to import, so it is asked only where a driver is loaded."""
    if not (any(Path(device).exists() for device in _GPU_DEVICES) and has_extra()):
        return False
    from patchexplainer.model.backends.hardware import cuda_works

    return cuda_works()


def is_chat_model(folder: Path) -> bool:
    """Whether it has a chat template, and so follows instructions."""
    config = folder / "tokenizer_config.json"
    return (folder / "chat_template.jinja").exists() or (
        config.exists() and b'"chat_template"' in config.read_bytes()
    )
