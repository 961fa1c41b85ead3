"""The small parts of a sentence, as safe Markdown: names, lists, places and notes."""

from collections.abc import Iterable
from posixpath import basename, dirname

from patchexplainer.model.context.secrets.quoting import has_hidden_value
from patchexplainer.model.records import Edit
from patchexplainer.model.text.safe import code, prose
from patchexplainer.model.text.sentences import gives_reason, news
from patchexplainer.model.text.verbs import infinitive, predicate
from patchexplainer.model.writers.builtin.description.points import Point
from patchexplainer.model.writers.grammar import plural

VERBS = {"added": "Adds", "removed": "Removes"}
_NAMED_KINDS = ("file", "definition", "setting", "schema", "section")
_MOST_LISTED = 5
_LONGEST_PATH = 50
_LONGEST_NOTE = 200


def series(items: Iterable[str], most: int = _MOST_LISTED, joint: str = "and") -> str:
    """`a, b and c`, or `a, b and others`. Some may not have been read, so none are counted."""
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most:
        distinct = [*distinct[: most - 1], "others"]
    return f" {joint} ".join(filter(None, [", ".join(distinct[:-1]), distinct[-1]]))


def named(noun: str, items: Iterable[str]) -> str:
    """`the option a`, or `the options a and b`."""
    distinct = list(dict.fromkeys(items))
    if not noun:
        return series(distinct)
    return f"the {noun if len(distinct) == 1 else plural(noun)} {series(distinct)}"


def path(whole: str) -> str:
    """A path, or as much of its end as is pleasant to read."""
    end = f"{basename(dirname(whole))}/{basename(whole)}".lstrip("/")
    return code(whole if len(whole) <= _LONGEST_PATH else end)


def files(point: Point) -> str:
    return series((path(edit.path) for edit in point.edits), 3)


def places(point: Point) -> str:
    """The definitions that hold the edits, or else their files."""
    owners = {edit.owner for edit in point.edits}
    if len(point.places) > 1 and len(owners) == 1 and point.first.owner:  # namesakes
        return f"{_place(point.first)} of {files(point)}"
    return series(map(_place, point.edits), 3)


def _place(edit: Edit) -> str:
    if not is_shown(edit.owner):
        return path(edit.path)
    if " " in edit.owner:  # a task's or a section's name
        return quoted(edit.owner)
    return code(".".join(edit.owner.split(".")[-2:]))


def at(point: Point, joint: str = "in") -> str:
    """` in <place>`, unless the sentence before has said where."""
    return "" if point.follows else f" {joint} {places(point)}"


def quoted(text: str) -> str:
    """People's words in quotation marks; as code if they hold markup, which reads badly escaped."""
    return f"“{text}”" if prose(f"({text})") == f"({text})" else code(text.replace("`", ""))


def is_shown(value: str) -> bool:
    return bool(value) and not has_hidden_value(value)


def change(subject: str, edit: Edit) -> str:
    if is_shown(edit.old) and is_shown(edit.new):
        return f"Changes {subject} from {code(edit.old)} to {code(edit.new)}"
    if is_shown(edit.new):
        return f"Sets {subject} to {code(edit.new)}"
    return f"Changes the value of {subject}"


def when(edit: Edit) -> str:
    return f" when {code(edit.condition)}" if edit.condition else ""


def explanation(point: Point) -> str:
    """The note on its edits, as the end of a sentence: `, which evicts old entries`."""
    edit = max(point.edits, key=lambda each: bool(each.note))
    note, is_named = edit.note.rstrip(" .:"), edit.kind in _NAMED_KINDS
    # An interface's note holds for its implementations. A remark on code holds only where it is.
    is_shared = all(e.name == edit.name and (is_named or e.note == edit.note) for e in point.edits)
    is_sentence = note[:1].isalpha() and len(note) <= _LONGEST_NOTE and is_shown(note)
    if not (is_shared and is_sentence) or news(note, f"{edit.name} {edit.new}") < 2:
        return ""
    if edit.kind == "definition" and note.startswith(f"{edit.name} "):  # as Go has it
        return f", which {prose(note.removeprefix(edit.name))}"
    opened = note[0].upper() + note[1:]
    if told := predicate(opened):
        return f", which {prose(told)}"
    # A section's first sentence instructs its reader. It is not the purpose of adding it.
    if edit.kind != "section" and (told := infinitive(opened)):
        return f", {prose(told)}"
    describes = is_named and edit.action == "added"
    return f": {prose(note)}" if ": " not in note and (describes or gives_reason(note)) else ""
