"""A data set's table of contents, `dataset.json`."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from patchexplainer.model.data.example import Kind
from patchexplainer.model.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "dataset.json"
WORK = "unfinished"  # a folder that exists only while mining is under way

SplitBy = Literal["time", "project"]


class Shard(BaseModel, frozen=True):
    """One file of examples from one repository, newest first."""

    file: str = Field(pattern=r"^[\w-]+\.jsonl\.gz$")
    repository: str
    private: bool
    examples: int = Field(ge=0)
    test: int = Field(default=0, ge=0)  # so many of its first examples are the test split
    sha256: str
    key: str = ""  # a digest of the changes that went in, by which mining knows what is done


class Plan(BaseModel, frozen=True):
    """What was asked for."""

    sources: tuple[str, ...] = ()
    revision: str = "HEAD"
    since: int | None = None  # merged at or after, in seconds since 1970
    before: int | None = None
    limit: int | None = None  # the newest so many examples of each repository
    kind: Kind | None = None  # by default, "pull" wherever the original commits add something


class _Versioned(BaseModel, frozen=True):
    version: int


class Manifest(_Versioned, frozen=True):
    plan: Plan = Plan()
    split: SplitBy = "time"
    tips: dict[str, str] = {}  # the commit that each repository was mined up to
    shards: tuple[Shard, ...] = ()

    @property
    def examples(self) -> int:
        return sum(shard.examples for shard in self.shards)

    @property
    def test_examples(self) -> int:
        return sum(shard.test for shard in self.shards)


class Damaged(InputError):
    """A data set's files are not as they were written."""


def read_manifest(folder: Path) -> Manifest:
    try:
        data = (folder / MANIFEST).read_bytes()
    except OSError as error:
        if (folder / WORK).is_dir():
            raise InputError(
                f"mining {folder} did not finish; run the same command again to resume"
            ) from error
        raise InputError(
            f"{folder} is not a data set ({MANIFEST}: {error.strerror}); "
            "make one with `patchexplainer mine`"
        ) from error
    try:
        version = _Versioned.model_validate_json(data).version
        if version > FORMAT_VERSION:
            raise InputError(
                f"the data set {folder} has format {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade PatchExplainer"
            )
        return Manifest.model_validate_json(data)
    except ValidationError as error:
        raise damaged(folder, f"{MANIFEST}: {first_fault(error)}") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, manifest.model_dump_json(indent=1).encode())


def write_whole(path: Path, data: bytes) -> None:
    """After a crash, the file is either whole or as it was before."""
    temporary = path.with_name(f"{path.name}.{os.getpid()}.partial")
    with temporary.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    temporary.replace(path)


def damaged(folder: Path, cause: str) -> Damaged:
    return Damaged(f"the data set {folder} is damaged ({cause}); mine it again with --overwrite")


def first_fault(error: ValidationError) -> str:
    fault = error.errors(include_input=False)[0]
    return f"{'.'.join(map(str, fault['loc']))} {fault['msg'].lower()}".strip()
