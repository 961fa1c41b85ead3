"""A difference in its surroundings: all that a rule may ask about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import punctuation

from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.pieces import Piece, squeezed
from patchexplainer.model.context.syntax.definitions import DATA, Definition
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.context.syntax.trees import Version, marked
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Action, Edit, EditKind, FileChange

_SPACES = str.maketrans(dict.fromkeys(punctuation.replace("_", ""), " "))
_SEARCHED_BYTES = 50_000


def words_in(text: str) -> list[str]:
    return text.translate(_SPACES).split()


@dataclass(frozen=True, eq=False)
class Reading:
    """One file's differences."""

    change: FileChange
    scope: Scope
    differences: Sequence[Difference]

    @cached_property
    def shown(self) -> frozenset[str]:
        """The words of the diff. A quotation with any other word would be redacted."""
        lines = (line for hunk in self.change.hunks for line in hunk.lines)
        return frozenset(words_in(" ".join(lines)))

    @cached_property
    def gone(self) -> bytes:
        found = (d.old for d in self.differences if d.form not in ("wrapped", "reordered"))
        return b"\n".join(piece.key for pieces in found for piece in pieces)[:_SEARCHED_BYTES]

    @cached_property
    def come(self) -> bytes:
        found = (d.new for d in self.differences if d.form not in ("unwrapped", "reordered"))
        return b"\n".join(piece.key for pieces in found for piece in pieces)[:_SEARCHED_BYTES]

    @cached_property
    def removed_text(self) -> bytes:
        return squeezed(marked(self.change, "-")[:_SEARCHED_BYTES].encode(errors="replace"))

    @cached_property
    def data(self) -> dict[tuple[Version, int], Definition]:
        """The constants, variables and fields with changed rows, by the row of their name."""
        touched = (*self.scope.old, *self.scope.new)
        return {(each.version, each.name_row): each for each in touched if each.what in DATA}

    def edit_at(self, version: Version, rows: range, kind: EditKind, action: Action) -> Edit:
        """An edit that names the definition around the rows."""
        changed = version.changes(rows)
        holder = self.scope.at(version, changed[0]) if changed else None
        if holder is None:
            return Edit(kind, action, self.change.path)
        owner = ".".join((*holder.owners, holder.name))
        return Edit(kind, action, self.change.path, owner=owner, public=is_public(holder))


@dataclass(frozen=True, slots=True)
class Site:
    difference: Difference
    reading: Reading

    @property
    def action(self) -> Action:
        difference = self.difference
        return "removed" if not difference.new else "changed" if difference.old else "added"

    @property
    def lone(self) -> Piece | None:
        """The one piece that comes or goes. What goes in a rewrite may live on in another form."""
        difference = self.difference
        if len(difference.old) + len(difference.new) != 1:
            return None
        return None if difference.old and difference.form == "rewritten" else difference.pieces[0]

    def pairs(self) -> Iterator[tuple[Piece, Piece]]:
        """The old and new form of each piece around the difference, up to its statement."""
        difference = self.difference
        if len(difference.old) == len(difference.new) == 1:
            yield difference.old[0], difference.new[0]
        for new in difference.new_parent.outward():
            if new.role in ("block", "choice", "definition") or new.twin is None:
                return
            yield new.twin, new

    def is_elsewhere(self, piece: Piece) -> bool:
        """Whether code that comes here goes in another place of the file, or the reverse."""
        is_new = piece.version is self.reading.scope.parsed.new
        return piece.key in (self.reading.gone if is_new else self.reading.come)

    def other_version(self) -> bytes:
        """The enclosing definition, without layout, on the side that lacks the pieces."""
        difference = self.difference
        parent = difference.old_parent if difference.new else difference.new_parent
        holders = (piece for piece in parent.outward() if piece.role == "definition")
        holder = next(holders, None) or [*parent.outward()][-1]
        return holder.key if len(holder.key) <= _SEARCHED_BYTES else parent.key[:_SEARCHED_BYTES]

    def has_in_other_version(self, text: str) -> bool:
        return squeezed(text.encode()) in self.other_version()

    def shows(self, text: str) -> bool:
        return bool(text) and self.reading.shown.issuperset(words_in(text))

    def edit(
        self,
        kind: EditKind,
        action: Action | None = None,
        *,
        name: str = "",
        what: str = "",
        old: str = "",
        new: str = "",
        condition: str = "",
    ) -> Edit:
        difference, action = self.difference, action or self.action
        version, rows = difference.new_parent.version, difference.new_rows
        if not version.changes(rows):
            version, rows = difference.old_parent.version, difference.old_rows
        edit = self.reading.edit_at(version, rows, kind, action)
        return replace(edit, name=name, what=what, old=old, new=new, condition=condition)

    def one_sided(self, kind: EditKind, text: str, *, name: str = "", what: str = "") -> Edit:
        """An edit of something that only comes, or only goes."""
        old, new = ("", text) if self.difference.new else (text, "")
        return self.edit(kind, name=name, what=what, old=old, new=new)

    def two_sided(
        self, kind: EditKind, old: str, new: str, *, name: str = "", what: str = ""
    ) -> Edit | None:
        """An edit from one form to another, if both can be quoted."""
        if old == new or not (self.shows(old) and self.shows(new)):
            return None
        return self.edit(kind, "changed", name=name, what=what, old=old, new=new)
