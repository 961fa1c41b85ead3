"""Which pieces of an old list are which of the new one."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, LCSseq

from patchexplainer.model.context.edits.code.parts import identity
from patchexplainer.model.context.edits.code.pieces import Piece

Gap = tuple[Sequence[Piece], Sequence[Piece]]

ALIKE = 0.55
_RENAMED = 0.8  # how alike two pieces with different names must be
_TELLING_LINE = 8  # bytes
_COMPARED_BYTES = 600
_MAX_ANCHORED = 2_000  # pieces between the first and the last difference
_MAX_COMPARISONS = 900


def likeness(old: Piece, new: Piece) -> float:
    return Indel.normalized_similarity(old.key[:_COMPARED_BYTES], new.key[:_COMPARED_BYTES])


def open_alike(old: Piece, new: Piece) -> bool:
    """Whether both go on after the same first line, as a `with` does whose body has grown."""
    first, second = (piece.source.partition(b"\n") for piece in (old, new))
    return bool(first[1] and second[1]) and first[0] == second[0] and len(first[0]) > _TELLING_LINE


def anchored(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[Gap | Piece]:
    """In order: each old piece that is kept, with its twin set, and the gaps between those."""
    numbers: dict[bytes, int] = {}
    before, after = ([numbers.setdefault(p.key, len(numbers)) for p in side] for side in (old, new))
    old_at = new_at = 0
    for old_start, new_start, size in _common_runs(before, after):
        if old_at < old_start or new_at < new_start:
            yield old[old_at:old_start], new[new_at:new_start]
        old_at, new_at = old_start + size, new_start + size
        for kept, twin in zip(old[old_start:old_at], new[new_start:new_at], strict=True):
            kept.twin, twin.twin = twin, kept
            yield kept


def _common_runs(old: list[int], new: list[int]) -> Iterator[tuple[int, int, int]]:
    """The longest common subsequence takes quadratic time, so long lists are cut into windows."""
    old_at = new_at = 0
    while old_at < len(old) and new_at < len(new):
        windows = old[old_at : old_at + _MAX_ANCHORED], new[new_at : new_at + _MAX_ANCHORED]
        runs = [run for run in LCSseq.editops(*windows).as_matching_blocks() if run.size]
        if not runs:
            break
        yield from ((old_at + run.a, new_at + run.b, run.size) for run in runs)
        old_at, new_at = old_at + runs[-1].a + runs[-1].size, new_at + runs[-1].b + runs[-1].size
    yield len(old), len(new), 0


def paired(old: Sequence[Piece], new: Sequence[Piece]) -> Iterator[Gap | Piece]:
    """Like `anchored`, within a gap, for pieces that are alike. The best pair is taken first."""
    names = {piece: identity(piece) for piece in (*old, *new)} if old and new else {}
    scores = {
        (i, j): _score(old[i], new[j], (names[old[i]], names[new[j]]))
        for i, j in _candidates(old, new, names)
        if old[i].kind == new[j].kind or old[i].role == new[j].role != ""
    }
    chosen: list[tuple[int, int]] = []
    for i, j in sorted(scores, key=lambda place: -scores[place]):
        old[i].version.budget.check()
        if scores[i, j] and all((i - k) * (j - m) > 0 for k, m in chosen):
            chosen.append((i, j))
    old_at = new_at = 0
    for i, j in [*sorted(chosen), (len(old), len(new))]:
        if old_at < i or new_at < j:
            yield old[old_at:i], new[new_at:j]
        if i < len(old):
            old[i].twin, new[j].twin = new[j], old[i]
            yield old[i]
        old_at, new_at = i + 1, j + 1


def _candidates(
    old: Sequence[Piece], new: Sequence[Piece], names: dict[Piece, bytes]
) -> Iterator[tuple[int, int]]:
    if len(old) * len(new) <= _MAX_COMPARISONS:
        yield from ((i, j) for i in range(len(old)) for j in range(len(new)))
        return
    places = {names[piece]: j for j, piece in enumerate(new[:_MAX_COMPARISONS])}
    for i, piece in enumerate(old[:_MAX_COMPARISONS]):
        if (name := names[piece]) and name in places:
            yield i, places[name]


def _score(old: Piece, new: Piece, names: tuple[bytes, bytes]) -> float:
    """Zero for pieces that are not one and the same."""
    old.version.budget.check()
    alike = likeness(old, new)
    if (all(names) and names[0] == names[1]) or open_alike(old, new):
        return 1 + alike
    if old.role in ("block", "arguments", "else", "returns", "try") or old.field == new.field != "":
        return 0.1 + alike
    if old.role in ("choice", "arm") and _body(old) == _body(new):
        return 0.1 + alike
    is_named = all(names) and old.role not in ("call", "choice", "arm")
    return alike if alike >= (_RENAMED if is_named else ALIKE) else 0


def _body(branch: Piece) -> list[bytes]:
    arms = branch.children[:1] if branch.role == "choice" else [branch]
    return [block.key for arm in arms for block in arm.children[-1:]]
