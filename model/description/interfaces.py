"""Points about definitions that are added, removed, renamed, moved or given a new signature."""

import re
from collections.abc import Iterator, Sequence

from patchexplainer.model.description.overlap import declares
from patchexplainer.model.description.points import (
    BREAKING,
    DETAIL,
    FROM_COMMENTS,
    INTERFACE,
    Point,
    names,
    plural,
    quoted,
    series,
    short_path,
)
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.remarks import documented_as
from patchexplainer.model.description.statements import TOKEN, depth_change
from patchexplainer.model.description.verbs import infinitive, predicate
from patchexplainer.model.records import Fact
from patchexplainer.model.text.safe import code, prose
from patchexplainer.model.text.sentences import news, stems

_CONTAINERS = ("class", "module", "namespace")
_MODIFIERS = frozenset(["public", "pub", "protected", "private", "internal", "static", "async"])
_DEFINERS = frozenset(["def", "fn", "func", "function", "fun"])
_HEAD = re.compile(r"(?:pub\([\w :]*\)|[^(])*")  # what comes before the parameters
_VALUES = ("constant", "variable", "macro")


def interface_points(facts: Sequence[Fact], regions: Sequence[Region]) -> Iterator[Point]:
    # Beside a public definition, the private helpers that come or go with it go without saying.
    kinds = {
        fact.kind for fact in facts if fact.public and fact.what not in (*_VALUES, "constructor")
    }
    for public in (True, False):
        chosen = [fact for fact in facts if fact.public == public]
        added = outermost(chosen, "added")
        if public or "added" not in kinds:
            yield from _additions(added, regions, INTERFACE if public else DETAIL + 4)
        if (removed := outermost(chosen, "removed")) and (public or "removed" not in kinds):
            minor = 12 * all(fact.what in _VALUES for fact in removed)
            weight = BREAKING - 8 if public else DETAIL + 6
            yield Point(_removal(removed, outermost(facts, "added")), weight - minor)
        if renamed := [fact for fact in chosen if fact.kind == "renamed"]:
            pairs = series((f"{code(_full(f, f.old))} to {code(f.name)}" for f in renamed), 2)
            yield Point(f"Renames {pairs}.", BREAKING - 5 if public else DETAIL + 8)
        yield from _signatures([fact for fact in chosen if fact.kind == "signature"], public)
    moves: dict[tuple[str, str], list[str]] = {}
    for fact in facts:
        if fact.kind == "moved":
            moves.setdefault((fact.old, fact.new or fact.path), []).append(fact.name)
    for (old, new), moved in list(moves.items())[:2]:
        ends = (old, new) if short_path(old) == short_path(new) else map(short_path, (old, new))
        yield Point(f"Moves {names(moved)} from {' to '.join(map(code, ends))}.", DETAIL + 15)


def _removal(removed: list[Fact], added: list[Fact]) -> str:
    """With what is new beside them: alone, a reworked rename would read as a loss."""
    places = {(fact.path, fact.owner, fact.what) for fact in removed}
    heirs = [fact for fact in added if (fact.path, fact.owner, fact.what) in places]
    if len(heirs) > 1:
        words = stems(" ".join(fact.name for fact in removed))
        heirs = [fact for fact in heirs if len(stems(fact.name) & words) >= 2]
    if heirs:
        return f"Removes {_listed(removed)}, and adds {_listed(heirs)}."
    # A plain word could be anything, in any file.
    is_bare = all(
        not fact.owner and fact.name.isalpha() and fact.name.islower() for fact in removed
    )
    paths = names((short_path(fact.path) for fact in removed), 1, "other files")
    return f"Removes {_listed(removed)}{f' from {paths}' * is_bare}."


def outermost(facts: Sequence[Fact], kind: str) -> list[Fact]:
    """A new class stands for its members. A module around it is often only opened again."""
    chosen = [fact for fact in facts if fact.kind == kind and fact.name not in ("_", "init")]
    parents = {fact.owner for fact in chosen if fact.what in _CONTAINERS}
    parents -= {fact.owner for fact in chosen if fact.what not in _CONTAINERS}
    chosen = [fact for fact in chosen if fact.name not in parents]
    owners = {fact.name for fact in chosen if fact.name != fact.owner}
    return list({_full(fact): fact for fact in chosen if fact.owner not in owners}.values())


def _additions(added: list[Fact], regions: Sequence[Region], weight: float) -> Iterator[Point]:
    """The first with what its doc comment says it does, then the rest by name."""
    added = sorted(added, key=lambda fact: fact.what in _VALUES)
    if added and added[0].what in _VALUES:
        weight -= 22 if added[0].public else 32
    told: set[str] = set()
    for fact in added[:4]:
        if len(told) < (2 if len(added) == 2 else 1) and fact.name not in told:
            if not (doc := _doc(fact, regions)):
                continue
            told.add(fact.name)
            yield Point(
                f"Adds {_listed([fact])}{_does(fact, doc)}", max(weight + 1, 58), FROM_COMMENTS
            )
    if others := [fact for fact in added if fact.name not in told]:
        yield Point(f"Adds {_listed(others)}{_users(others, regions)}.", weight)


def _users(added: list[Fact], regions: Sequence[Region]) -> str:
    """Where one or two new functions are called, which hints at what they are for."""
    if len(added) > 2 or any(fact.what not in ("function", "method") for fact in added):
        return ""
    if any(fact.public and fact.what == "method" for fact in added):
        return ""  # it often wraps a library's method of the same name
    own = {fact.name for fact in added}
    callers = [
        [
            region.place
            for region in regions
            if region.scope and region.before and own.isdisjoint(region.scope.split("."))
            if "test" not in region.scope.lower() and _calls(region, fact.name)
        ]
        for fact in added
    ]
    places = (place for each in callers for place in each)
    return f", used in {names(places, 2, 'elsewhere')}" if all(callers) else ""


