"""Code that comes in one place and goes in another is neither added nor removed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.parts import terms, words_in
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.roles import EXITS
from patchexplainer.model.context.syntax.trees import Version

# Shorter code is the same in many places by chance.
_TELLING_BYTES = 8
_TELLING_EXIT_BYTES = 20
_LOGIC = frozenset("and or not is in nil null none undefined true false self this".split())


class Moves:
    """All the code that comes or goes in one file."""

    def __init__(self, new: Version, differences: Sequence[Difference]) -> None:
        self._new = new
        self._differences = [each for each in differences if each.form != "reordered"]
        self._tests: dict[tuple[Piece, bool], list[tuple[Difference, set[str]]]] = {}

    @cached_property
    def gone(self) -> bytes:
        return _keys([p for each in self._differences if each.form != "wrapped" for p in each.old])

    @cached_property
    def come(self) -> bytes:
        found = (each for each in self._differences if each.form != "unwrapped")
        return _keys([piece for each in found for piece in each.new])

    @cached_property
    def _by_holder(self) -> dict[Piece, list[Difference]]:
        groups: dict[Piece, list[Difference]] = {}
        for each in self._differences:
            groups.setdefault(each.new_parent.holder(), []).append(each)
        return groups

    def has(self, piece: Piece) -> bool:
        """Whether a piece that comes here goes in another place, or the reverse."""
        piece.version.budget.check()
        return piece.key in (self.gone if piece.version is self._new else self.come)

    def has_part(self, piece: Piece) -> bool:
        """Likewise for a part of a difference, if it is long enough to mean anything."""
        return len(piece.key) > _TELLING_BYTES and self.has(piece)

    def counterpart(self, difference: Difference) -> Difference | None:
        """Where the statement that comes here goes, or the reverse, if that is one place."""
        found = self._whole.get(difference.pieces[0].key, [])
        is_move = (
            len(found) == 2 and difference in found and bool(found[0].old) != bool(found[1].old)
        )
        return next(each for each in found if each is not difference) if is_move else None

    @cached_property
    def _whole(self) -> dict[bytes, list[Difference]]:
        groups: dict[bytes, list[Difference]] = {}
        for each in self._differences:
            if not each.is_inline and len(each.old) + len(each.new) == 1:
                groups.setdefault(each.pieces[0].key, []).append(each)
        return groups

    def is_extraction(self, difference: Difference) -> bool:
        """Whether an old form went into a new statement, or a new one came out of an old one."""
        if not (difference.old and difference.new) or difference.holds_others:
            return False
        near = self._by_holder[difference.new_parent.holder()]
        whole = [
            each for each in near if not (each is difference or each.is_inline or each.holds_others)
        ]
        come = [piece for each in whole for piece in each.new if piece.role != "definition"]
        gone = [piece for each in whole for piece in each.old if piece.role != "definition"]
        old, new = difference.old, difference.new
        return _passes_into(old, come, new) or _passes_into(new, gone, old)

    def is_reworded(self, difference: Difference, arm: Piece) -> bool:
        """Whether much the same test or exit goes as this arm comes, or the reverse.

        An `if` that becomes an early return, for one, changes nothing.
        """
        test, body = arm.children
        exits = [last for last in body.children[-1:] if last.role in EXITS and not last.twin]
        if self.has(test) or any(len(e.key) > _TELLING_EXIT_BYTES and self.has(e) for e in exits):
            return True
        own = _names(test)
        others = self._tests_in(difference.new_parent.holder(), new=arm.version is not self._new)
        return any(2 * len(own & names) > len(own) for at, names in others if at is not difference)

    def _tests_in(self, holder: Piece, *, new: bool) -> list[tuple[Difference, set[str]]]:
        """The names in each condition that comes, or that goes, in a definition."""
        if (holder, new) not in self._tests:
            self._tests[holder, new] = [
                (each, _names(test))
                for each in self._by_holder[holder]
                for test in _tests(each.new if new else each.old)
            ]
        return self._tests[holder, new]


def _keys(pieces: Sequence[Piece]) -> bytes:
    return b"\n".join(piece.key for piece in pieces)


def _passes_into(pieces: Sequence[Piece], others: Sequence[Piece], kept: Sequence[Piece]) -> bool:
    parts = (term for piece in pieces for way in ("and", "or") for term in terms(piece, way))
    telling = {part.key for part in parts if len(part.key) > _TELLING_BYTES}
    return any(key in other.key and key not in _keys(kept) for key in telling for other in others)


def _tests(pieces: Sequence[Piece]) -> Iterator[Piece]:
    inner = (each for piece in pieces if piece.role != "definition" for each in piece.inward())
    return (piece for piece in inner if piece.field in ("condition", "label"))


def _names(test: Piece) -> set[str]:
    return set(words_in(test.source.decode(errors="replace").lower())) - _LOGIC
