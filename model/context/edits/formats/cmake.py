"""CMake, from the tokens of Pygments: a file is a list of `command(arguments)`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pygments.lexers.make import CMakeLexer
from pygments.token import Comment, Error, Name, Punctuation, String

from patchexplainer.model.context.edits.formats.defaults import changes_default
from patchexplainer.model.context.edits.formats.scripts import Script, holder, named
from patchexplainer.model.context.edits.formats.texts import Text
from patchexplainer.model.context.edits.formats.tree import MAX_DEPTH, Difference, Entry, Guard
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

_TARGETS = ("add_library", "add_executable", "add_custom_target")


@dataclass(frozen=True, slots=True)
class _Call:
    spelling: str
    arguments: tuple[tuple[int, str], ...]  # each with its line
    lines: tuple[int, int]

    @property
    def name(self) -> str:
        return self.spelling.lower()

    def words(self, start: int = 0) -> str:
        return " ".join(word for _, word in self.arguments[start:])


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-"), Text(file, "+")
    before, after = (holder("", "", (0, 0), _body(_calls(text, budget))[0]) for text in (old, new))
    return _CMake(file, old, new).edits(before, after, budget)


class _CMake(Script):
    complete = True

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        edit, entry = super().refined(edit, difference), difference.entry
        if edit.kind == "definition" and edit.public and edit.action != "added":
            # An option can be declared in several branches, or go on as a cache variable.
            name = difference.old.key if difference.old else ""
            return replace(edit, breaking=name not in self.new.whole)
        is_default = edit.public and self.is_shipped and entry.key == "default"
        is_changed = changes_default(edit.owner, difference.old, difference.new)
        return replace(edit, breaking=is_default and is_changed)


def _calls(text: Text, budget: Budget) -> Iterator[_Call]:
    name, first, line, depth, is_apart = "", 0, 1, 0, True
    arguments: list[tuple[int, str]] = []
    for _, kind, token in CMakeLexer().get_tokens_unprocessed(text.whole):
        budget.check()
        step = (token == "(") - (token == ")") if kind in Punctuation else 0
        depth += step
        if kind in Name.Builtin and not depth:
            name, first, arguments = token, line, []
        elif step < 0 and not depth:
            yield _Call(name, tuple(arguments), (first, line))
        elif kind in Comment or (token.isspace() and kind not in String) or step == depth == 1:
            is_apart = True
        elif depth:
            start, word = (line, "") if is_apart else arguments.pop()
            arguments.append((start, word + token))
            is_apart = False
        elif kind in Error:
            raise ValueError("not CMake")
        line += token.count("\n")


def _body(calls: Iterator[_Call]) -> tuple[list[Entry], int]:
    """The entries up to the end of a function or of the file, and the line of that end."""
    entries: list[Entry] = []
    guards: list[Guard] = []
    for call in calls:
        lines = [*range(call.lines[0], call.lines[1] + 1)]
        if call.name in ("endfunction", "endmacro"):
            return entries, call.lines[1]
        if call.name in ("if", "foreach", "while"):
            guards.append(Guard(call.name, call.words(), lines))
        elif call.name in ("else", "elseif", "endif", "endforeach", "endwhile") and guards:
            guards.pop().lines.extend(lines)
            guards += [Guard("else", call.words(), lines)] * call.name.startswith("else")
        elif call.name in ("function", "macro") and call.arguments:
            body, last = _body(calls)
            body[:0] = [named("parameter", "", (n, n), word) for n, word in call.arguments[1:]]
            entries.append(holder(call.name, call.arguments[0][1], (lines[0], last), body, guards))
        else:
            entries.append(_entry(call)._replace(guards=tuple(guards)))
        if len(guards) > MAX_DEPTH:
            raise ValueError("nested too deeply")
    return entries, entries[-1].last if entries else 0


def _entry(call: _Call) -> Entry:
    key = call.arguments[0][1] if call.arguments else ""
    items = [named("", "", (line, line), word) for line, word in call.arguments[1:]]
    if call.name in ("option", "cmake_dependent_option") and items:
        keys = ("description", "default", "depends", "otherwise")
        parts = [item._replace(key=name) for name, item in zip(keys, items, strict=False)]
        return holder("CMake option", key, call.lines, parts)
    if call.name in _TARGETS and key:
        return holder("target", key, call.lines, items)
    is_list = len({item.first for item in items}) > 2 and "CACHE" not in call.words(1)
    if call.name == "set" and is_list:
        return holder("variable", key, call.lines, items)
    if call.name == "set" and items:
        return named("variable", key, call.lines, call.words(1))
    command = named("command", "", call.lines, f"{call.spelling}({call.words()})")
    return command._replace(content=hash((call.name, call.words())))
