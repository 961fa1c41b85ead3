"""What landed before a commit. One bounded cache serves a single change and a whole history."""

from __future__ import annotations

import sys
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from patchexplainer.model.context.style.history import (
    AUTHOR_TITLES,
    FILE_TITLES,
    RECENT_TITLES,
    usable_title,
)
from patchexplainer.model.context.style.merged_bodies import LONGEST_BODY
from patchexplainer.model.git.log import CHUNK, CommitSource, Landed, Logged, Person, read_chunk
from patchexplainer.model.records import Past, PastChange

WINDOW = 5_000  # landed changes that are searched for the author's titles and the files'
SHORT_WINDOW = 100
_CACHED_COMMITS = 4 * WINDOW
_FIRST_CHUNK = 16  # a base is often a few commits away from what is cached
_BORDER = "/\n"  # no path starts with a slash


@dataclass(frozen=True, slots=True)
class _Entry:
    change: PastChange
    keys: frozenset[str]  # its paths and their folders, and its author's name and address


class Timeline:
    def __init__(self, repository: CommitSource) -> None:
        self._repository, self.window = repository, WINDOW
        # For each commit: its first parent, and what it landed (None for a bot's or noise).
        self._links: OrderedDict[str, tuple[str, tuple[_Entry | None, ...]]] = OrderedDict()

    def past(self, base: str | None, author: Person, paths: Sequence[str]) -> Past:
        """The history up to and including the commit `base`."""
        own: dict[str, PastChange] = {}
        recent: dict[str, PastChange] = {}
        by_path: dict[str, dict[str, PastChange]] = {path: {} for path in paths}
        wanted = {path: (found, FILE_TITLES) for path, found in by_path.items()}
        wanted |= dict.fromkeys(_identities(author), (own, AUTHOR_TITLES))
        keys = set(wanted)
        for entry in filter(None, islice(self._entries(base or ""), self.window)):
            if len(recent) < RECENT_TITLES:
                recent.setdefault(entry.change.title, entry.change)
            elif not keys:
                break
            if not keys.isdisjoint(entry.keys):
                for key in keys & entry.keys:
                    found, limit = wanted[key]
                    if len(found) < limit:
                        found.setdefault(entry.change.title, entry.change)
                    if len(found) == limit:
                        keys.remove(key)
        lists = tuple(tuple(found.values()) for found in by_path.values())
        return Past(tuple(own.values()), lists, tuple(recent.values()))

    def _entries(self, commit: str) -> Iterator[_Entry | None]:
        links, size = self._links, _FIRST_CHUNK
        while commit:
            if commit not in links:
                self._load(commit, size)
                size = min(CHUNK, self.window)
            commit, entries = links[commit]
            yield from entries

    def _load(self, tip: str, size: int) -> None:
        while len(self._links) > _CACHED_COMMITS:
            self._links.popitem(last=False)
        chunk = read_chunk(self._repository, tip, size, self._links)
        titles = {
            landed.commit.id: (landed, title)
            for _, changes in chunk
            for landed in changes
            if (title := usable_title(PastChange(landed.landing.title, landed.author.name)))
        }
        paths = self._changed_paths([landed.commit for landed, _ in titles.values()])
        entries = {id: _entry(*titles[id], paths.get(id, [])) for id in titles}
        for commit, changes in chunk:
            own = tuple(entries.get(landed.commit.id) for landed in changes)
            self._links[commit.id] = (commit.parents[0] if commit.parents else "", own or (None,))

    def _changed_paths(self, commits: Sequence[Logged]) -> dict[str, list[str]]:
        # The oldest commit of a shallow clone would seem to have added every file.
        known = [c for c in commits if c.parents or not self._repository.is_cut_off(c.id)]
        request = "".join(f"{' '.join((c.id, *c.parents[:1]))}\n{_BORDER}" for c in known)
        options = ("-r", "-z", "--root", "--name-only", "--no-renames", "--no-commit-id")
        output = self._repository.run("diff-tree", "--stdin", *options, stdin=request.encode())
        # Each answer is NUL-ended paths, then the border, which git repeats.
        answers = f"\0{output.decode(errors='replace')}".replace(_BORDER, f"{_BORDER}\0")
        lists = answers.split(f"\0{_BORDER}")
        return {c.id: text.split("\0")[1:] for c, text in zip(known, lists, strict=False)}


def _entry(landed: Landed, title: str, paths: list[str]) -> _Entry:
    keys = set(_identities(landed.author))
    for path in paths:
        while path and path not in keys:
            keys.add(sys.intern(path))
            path = path.rpartition("/")[0]
    change = PastChange(title, sys.intern(landed.author.name), landed.landing.body[:LONGEST_BODY])
    return _Entry(change, frozenset(keys))


def _identities(person: Person) -> list[str]:
    """Either will do: a squash on GitHub often keeps the name and swaps the address."""
    return [sys.intern(f"/{text.casefold()}") for text in (person.name, person.email) if text]
