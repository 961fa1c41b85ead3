"""Facts about definitions. A pair of look-alikes is a rename or a move; in doubt, it is nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel

from patchexplainer.model.context.syntax.comparison import Comparison
from patchexplainer.model.context.syntax.definitions import DATA, Definition, signature
from patchexplainer.model.context.syntax.trees import Version
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Fact, FactKind

WORD = re.compile(r"[\w$]+")
_TOKEN = re.compile(r"\w+|\S")
_FREE_WORD = re.compile(r"(?<![\w$.>])[\w$]+")
_SAME = 0.85  # similarity of two token lists
_TELLING_TOKENS = 25  # below this, unrelated definitions look alike
_MAX_COMPARED_TOKENS = 2000
_MAX_RIVALS = 30
_PARTS = ("field", "member", "property")  # too alike to be followed from place to place

Pair = tuple[Definition, Definition]


@dataclass(frozen=True, slots=True)
class Differences:
    """What became of a file's definitions, apart from those that moved."""

    comparison: Comparison
    added: list[Definition]
    removed: list[Definition]
    renamed: list[Pair]


@dataclass(frozen=True, slots=True)
class Matched:
    """The definitions of a whole change, compared once for both facts and edits."""

    moves: Sequence[Pair] = ()
    files: Sequence[Differences] = ()


def match_definitions(comparisons: Sequence[Comparison], unseen: dict[str, set[str]]) -> Matched:
    """`unseen` has the words on removed (`-`) and added (`+`) lines of code that was not parsed."""
    gone = [definition for comparison in comparisons for definition in comparison.gone]
    come = [definition for comparison in comparisons for definition in comparison.come]
    moves, settled = _moves(gone, come)
    files = []
    for comparison in comparisons:
        parsed = comparison.scope.parsed
        olds = _lacking(comparison.gone, parsed.new, unseen["+"], settled)
        news = _lacking(comparison.come, parsed.old, unseen["-"], settled)
        renamed = _renames(comparison, olds, news)
        settled.update(*renamed)
        settled |= _replaced_in_place(comparison, settled)
        added = [x for x in _one_sided(news, comparison.come, comparison.gone) if x not in settled]
        lost = [x for x in _one_sided(olds, comparison.gone, comparison.come) if x not in settled]
        files.append(Differences(comparison, added, lost, renamed))
    return Matched(moves, files)


def code_facts(matched: Matched) -> Iterator[Fact]:
    yield from (moved_fact(old, new) for old, new in matched.moves)
    for file in matched.files:
        for old, new in file.renamed:
            yield replace(_fact("renamed", new), old=old.name)
        for old, new in file.comparison.resigned:
            yield replace(_fact("signature", new), old=signature(old), new=signature(new))
        for new in file.added:
            yield _fact("test_added" if new.what == "test" else "added", new)
        for old in file.removed:
            yield _fact("test_removed" if old.what == "test" else "removed", old)


def _fact(kind: FactKind, definition: Definition) -> Fact:
    owner, path = "".join(definition.owners[-1:]), definition.version.path
    return Fact(kind, path, definition.name, definition.noun, owner, public=is_public(definition))


def _replaced_in_place(comparison: Comparison, settled: set[Definition]) -> set[Definition]:
    """Those whose header gave way to another's in one run of runs: perhaps renamed and edited.

    A new field or method is a new name either way, but a renamed test is no new test.
    """
    runs = comparison.scope.parsed.runs
    sides: list[dict[Definition, object]] = []
    for definitions, starts in (
        (comparison.gone, [run.old.start for run in runs]),
        (comparison.come, [run.new.start for run in runs]),
    ):
        sides.append(
            {
                item: (bisect_right(starts, item.name_row), item.what, item.owners)
                for item in definitions
                if item.what in ("test", "field", "property", "method") and item not in settled
            }
        )
    olds, news = sides
    shared = set(olds.values()) & set(news.values())
    tests = {new for new, place in news.items() if place in shared and new.what == "test"}
    return tests | {old for old, place in olds.items() if place in shared}


def _one_sided(
    definitions: list[Definition], all_here: list[Definition], all_there: list[Definition]
) -> Iterator[Definition]:
    """Those worth calling added or removed, given all that only one version or the other has."""
    whole = {(*definition.owners, definition.name) for definition in all_here}
    replaced = {definition.what for definition in all_there}
    for definition in definitions:
        # The fields and constructor of a type that comes, goes or is renamed go without saying.
        is_part = definition.what in DATA or definition.what in ("property", "constructor")
        if is_part and definition.owners in whole:
            continue
        # A new name over mostly old lines is neither clearly new nor clearly a rename.
        changed = len(definition.version.changes(definition.rows))
        if definition.what not in replaced or 2 * changed > len(definition.rows):
            yield definition


