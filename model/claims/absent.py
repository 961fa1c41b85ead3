"""Rule: what an author says is added, removed or changed is in the diff, by its name."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from patchexplainer.model.claims.edits import lines_of, squashed
from patchexplainer.model.claims.evidence import Bag, Evidence
from patchexplainer.model.claims.fault import Fault
from patchexplainer.model.claims.implied import names_a_kind
from patchexplainer.model.claims.names import FILE, code_spans
from patchexplainer.model.claims.reading import Action, masked
from patchexplainer.model.claims.swaps import exchanges
from patchexplainer.model.records import Edit
from patchexplainer.model.text.safe import code
from patchexplainer.model.text.words import stem, stems

_NAME = re.compile(r"[-@.]{0,2}[A-Za-z_][\w./:#@-]+(?:<[^`]*>)?(?:\([^`]*\))?!?")
_LISTED = re.compile(r"(?: \w+)?(?:,? and|,| /) (?:the |an? )?(`_+`)(?! (?:is|are|now|\w+s)\b)")
_OWN_NAME = r"[a-z][a-z\d]*(?:_[a-z\d]+)+|[a-z]{2,}(?:[A-Z][a-z]{2,})+"  # no product is spelt so
_OBJECT = rf"(?:the |\w+ing )?(`_+`|(?:{_OWN_NAME})\b)"
# What is supported, tested or no longer called has to be spelt somewhere.
_ABOUT = {
    "add": re.compile(rf"(?:\w+ ){{0,2}}(?:support|tests?) for {_OBJECT}"),
    "remove": re.compile(rf"(?:\w+ ){{0,2}}(?:us(?:ag)?es? of|(?:call|reference)s? to) {_OBJECT}"),
}
_BECOMES = re.compile(r"(`[\w.()]+`) (?:→|->|is now) `([A-Za-z_][\w.]+)(?:\(\))?`")
_ACCESSOR = re.compile(r"^(?:get|set|with|is)(?=.{4})")  # often made by a macro from the field
_MOST_CANDIDATES = 200


def missing_change(action: Action, evidence: Evidence) -> Iterator[Fault]:
    added, removed, places = evidence.added, evidence.removed, evidence.places
    anywhere = (added, removed, places, evidence.near)
    for name in _objects(action):
        is_moved = action.verb in ("add", "remove") and is_itself(name, action)
        # A name on the wrong side may be in a list of exceptions. That is for `reversed_change`.
        if not any(_has(name, bag) for bag in ((added, removed) if is_moved else anywhere)):
            yield _missing(name, action, evidence)
    for old, new in exchanges(f"{action.word} {action.clause}") if action.verb == "swap" else ():
        for name in code_spans(new)[:1]:
            is_name = _NAME.fullmatch(name) and (f"`{name}`" in new or stem(action.word) == "renam")
            if is_name and not any(_has(name, bag) for bag in anywhere):
                yield _other_name(old, name, evidence)
    for old, name in _BECOMES.findall(action.clause) if not action.thing else ():
        if _rename(old, evidence) and not any(_has(name, bag) for bag in anywhere):
            yield _other_name(old, name, evidence)


def is_itself(name: str, action: Action) -> bool:
    """Whether the action is on the named thing: "the `purge` method", but not "a `purge` test"."""
    if name not in action.thing:  # then it is listed after the first name, and goes like that one
        return any(is_itself(first, action) for first in code_spans(action.thing)[:1])
    after = action.thing.partition(name)[2].lstrip("`()").rstrip()
    return not after or (after[0] == " " and names_a_kind(after))


def _objects(action: Action) -> Iterator[str]:
    """The name in the action's object, and those listed after it."""
    plain, end = masked(action.clause), len(action.thing)
    names = [name for name in code_spans(action.thing)[:1] if _is_meant(name, action)]
    if not names and (about := _ABOUT.get(action.verb)) and (found := about.match(plain)):
        names = [action.clause[slice(*found.span(1))].strip("` ")]
    while names and (listed := _LISTED.match(plain, end)):
        end = listed.end()
        names.append(action.clause[slice(*listed.span(1))].strip("` "))
    return filter(_NAME.fullmatch, names)


def _is_meant(name: str, action: Action) -> bool:
    """Whether the diff has to spell the name.

    To use or update `GITHUB_TOKEN` permissions, it need not. And without backticks, `BlockHound` in
    "a BlockHound rule" may be a product.
    """
    if f"`{name}`" in action.thing:
        return action.verb in ("add", "remove") or is_itself(name, action)
    after = action.thing.partition(name)[2].split()
    if re.fullmatch(_OWN_NAME, name) and action.verb in ("add", "remove") and len(after) < 2:
        return True
    if name.startswith("--"):
        return is_itself(name, action)
    is_last = all(map(names_a_kind, after[:-1]))
    return action.verb in ("add", "remove", "swap") and is_last and is_itself(name, action)


def _last_part(name: str) -> str:
    bare = re.split(r"[(<!]", name)[0]
    return bare.rpartition("/")[2] if FILE.fullmatch(bare) else re.findall(r"[\w-]+", bare)[-1]


def _has(name: str, bag: Bag) -> bool:
    """By its last part, in any spelling."""
    last = _last_part(name)
    spelt = _ACCESSOR.sub("", squashed(last)).removesuffix("s")
    if last.isidentifier() and not last.isupper():
        return spelt in bag.spelling and any(
            squashed(each).removesuffix("s").endswith(spelt) for each in bag.names
        )
    # Flags, packages and environment variables are often put together from parts.
    words = stems(last)
    return spelt in bag.spelling or any(
        all(word in line for word in words) for line in bag.spelling.split("\n")
    )


def _missing(name: str, action: Action, evidence: Evidence) -> Fault:
    if action.verb == "add" and (edit := _spelt_alike(name, evidence)):
        reason = f"The diff adds {code(edit.name)}, but no {code(name)}."
        return Fault(reason, name, (_last_part(name), edit.name), lines_of(edit))
    verb = action.verb if action.verb in ("add", "remove") and is_itself(name, action) else "touch"
    return Fault(f"The diff does not {verb} {code(name)}.", name)


def _rename(old: str, evidence: Evidence) -> Edit | None:
    edits = (edit for span in code_spans(old)[:1] for edit in evidence.edits.named(span))
    return next((each for each in edits if each.action == "renamed" and each.name), None)


def _other_name(old: str, name: str, evidence: Evidence) -> Fault:
    if edit := _rename(old, evidence):
        reason = f"The diff renames {code(edit.old)} to {code(edit.name)}."
        return Fault(reason, name, (_last_part(name), edit.name), lines_of(edit))
    return Fault(f"The diff has no {code(name)}.", name)


def _spelt_alike(name: str, evidence: Evidence) -> Edit | None:
    """The one new thing with much the same name, which the author does not speak of."""
    words = evidence.context.words
    told = f"{words.title}\n{words.body}"
    kinds = ("definition", "parameter", "test", "schema")
    added = [e for e in evidence.context.edits if e.action == "added" and e.kind in kinds]
    new = {squashed(e.name): e for e in added[:_MOST_CANDIDATES] if e.name not in told}
    close = get_close_matches(squashed(_last_part(name)), new, n=2, cutoff=0.7)
    return new[close[0]] if len(close) == 1 else None
