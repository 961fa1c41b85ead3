"""Which backend runs a local model with an adapter. Heavy imports wait until here."""

from collections.abc import Callable
from pathlib import Path

from patchexplainer.model.backends.protocol import Backend

Engine = Callable[[Path], Backend]  # loads the model in a folder


def engine_for(folder: Path, adapter: Path | None) -> Engine:
    """The fast backend where it computes what transformers and peft would, and else those."""
    from patchexplainer.model.backends import llama

    if llama.can_run(folder, adapter) if adapter else llama.is_supported(folder):
        from patchexplainer.model.backends.fast import FastBackend

        return FastBackend
    from patchexplainer.model.backends.hf import TransformersBackend

    return TransformersBackend


def check_fit(adapter: Path, folder: Path) -> None:
    """Refuse an adapter whose tensors are not those that the model in `folder` needs."""
    from patchexplainer.model.backends import fit

    fit.check_fit(adapter, folder)


def is_chat_model(folder: Path) -> bool:
    """Whether it has a chat template, and so follows instructions."""
    config = folder / "tokenizer_config.json"
    return (folder / "chat_template.jinja").exists() or (
        config.exists() and b'"chat_template"' in config.read_bytes()
    )