def _lacking(
    definitions: list[Definition], other: Version, unseen: set[str], settled: set[Definition]
) -> list[Definition]:
    """Those of which the other version has no trace: no alias, import or macro took their place."""
    if not definitions:
        return []
    whole = other.data.decode()
    changed = "\n".join(map(other.line, other.changed))
    # What did not parse may define the name anywhere.
    words = set(WORD.findall(whole) if other.tree.root_node.has_error else ())
    words.update(_FREE_WORD.findall(changed))
    quoted = {part for quote in "'\"`" for part in changed.split(quote)}
    loose = other.language.name in ("python", "javascript", "typescript")
    # Here a field can exist without a declaration.
    loose = loose and any(item.what in DATA and item.parent for item in definitions)
    assigned = set(re.findall(r"\b(?:self|this)\.([\w$]+)", whole) if loose else ())

    def has_trace(definition: Definition) -> bool:
        other.budget.check()
        name = definition.name.lstrip("#").rstrip("?!=")
        is_titled = definition.what == "test" and definition.version.language.name in (
            "dart",
            "scala",
        )
        if is_titled or "call" in definition.node.type or not WORD.fullmatch(name):
            named = definition.name in quoted if definition.what == "test" else name in changed
            return named or set(WORD.findall(name)) <= unseen
        is_attribute = loose and definition.what in DATA and definition.parent is not None
        return name in words or name in unseen or (is_attribute and name in assigned)

    return [item for item in definitions if item not in settled and not has_trace(item)]


def _moves(gone: list[Definition], come: list[Definition]) -> tuple[list[Pair], set[Definition]]:
    """Definitions that left one place for another, and all that may have."""
    olds, news = defaultdict(list), defaultdict(list)
    for definition in gone:
        olds[definition.name].append(definition)
    for definition in come:
        news[definition.name].append(definition)
    shared = [name for name in news if name in olds]
    pairs = [
        (olds[name][0], news[name][0])
        for name in shared
        if len(olds[name]) == len(news[name]) == 1 and _is_move(olds[name][0], news[name][0])
    ]
    # What is inside a type goes where the type goes, and changes owner when it is renamed.
    replaced = {(*item.owners, item.name) for item in come}
    moves = [(old, new) for old, new in pairs if not _follows_owner(old, new, replaced, olds)]
    return moves, {item for name in shared for item in (*olds[name], *news[name])}


def _follows_owner(
    old: Definition,
    new: Definition,
    added: set[tuple[str, ...]],
    removed: dict[str, list[Definition]],
) -> bool:
    if old.version.path == new.version.path and new.what == "test":
        return True  # regrouped, or its suite was renamed
    owner_left = bool(old.owners) and old.owners[-1] in removed
    return owner_left and new.owners in added


def _is_move(old: Definition, new: Definition) -> bool:
    before, after = _tokens(old), _tokens(new)
    if new.what in _PARTS or (old.owners != new.owners and len(after) < _TELLING_TOKENS):
        return False
    same_place = old.version.path == new.version.path and old.owners[-1:] == new.owners[-1:]
    return not same_place and Indel.normalized_similarity(before, after) >= _SAME


def moved_fact(old: Definition, new: Definition) -> Fact:
    fact = _fact("moved", new)
    if old.version.path != new.version.path:
        return replace(fact, old=old.version.path)
    before, after = ("".join(item.owners[-1:]) or "the top level" for item in (old, new))
    return replace(fact, owner="", old=before, new=after)


def _renames(comparison: Comparison, olds: list[Definition], news: list[Definition]) -> list[Pair]:
    """Pairs that are each other's only look-alike."""
    runs = comparison.scope.parsed.runs
    rivals = defaultdict(list)
    for old in olds:
        rivals[old.owners, old.what].append((old, _tokens(old)))
    pairs = []
    for new in news:
        candidates = rivals[new.owners, new.what]
        if not candidates or new.what in _PARTS:
            continue
        after = _tokens(new)
        run = runs[bisect_right(runs, new.name_row, key=lambda run: run.new.start) - 1]
        if len(candidates) > _MAX_RIVALS:
            nearest = bisect_right(candidates, run.old.start - 1, key=lambda x: x[0].name_row)
            candidates = candidates[nearest : nearest + _MAX_RIVALS]
        scored = [
            (_likeness(before, after, in_place=old.name_row in run.old), old)
            for old, before in candidates
        ]
        best = max((score for score, _ in scored), default=0)
        matching = [old for score, old in scored if score == best]
        if best and len(matching) == 1:
            pairs.append((best, matching[0], new))
    claims = defaultdict(list)
    for score, old, _ in pairs:
        claims[old].append(score)
    return [
        (old, new) for score, old, new in pairs if [s for s in claims[old] if s >= score] == [score]
    ]


def _likeness(before: list[str], after: list[str], *, in_place: bool) -> float:
    """Their similarity if it is enough to show a rename, otherwise 0."""
    score = Indel.normalized_similarity(before, after)
    if len(after) < _TELLING_TOKENS:
        return score if in_place and score == 1 and len(after) > 8 else 0
    return score if score >= (_SAME if in_place else 0.98) else 0


def _tokens(definition: Definition) -> list[str]:
    """Its text with its own name blanked out."""
    text = definition.text[: _MAX_COMPARED_TOKENS * 10]
    name = definition.name
    tokens = _TOKEN.findall(text if WORD.fullmatch(name) else text.replace(name, "_", 1))
    return ["" if token == name else token for token in tokens[:_MAX_COMPARED_TOKENS]]
