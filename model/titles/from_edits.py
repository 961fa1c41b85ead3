"""Titles for a change that makes one kind of edit, which they can simply state."""

import re
from collections.abc import Iterator, Sequence

from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.context.secrets.quoting import is_hidden
from patchexplainer.model.description.clauses import called
from patchexplainer.model.description.documents import headings
from patchexplainer.model.description.interfaces import parameters
from patchexplainer.model.description.regions import Region, changed_lines, read_regions
from patchexplainer.model.description.replacements import (
    assignment_of,
    differing_spans,
    differing_words,
    swapped_name,
)
from patchexplainer.model.description.statements import Statement
from patchexplainer.model.records import Fact, FileContext

_MOST_LINES = 200
_PLAIN = re.compile(r"[\w.:/@<>=~^ -]{2,36}")  # shorter than a commit id


def edit_titles(files: Sequence[FileContext], facts: Sequence[Fact]) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it covers all of `files`."""
    yield from _parameter(facts)
    # A line of a lock file means nothing without the package that it belongs to.
    if files[0].role == "lock" or sum(file.added + file.removed for file in files) > _MOST_LINES:
        return
    if all(is_prose(file.path) for file in files):
        yield from _prose(files)
        return
    regions = [r for r in read_regions(f for f in files if not is_prose(f.path)) if r.size]
    edits = [pair for region in regions for pair in region.edited]
    others = sum(len(region.added) + len(region.removed) for region in regions)
    places = {region.place for region in regions}
    place = places.pop() if len(places) == 1 else ""
    texts = {_edit(*pair) for pair in edits}
    if len(texts) == 1 and others <= len(edits) and (text := texts.pop()):
        located = f"{text} in `{place}`"
        yield located if place and len(located) <= 76 else text, not others
    elif place and not edits:
        yield from _call(regions[0], place)


def _edit(old: Statement, new: Statement) -> str:
    before, after = assignment_of(old.text), assignment_of(new.text)
    if before and after and before[0] == after[0]:
        values = [value.strip("\"',;") for value in (before[1], after[1])]
        if values[0] != values[1] and any(map(is_hidden, values)):
            return f"Change the value of `{before[0]}`"
        if values[0] != values[1] and all(_PLAIN.fullmatch(f"{value} ") for value in values):
            return f"Change `{before[0]}` from {values[0]} to {values[1]}"
    pair = swapped_name(old, new) or differing_spans(old.text, new.text)
    names = [name.strip("\"'") for name in pair or ()]
    if names and names[0].strip(": ") != names[1].strip(": ") and all(map(_PLAIN.fullmatch, names)):
        return f"Replace `{names[0]}` with `{names[1]}`"
    return ""


def _call(region: Region, place: str) -> Iterator[tuple[str, bool]]:
    gained, lost = called(region.added, region.before), called(region.removed, region.after)
    if len(gained) == 1 and not region.removed and region.scope and region.size <= 3:
        yield f"Call `{gained[0]}` in `{place}`", region.size == 1
    elif len(lost) == 1 and not region.added and region.size <= 3:
        yield f"Remove the `{lost[0]}` call from `{place}`", region.size == 1


def _parameter(facts: Sequence[Fact]) -> Iterator[tuple[str, bool]]:
    changes: dict[tuple[str, str], list[str]] = {}
    for fact in [fact for fact in facts if fact.kind == "signature"][:50]:
        old, new = (_names(parameters(each, fact.name), fact.path) for each in (fact.old, fact.new))
        gained, lost = new - old, old - new
        if len(gained) + len(lost) == 1:
            builds = fact.what == "constructor" or fact.name == "__init__"
            name = fact.owner if builds and fact.owner else fact.name
            changes.setdefault(("Add" if gained else "Remove", min(gained | lost)), []).append(name)
    if len(changes) == 1:
        [((verb, parameter), names)] = changes.items()
        joint = "to" if verb == "Add" else "from"
        yield f"{verb} the `{parameter}` parameter {joint} `{names[0]}`", False


def _names(declarations: Sequence[str], path: str) -> set[str]:
    """A parameter's name ends what stands before its type or default; in Go it comes first."""
    heads = (re.split(r"(?<!:):(?!:)|=", each)[0] for each in declarations)
    found = (re.findall(r"[A-Za-z_]\w*", head) for head in heads)
    return {words[0 if path.endswith(".go") else -1] for words in found if words}


def _prose(files: Sequence[FileContext]) -> Iterator[tuple[str, bool]]:
    place = f" `{files[0].path.rpartition('/')[2]}`"
    old, new = ([line for f in files for line in changed_lines(f, sign)] for sign in "-+")
    if old and len(old) == len(new):
        pairs = {differing_words(a[:1000], b[:1000]) for a, b in zip(old, new, strict=True)}
        words = [word.strip("`.,") for word in pairs.pop() or ()] if len(pairs) == 1 else []
        if words and words[0] != words[1] and all(map(_PLAIN.fullmatch, words)):
            where = place if len(files) == 1 else " the docs"
            yield f'Change "{words[0]}" to "{words[1]}" in{where}', True
    gained, lost = headings(files[0], "+"), headings(files[0], "-")
    if len(gained + lost) == 1 and len(files) == 1 and files[0].status == "modified":
        verb, joint = ("Add", "to") if gained else ("Remove", "from")
        yield f'{verb} the section "{(gained + lost)[0]}" {joint}{place}', not (old and new)
