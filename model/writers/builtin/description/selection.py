"""Which edits to tell, and whether they amount to the change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from patchexplainer.model.context.edits.companions import without_companions
from patchexplainer.model.context.edits.weighing import role_of
from patchexplainer.model.records import Context, Edit
from patchexplainer.model.writers.builtin.description.points import Point, gather
from patchexplainer.model.writers.builtin.description.wording import can_tell

# The told edits need this much of the chance of being the main one, and of the changed lines.
LEAST_WEIGHT = 0.7
LEAST_LINES = 0.7
_MOST_THINGS = 6  # more is an inventory, from which nobody sees what they are for
_MOST_POINTS = 4
_MOST_HIGHLIGHTS = 3
_MOST_STEPS = 3
_LEAST_AGAINST_FIRST = 0.15  # a point with less of the first one's weight is a detail
_VAGUE_WORTH = 0.4
_STEPS = ("guard", "condition", "call", "argument", "value", "statement")
_EXITS = ("returns", "raises", "skips", "exits")


@dataclass(frozen=True, slots=True)
class Selection:
    """What the edits can say, most important first."""

    points: tuple[Point, ...] = ()
    breaking: tuple[Point, ...] = ()  # never among `points`
    tests: tuple[Point, ...] = ()  # the new tests, where they are not the change itself
    weight: float = 0.0
    lines: float = 0.0
    has_main: bool = False
    rest: tuple[str, ...] = ()  # the files of the edits that break nothing, the most changed first

    @property
    def is_whole(self) -> bool:
        """Whether a reader of the points would know what the change does."""
        covers = self.weight >= LEAST_WEIGHT and self.lines >= LEAST_LINES
        return self.has_main and covers and _things(self.points) <= _MOST_THINGS

    @property
    def highlights(self) -> tuple[Point, ...]:
        """The few points that mean something without the rest."""
        clear = (p for p in self.points if not _is_vague(p.first) and not _is_line(p.first))
        return tuple(p for p in clear if _things([p]) <= _MOST_THINGS)[:_MOST_HIGHLIGHTS]


def select(context: Context) -> Selection:
    edits = _telling(context)
    if not (every := gather(edits)):
        return Selection()
    rewritten = _rewritten(every)
    sayable = [p for p in every if can_tell(p) and not (_is_step(p) and p.places <= rewritten)]
    breaking = [point for point in sayable if point.first.breaking]
    floor = _LEAST_AGAINST_FIRST * every[0].rank
    points = [p for p in sayable if p.rank >= floor and not p.first.breaking][:_MOST_POINTS]
    details = [p for p in sayable if p.rank < floor and not p.first.breaking]
    told = [(p, _VAGUE_WORTH if _is_vague(p.first) else 1) for p in (*breaking, *points)]
    new_tests = [e for e in context.edits if (e.kind, e.action) == ("test", "added")]
    return Selection(
        points=tuple(points),
        breaking=tuple(breaking),
        tests=tuple(p for p in gather(new_tests) if p.first not in edits and can_tell(p)),
        weight=_share(sum(p.weight * worth for p, worth in told), sum(p.weight for p in every)),
        lines=_share(
            sum(p.size * worth for p, worth in told) + sum(p.size for p in details),
            sum(p.size for p in every),
        ),
        has_main=every[0] in (*breaking, *points),
        rest=_files([edit for edit in edits if not edit.breaking]),
    )


def _files(edits: Sequence[Edit]) -> tuple[str, ...]:
    sizes = Counter[str]()
    for edit in edits:
        sizes[edit.path] += edit.size
    return tuple(path for path, _ in sizes.most_common())


def _telling(context: Context) -> list[Edit]:
    """Without what only goes with the change: its imports, comments, tests and documents."""
    files = {file.path: file for file in context.files}
    edits = [edit for edit in without_companions(context.edits) if edit.kind != "upkeep"]
    if any(fact.kind == "whitespace_only" for fact in context.facts):
        return [
            replace(edit, kind="upkeep", action="changed", what="layout") for edit in context.edits
        ]
    if not edits:  # "Changes only the formatting" must hold for all of it
        is_uniform = len({edit.what for edit in context.edits}) == 1 and not context.left_out
        return list(context.edits) if is_uniform else []
    # The ranker may find that a comment, a document or a test is the point.
    main = edits[0]
    wanted = {"source", "config", role_of(main, files[main.path])}
    edits = [edit for edit in edits if role_of(edit, files[edit.path]) in wanted]
    edits = [edit for edit in edits if edit.kind != "comment" or main.kind == "comment"]
    # What a new file holds says more than that it is there.
    filled = {edit.path for edit in edits if edit.kind not in ("file", "other")}
    return [edit for edit in edits if not (_is_new_file(edit) and edit.path in filled)]


def _is_new_file(edit: Edit) -> bool:
    return (edit.kind, edit.action, edit.note) == ("file", "added", "")


def _is_vague(edit: Edit) -> bool:
    """Whether its sentence says that something is there or changes, but not what it does."""
    if edit.note or edit.kind in ("dependency", "upkeep"):
        return False
    if edit.kind == "guard":
        return edit.what in ("handles", "runs") and not (edit.new or edit.old)
    if edit.action == "added" and edit.kind in ("file", "definition", "setting"):
        return not (edit.public or edit.new)
    if edit.kind == "entry":
        return not edit.name
    return edit.action == "changed" and not (edit.new or edit.old or edit.condition)


def _rewritten(points: Sequence[Point]) -> set[tuple[str, str]]:
    """The places with too many edits, or unread ones, for a few to be a fair account."""
    steps = Counter(place for point in points if _is_step(point) for place in point.places)
    unread = {place for point in points if not can_tell(point) for place in point.places}
    return {
        (path, owner)
        for (path, owner), count in steps.items()
        if count > _MOST_STEPS or (owner and (path, owner) in unread)
    }


def _is_step(point: Point) -> bool:
    """Whether what it means depends on the edits around it: a line that goes may come elsewhere."""
    edit = point.first
    is_exit = edit.kind == "guard" and edit.action == "added" and edit.what in _EXITS
    return edit.kind in _STEPS and not is_exit


def _is_line(edit: Edit) -> bool:
    """Whether its sentence would only copy a line of the diff."""
    return edit.kind in ("statement", "comment") or (edit.kind == "value" and bool(edit.owner))


def _things(points: Sequence[Point]) -> int:
    """How many the points name. Versions and tests are read as a list, however long."""
    edits = (edit for point in points for edit in point.edits)
    return len({(e.name, e.old, e.new) for e in edits if e.kind not in ("dependency", "test")})


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 1.0
