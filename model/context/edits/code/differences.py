"""The smallest pieces in which two trees differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from patchexplainer.model.context.edits.code.alignment import (
    ALIKE,
    Gap,
    anchored,
    likeness,
    open_alike,
    paired,
)
from patchexplainer.model.context.edits.code.parts import identity
from patchexplainer.model.context.edits.code.pieces import Piece
from patchexplainer.model.context.edits.code.roles import BRANCHES
from patchexplainer.model.records import Action

Form = Literal["plain", "rewritten", "wrapped", "unwrapped", "reordered"]
_CONTAINERS = ("block", "arguments", "collection", "closure", "definition", "returns", *BRANCHES)
_MAX_REWRITTEN = 2  # statements on either side that can count as one replacement


@dataclass(frozen=True, slots=True, eq=False)
class Difference:
    """Neighbouring old pieces and those that take their place. Either side may be empty.

    `rewritten`: they come or go where unrelated statements go or come.
    `wrapped`: the one new piece holds the old ones; `unwrapped` is the reverse.
    """

    old: Sequence[Piece]
    new: Sequence[Piece]
    old_parent: Piece
    new_parent: Piece
    form: Form = "plain"

    @property
    def pieces(self) -> Sequence[Piece]:
        return self.new or self.old

    @property
    def is_inline(self) -> bool:
        """Whether it is within a statement, and not of whole statements."""
        return self.new_parent.role not in ("block", "choice")

    @property
    def holds_others(self) -> bool:
        """Whether the differences within its pieces are listed apart."""
        return self.form in ("wrapped", "unwrapped", "reordered")

    @property
    def wrapper(self) -> tuple[Piece, Action]:
        """The piece that holds the other side, and whether it comes or goes."""
        return (self.new[0], "added") if self.form == "wrapped" else (self.old[0], "removed")

    @property
    def is_broken(self) -> bool:
        """Whether the parser failed on it, so that its shape means little."""
        parents = (self.old_parent, self.new_parent) if self.is_inline else ()
        is_within = any(p.kind == "ERROR" for p in self.new_parent.outward())
        return is_within or any(piece.is_broken for piece in (*self.old, *self.new, *parents))

    @property
    def old_rows(self) -> range:
        return _rows(self.old)

    @property
    def new_rows(self) -> range:
        return _rows(self.new)


@dataclass(frozen=True, slots=True)
class _Step:
    """One stretch of two aligned lists, and what differs in it."""

    old: Sequence[Piece]
    new: Sequence[Piece]
    found: list[Difference]


def differences(old: Piece, new: Piece) -> list[Difference]:
    """Of two pieces of one kind. Each piece that is recognised gets its twin."""
    old.twin, new.twin = new, old
    if old.role in ("block", "choice"):
        return list(_among_statements(old.children, new.children, old, new))
    steps = list(_steps(old, new))
    differing = [index for index, step in enumerate(steps) if step.found]
    found = [difference for step in steps for difference in step.found]
    if len(differing) < 2 or old.role in ("definition", *BRANCHES) or not _share_a_line(found):
        return found
    # A line belongs to one edit, so differences on one line become one.
    steps = steps[differing[0] : differing[-1] + 1]
    gone, come = [p for s in steps for p in s.old], [p for s in steps for p in s.new]
    return [Difference(gone, come, old, new)]


def _of_pair(old: Piece, old_parent: Piece, new_parent: Piece) -> list[Difference]:
    new = old.twin
    if new is None or old.source == new.source:
        return []
    whole = [Difference([old], [new], old_parent, new_parent)]
    if not old.children and not new.children and old.role not in _CONTAINERS:
        return [] if _spelling(old) == _spelling(new) else whole
    if not _is_comparable(old, new):
        return whole
    found = differences(old, new)
    is_one_test = old.field == "condition" and all(each.is_inline for each in found)
    return whole if len(found) > 1 and (is_one_test or _is_reshuffled(old, new)) else found


def _is_reshuffled(old: Piece, new: Piece) -> bool:
    """Of a conditional expression with a new test, the branches are not the old ones edited."""
    tests = old.child("condition"), new.child("condition")
    is_expression = old.role == "" and old.kind.startswith(("ternary", "conditional"))
    return is_expression and len({test and test.key for test in tests}) > 1


def _spelling(piece: Piece) -> bytes:
    """Without the brackets around it, and whichever quotes a plain string has."""
    text = piece.bare
    if piece.is_token or piece.kind == "preproc_directive":
        return piece.key
    if piece.kind in ("jsx_text", "preproc_arg"):
        return b" ".join(text.split())
    is_plain = piece.role == "string" and not any(mark in text for mark in b"$#\\")
    return b'"%s"' % text[1:-1] if is_plain and text[:1] == b"'" else text.replace(b"\r\n", b"\n")


def _is_comparable(old: Piece, new: Piece) -> bool:
    """Whether it makes sense to look for smaller differences within."""
    if old.kind != new.kind and not (old.role == new.role and old.role in ("block", "choice")):
        return False
    if old.role in _CONTAINERS or old.key == new.key or old.field == "body":
        return True
    if _extends(old, new) or _extends(new, old):
        return False
    is_alike = likeness(old, new) >= ALIKE or open_alike(old, new)
    return is_alike or identity(old) == identity(new) != b""


def _extends(outer: Piece, inner: Piece) -> bool:
    """`a.b().c()` extends `a.b()`, and `f(g(x))` extends `g(x)`."""
    if inner.key not in outer.key:
        return False
    near = [*outer.children, *(piece for child in outer.children for piece in child.children)]
    return any(piece.key == inner.key for piece in near)


def _steps(old: Piece, new: Piece) -> Iterator[_Step]:
    for item in anchored(old.children, new.children):
        for part in [item] if isinstance(item, Piece) else _in_place(*item, old):
            if isinstance(part, Piece):
                yield _Step([part], [part.twin] if part.twin else [], _of_pair(part, old, new))
            elif old.role == "collection" or not _is_one_run(*part):
                yield from (_Step([p], [], [Difference([p], [], old, new)]) for p in part[0])
                yield from (_Step([], [p], [Difference([], [p], old, new)]) for p in part[1])
            else:
                yield _Step(*part, [Difference(*part, old, new)])


def _is_one_run(old: Sequence[Piece], new: Sequence[Piece]) -> bool:
    return not any(piece.role in ("case", "catch", "assignment") for piece in (*old, *new))


def _in_place(old: Sequence[Piece], new: Sequence[Piece], parent: Piece) -> Iterator[Gap | Piece]:
    """One piece in the place of one other is its twin, unless each has a key or a label."""
    roles = {piece.role for piece in (*old, *new)}
    is_keyed = roles == {"case"} or (roles == {"pair"} and parent.role == "collection")
    if len(old) == len(new) == 1 and not is_keyed:
        old[0].twin, new[0].twin = new[0], old[0]
        yield old[0]
    else:
        yield from paired(old, new)


def _share_a_line(found: Sequence[Difference]) -> bool:
    if not all(difference.is_inline for difference in found):
        return False
    old, new = [d.old_rows for d in found if d.old], [d.new_rows for d in found if d.new]
    if any(first.stop > second.start for rows in (old, new) for first, second in pairwise(rows)):
        return True
    return len(found[0].new_parent.rows) == 1 and len({d.new_parent.rows for d in found}) == 1


def _among_statements(
    old: Sequence[Piece], new: Sequence[Piece], old_parent: Piece, new_parent: Piece
) -> Iterator[Difference]:
    gaps: list[Gap] = []
    for item in anchored(old, new):
        if isinstance(item, Piece):
            yield from _of_pair(item, old_parent, new_parent)
        else:
            gaps.append(item)
    yield from _reordered(gaps, old_parent, new_parent)
    for gap in gaps:
        gone, come = ([piece for piece in side if not piece.twin] for side in gap)
        yield from _wrappings(gone, come, old_parent, new_parent)
        gone, come = ([piece for piece in side if not piece.twin] for side in gap)
        for part in paired(gone, come):
            if isinstance(part, Piece):
                yield from _of_pair(part, old_parent, new_parent)
            else:
                yield from _unpaired(*part, old_parent, new_parent)


def _reordered(gaps: Sequence[Gap], old_parent: Piece, new_parent: Piece) -> Iterator[Difference]:
    gone = {piece.key: piece for old, _ in gaps for piece in old}
    for new in (piece for _, come in gaps for piece in come):
        if old := gone.pop(new.key, None):
            old.twin, new.twin = new, old
            yield from _of_pair(old, old_parent, new_parent)
            yield Difference([old], [new], old_parent, new_parent, "reordered")


def _wrappings(
    old: list[Piece], new: list[Piece], old_parent: Piece, new_parent: Piece
) -> Iterator[Difference]:
    for wrapper, block, held in _wrappers(new, old):
        yield from _among_statements(held, block.children, old_parent, block)
        yield Difference(held, [wrapper], old_parent, new_parent, "wrapped")
        _settle(wrapper, held)
    for wrapper, block, held in _wrappers(old, new):
        yield from _among_statements(block.children, held, block, new_parent)
        yield Difference([wrapper], held, old_parent, new_parent, "unwrapped")
        _settle(wrapper, held)


def _settle(wrapper: Piece, held: Sequence[Piece]) -> None:
    wrapper.twin = held[0]
    for piece in held:
        piece.twin = piece.twin or wrapper


def _wrappers(
    these: Sequence[Piece], others: Sequence[Piece]
) -> Iterator[tuple[Piece, Piece, Sequence[Piece]]]:
    """Each of these that has a block made mostly of the others, that block, and those others."""
    places = {piece.key: index for index, piece in enumerate(others)}
    openings = {_opening(piece) for piece in others if piece.role in BRANCHES}
    for wrapper in these if others else ():
        if wrapper.twin or wrapper.role in ("definition", "arm") or _opening(wrapper) in openings:
            continue
        for block in _blocks(wrapper):
            found = sorted(places[each.key] for each in block.children if each.key in places)
            held = others[found[0] : found[-1] + 1] if found else []
            is_most = 2 * len(found) >= max(len(block.children), len(held))
            if held and is_most and not any(piece.twin for piece in held):
                yield wrapper, block, held
                break


def _opening(piece: Piece) -> bytes:
    """A statement whose first line is still there was edited, and is no new wrapper."""
    return identity(piece) if piece.role == "choice" else piece.source.partition(b"\n")[0]


def _blocks(piece: Piece) -> Iterator[Piece]:
    for child in piece.children:
        if child.role == "block":
            yield child
        elif child.role in ("arm", "else", "closure"):
            yield from _blocks(child)


def _unpaired(
    old: Sequence[Piece], new: Sequence[Piece], old_parent: Piece, new_parent: Piece
) -> Iterator[Difference]:
    apart = ("import", "definition", "annotation")
    gone, come = ([piece for piece in side if piece.role not in apart] for side in (old, new))
    is_replacement = gone and come and max(len(gone), len(come)) <= _MAX_REWRITTEN
    if is_replacement and len(gone) + len(come) == len(old) + len(new):
        yield Difference(old, new, old_parent, new_parent)
        return
    form: Form = "rewritten" if gone and come else "plain"
    yield from (Difference([piece], [], old_parent, new_parent, form) for piece in old)
    yield from (Difference([], [piece], old_parent, new_parent, form) for piece in new)


def _rows(pieces: Sequence[Piece]) -> range:
    return range(pieces[0].rows.start, pieces[-1].rows.stop) if pieces else range(0)
