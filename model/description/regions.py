"""What each definition lost and gained, once layout and order are set aside."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from rapidfuzz import fuzz

from patchexplainer.model.description.points import short_path
from patchexplainer.model.description.statements import Comment, Statement, read_side
from patchexplainer.model.records import FileContext, Hunk

_MOST_LINES = 8_000  # of hunks, over the whole change; files come most important first
_RIVALS = 25

_Side = tuple[list[Statement], list[Comment]]


@dataclass(frozen=True, slots=True)
class Region:
    """The changed part of one definition, or of a file outside its definitions."""

    file: FileContext
    scope: str
    before: list[Statement]  # with the unchanged neighbours
    after: list[Statement]
    removed: list[Statement]
    added: list[Statement]
    edited: list[tuple[Statement, Statement]]
    old_comments: list[Comment]  # those that changed
    new_comments: list[Comment]
    has_namesake: bool = False  # another changed file has a definition of this name

    @property
    def place(self) -> str:
        if " " in self.scope or not self.scope:  # a test that is named by a sentence
            return short_path(self.file.path)
        name = ".".join(dict.fromkeys(self.scope.split(".")[-2:]))
        return f"{self.file.path}:{name}" if self.has_namesake else name

    @property
    def size(self) -> int:
        return len(self.removed) + len(self.added) + len(self.edited)


def within_limit(files: Iterable[FileContext]) -> Iterator[FileContext]:
    """The files whose hunks there is room to read."""
    room = _MOST_LINES
    for file in files:
        if (lines := sum(len(hunk.lines) for hunk in file.hunks)) <= room:
            room -= lines
            yield file


def read_regions(files: Iterable[FileContext]) -> list[Region]:
    regions = []
    for file in within_limit(files):
        old, new = _read(file, "-"), _read(file, "+")
        for scope in {**new, **old}:
            regions.append(_region(file, scope, old.get(scope, ([], [])), new.get(scope, ([], []))))
    scopes = Counter(region.scope for region in regions if region.size)
    return [replace(region, has_namesake=scopes[region.scope] > 1) for region in regions]


def side(hunk: Hunk, sign: str) -> list[str]:
    """The old (`-`) or new (`+`) version of a hunk's lines."""
    return [line[1:].rstrip("\r") for line in hunk.lines if line[:1] in (" ", sign)]


def changed_lines(file: FileContext, sign: str) -> Iterator[str]:
    return (line[1:].rstrip("\r") for hunk in file.hunks for line in hunk.lines if line[:1] == sign)


def _read(file: FileContext, sign: str) -> dict[str, _Side]:
    """One version's statements and comments, by the definition that they are in or next to."""
    scopes: dict[str, _Side] = defaultdict(lambda: ([], []))
    runs_before = 0
    for hunk in file.hunks:
        start = hunk.new_start if sign == "+" else hunk.old_start
        places = [n for n, line in enumerate(hunk.lines) if line[:1] in (" ", sign)]
        changed = [n for n, line in enumerate(hunk.lines) if line[:1] in ("+", "-")]
        within = hunk.within or ("",) * len(hunk.lines)
        breaks = (later - earlier > 1 for earlier, later in pairwise(changed))
        runs = dict(zip(changed, accumulate(breaks, initial=runs_before), strict=False))
        runs_before = max(runs.values(), default=runs_before) + 2
        statements, comments = read_side(file.path, side(hunk, sign) if changed else [], start)
        for statement in statements:
            first, last = places[statement.line - start], places[statement.last - start]
            near = _nearest(changed, first, last)
            # The other side's lines can extend a statement whose own lines stay as they are.
            is_touched = first <= near <= last or (hunk.lines[near][0] != sign and near == last + 1)
            scopes[within[near]][0].append(
                replace(statement, run=runs[near], is_touched=is_touched)
            )
        for comment in comments:
            last = comment.line - start
            near = _nearest(changed, places[last - len(comment.lines) + 1], places[last])
            scopes[within[near]][1].append(comment)
    return scopes


def _nearest(changed: list[int], first: int, last: int) -> int:
    """The changed line that is in a span of lines, or closest to it."""
    index = bisect_left(changed, first)
    near = changed[max(index - 1, 0) : index + 1]
    return min(near, key=lambda line: max(first - line, line - last, 0))


def _region(file: FileContext, scope: str, old: _Side, new: _Side) -> Region:
    removed, added = _only_in(old[0], new[0]), _only_in(new[0], old[0])
    edited = _pair(removed, added)
    old_texts, new_texts = ({comment.lines for comment in found[1]} for found in (old, new))
    return Region(
        file,
        scope,
        old[0],
        new[0],
        _unpaired(removed, {pair[0] for pair in edited}),
        _unpaired(added, {pair[1] for pair in edited}),
        edited,
        [comment for comment in old[1] if comment.lines not in new_texts],
        [comment for comment in new[1] if comment.lines not in old_texts],
    )


def _unpaired(statements: list[Statement], paired: set[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement not in paired]


def _only_in(these: Sequence[Statement], those: Sequence[Statement]) -> list[Statement]:
    """An untouched line can read differently on one side, as when a comment now ends above it."""
    others = Counter(statement.tokens for statement in those)
    only = []
    for statement in sorted(these, key=lambda statement: statement.is_touched):
        others[statement.tokens] -= 1
        is_telling = statement.is_touched and not (statement.is_trivial or statement.is_import)
        if others[statement.tokens] < 0 and is_telling:
            only.append(statement)
    return only


def _pair(removed: list[Statement], added: list[Statement]) -> list[tuple[Statement, Statement]]:
    """Match each removed statement with the added one that is plainly a new version of it."""
    runs: dict[int, list[Statement]] = defaultdict(list)
    for statement in added:
        runs[statement.run].append(statement)
    lost = Counter(statement.run for statement in removed)
    scored = []
    for old in removed:
        rivals = [new for run in (old.run, old.run - 1, old.run + 1) for new in runs[run][:_RIVALS]]
        crowd = max(lost[old.run], len(runs[old.run]))
        for new in rivals if crowd <= _RIVALS else ():
            score = fuzz.ratio(old.text, new.text) + 20 * (old.tokens[:2] == new.tokens[:2])
            score += 30 * (crowd <= 3 and _sets_same(old, new))
            if score >= _enough(crowd, same_run=old.run == new.run):
                scored.append((score, old, new))
    matched: dict[Statement, Statement] = {}
    taken: set[Statement] = set()
    for _, old, new in sorted(scored, key=lambda item: -item[0]):
        if old not in matched and new not in taken:
            matched[old] = new
            taken.add(new)
    return [(old, matched[old]) for old in removed if old in matched]


def _sets_same(old: Statement, new: Statement) -> bool:
    head = old.tokens[: old.tokens.index("=") + 1] if "=" in old.tokens[:6] else ()
    return bool(head) and new.tokens[: len(head)] == head


def _enough(crowd: int, *, same_run: bool) -> int:
    """The more statements a run rewrites, the more alike two must be to count as one."""
    if not same_run:
        return 100
    return 30 if crowd == 1 else 58 if crowd <= 3 else 80 if crowd <= 6 else 100
