"""Reads and writes data sets: a manifest, and shards of examples as gzipped JSON lines."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from patchexplainer.model.data.contents import (
    FORMAT_VERSION,
    MANIFEST,
    WORK,
    Manifest,
    Shard,
    SplitBy,
    damaged,
    first_fault,
    read_manifest,
    write_manifest,
    write_whole,
)
from patchexplainer.model.data.example import Example
from patchexplainer.model.data.splits import TEST_SHARE, split_by_project, split_by_time

SHARD_SIZE = 200

Split = Literal["train", "test"]


def is_dataset(path: str | Path) -> bool:
    return (Path(path) / MANIFEST).is_file() or (Path(path) / WORK / "plan.json").is_file()


def read_examples(path: str | Path, split: Split | None = None) -> Iterator[Example]:
    """Each repository's examples, newest first. Every file is checked before the first one."""
    folder = Path(path)
    manifest = read_manifest(folder)
    for shard in manifest.shards:
        if fault := shard_fault(folder, shard):
            raise damaged(folder, f"{shard.file} {fault}")
    return (example for shard in manifest.shards for example in read_shard(folder, shard, split))


def write_examples(
    path: str | Path,
    examples: Iterable[Example],
    split: SplitBy = "time",
    test_share: float = TEST_SHARE,
) -> Manifest:
    """A data set of examples from elsewhere: each repository's together, newest first."""
    folder = Path(path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    shards: list[Shard] = []
    for (name, private), group in groupby(examples, lambda e: (e.repository, e.private)):
        while batch := list(islice(group, SHARD_SIZE)):  # noqa: B031 (each pass reads on)
            shards.append(write_shard(folder, name, private, batch))
    manifest = Manifest(version=FORMAT_VERSION, shards=tuple(shards))
    return finish(folder, manifest, split, test_share)


def finish(folder: Path, manifest: Manifest, split: SplitBy, test_share: float) -> Manifest:
    """Mark the test split and write the manifest, which makes the shards a data set."""
    if split == "project":
        shards = split_by_project(manifest.shards, test_share)
    else:
        shards = split_by_time(manifest.shards, test_share, lambda shard: read_shard(folder, shard))
    manifest = manifest.model_copy(update={"split": split, "shards": shards})
    write_manifest(folder, manifest)
    return manifest


def write_shard(folder: Path, repository: str, private: bool, examples: Iterable[Example]) -> Shard:
    compressor = zlib.compressobj(3, wbits=31)  # gzip, with no name or date in its header
    data, count = bytearray(), 0
    for example in examples:
        data += compressor.compress(_codec().dump_json(example) + b"\n")
        count += 1
    data += compressor.flush()
    # Named by its content, a new shard never spoils the data set that it is to replace.
    digest = hashlib.sha256(data).hexdigest()
    file = f"{digest[:20]}.jsonl.gz"
    write_whole(folder / file, bytes(data))
    return Shard(file=file, repository=repository, private=private, examples=count, sha256=digest)


def shard_fault(folder: Path, shard: Shard) -> str:
    """What is wrong with a shard's file, if anything."""
    try:
        with (folder / shard.file).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return "" if digest == shard.sha256 else "does not match its checksum"


def read_shard(folder: Path, shard: Shard, split: Split | None = None) -> Iterator[Example]:
    start = shard.test if split == "train" else 0
    stop = shard.test if split == "test" else shard.examples
    if start >= stop:
        return
    try:
        with gzip.open(folder / shard.file) as file:
            for line in islice(file, start, stop):
                yield _codec().validate_json(line)
                start += 1
    except ValidationError as error:
        raise damaged(folder, f"{shard.file}, line {start + 1}: {first_fault(error)}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise damaged(folder, f"{shard.file}: {error}") from error
    if start < stop:
        raise damaged(folder, f"{shard.file} has fewer examples than {MANIFEST} lists")


@cache
def _codec() -> TypeAdapter[Example]:
    return TypeAdapter(Example)
