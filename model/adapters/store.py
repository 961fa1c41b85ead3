"""Each organisation's adapters, and which of them is serving.

An adapter's folder never changes once it is stored, and a promotion replaces one small file in one
step. So a reader needs no lock, and a killed writer leaves the serving adapter as it was.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock

from patchexplainer.model.adapters.checks import check_against_model, provenance, require_owner
from patchexplainer.model.adapters.manifest import (
    Manifest,
    read_manifest,
    require_known_format,
    write_manifest,
)
from patchexplainer.model.adapters.rankers import RANKERS, read_rankers
from patchexplainer.model.adapters.weights import check_whole
from patchexplainer.model.backends.adapter_files import CONFIG, TOKENS, WEIGHTS, read_json
from patchexplainer.model.errors import InputError, ModelError

Audience = Literal["public", "private"]
AUDIENCES: tuple[Audience, ...] = ("public", "private")

_FORMAT = 1
_PROMOTIONS = "promotions.json"
_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,99}", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Stored:
    """An adapter in the store. Its version is the name of its folder."""

    folder: Path
    manifest: Manifest
    serves: tuple[Audience, ...] = ()


class Adapters:
    def __init__(self, home: Path) -> None:
        self._root = home / "adapters"

    def serving(self, organisation: str, *, private: bool) -> Path | None:
        """The adapter for a private or a public repository; None means the shipped one."""
        promotions = self._promotions(organisation)
        # The last wins, so private repositories use the public adapter until they have their own.
        versions = promotions["public"] + (promotions["private"] if private else [])
        if not versions:
            return None
        folder = self._folder(organisation) / versions[-1]
        _require_audience(folder, "private" if private else "public")
        return folder

    def organisations(self) -> list[str]:
        return sorted(path.name for path in self._root.glob("[!.]*") if path.is_dir())

    def stored(self, organisation: str) -> list[Stored]:
        """Oldest first."""
        serving = {
            each: self.serving(organisation, private=each == "private") for each in AUDIENCES
        }
        found = [
            Stored(folder, manifest, tuple(each for each in AUDIENCES if serving[each] == folder))
            for folder in self._folder(organisation).glob("[!.]*")
            if folder.is_dir() and (manifest := read_manifest(folder))
        ]
        return sorted(found, key=lambda each: each.folder.name)

    def find(self, organisation: str, version: str) -> Path:
        folder = self._folder(organisation) / version
        if not _NAME.fullmatch(version) or not folder.is_dir():
            raise InputError(f"{organisation} has no adapter {version}; see `adapters list`")
        return folder

    def workspace(self, organisation: str) -> Path:
        """Where retraining keeps data sets and checkpoints, so that `forget` removes them too."""
        return self._folder(organisation) / ".work"

    def add(self, organisation: str, source: Path) -> Path:
        """Store a copy of an adapter, without promoting it."""
        manifest = provenance(source)
        require_owner(source, manifest, organisation)
        check_whole(source)
        read_rankers(source)
        # The random part keeps a server's cache from mistaking it for a forgotten adapter.
        version = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        with self._writing(organisation) as folder:
            partial = folder / ".partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            copy_adapter(source, partial)
            write_manifest(partial, replace(manifest, organisation=folder.name))
            for path in partial.iterdir():
                _flush(path)
            return partial.rename(folder / version)

    def promote(
        self, organisation: str, version: str, model: str, audience: Audience | None = None
    ) -> Audience:
        """Serve a stored adapter, by default to the widest audience that it may have."""
        folder = self.find(organisation, version)
        check_against_model(folder, model)
        read_rankers(folder)
        audience = audience or ("private" if provenance(folder).private else "public")
        _require_audience(folder, audience)
        with self._promoting(organisation) as promotions:
            if promotions[audience][-1:] != [version]:
                promotions[audience].append(version)
        return audience

    def roll_back(self, organisation: str, audience: Audience | None = None) -> Audience:
        """Undo the last promotion for an audience, which can be left out if only one has any."""
        self._to_roll_back(organisation, audience)  # so that a mistyped name creates no folder
        with self._promoting(organisation) as promotions:
            audience = self._to_roll_back(organisation, audience)
            promotions[audience].pop()
        return audience

    def forget(self, organisation: str) -> None:
        """Delete the organisation's adapters, with the data sets and checkpoints behind them."""
        if self._folder(organisation).exists():
            with self._writing(organisation) as folder:
                (folder / _PROMOTIONS).unlink(missing_ok=True)
                shutil.rmtree(folder)

    def _to_roll_back(self, organisation: str, audience: Audience | None) -> Audience:
        promotions = self._promotions(organisation)
        choices = [each for each in AUDIENCES if promotions[each] and audience in (None, each)]
        if not choices:
            raise InputError(f"{organisation} has no promotion to roll back")
        if len(choices) > 1:
            raise InputError(f"{organisation} has two adapters serving; choose one with --audience")
        return choices[0]

    def _folder(self, organisation: str) -> Path:
        if not _NAME.fullmatch(organisation):
            raise InputError(f"{organisation!r} is not the name of an organisation")
        return self._root / organisation.lower()

    def _promotions(self, organisation: str) -> dict[Audience, list[str]]:
        """The versions promoted for each audience, the serving one last."""
        path = self._folder(organisation) / _PROMOTIONS
        if not path.exists():
            return {each: [] for each in AUDIENCES}
        fields = read_json(path)
        require_known_format(fields, _FORMAT, path)
        for each in AUDIENCES:
            versions = fields.get(each)
            if not isinstance(versions, list) or not all(_NAME.fullmatch(str(v)) for v in versions):
                raise ModelError(f"{path} is damaged: {each} is not a list of versions")
        return {each: list(map(str, fields[each])) for each in AUDIENCES}

    @contextmanager
    def _writing(self, organisation: str) -> Iterator[Path]:
        folder = self._folder(organisation)
        self._root.mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / ".lock"):
            folder.mkdir(exist_ok=True)
            yield folder

    @contextmanager
    def _promoting(self, organisation: str) -> Iterator[dict[Audience, list[str]]]:
        with self._writing(organisation) as folder:
            promotions = self._promotions(organisation)
            yield promotions
            partial = folder / f".{_PROMOTIONS}"
            fields = {"format": _FORMAT} | {each: promotions[each] for each in AUDIENCES}
            partial.write_text(json.dumps(fields, indent=2), encoding="utf-8")
            _flush(partial)
            partial.replace(folder / _PROMOTIONS)


def copy_adapter(source: Path, folder: Path) -> None:
    """All its files but the manifest."""
    for name in (CONFIG, WEIGHTS, TOKENS, RANKERS):
        if (source / name).exists():
            shutil.copyfile(source / name, folder / name)


def _require_audience(folder: Path, audience: Audience) -> None:
    if provenance(folder).private and audience == "public":
        raise ModelError(
            f"the adapter {folder} may have seen private history, "
            "so it cannot serve public repositories"
        )


def _flush(path: Path) -> None:
    """Without this, a power cut could keep the rename and lose the contents."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
