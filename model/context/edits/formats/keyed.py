"""Tells the differences between two keyed trees as edits. A dialect knows what the keys mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from patchexplainer.model.context.edits.formats.leftovers import with_leftovers
from patchexplainer.model.context.edits.formats.passages import SCRIPTS, is_passage, passage
from patchexplainer.model.context.edits.formats.texts import (
    Text,
    action_of,
    first_sentence,
    is_shipped,
    quoted_change,
    short,
    unquoted,
)
from patchexplainer.model.context.edits.formats.tree import Difference, Entry, differences, spelled
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, EditKind, FileChange, Span

MAX_THINGS, MAX_KEYS = 12, 5  # told of a file that is wholly new or deleted
_CHART_CHANGELOG = "artifacthub.io/changes"

Trail = Sequence[Entry]  # from the root down


@dataclass(frozen=True, slots=True)
class Thing:
    """An entry that is told by its name, and is the owner of the edits inside it."""

    what: str
    name: str
    kind: EditKind = "definition"
    public: bool = False


class Dialect:
    """Plain settings. A subclass names the things of its format, and says what breaks users."""

    between = ": "  # a key and its value
    spaces_matter = True  # inside a value of several lines
    complete = True  # the tree holds all that the file means

    def __init__(self, file: FileChange, old: Text, new: Text) -> None:
        self.file, self.old, self.new = file, old, new
        self.is_shipped = is_shipped(file.path)

    def thing(self, trail: Trail) -> Thing | None:
        """What the last entry of the trail is, if more than a setting."""
        return None

    def is_notable(self, entry: Entry) -> bool:
        """Whether a top-level key says something of a new file that defines nothing."""
        return bool(entry.key)

    def refined(self, edit: Edit, difference: Difference) -> Edit:
        return edit

    def edits(self, old: Entry, new: Entry, budget: Budget) -> list[Edit]:
        if self.file.status in ("added", "deleted"):
            found = [*islice(self._top_level(old, new), MAX_THINGS)]
            return [replace(edit, breaking=False) for each in found for edit in self._told(each)]
        edits: list[Edit] = []
        for guards, group in groupby(differences(old, new, budget), key=_changed_guards):
            if guards:
                edits.append(self._guarded([*group]))
                continue
            for difference in group:
                budget.check()
                edits += self._told(difference)
        edits = _with_rewritten_keys(_without_moved_guards(edits))
        return [*with_leftovers(self.file, self.old, self.new, edits, complete=self.complete)]

    def _top_level(self, old: Entry, new: Entry) -> Iterator[Difference]:
        is_new = self.file.status == "added"
        root = new if is_new else old
        top: list[tuple[Entry, ...]] = [(root, child) for child in root.children]
        inner = [(*trail, child) for trail in top for child in trail[-1].children]
        things = [*filter(self.thing, top)] or [*filter(self.thing, inner)]
        for *parents, entry in (
            things or [trail for trail in top if self.is_notable(trail[-1])][:MAX_KEYS]
        ):
            sides = (None, entry) if is_new else (entry, None)
            yield Difference("added" if is_new else "removed", tuple(parents), *sides)

    def place(self, trail: Trail) -> tuple[Thing | None, str]:
        """The innermost thing around the trail's last entry, and the path from there to it."""
        for end in range(len(trail) - 1, 1, -1):
            if thing := self.thing(trail[:end]):
                return thing, key_path(trail[end:])
        return None, key_path(trail[1:])

    def _told(self, difference: Difference) -> Iterator[Edit]:
        old, new, how = difference.old, difference.new, difference.how
        owner, name = self.place(difference.trail)
        base = Edit("setting", "changed", self.file.path, name, "setting")
        base = replace(base, owner=owner.name if owner else "", public=bool(owner and owner.public))
        if not (old and new):
            yield self.refined(self._whole(base, difference), difference)
            return
        base = replace(base, old_lines=_span(old), new_lines=_span(new))
        if how == "reordered":
            yield replace(base, kind="other", name="", what="")
        elif how == "renamed":
            yield self.refined(self._renamed(base, difference, old, new), difference)
        else:
            for edit in self._changed(base, difference, old, new):
                yield self.refined(edit, difference)

    def _whole(self, edit: Edit, difference: Difference) -> Edit:
        entry, value = difference.entry, spelled(difference.entry, self.between)
        edit = replace(edit, note=first_sentence(entry.text("description")))
        if thing := self.thing(difference.trail):
            edit = replace(edit, kind=thing.kind, name=thing.name, what=thing.what)
            edit = replace(edit, public=thing.public and self.is_shipped)
            value = spelled(
                entry if entry.shape == "scalar" else entry.get("default"), self.between
            )
        elif not entry.key:
            name = edit.name.rpartition("[")[0] if entry.children else edit.name
            value = short(entry.label) or value
            if difference.parents[-1].shape != "list" or entry.noun in ("output", "command"):
                edit = replace(edit, kind="statement", name=name, what="line")
            else:
                owner = edit.owner if name else ""
                edit = replace(edit, kind="entry", name=name or edit.owner, what="", owner=owner)
        if difference.new:
            return self._placed(replace(edit, action="added", new=value), difference)
        return self._placed(replace(edit, action="removed", old=value), difference)

    def _placed(self, edit: Edit, difference: Difference) -> Edit:
        """With the lines, the comment and the condition that come or go with an entry."""
        entry, text = difference.entry, self.new if difference.new else self.old
        holders = difference.old_parent, difference.parents[-1]
        if holders[0] and all(each and 0 < each.first == each.last for each in holders):
            return replace(edit, old_lines=_span(holders[0]), new_lines=_span(holders[1]))
        lines = entry.first, entry.last
        # A comment above a list item is about more than the item's first key.
        if not (entry.key and text.line(entry.first).lstrip().startswith("- ")):
            lines = text.with_comments(*lines)
            edit = replace(edit, note=edit.note or text.note(entry.first))
        guards = [guard for guard in entry.guards if guard.lines[0] in text.changed]
        if len(guards) == 1 and guards[0].keyword in ("if", "with"):
            edit = replace(edit, condition=short(guards[0].condition))
        claimed = (lines, *spans(number for guard in guards for number in guard.lines))
        return (
            replace(edit, new_lines=claimed) if difference.new else replace(edit, old_lines=claimed)
        )

    def _renamed(self, edit: Edit, difference: Difference, old: Entry, new: Entry) -> Edit:
        before = (*difference.parents, old)
        edit = replace(edit, action="renamed", old=self.place(before)[1])
        if (was := self.thing(before)) and (thing := self.thing(difference.trail)):
            edit = replace(edit, kind=thing.kind, name=thing.name, what=thing.what, old=was.name)
            edit = replace(edit, public=was.public and self.is_shipped)
        return replace(edit, old_lines=spans([old.first]), new_lines=spans([new.first]))

    def _changed(self, edit: Edit, found: Difference, old: Entry, new: Entry) -> Iterator[Edit]:
        thing = self.thing(found.parents) if len(found.parents) > 1 else None
        if thing and new.key == "name" and thing.name == unquoted(new.value):
            holder = self.place(found.parents)[0]
            edit = replace(edit, kind=thing.kind, action="renamed", name=thing.name)
            owner = holder.name if holder else ""
            yield replace(edit, what=thing.what, owner=owner, old=unquoted(old.value))
        elif thing and new.key == "description" and old.value and new.value:
            action, before, after = quoted_change(unquoted(old.value), unquoted(new.value))
            yield Edit("comment", action, edit.path, owner=edit.owner, old=before, new=after,
                       old_lines=edit.old_lines, new_lines=edit.new_lines)  # fmt: skip
        elif is_passage(found) and new.key != _CHART_CHANGELOG:
            is_script = new.key in SCRIPTS
            edit = replace(edit, what="command" if is_script else "line")
            edit = replace(edit, name="" if is_script and edit.owner else edit.name)
            yield from passage(edit, self.old, self.new, spaces_matter=self.spaces_matter)
        else:
            before, after = spelled(old, self.between), spelled(new, self.between)
            is_clear = before and after and before != after
            edit = edit if edit.name else replace(edit, kind="statement", what="line")
            yield replace(edit, old=before if is_clear else "", new=after if is_clear else "")

    def _guarded(self, group: list[Difference]) -> Edit:
        """Entries that were there already, under other conditions."""
        old, new = group[0].old, group[0].new
        assert old and new
        gone = [guard for guard in old.guards if guard[:2] not in new.conditions]
        come = [guard for guard in new.guards if guard[:2] not in old.conditions]
        owner, name = self.place(group[0].trail)
        thing = self.thing(group[0].trail)
        name = thing.name if thing else name if new.key else short(new.label or new.value)
        edit = Edit(
            "other",
            action_of(gone, come),
            self.file.path,
            owner=owner.name if owner else "",
            old_lines=spans(number for guard in gone for number in guard.lines),
            new_lines=spans(number for guard in come for number in guard.lines),
        )
        if max(len(gone), len(come)) != 1 or {g.keyword for g in gone + come} - {"if", "with"}:
            return edit
        name = name if len(group) == 1 and "{{" not in name else ""
        if gone and come:
            before, after = short(gone[0].condition), short(come[0].condition)
            forms = (before, after) if before and after and before != after else ("", "")
            edit = replace(edit, owner=name) if thing and name else edit
            return replace(edit, kind="condition", old=forms[0], new=forms[1])
        condition = short((gone or come)[0].condition)
        edit = replace(edit, kind="guard", what="runs", condition=condition)
        return replace(edit, old=name if gone else "", new=name if come else "")


