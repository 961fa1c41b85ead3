"""How much of each commit is left in the final diff.

A commit's own lines are compared here and then dropped, so a secret that a later commit
removed never reaches a Context.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.records import MAX_COMMIT_FILES, Commit, CommitFile, FileChange, Words

NAME = re.compile(r"\d++(?:\.\d+)+|(?!v\d++\.\d)\w+")  # a word, or a version without its `v`
_MOST_LINES = 1_000  # of one file in one commit; GitHub leaves out much longer patches
_LONGEST_LINE = 300


def commit_files(files: Sequence[FileChange]) -> tuple[CommitFile, ...]:
    """One commit's diff, cut down to what `traced` needs."""
    if len(files) > MAX_COMMIT_FILES:
        return ()
    found = []
    for file in sorted(files, key=lambda file: file.path):
        lines = tuple(_changed(file))
        added = sum(line[0] == "+" for line in lines)
        shown = lines if len(lines) <= _MOST_LINES else ()
        found.append(CommitFile(file.path, added, len(lines) - added, shown))
    return tuple(found)


def traced(words: Words, files: Sequence[FileChange]) -> tuple[Commit, ...]:
    """The commits with `kept`, `lost` and `undoes` in place of their lines."""
    commits = words.commits
    if not any(commit.files for commit in commits):
        return commits
    final = {file.path: Counter(map(_key, _changed(file))) for file in files}
    anywhere = Counter(line for lines in final.values() for line in lines.elements())
    unread = {file.path for file in files if file.content == "unread"}
    names = {mark: _names(anywhere, mark) for mark in "+-"}
    names["+"] |= _names((line for f in files for h in f.hunks for line in h.lines), " ")

    def trace(file: CommitFile) -> CommitFile:
        if not file.lines or file.path in unread:
            return replace(file, lines=())
        # A later commit may have renamed the file.
        shared = Counter(map(_key, file.lines)) & final.get(file.path, anywhere)
        return replace(file, lines=(), kept=shared.total())

    return tuple(
        replace(c, files=tuple(map(trace, c.files)), lost=_lost(c, names, unread), undoes=undoes)
        for c, undoes in zip(commits, _undone(words), strict=True)
    )


def _names_told(words: Words) -> set[str]:
    messages = (f"{commit.subject}\n{commit.body}" for commit in words.commits)
    return set(NAME.findall("\n".join((words.title, words.body, *messages))))


def _undone(words: Words) -> Iterator[tuple[str, ...]]:
    """For each commit, the names that it brings back to as many uses as the base has."""
    told, gained = _names_told(words), Counter[str]()
    for commit in words.commits:
        lines = [line for file in commit.files for line in file.lines]
        own = Counter(filter(told.__contains__, _uses(lines, "+")))
        own.subtract(filter(told.__contains__, _uses(lines, "-")))
        gained.update(own)
        yield tuple(sorted(name for name, gain in own.items() if gain and not gained[name]))


def _lost(commit: Commit, final: dict[str, set[str]], unread: set[str]) -> tuple[str, ...]:
    """What it brought in and the final diff lacks, or took out and the final diff leaves."""
    lines = [line for file in commit.files if file.path not in unread for line in file.lines]
    added, removed = _names(lines, "+"), _names(lines, "-")
    lost = (added - removed - final["+"]) | (removed - added - final["-"])
    return tuple(sorted(lost.intersection(NAME.findall(f"{commit.subject}\n{commit.body}"))))


def _changed(file: FileChange) -> list[str]:
    lines = (line for hunk in file.hunks for line in hunk.lines)
    return [line[:_LONGEST_LINE] for line in lines if line[:1] in ("+", "-")]


def _key(line: str) -> str:
    """A line is still the same after a formatter has indented it."""
    return line[0] + line[1:].strip()


def _names(lines: Iterable[str], mark: str) -> set[str]:
    return set(_uses(lines, mark))


def _uses(lines: Iterable[str], mark: str) -> list[str]:
    return NAME.findall("\n".join(line[:_LONGEST_LINE] for line in lines if line[:1] == mark))
