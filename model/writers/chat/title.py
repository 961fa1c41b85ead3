"""A capable model's title is used as it stands, if the checker and the house style allow it."""

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.references import foreign_reference, secret
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.subjects import is_informative
from patchexplainer.model.context.account.title_parts import TYPED, split_title
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.titles.restyle import MAX_TITLE_LENGTH, printable

_LONGEST = MAX_TITLE_LENGTH * 2 // 3


def title_objection(title: str, evidence: Evidence) -> str:
    """Why a title cannot be suggested; empty if it can."""
    if len(title) > _LONGEST:
        return "is too long for a title"
    if not is_informative(title):
        return "says nothing"
    prefix, text = split_title(plain_title(printable(title)))
    # A prefix is in the repository's own terms, which the change need not spell out.
    known = any(earlier.startswith(prefix) for earlier in _history(evidence))
    if not known and (reason := secret(prefix, evidence) or foreign_reference(prefix, evidence)):
        return reason
    return objection(text, evidence)


def without_foreign_scope(title: str, evidence: Evidence) -> str:
    """No scope is better than a name that neither the change nor any earlier title has."""
    typed = TYPED.match(title)
    if not (typed and typed["scope"]):
        return title
    earlier = set(stems(" ".join(split_title(each)[0] for each in _history(evidence))))
    known = (s in earlier or s in evidence.spelling or s == "dep" for s in stems(typed["scope"]))
    return title if any(known) else title.replace(f"({typed['scope']})", "", 1)


def _history(evidence: Evidence) -> tuple[str, ...]:
    history = evidence.context.history
    return (*history.recent, *history.files, *history.author)
