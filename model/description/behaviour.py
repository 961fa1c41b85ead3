"""Points about how existing code and settings change."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.description.clauses import Surroundings, clauses_of, partly
from patchexplainer.model.description.edits import Clause
from patchexplainer.model.description.overlap import without_told
from patchexplainer.model.description.points import (
    BEHAVIOUR,
    FILLER,
    FROM_COMMENTS,
    Point,
    names,
    quoted,
    short_path,
)
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.remarks import explanation
from patchexplainer.model.description.replacements import swapped_name
from patchexplainer.model.description.verbs import infinitive
from patchexplainer.model.records import Fact
from patchexplainer.model.text.safe import code, prose
from patchexplainer.model.text.sentences import gives_reason

_LONGEST_CLAUSES = 170
_TELLING = 0.7  # a weaker clause only quotes code, which is news where it is most of the change
_JOINTS = (
    (" if `", ", or if `"),
    ("adds a check for `", " and for `"),
    ("replaces `", ", and `"),
    ("handles the case `", " and the case `"),
)
_TEST = re.compile(r"(?:^|\.)tests(?:\.|$)|Test$")
# These say what the code does, where the others say what was done to it.
_ACTS = re.compile(
    r"(?:raises|throws|returns|skips|catches|handles|checks|passes|sets|calls|runs) "
)


def behaviour_points(regions: Sequence[Region], facts: Sequence[Fact]) -> Iterator[Point]:
    if any(fact.kind in ("comments_only", "docs_only") for fact in facts):
        return  # the parser knows better than a reading of the hunks
    around = _surroundings(regions, facts)
    existing = [region for region in without_told(regions, facts) if region.size]
    # Tests inside a source file are not what that file does.
    existing = [r for r in existing if r.file.role != "source" or not _TEST.search(r.scope)]
    # Beside a new namesake in another file, the name alone would point at the wrong one.
    new = {fact.name: fact.path for fact in facts if fact.kind == "added" and not fact.owner}
    existing = [r for r in existing if new.get(r.scope, r.file.path) == r.file.path]
    existing.sort(key=lambda region: region.file.role == "config")
    # A comment that moved with its code does not say what the change is for.
    old = {comment.lines for region in regions for comment in region.old_comments}
    existing = [
        replace(r, new_comments=[c for c in r.new_comments if c.lines not in old]) for r in existing
    ]
    clauses = _reconciled([clauses_of(region, around) for region in existing])
    places: dict[str, list[Region]] = {}
    for region, found in zip(existing, clauses, strict=True):
        for clause in found:
            places.setdefault(clause.text, []).append(region)
    total = sum(region.size for region in regions)
    told: set[str] = set()
    for region, found in zip(existing, clauses, strict=True):
        if not any(clause.text in told for clause in found):
            shown = _choose(found, places, region)
            told.update(clause.text for clause in shown)
            yield from _point(region, shown, places[shown[0].text] if shown else [region], total)
    yield from _extractions(regions, facts)
    if scopes := [region.place for region in existing if region.scope]:
        yield Point(f"Changes {names(scopes, 3, 'others')}.", FILLER + 5)


def _reconciled(clauses: list[list[Clause]]) -> list[list[Clause]]:
    """Where one expression gives way to several, none of them is its replacement."""
    pairs = {(clause.replaced, clause.text) for found in clauses for clause in found}
    counts = Counter(replaced for replaced, _ in pairs if replaced)
    return [[partly(c) if counts[c.replaced] > 1 else c for c in found] for found in clauses]


def _choose(clauses: list[Clause], places: dict[str, list[Region]], region: Region) -> list[Clause]:
    """At most two, of which the second is true of the same places and worth its length."""
    if not clauses:
        return []
    first = max(clauses, key=lambda clause: clause.strength + 0.1 * len(places[clause.text][:4]))
    shared = [id(place) for place in places[first.text]]
    for clause in clauses:
        worthy = clause.strength >= _TELLING or (region.size <= 2 and clause.strength >= 0.5)
        worthy = worthy and bool(_ACTS.match(clause.text)) == bool(_ACTS.match(first.text))
        fits = clause is not first and len(first.text + clause.text) < _LONGEST_CLAUSES
        fits = fits and clause.text.removeprefix("adds a check for ") not in first.text
        if worthy and fits and [id(place) for place in places[clause.text]] == shared:
            return [first, clause]
    return [first]


def _point(
    region: Region, shown: list[Clause], shared: list[Region], total: int
) -> Iterator[Point]:
    """A region's new comment where it says what the code is for, or else its clauses."""
    # A small edit is news in a small change, and trivia in a large one.
    share = sum(place.size for place in shared) / total
    is_parsed = any(hunk.within for hunk in region.file.hunks[:1])
    weight = BEHAVIOUR - 8 + 3 * math.log2(1 + 15 * share) - 7 * (not is_parsed and total > 20)
    if len(shared) == 1 and (point := _remarked(region, shown, share)):
        yield replace(point, weight=weight + point.weight)
        return
    if not shown:
        return
    strength, edit = shown[0].strength, _joined(shown)
    is_most = share >= 0.4 and (region.size <= 6 or "call" in edit)
    if strength >= (_TELLING if region.size <= 12 else 0.75):
        weight -= (1 - strength) * (20 if len(shared) > 2 or total <= 6 else 45)
    elif strength >= 0.5 and (total <= 4 or (share >= 0.5 and region.size <= 4)):
        weight -= (1 - strength) * 30
    elif (total <= 40 and is_most) or (total <= 12 and region.size <= 2):
        weight = FILLER + 6 + strength  # better than only naming the place
    else:
        return
    yield Point(f"{_sentence(shown, shared)}.", weight, edit=edit)


