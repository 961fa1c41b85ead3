"""Dockerfiles. The commands of one `RUN` are told apart where each has its own line."""

import shlex
from collections.abc import Iterator

from patchexplainer.model.context.edits.formats.scripts import (
    Script,
    continued_lines,
    holder,
    joined,
    named,
)
from patchexplainer.model.context.edits.formats.texts import Text, unquoted
from patchexplainer.model.context.edits.formats.tree import Entry
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

_VARIABLES = {"ENV": "environment variable", "ARG": "build argument", "LABEL": "label"}
_SETTINGS = ("USER", "WORKDIR", "CMD", "ENTRYPOINT", "HEALTHCHECK", "SHELL", "STOPSIGNAL")

Lines = list[tuple[int, str]]


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-"), Text(file, "+")
    sides = [_stages(text, budget) for text in (old, new)]
    # A stage that only gains or loses its name is still the same stage.
    is_single = all(len(stages) <= 2 for stages in sides)
    before, after = (_root(stages, is_single) for stages in sides)
    return Script(file, old, new).edits(before, after, budget)


def _root(stages: list[tuple[str, list[Entry]]], is_single: bool) -> Entry:
    entries: list[Entry] = []
    for name, body in stages:
        if name and not is_single:
            entries.append(holder("stage", name, (body[0].first, body[-1].last), body))
        else:
            entries += body
    return holder("", "", (0, 0), entries)


def _stages(text: Text, budget: Budget) -> list[tuple[str, list[Entry]]]:
    """What comes before the first `FROM`, then each stage under its name, if it has one."""
    stages: list[tuple[str, list[Entry]]] = [("", [])]
    heredoc = ""
    for lines in continued_lines(text):
        budget.check()
        span, line = joined(lines)
        keyword, *words = line.split() or [""]
        keyword, body = keyword.upper(), stages[-1][1]
        if heredoc:
            heredoc = "" if line == heredoc else heredoc
            body += [named("line", "", span, line)] if heredoc else []
        elif keyword == "FROM" and (plain := [word for word in words if word[:2] != "--"]):
            stages.append(("".join(plain[2:3]), [named("base image", "FROM", span, plain[0])]))
        elif keyword in _VARIABLES:
            body += _variables(_VARIABLES[keyword], lines)
        elif keyword in _SETTINGS:
            body.append(named("setting", keyword, span, " ".join(words)))
        else:
            body += _commands(lines)
            opened = (word.lstrip("<-") for word in words if word.startswith("<<"))
            heredoc = unquoted(next(opened, ""))
    return stages


def _variables(noun: str, lines: Lines) -> Iterator[Entry]:
    span, line = joined(lines)
    _, *words = line.split()
    if words and "=" not in words[0] and noun != "build argument":
        yield named(noun, words[0], span, " ".join(words[1:]))
        return
    lexer = shlex.shlex("\n".join(text for _, text in lines)[:20_000], posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    place = 0
    for pair in [*lexer][1:]:
        name, _, value = pair.partition("=")
        holding = (n for n in range(place, len(lines)) if f"{name}=" in lines[n][1])
        place = next(holding, place)
        yield named(noun, name, (lines[place][0], lines[place][0]), value)


def _commands(lines: Lines) -> Iterator[Entry]:
    start = 0
    for end, (_, line) in enumerate(lines, 1):
        following = lines[end][1].lstrip() if end < len(lines) else "&&"
        if line.rstrip().endswith(("&&", ";")) or following.startswith("&&"):
            span, command = joined(lines[start:end])
            command = command.removeprefix("RUN ").removeprefix("&&").removesuffix("&&")
            yield named("command", "", span, command.removesuffix(";"))
            start = end
