"""Rule: what a sentence adds, removes or changes is on that side of the diff."""

import re

from patchexplainer.model.claims.edits import parts
from patchexplainer.model.claims.evidence import Bag, Evidence, identifiers, without_comment
from patchexplainer.model.claims.names import FILE, code_spans
from patchexplainer.model.claims.reading import CODE_SPAN, Action, actions, share_found, topics
from patchexplainer.model.records import Edit

# "the `purge` method" is the name itself. "a `purge` test" is only something about it.
_ITSELF = re.compile(
    r"(?:(?:an?|the|new|old|unused|public|private|optional|helper|function|method|class|constant"
    r"|variable|parameter|argument|option|field|file|module|dependency|package|setting|flag|named"
    r"|called|import|property)s? *)*",
    re.IGNORECASE,
)
_AT_RUN_TIME = re.compile(r" (?:when|if|after|before|unless|once|during)\b")
_CONFIRMING = {
    "add": {"added", "file_added", "test_added"},
    "remove": {"removed", "file_deleted", "test_removed"},
}
_DEFINITION = re.compile(r"\b(?:new|function|method|class|file|module)\b", re.IGNORECASE)


def wrong_direction(sentence: str, evidence: Evidence) -> str:
    for action in actions(sentence):
        if _AT_RUN_TIME.match(action.clause, len(action.thing)):
            continue  # "Remove `tmp` when cleaning" is what the new code does
        if action.verb in ("add", "remove") and not _moves_that_way(action, evidence):
            return f"says that it {action.verb}s {action.thing}, which it does not"
        if action.verb not in ("add", "remove") and _is_untouched(action, evidence):
            return f"says that it changes {action.thing}, which stays as it was"
    return ""


def count(span: str, bag: Bag) -> int:
    """How often some code occurs. `Cache.clear()` is known by its last name."""
    if whole := occurrences(span, bag.text):
        return whole
    if re.fullmatch(r"[\w.]+(?:[-/][\w.]+)+", span) or FILE.fullmatch(span):
        return 0
    is_path = re.fullmatch(r"[\w.:#-]+(?:\(.*\))?", span)
    names = identifiers(span.partition("(")[0])[-1:] if is_path else identifiers(span)
    return min((bag.names[name] for name in names), default=0)


def occurrences(span: str, text: str) -> int:
    edge = r"[\w-]" if "-" in span.lstrip("-") else r"\w"
    return len(re.findall(rf"(?<!{edge}){re.escape(span)}(?!{edge})", text))


def own_name(action: Action) -> str:
    """The name of what is added or removed, if the action is on that very thing."""
    spans = code_spans(action.thing)
    return spans[0] if spans and _ITSELF.fullmatch(_without(spans, action.thing)) else ""


def opposite_edit(action: Action, evidence: Evidence) -> Edit | None:
    """An edit that removes what the action adds, or the other way round, where nothing does so."""
    adds = action.verb == "add"
    own, opposite = (evidence.added, "removed") if adds else (evidence.removed, "added")
    for name in code_spans(action.thing)[:1]:
        edits = evidence.edits.named(name)
        if edits and all(edit.action == opposite for edit in edits):
            return None if parts(name.partition("(")[0])[-1] in own.spelling else edits[0]
    return None


def _moves_that_way(action: Action, evidence: Evidence) -> bool:
    adds = action.verb == "add"
    own, other = (evidence.added, evidence.removed)[:: 1 if adds else -1]
    if any(file.content != "text" for file in evidence.context.files):
        return True  # the lines that would show it are not in sight
    spans = code_spans(action.thing)
    if opposite_edit(action, evidence):
        return False
    if name := own_name(action):
        return _name_moves(name, action, own, other, evidence)
    if spans and _is_only_in(spans[0], other, own):
        # Whatever kind of thing it is said to be, the name is only on the other side.
        is_old = not _is_only_in(spans[0], other, evidence.near) or count(spans[0], evidence.places)
        opposite = _CONFIRMING["remove" if adds else "add"]
        return bool(is_old) and opposite.isdisjoint(_fact_kinds(spans[0], evidence))
    if not (own.text.strip() or re.search(r"\bsupport\b", action.thing)):
        return False
    about = topics(action.thing)
    if not about or any(each in own.stems for each in about):
        return True
    if any(each in other.stems for each in about):
        # "Drop Python 3.8" and "Add tolerance for empty input" work by the opposite edit.
        return 2 * len(own.text) >= len(other.text)
    return True


def _is_only_in(span: str, bag: Bag, rest: Bag) -> bool:
    """A phrase that one side spells out is not found in the scattered words of another."""
    if " " in span and occurrences(span, bag.text):
        return not occurrences(span, rest.text)
    return bool(count(span, bag)) and not count(span, rest)


def _name_moves(span: str, action: Action, own: Bag, other: Bag, evidence: Evidence) -> bool:
    kinds = _fact_kinds(span, evidence)
    if kinds & _CONFIRMING[action.verb]:
        return True
    here, there = count(span, own), count(span, other)
    if not here:
        if any(count(span, bag) for bag in (other, evidence.near, evidence.places)):
            return False
        # Code may spell it in another way, but a message may tell of what a later commit took back.
        return not count(span, evidence.words) or bool(share_found(span, own.spelling) > 0.7)
    # "Adds `x` to the list" may be true of a name that was elsewhere before.
    stands_alone = not re.match(r" (?:to|from|in|on|as|for)\b", action.clause[len(action.thing) :])
    if (stands_alone or _DEFINITION.search(action.thing)) and kinds - {"dependency"}:
        return False
    name = "".join(identifiers(span.partition("(")[0])[-1:]) or span
    return here > there or any(
        _uses(name, run.added) != _uses(name, run.removed) for run in evidence.runs
    )


def _uses(name: str, lines: tuple[str, ...]) -> int:
    return sum(occurrences(name, without_comment(line)) for line in lines if name in line)


def _fact_kinds(span: str, evidence: Evidence) -> set[str]:
    """What the parser found to happen to the definition or file of that name."""
    name = "".join(identifiers(span.partition("(")[0])[-1:])
    return {
        fact.kind
        for fact in evidence.context.facts
        if (fact.name == name if fact.name else f"/{fact.path}".endswith(f"/{span}"))
    }


def _is_untouched(action: Action, evidence: Evidence) -> bool:
    """Whether the clause names only code that stands in unchanged lines, holding no change."""
    spans = code_spans(action.clause)
    bags = (evidence.added, evidence.removed, evidence.places)
    touched = any(count(span, bag) for span in spans for bag in bags)
    # Without a parser, a nearby name may be the key or block that holds the change.
    parsed = all(file.scopes for file in evidence.context.files)
    named = code_spans(action.thing)
    return parsed and not touched and any(count(span, evidence.near) for span in named)


def _without(spans: list[str], thing: str) -> str:
    rest = CODE_SPAN.sub("", thing)
    for span in spans:
        rest = rest.replace(span, "")
    return rest.replace("()", "").strip()
