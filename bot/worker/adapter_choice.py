"""Which adapter serves a repository."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.settings.load import Settings
from patchexplainer.model.adapters.checks import base_model, check_adapter
from patchexplainer.model.adapters.manifest import read_manifest
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.errors import PatchExplainerError


def adapter_for(settings: Settings, owner: str, *, private: bool) -> Path | None:
    """The owner's promoted adapter, else the operator's, else None for the shipped one.

    It is read afresh for each suggestion, so a promotion needs no restart.
    """
    sources: list[Callable[[], Path | None]] = [
        partial(Adapters(settings.home).serving, owner, private=private),
        partial(_operators, settings, owner, private=private),
    ]
    for source in sources:
        try:
            if adapter := source():
                check_adapter(adapter, base_model(settings.choice))
                return adapter
        except (PatchExplainerError, OSError) as error:
            log.warning("adapter set aside", extra={"owner": owner, "error": summarise(error)})
    return None


def check_operator_adapter(settings: Settings) -> None:
    if settings.adapter:
        check_adapter(settings.adapter, base_model(settings.choice))


def _operators(settings: Settings, owner: str, *, private: bool) -> Path | None:
    manifest = settings.adapter and read_manifest(settings.adapter)
    if manifest and manifest.organisation not in (None, owner.lower()):
        return None
    return None if manifest and manifest.private and not private else settings.adapter
