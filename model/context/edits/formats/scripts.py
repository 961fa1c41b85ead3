"""What shell scripts, Dockerfiles, Makefiles and CMake share: commands, variables and branches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.formats.keyed import Dialect, Thing, Trail
from patchexplainer.model.context.edits.formats.passages import is_passage, statement
from patchexplainer.model.context.edits.formats.texts import Text, short
from patchexplainer.model.context.edits.formats.tree import Difference, Entry, Guard, branch, leaf
from patchexplainer.model.records import Edit

_DEFINITIONS = ("function", "macro", "target", "stage", "CMake option")
_EXITS = {"exit": "exits", "return": "returns", "continue": "skips", "break": "stops"}


class Script(Dialect):
    """A reader gives each entry its noun: `command`, `variable`, a definition's or a setting's."""

    complete = spaces_matter = False

    def thing(self, trail: Trail) -> Thing | None:
        entry = trail[-1]
        if entry.noun not in _DEFINITIONS:
            return None
        return Thing(entry.noun, entry.key, public=entry.noun == "CMake option")

    def is_notable(self, entry: Entry) -> bool:
        return entry.noun == "base image"

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        entry = difference.entry
        if edit.kind == "definition":
            return _with_its_command(edit, entry) if entry.noun == "target" else edit
        if entry.noun == "command":
            if is_passage(difference):  # some of its lines
                return replace(edit, name="")
            edit = replace(edit, name="", what="command")
            old, new = (each.value if each else "" for each in (difference.old, difference.new))
            word, _, rest = (new or old).replace("(", " ").rstrip(") ").partition(" ")
            if edit.condition and word in _EXITS:
                forms = rest * bool(old), rest * bool(new)
                return replace(edit, kind="guard", what=_EXITS[word], old=forms[0], new=forms[1])
            return statement(edit, old, new)
        if edit.kind == "entry":
            return replace(edit, what=entry.noun)
        if edit.kind != "setting" or not entry.noun:
            return edit
        is_value = entry.noun == "variable" and edit.action != "renamed"
        return replace(edit, kind="value" if is_value else "setting", what=entry.noun)


def _with_its_command(edit: Edit, target: Entry) -> Edit:
    """A new target with a recipe of one line is told by that line."""
    recipe = [each for each in target.children if each.noun == "command"]
    is_plain = edit.action == "added" and len(recipe) == 1 and not recipe[0].guards
    return replace(edit, new=short(recipe[0].value.lstrip("@"))) if is_plain else edit


def named(
    noun: str, key: str, lines: tuple[int, int], value: str, guards: Sequence[Guard] = ()
) -> Entry:
    """A variable, a setting, or without a key a command."""
    value = " ".join(word for word in value.split() if word != "\\")
    return leaf(key, *lines, value)._replace(noun=noun, guards=tuple(guards))


def holder(
    noun: str, key: str, lines: tuple[int, int], body: Sequence[Entry], guards: Sequence[Guard] = ()
) -> Entry:
    return branch(key, *lines, "list", body)._replace(noun=noun, guards=tuple(guards))


def continued_lines(text: Text) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each instruction, without comments and the `\\` that joins them."""
    held: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.rstrip, text.lines), 1):
        if line and not line.lstrip().startswith("#"):
            held.append((number, line.removesuffix("\\")))
            if not line.endswith("\\"):
                yield held
                held = []
    if held:
        yield held


def joined(lines: Sequence[tuple[int, str]]) -> tuple[tuple[int, int], str]:
    return (lines[0][0], lines[-1][0]), " ".join(line.strip() for _, line in lines)