def key_path(trail: Trail) -> str:
    """Such as `spec.containers[server].image`."""
    path = ""
    for entry in trail:
        if entry.key:
            path += f".{entry.key}" if path else entry.key
        elif path and entry.children:
            label = entry.label
            path += f"[{label}]" if len(label) <= 40 and {*label}.isdisjoint("{[") else "[]"
    return path


def _without_moved_guards(edits: list[Edit]) -> list[Edit]:
    """A condition that leaves some entries for others is neither new nor gone."""
    guards = {(edit.action, edit.condition) for edit in edits if edit.kind == "guard"}
    moved = {test for action, test in guards if action == "added" and ("removed", test) in guards}
    return [
        replace(edit, kind="other", action="changed", what="", old="", new="", condition="")
        if edit.kind == "guard" and edit.condition in moved
        else edit
        for edit in edits
    ]


def _changed_guards(difference: Difference) -> object:
    if difference.how != "guarded" or not (difference.old and difference.new):
        return None
    before, after = difference.old.conditions, difference.new.conditions
    return id(difference.parents), set(before) ^ set(after)


def _span(entry: Entry) -> tuple[Span, ...]:
    return ((entry.first, entry.last),)


def _with_rewritten_keys(edits: list[Edit]) -> list[Edit]:
    """A key that goes and comes again in another form, as a block made dynamic, has changed."""
    gone, come = (
        {(e.owner, e.name): e for e in edits if (e.kind, e.action) == ("setting", action)}
        for action in ("removed", "added")
    )
    pairs = {come[key]: gone[key] for key in gone.keys() & come.keys() if "[]" not in key[1]}
    replaced = set(pairs.values())
    return [
        replace(edit, action="changed", old=pairs[edit].old, old_lines=pairs[edit].old_lines)
        if edit in pairs
        else edit
        for edit in edits
        if edit not in replaced
    ]
