"""How much of a change each file is, and which prefixes went with those files before."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from posixpath import dirname

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.records import Context, FileContext, Role

_MOST_FILES = 200
# Tests and docs follow the code that they are about, and a lock file follows its manifest.
_WEIGHTS: dict[Role, float] = {"source": 1, "config": 0.7, "test": 0.2, "docs": 0.15}
_OTHER_WEIGHT = 0.02


def file_shares(context: Context) -> list[tuple[FileContext, float]]:
    """The shares add up to 1. They grow with the root of a file's changed lines."""
    files = context.files[:_MOST_FILES]
    sizes = [
        _WEIGHTS.get(f.role, _OTHER_WEIGHT) * math.sqrt(f.added + f.removed + 1) for f in files
    ]
    total = sum(sizes)
    return [(file, size / total) for file, size in zip(files, sizes, strict=True)]


def votes_of_paths(context: Context, read: Callable[[str], str]) -> dict[str, float]:
    """For each part of a prefix that `read` finds, its use on the changed paths, from 0 to 1."""
    history = context.history
    if not history.paths:  # as in data sets that were stored without them
        return votes(prefixes_of(history.files), read)
    on_path = {each.path: votes(each.prefixes, read) for each in history.paths}
    found: dict[str, float] = defaultdict(float)
    known = 0.0
    for file, share in file_shares(context):
        path = dirname(file.path) if file.status == "added" else file.old_path or file.path
        known += share * (path in on_path)
        for part, vote in on_path.get(path, {}).items():
            found[part] += share * vote
    return {part: vote / known for part, vote in found.items()}


def votes(prefixes: Iterable[str], read: Callable[[str], str]) -> dict[str, float]:
    """Each part's share of the prefixes, which come newest first. Newer ones count more."""
    found: dict[str, float] = defaultdict(float)
    for age, prefix in enumerate(prefixes):
        found[read(prefix)] += 1 / (6 + age)
    total = sum(found.values())
    return {part: vote / total for part, vote in found.items()}


def prefixes_of(titles: tuple[str, ...]) -> list[str]:
    """Newest first, from one of `History`'s lists."""
    return [split_title(title)[0] for title in reversed(titles)]
