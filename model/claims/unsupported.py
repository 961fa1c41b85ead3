"""The rules for what an author announces: the diff adds, removes, renames, sets or tests it.

Only the diff is evidence here, since the author's words cannot vouch for themselves.
"""

import re
from collections.abc import Callable, Iterator

from patchexplainer.model.claims.absent import is_itself, missing_change
from patchexplainer.model.claims.direction import opposite_edit
from patchexplainer.model.claims.edits import lines_of
from patchexplainer.model.claims.evidence import Evidence, place_of
from patchexplainer.model.claims.fault import Fault
from patchexplainer.model.claims.implied import Implied
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import Action, masked
from patchexplainer.model.claims.side_work import has_new_tests, is_touched
from patchexplainer.model.claims.stale_values import wrong_value
from patchexplainer.model.claims.swaps import exchanges, exchanging
from patchexplainer.model.records import FileContext
from patchexplainer.model.text.safe import code

# A doc test is any example in a comment.
_NEW_TESTS = re.compile(
    r"(?:(?!no |doc )[\w`-]+ ){0,4}tests?(?: cases?| coverage)?(?:$| \w+(?:ing|ed)\b| `)",
    re.IGNORECASE,
)
_TEST_SIGN = re.compile(r"test|spec|e2e|assert|expect|check|example", re.IGNORECASE)
_TESTS_INLINE = (".rs", ".zig", ".d", ".nim", ".sh")
_DOCUMENTS = {"readme": "the README", "changelog": "the changelog", "docs": "documentation"}
_DOCUMENT = re.compile(rf"(?:the |an? )?({'|'.join(_DOCUMENTS)})(?: accordingly| entry| section)?")


def reversed_change(action: Action, evidence: Evidence) -> Iterator[Fault]:
    if isinstance(action, Implied):
        return
    if action.verb in ("add", "remove") and (edit := opposite_edit(action, evidence)):
        name = code_spans(action.thing)[0]
        # An entry that comes may be one in a list of things to leave out.
        if is_itself(name, action) and edit.kind not in ("argument", "entry", "call"):
            reason = f"The diff {'adds' if edit.action == 'added' else 'removes'} {code(name)}."
            yield Fault(reason, name, _opposite_verb(action), lines_of(edit))
    for old, new in exchanges(f"{action.word} {action.clause}") if action.verb != "move" else ():
        edits = exchanging(new, old, evidence)
        if edits and not exchanging(old, new, evidence):
            reason = f"The diff goes from {new} to {old}."
            yield Fault(reason, "", _swapped(old, new, action), lines_of(edits[0]))


def missing_tests(action: Action, evidence: Evidence) -> Iterator[Fault]:
    adds_tests = action.verb == "add" and _NEW_TESTS.match(masked(action.thing).strip())
    if adds_tests and not _has_tests(evidence):
        yield Fault("The diff adds no tests.")


def _has_tests(evidence: Evidence) -> bool:
    is_parsed = any(edit.kind == "test" for edit in evidence.context.edits)
    in_reach = is_parsed or any(map(_may_hold_tests, evidence.context.files))
    return in_reach and has_new_tests(evidence)


def _may_hold_tests(file: FileContext) -> bool:
    """An `assert` in the product's code is no test, unless its language keeps tests beside it."""
    added = "\n".join(line for hunk in file.hunks for line in hunk.lines if line[:1] == "+")
    is_apart = file.role == "source" and not file.path.endswith(_TESTS_INLINE)
    signs = place_of(file) if is_apart else f"{place_of(file)} {added}"
    return file.role == "test" or ">>>" in added or bool(_TEST_SIGN.search(signs))


def missing_docs(action: Action, evidence: Evidence) -> Iterator[Fault]:
    named = _DOCUMENT.fullmatch(action.thing.lower().replace("documentation", "docs"))
    kind = named and _DOCUMENTS[named[1]]
    if kind == "the changelog" and "change" in evidence.near.spelling:
        return  # a Helm chart keeps it under a key, `artifacthub.io/changes`
    if kind and action.verb in ("add", "change") and not is_touched(kind, evidence):
        yield Fault(f"The diff does not touch {kind}.")


def _opposite_verb(action: Action) -> tuple[str, str]:
    """In the same form. None where the rest of the clause would have to change with it."""
    if action.clause.rstrip(".") != action.thing:
        return "", ""
    word = action.word
    forms = ("remove", "removes", "removed") if action.verb == "add" else ("add", "adds", "added")
    other = forms[2 if word.endswith("ed") else word.endswith("s")]
    return word, other.capitalize() if word[0].isupper() else other


def _swapped(old: str, new: str, action: Action) -> tuple[str, str]:
    """None after "raise" or "lower", which would then be wrong."""
    between, found, _ = action.clause.partition(old)[2].partition(new)
    is_neutral = action.verb in ("swap", "change")
    return (old + between + new, new + between + old) if found and is_neutral else ("", "")


RULES: dict[str, Callable[[Action, Evidence], Iterator[Fault]]] = {
    "reversed-change": reversed_change,
    "missing-change": missing_change,
    "wrong-value": wrong_value,
    "missing-tests": missing_tests,
    "missing-docs": missing_docs,
}
