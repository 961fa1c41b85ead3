"""SQL. A new file is read as a migration, and an edited one as two versions of a schema."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.formats.leftovers import with_leftovers
from patchexplainer.model.context.edits.formats.passages import statement
from patchexplainer.model.context.edits.formats.sql_statements import Phrase, effects, statements
from patchexplainer.model.context.edits.formats.texts import Text, is_shipped, short
from patchexplainer.model.context.edits.formats.tree import (
    Difference,
    Entry,
    branch,
    differences,
    leaf,
)
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

MAX_EDITS = 200  # of a file, which may be a dump of data
_DOWN_MARKS = ("+goose down", "+migrate down", "migrate:down", "!downs", "//@undo", "down")
_DOWN_NAMES = ("down", "undo", "rollback", "revert")
_BOOKKEEPING = ("BEGIN", "COMMIT", "START", "END", "PRAGMA", "SET", "USE")


def read(file: FileChange, budget: Budget) -> list[Edit]:
    old, new = Text(file, "-", ("--",)), Text(file, "+", ("--",))
    if file.status == "deleted":
        return []
    before, after = (_forward(file.path, text) for text in (old, new))
    if file.status == "added":
        edits = _migration(file.path, [*statements("\n".join(after), budget)], budget)
        edits = [_with_comment(edit, new) for edit in edits]
        if len(after) < len(new.lines):
            down = ((len(after) + 1, len(new.lines)),)
            edits.append(Edit("statement", "added", file.path, what="rollback", new_lines=down))
    else:
        edits = [*with_leftovers(file, old, new, [*_edited(file.path, before, after, budget)])]
    return [replace(edit, breaking=edit.breaking and is_shipped(file.path)) for edit in edits]


def _forward(path: str, text: Text) -> list[str]:
    """The lines before the half of a migration that undoes it."""
    *folders, name = path.lower().removesuffix(".sql").split("/")
    last_word = name.replace("_", ".").replace("-", ".").rpartition(".")[2]
    is_undo = name[:1] == "u" and name[1:2].isdigit()
    if is_undo or {last_word, *folders[-1:]} & {*_DOWN_NAMES}:
        return []
    for row, line in enumerate(text.lines):
        is_comment = line.startswith(("--", "#"))
        if is_comment and line.strip("-# ").lower().removesuffix(" migration") in _DOWN_MARKS:
            return text.lines[:row]
    return text.lines


def _with_comment(edit: Edit, text: Text) -> Edit:
    first, last = edit.new_lines[0]
    return replace(
        edit, note=text.note(first), new_lines=((text.comment_above(first).start, last),)
    )


def _migration(path: str, phrases: Sequence[Phrase], budget: Budget) -> list[Edit]:
    """What is both made and dropped is rebuilt or temporary, and neither new nor gone."""
    steps: list[tuple[Edit, Phrase]] = []
    for phrase in phrases:
        budget.check()
        if phrase.at() not in _BOOKKEEPING:
            steps += [(edit, phrase) for edit in effects(phrase, path)]
    made, gone = {}, {}  # the last step that does so to each object
    for place, (edit, _) in enumerate(steps):
        if edit.kind == "schema" and edit.action in ("added", "renamed"):
            made[_key(edit, edit.name)] = place
        if edit.kind == "schema" and edit.action in ("removed", "renamed"):
            gone[_key(edit, edit.old or edit.name)] = place
    defaulted = {edit.new.partition(" SET DEFAULT")[0] for edit, _ in steps if not edit.breaking}
    both, told = made.keys() & gone.keys(), []
    for place, (edit, phrase) in enumerate(steps[:MAX_EDITS]):
        key = _key(edit, edit.name)
        if key in both and made[key] == place > gone[key]:
            # A script that sets up a database often drops each table first, in case it is there.
            is_setup = edit.what == "table" and edit.action == "added"
            edit = replace(edit, action="added" if is_setup else "changed", old="", breaking=False)
        elif edit.kind == "schema" and {key, _key(edit, edit.old)} & both:
            edit = Edit("statement", "added", path, what="statement", new_lines=edit.new_lines)
            edit = replace(edit, new=short(phrase.text))
        is_filled = edit.kind == "statement" and edit.new.removesuffix(" SET NOT NULL") in defaulted
        is_new_table = ("table", "", edit.owner.lower()) in made
        told.append(replace(edit, breaking=edit.breaking and not (is_new_table or is_filled)))
    return told


def _key(edit: Edit, name: str) -> tuple[str, str, str]:
    return edit.what, edit.owner.lower() * (edit.what == "column"), name.lower()


def _edited(path: str, before: list[str], after: list[str], budget: Budget) -> Iterator[Edit]:
    old, new = (
        branch(
            "", 0, 0, "map", [_entry(each, path) for each in statements("\n".join(side), budget)]
        )
        for side in (before, after)
    )
    found = [*differences(old, new, budget)][:MAX_EDITS]
    for difference in found:
        edit = _told(path, difference, budget)
        # A migration that is edited has not been released, as far as anyone can tell from here.
        yield replace(edit, breaking=edit.breaking and "migrat" not in path.lower())


def _entry(phrase: Phrase, path: str) -> Entry:
    made = effects(phrase, path)[0]
    if phrase.at() != "CREATE" or made.kind != "schema":
        return _leaf("", phrase)._replace(noun="statement")
    body = phrase.after(phrase.find("(", "AS"))
    if made.what != "table" or body.at() != "(":
        return _leaf(made.name, phrase)._replace(noun=made.what)
    members = [
        _leaf(part.name()[0], part)._replace(noun="column", content=_meaning(part.name()[1]))
        if part.is_column
        else _leaf("", part)._replace(noun="statement")
        for part in body.after(1).split()
    ]
    return branch(made.name, *phrase.lines, "map", members)._replace(noun="table")


def _leaf(key: str, phrase: Phrase) -> Entry:
    return leaf(key, *phrase.lines, phrase.text, _meaning(phrase))


def _meaning(phrase: Phrase) -> int:
    return hash(tuple(word.text for word in phrase.words))


def _told(path: str, difference: Difference, budget: Budget) -> Edit:
    old, new, entry = difference.old, difference.new, difference.entry
    edit = Edit("schema", "changed", path, entry.key, entry.noun, difference.parents[-1].key)
    old_lines, new_lines = (((each.first, each.last),) if each else () for each in (old, new))
    edit = replace(edit, old_lines=old_lines, new_lines=new_lines)
    is_reachable = entry.noun in ("table", "column", "view")
    if old and new and difference.how == "renamed":
        return replace(edit, action="renamed", old=old.key, breaking=is_reachable)
    if entry.noun == "statement":
        return statement(edit, old.value if old else "", new.value if new else "")
    was, now = (
        next(statements(each.value, budget)).name()[1]
        if each and each.noun == "column"
        else Phrase(())
        for each in (old, new)
    )
    is_stricter = now.is_required and not was.is_required
    edit = replace(edit, old=was.type, new=now.type, breaking=is_stricter)
    if not new:
        return replace(edit, action="removed", breaking=is_reachable)
    if not old:
        return replace(edit, action="added")
    if was.type == now.type:
        return replace(edit, old=short(was.text), new=short(now.text))
    return edit