def _calls(region: Region, name: str) -> bool:
    written = (*region.added, *(new for _, new in region.edited))
    is_known = any(name in statement.tokens for statement in region.before)  # a namesake
    use = re.compile(rf"(?<![@$\w])(?<![^:]:){re.escape(name)}(?!\w)")  # not a variable or symbol
    return not is_known and any(use.search(s.text) and not declares(s, {name}) for s in written)


def _does(fact: Fact, doc: str) -> str:
    """A doc comment as the end of the sentence that names its definition."""
    named = re.match(rf"{re.escape(fact.name)} ([a-z]+s .*)", doc)
    if said := named[1] if named else predicate(doc):
        return f", which {prose(said)}"
    aim = infinitive(doc)
    return f" {prose(aim)}" if aim.startswith("to ") else f": {quoted(doc)}"


def _doc(fact: Fact, regions: Sequence[Region]) -> str:
    doc = documented_as(fact.name, [region for region in regions if region.file.path == fact.path])
    doc = re.sub(r"^Gets or sets (?:a value indicating )?(\w)", lambda m: m[1].upper(), doc)
    obvious = f"{_full(fact)} gets sets returns initializes new instance class"
    return doc if news(doc, obvious) >= 2 else ""


def _listed(facts: list[Fact]) -> str:
    kinds = {fact.what for fact in facts}
    noun = f"the {plural(facts[0].what, len(facts))} " if len(kinds) == 1 and facts[0].what else ""
    if len(facts) > 1 and len({fact.owner for fact in facts}) == 1 and facts[0].owner:
        return f"{noun}{names((f.name for f in facts), 3, 'others')} in {code(facts[0].owner)}"
    listed = names(map(_full, facts), 3, "others")  # a count would miss what was not parsed
    return (noun + "of " if kinds == {"constructor"} else noun) + listed


def _full(fact: Fact, name: str = "") -> str:
    return ".".join(filter(None, dict.fromkeys([fact.owner, name or fact.name])))


def _signatures(facts: list[Fact], public: bool) -> Iterator[Point]:
    changes: dict[tuple[str, str], list[str]] = {}
    for fact in facts[:200]:
        changes.setdefault(_signature_change(fact), []).append(_full(fact))
    builders = {_full(fact) for fact in facts if fact.what == "constructor"}
    for rank, ((start, end), changed) in enumerate(list(changes.items())[:3]):
        weight = INTERFACE - 2 - 12 * rank if public else DETAIL + 2 - 6 * rank
        # What a constructor is handed mostly serves an edit elsewhere, which says more.
        weight -= 18 * builders.issuperset(changed)
        weight -= 40 * start.startswith("Changes the signature") + 12 * start.endswith("type of")
        yield Point(f"{start} {names(changed, 2, 'others')}{end}.", weight)


def _signature_change(fact: Fact) -> tuple[str, str]:
    """The words before and after the definition's name."""
    old, new = parameters(fact.old, fact.name), parameters(fact.new, fact.name)
    kept = set(old) & set(new)
    gained, lost = [p for p in new if p not in kept], [p for p in old if p not in kept]
    if gained and not lost and old + new and max(map(len, gained)) <= 90:
        return f"Adds the {plural('parameter', len(gained))} {names(gained)} to", ""
    if lost and not gained and max(map(len, lost)) <= 90:
        return f"Removes the {plural('parameter', len(lost))} {names(lost)} from", ""
    if gained and [re.sub(r":[^=]*|\s", "", p) for p in new] == [p.replace(" ", "") for p in old]:
        return "Adds type annotations to", ""
    if 0 < len(lost) <= len(gained) <= 2 and len("".join(gained + lost)) <= 110:
        return "Changes", f" to take {names(gained)} instead of {names(lost)}"
    before, after = (_result(signature, fact.name) for signature in (fact.old, fact.new))
    if before and after and before != after and len(before + after) <= 100:
        return "Changes the return type of", f" from {code(before)} to {code(after)}"
    heads = [set(_HEAD.findall(text[:400])[0].split()) for text in (fact.old, fact.new)]
    if old == new and len(words := _modifiers(heads[1] - heads[0])) == 1:
        return "Makes", f" {code(min(words))}"
    return "Changes the signature of", ""


def _modifiers(words: set[str]) -> list[str]:
    return [word for word in words if word in _MODIFIERS or re.fullmatch(r"pub\(\w+\)", word)]


def _result(signature: str, name: str) -> str:
    """The return type, where it plainly follows the parameters or comes just before the name."""
    if len(signature) > 400:
        return ""
    if after := re.search(r"\)(?: ->|:) ((?:(?! where )[^()])+)$", signature):
        return after[1]
    before = re.search(rf"(?:^| )([\w.]+(?:<[^()]*>)?[?\[\]]*) {re.escape(name)}\(", signature)
    return before[1] if before and before[1] not in _MODIFIERS | _DEFINERS else ""


def parameters(signature: str, name: str) -> list[str]:
    opening = re.search(rf"\b{re.escape(name)}\b[^(]{{0,80}}\(", signature[:2_000])
    if not opening:
        return []
    found, start, depth = [], opening.end(), 0
    for token in TOKEN.finditer(re.sub(r"(?<=[<& ])'(?=[a-z_]+\b(?!'))", "_", signature), start):
        depth += depth_change(token[0]) + (token[0] == "<") - (token[0] == ">")
        if depth < 0 or (depth == 0 and token[0] == ","):
            found.append(signature[start : token.start()].strip())
            start = token.end()
        if depth < 0:
            return [parameter for parameter in found if parameter not in ("", "*", "/", "void")]
    return []