def _remarked(region: Region, shown: list[Clause], share: float) -> Point | None:
    """A point in the words of a new comment. Its weight is relative to the region's."""
    remark, line = explanation(region)
    if not remark:
        return None
    place, strength = code(region.place), shown[0].strength if shown else 0
    # In rewritten code, a new comment may well describe what the old code did too.
    is_new = not region.removed and len(region.edited) <= 1 and region.size <= 15
    if is_new and region.scope and (aim := infinitive(remark)):
        return Point(f"Changes {place} {prose(aim)}", 4, FROM_COMMENTS, edit=aim)
    # A clause about settings can gather lines from all over the file.
    is_single = region.size == 1 or (region.file.role != "config" and strength >= _TELLING)
    if is_single and shown and shown[0].line == line and len(shown[0].text) <= 110:
        text = f"{_sentence(shown[:1], [region])}: {quoted(remark)}"
        return Point(text, 4, FROM_COMMENTS, edit=shown[0].text)
    if strength < 0.8 and share >= (0.2 if gives_reason(remark) else 0.5):
        return Point(f"Changes {place}, noting: {quoted(remark)}", -5, FROM_COMMENTS, edit=remark)
    return None


def _sentence(clauses: list[Clause], regions: list[Region]) -> str:
    places, is_plural = _places(regions)
    if not _ACTS.match(clauses[0].text):
        text = _joined(clauses)
        if len(clauses) > 1 or text.endswith("condition") or text.startswith("adds a branch"):
            return f"In {places}, {text}"
        bare = re.fullmatch(r"(adds|removes) (?:`[^`]+`(?:, | and )?)+", text)
        link = "in" if not bare else "to" if bare[1] == "adds" else "from"
        return f"{text[0].upper()}{text[1:]} {link} {places}"
    if is_plural:
        clauses = [
            replace(c, text=re.sub(r"^(\w+?)(?:(?<=ss|ch)e)?s ", r"\1 ", c.text)) for c in clauses
        ]
    return f"{places} now {_joined(clauses)}"


def _joined(clauses: list[Clause]) -> str:
    texts = [clause.text for clause in clauses]
    for link, joint in _JOINTS:
        halves = [text.partition(link) for text in texts]
        alike = len(halves) == 2 and halves[0][:2] == halves[1][:2] and halves[0][1]
        # Only outside code: the link could also be part of a quoted statement.
        if alike and halves[0][0].count("`") % 2 == 0 and "``" not in "".join(texts):
            return texts[0] + joint + halves[1][2]
    return ", and ".join(texts)


def _places(regions: list[Region]) -> tuple[str, bool]:
    """Their names, and whether there are several."""
    paths = [short_path(path) for path in dict.fromkeys(region.file.path for region in regions)]
    places = list(dict.fromkeys(region.place for region in regions))
    # A definition is no second place beside the file that it is in.
    if len(places) <= 3 and (len(places) == 1 or len(paths) > 1 or paths[0] not in places):
        return names(places), len(places) > 1
    return names(paths, 2, "other files"), len(paths) > 1


def _surroundings(regions: Sequence[Region], facts: Sequence[Fact]) -> Surroundings:
    added = {statement.tokens for region in regions for statement in region.added}
    reworded = [set(new.tokens) - set(old.tokens) for r in regions for old, new in r.edited]
    swaps = Counter(swapped_name(*pair) for region in regions for pair in region.edited)
    successors = Counter(swap[0] for swap in swaps if swap)
    return Surroundings(
        moved=added & {statement.tokens for region in regions for statement in region.removed},
        defined={fact.name for fact in facts if fact.kind == "added"},
        gained={token for tokens in (*added, *reworded) for token in tokens},
        unchecked={t for r in regions for s in r.removed if s.is_check for t in s.tokens},
        swaps={swap for swap, count in swaps.items() if swap and count > 1},
        split={name for name, count in successors.items() if count > 1},
    )


def _extractions(regions: Sequence[Region], facts: Sequence[Fact]) -> Iterator[Point]:
    """A new function whose statements were, for the most part, taken out of another."""
    new = {(fact.path, fact.name) for fact in facts if fact.kind == "added"}
    origin = {s.tokens: region for region in regions if region.scope for s in region.removed}
    named = {id(r): {token for s in r.after for token in s.tokens} for r in regions}
    helpers: dict[str, list[str]] = {}
    for region in regions:
        name = region.scope.rpartition(".")[2]
        if (region.file.path, name) not in new or len(region.added) < 4:
            continue
        sources = [origin[s.tokens] for s in region.added if s.tokens in origin]
        callers = [source for source in sources if name in named[id(source)]]
        if len(callers) >= 0.6 * len(region.added):
            helpers.setdefault(names(caller.place for caller in callers), []).append(name)
    for places, added in list(helpers.items())[:2]:
        yield Point(f"Moves code from {places} into the new {names(added)}.", BEHAVIOUR + 5)
