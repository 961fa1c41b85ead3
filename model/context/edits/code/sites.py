"""A difference in its surroundings: all that a rule may ask about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.moves import Moves
from patchexplainer.model.context.edits.code.parts import binding, quote, words_in
from patchexplainer.model.context.edits.code.pieces import Piece, squeezed
from patchexplainer.model.context.edits.lines import JOINING_WORDS
from patchexplainer.model.context.syntax.definitions import DATA, Definition
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.context.syntax.trees import Version, marked
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Action, Edit, EditKind, FileChange

_OPENING_BYTES = 30


def _outermost_name(piece: Piece) -> str:
    """Outside any definition, code belongs to the name that it is assigned to."""
    bound = [found for outer in piece.outward() if outer.is_statement and (found := binding(outer))]
    name = quote(bound[-1][0]) if bound else ""
    return name if name.replace(".", "").isidentifier() else ""


@dataclass(frozen=True, eq=False)
class Reading:
    """One file's differences."""

    change: FileChange
    scope: Scope
    differences: Sequence[Difference]
    _public: dict[Definition, bool] = field(default_factory=dict)

    @cached_property
    def shown(self) -> frozenset[str]:
        """The words of the diff. A quotation with any other word would be redacted."""
        lines = (line for hunk in self.change.hunks for line in hunk.lines)
        return JOINING_WORDS.union(words_in(" ".join(lines)))

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.scope.parsed.new, self.differences)

    @cached_property
    def _texts(self) -> tuple[bytes, bytes]:
        old, new = (marked(self.change, mark).encode(errors="replace") for mark in "-+")
        return squeezed(old), squeezed(new)

    def was_written(self, prose: str) -> bool:
        """Whether removed lines have the start of a text, which has then only moved."""
        return squeezed(prose.encode())[:_OPENING_BYTES] in self._texts[0]

    def is_written(self, prose: str) -> bool:
        return squeezed(prose.encode())[:_OPENING_BYTES] in self._texts[1]

    @cached_property
    def data(self) -> dict[tuple[Version, int], Definition]:
        """The constants, variables and fields with changed rows, by the row of their name."""
        touched = (*self.scope.old, *self.scope.new)
        return {(each.version, each.name_row): each for each in touched if each.what in DATA}

    def edit_at(self, version: Version, rows: range, kind: EditKind, action: Action) -> Edit:
        """An edit that names the definition around the rows."""
        changed = version.changes(rows)
        return self.edit_in(self.scope.at(version, changed[0]) if changed else None, kind, action)

    def edit_in(self, holder: Definition | None, kind: EditKind, action: Action) -> Edit:
        if holder is None:
            return Edit(kind, action, self.change.path)
        owner = ".".join((*holder.owners, holder.name))
        if holder not in self._public:
            self._public[holder] = is_public(holder)
        return Edit(kind, action, self.change.path, owner=owner, public=self._public[holder])


@dataclass(frozen=True, slots=True)
class Site:
    difference: Difference
    reading: Reading

    @property
    def moves(self) -> Moves:
        return self.reading.moves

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

    @property
    def is_reordering(self) -> bool:
        """Whether what comes or goes in a list goes or comes at another place in the same one."""
        difference = self.difference
        other = difference.old_parent if difference.new else difference.new_parent
        unmatched = {piece.key for piece in other.children if not piece.twin}
        return any(piece.key in unmatched for piece in difference.pieces)

    def pairs(self) -> Iterator[tuple[Piece, Piece]]:
        """The old and new form of each piece around the difference, up to its statement."""
        difference = self.difference
        if len(difference.old) == len(difference.new) == 1:
            yield difference.old[0], difference.new[0]
        for new in difference.new_parent.outward():
            if new.role in ("block", "choice", "definition") or new.twin is None:
                return
            yield new.twin, new

    def other_version(self) -> Piece:
        """The enclosing definition, on the side that lacks the pieces."""
        difference = self.difference
        return (difference.old_parent if difference.new else difference.new_parent).holder()

    def has_in_other_version(self, text: str) -> bool:
        return squeezed(text.encode()) in self.other_version().key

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
        if not edit.owner and not name.startswith(outer := _outermost_name(difference.new_parent)):
            edit = replace(edit, owner=outer)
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
