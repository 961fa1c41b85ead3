"""Whether an adapter may be used: with this model, this prompt and this organisation."""

from pathlib import Path

from patchexplainer.model.adapters.manifest import Manifest, read_manifest
from patchexplainer.model.adapters.weights import check_whole
from patchexplainer.model.backends.adapter_files import CONFIG, WEIGHTS, read_json
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.fit import check_fit
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.errors import ModelError
from patchexplainer.model.prompt import PROMPT_VERSION


def provenance(folder: Path) -> Manifest:
    """The adapter's manifest. A plain peft folder may have seen anything, so it is private."""
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).is_file():
            raise ModelError(f"{folder} is not an adapter: it has no {name}")
    base = read_json(folder / CONFIG).get("base_model_name_or_path") or ""
    private = not folder.samefile(SHIPPED_ADAPTER)
    return read_manifest(folder) or Manifest(str(base), PROMPT_VERSION, private=private)


def base_model(choice: ModelChoice) -> str:
    """The model that adapters run on. With an endpoint, that is the fallback."""
    return (not choice.endpoint and choice.model) or DEFAULT_MODEL


def check_adapter(folder: Path, model: str) -> None:
    """Refuse an adapter that is damaged, or was made for another base model or prompt layout."""
    manifest = provenance(folder)
    if manifest.base_model and not same_model(manifest.base_model, model):
        raise ModelError(
            f"the adapter {folder} was trained on {manifest.base_model}, not {model}; "
            "choose that model, or retrain"
        )
    if manifest.prompt_version != PROMPT_VERSION:
        raise ModelError(
            f"the adapter {folder} was trained on prompt version {manifest.prompt_version} and "
            f"this release uses {PROMPT_VERSION}; retrain it, or roll it back"
        )
    if folder != SHIPPED_ADAPTER:
        check_whole(folder)


def check_against_model(folder: Path, model: str) -> None:
    """`check_adapter`, and then each tensor's shape, for which the model may be downloaded."""
    check_adapter(folder, model)
    check_fit(folder, model_folder(model))


def same_model(one: str, other: str) -> bool:
    """A folder stands for a Hugging Face model if it is named after it, or is its cached copy."""
    if Path(one).is_dir() and Path(other).is_dir():
        return Path(one).samefile(other)
    for folder, name in ((Path(one), other.lower()), (Path(other), one.lower())):
        if folder.is_dir():
            parts = [part.lower() for part in folder.absolute().parts]
            return parts[-1] == Path(name).name or f"models--{name.replace('/', '--')}" in parts
    return one.lower() == other.lower()


def require_owner(folder: Path, manifest: Manifest, organisation: str) -> None:
    if manifest.organisation not in (None, organisation.lower()):
        raise ModelError(
            f"the adapter {folder} belongs to {manifest.organisation}, not to {organisation}"
        )
