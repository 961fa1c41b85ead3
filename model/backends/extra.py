"""The libraries that a plain install leaves out."""

from importlib.util import find_spec

from patchexplainer.model.errors import ModelError

_LIBRARIES = ("torch", "transformers", "peft", "accelerate", "sklearn", "scipy")


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_extra(purpose: str) -> None:
    if not has_extra():
        raise ModelError(
            f"{purpose} needs PyTorch, which comes with the `train` extra: "
            "run `pip install '.[train]'` or `make install` in a clone of PatchExplainer"
        )
