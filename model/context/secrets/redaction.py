"""Applies the secret patterns to every text on its way into a Context."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from patchexplainer.model.context.secrets import redact
from patchexplainer.model.context.secrets.assignments import Syntax
from patchexplainer.model.context.secrets.looks import REDACTED, REDACTED_NEW
from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.context.syntax.trees import first_row
from patchexplainer.model.records import (
    Commit,
    Fact,
    FileChange,
    FileContext,
    History,
    Hunk,
    Line,
    PathHistory,
    Words,
)

_SETTINGS = re.compile(
    r"(?:\.(?:ya?ml|ini|cfg|cnf|conf|config|properties|service|env)|/\.\w+rc"
    r"|/(?:\.?env|credentials))(?:\.[a-z]+)?$"
)


def syntax_of(path: str) -> Syntax:
    return "code" if language_of(path) else "settings" if _SETTINGS.search(f"/{path}") else "text"


def clean_code(file: FileChange, rows: Sequence[int]) -> tuple[tuple[Hunk, ...], tuple[Line, ...]]:
    """The file's hunks, and the given rows of its old text."""
    clean = partial(redact, syntax=syntax_of(file.path))
    wholes = {"-": _without_keys(file.before, clean), "+": _without_keys(file.after, clean)}
    lines = (wholes["-"] or (file.before or "").split("\n")) if rows else []
    related = tuple(Line(row + 1, clean(lines[row].rstrip("\r"))) for row in rows)
    hunks = tuple(_clean_hunk(hunk, clean, wholes) for hunk in file.hunks)
    return _with_clean_names(hunks), related


def clean_file(file: FileContext, clean: Callable[[str], str]) -> FileContext:
    """A further pass over a file's code."""
    return replace(
        file,
        hunks=tuple(_clean_hunk(hunk, clean) for hunk in file.hunks),
        related=tuple(replace(line, text=clean(line.text)) for line in file.related),
    )


def _clean_hunk(
    hunk: Hunk, clean: Callable[[str], str], wholes: Mapping[str, list[str]] | None = None
) -> Hunk:
    """Each side is cleaned as the text that it is, so a secret may span lines.

    `wholes` has a side's whole file, already cleaned, where the hunk alone would not do.
    """
    lines = list(hunk.lines)
    for mark in "-+":
        whole = wholes[mark] if wholes else []
        if not whole and not any(line[:1] == mark for line in lines):
            continue
        places = [place for place, line in enumerate(lines) if line[:1] in (" ", mark)]
        start = first_row(hunk, mark)
        texts = whole[start : start + len(places)] or clean(
            "\n".join(lines[place][1:] for place in places)
        ).split("\n")
        for place, text in zip(places, texts, strict=False):
            if text.rstrip("\r") != lines[place][1:].rstrip("\r"):
                lines[place] = lines[place][:1] + text.rstrip("\r")
    return replace(hunk, heading=clean(hunk.heading), lines=_told_apart(hunk.lines, lines))


def _told_apart(originals: tuple[str, ...], lines: list[str]) -> tuple[str, ...]:
    """Where only a hidden value changed, the added line's placeholder says so."""
    pairs = [(old, new) for old, new in zip(originals, lines, strict=True) if old[:1] == "-"]
    were, read = ({pair[side][1:].strip() for pair in pairs} for side in (0, 1))
    return tuple(
        line.replace(REDACTED, REDACTED_NEW)
        if line[:1] == "+" and line[1:].strip() in read and original[1:].strip() not in were
        else line
        for original, line in zip(originals, lines, strict=True)
    )


def _with_clean_names(hunks: tuple[Hunk, ...]) -> tuple[Hunk, ...]:
    names = tuple({name for hunk in hunks for name in hunk.within})
    cleaned = dict(zip(names, clean_all(names), strict=True))
    return tuple(replace(h, within=tuple(cleaned[name] for name in h.within)) for h in hunks)


def clean_fact(fact: Fact) -> Fact:
    path, name, owner, old, new = clean_all((fact.path, fact.name, fact.owner, fact.old, fact.new))
    return replace(fact, path=path, name=name, owner=owner, old=old, new=new)


def clean_words(words: Words, clean: Callable[[str], str]) -> Words:
    commits = tuple(_clean_commit(commit, clean) for commit in words.commits)
    issue = words.issue and replace(
        words.issue, title=clean(words.issue.title), body=clean(words.issue.body)
    )
    title, body, branch = clean(words.title), clean(words.body), clean(words.branch)
    # A name that redaction took from the messages may be the secret itself.
    told = "\n".join([title, body, *(f"{commit.subject}\n{commit.body}" for commit in commits)])
    commits = tuple(replace(c, undoes=tuple(n for n in c.undoes if n in told)) for c in commits)
    return Words(commits, title, body, branch, issue, clean(words.head), clean(words.base))


def _clean_commit(commit: Commit, clean: Callable[[str], str]) -> Commit:
    subject, body = clean(commit.subject), clean(commit.body)
    paths = clean_all(tuple(file.path for file in commit.files))
    files = tuple(replace(f, path=path) for f, path in zip(commit.files, paths, strict=True))
    lost = tuple(name for name in commit.lost if name in subject or name in body)
    return replace(commit, subject=subject, body=body, files=files, lost=lost)


def clean_history(history: History) -> History:
    titles = (history.author, history.files, history.recent, history.descriptions)
    author, files, recent, descriptions = map(clean_all, titles)
    paths = tuple(PathHistory(redact(p.path), clean_all(p.prefixes)) for p in history.paths)
    return History(author, files, recent, descriptions, paths)


def clean_all(texts: tuple[str, ...]) -> tuple[str, ...]:
    # Nearly all texts are clean, and one pass over the lot shows that.
    joined = "\n".join(texts)
    return texts if redact(joined) == joined else tuple(map(redact, texts))


def _without_keys(text: str | None, clean: Callable[[str], str]) -> list[str]:
    """The redacted lines of a file that holds a key, whose first line a hunk may not show."""
    return clean(text).split("\n") if text and "PRIVATE KEY" in text else []
