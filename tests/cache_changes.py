"""Contexts built from texts, through the real diff reader and analysis."""

import difflib
from dataclasses import replace

from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.diff.parse import read_hunks
from patchexplainer.model.records import Commit, FileChange, History, Snapshot, Words

CACHE = "def lookup(cache, key):\n    entry = cache.get(key)\n    return entry\n"
EVICT = "\n\ndef evict_expired(cache, now):\n    cache.prune(now)\n"
ADDS_EVICT = {"store/cache.py": (CACHE, CACHE + EVICT)}
REMOVES_EVICT = {"store/cache.py": (CACHE + EVICT, CACHE)}


def change(files=ADDS_EVICT, *, commits=(), merged=(), **words):
    """`files` maps a path to its text before and after; None means that it is absent."""
    changed = []
    for path, (before, after) in files.items():
        lines = difflib.unified_diff(*((text or "").splitlines(True) for text in (before, after)))
        status = "added" if before is None else "deleted" if after is None else "modified"
        hunks = read_hunks("".join(list(lines)[2:]))
        changed.append(FileChange(path, status, hunks=hunks, before=before, after=after))
    own = tuple(Commit(each) if isinstance(each, str) else each for each in commits)
    context = build_context(Snapshot(tuple(changed), Words(own, **words)))
    return replace(context, history=History(files=tuple(merged[-6:]), recent=tuple(merged)))
