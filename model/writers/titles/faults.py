"""Rules that reject a small model's draft, beyond those of the shared checker.

Such a model loops, breaks off, misspells names, copies earlier titles and guesses at causes.
"""

from collections.abc import Callable
from itertools import pairwise
from posixpath import basename

from rapidfuzz import fuzz

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.direction import count
from patchexplainer.model.claims.evidence import Evidence, identifiers
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.swaps import exchanges
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.edits.companions import is_own_version
from patchexplainer.model.text import vocabulary
from patchexplainer.model.text.words import overlap, stems
from patchexplainer.model.writers.titles.naming import is_version, value
from patchexplainer.model.writers.titles.phrases import is_respelling

_NEVER_LAST = frozenset(
    "a an the of to for with and or in from by when if is are as at that into instead via than "
    "not its".split()
)
_PURPOSES = (" to avoid ", " to prevent ", " to fix ", " to reduce ", " because ", " due to ")
_SPELLING = frozenset(stems("typo spelling"))


def fault(text: str, evidence: Evidence) -> str:
    """Why the text of a draft, without its prefix, cannot be suggested; empty if it can."""
    return garbled(text) or next(filter(None, (rule(text, evidence) for rule in _RULES)), "")


def garbled(text: str) -> str:
    """What is wrong with a text, whatever the change."""
    if not stems(text) or (len(text.split()) < 2 and text.isascii()):
        return "says nothing"
    opens_well = text[0].isalnum() or text.startswith(("_", "`", "'", '"', "@", ".", "--"))
    if not text.isprintable() or "\ufffd" in text or not opens_well:
        return "is not prose"
    if _is_cut_off(text):
        return "is cut off"
    return "repeats itself" if _loops(text) else ""


def _is_cut_off(text: str) -> bool:
    unpaired = any(text.count(a) != text.count(b) for a, b in ("()", "[]", "{}"))
    unpaired = unpaired or any(text.count(quote) % 2 for quote in '`"')
    last = text.removesuffix(".").split()[-1]
    return unpaired or last in _NEVER_LAST or last.endswith((*",:;(&/-…", ".."))


def _loops(text: str) -> bool:
    words, roots = [word.strip("`'\",.") for word in text.lower().split()], stems(text)
    pairs, names = list(pairwise(words)), [name for name in code_spans(text) if len(name) > 5]
    return (
        len(set(pairs)) < len(pairs)
        or len(set(names)) < len(names)
        or any(a == b for a, b in pairs)
        # "cache of cache"
        or any(a == c and len(a) > 2 and len(b) < 5 for (a, b), (_, c) in pairwise(pairs))
        # "evict expired evict_expired"
        or any(roots[at : at + 2] == roots[at + 2 : at + 4] for at in range(len(roots) - 3))
    )


def _misspelt_name(text: str, evidence: Evidence) -> str:
    """The shared checker takes `evictExpired` for `evict_expired`, but here that is a slip."""
    for name in (name for span in code_spans(text) for name in identifiers(span)):
        # Prose writes `WebSocket` where code has `websocket`.
        spellings = (name, name.lower()) if name[0].isupper() else (name,)
        if not any(map(evidence.has_name, spellings)):
            return f"names {name}, which the change lacks"
    return ""


def _against_an_edit(text: str, evidence: Evidence) -> str:
    """Whether it adds or updates the very thing that goes, or removes what comes or stays."""
    verb, thing = vocabulary.opening_verb(text), set(stems(" ".join(text.split()[1:3])))
    named = [e for e in evidence.context.edits if set() < set(stems(e.name)) <= thing]
    actions = {edit.action for edit in named}
    if verb in vocabulary.REMOVES:
        # "Remove `httpx` pin" is true of a dependency that is only changed.
        is_itself = any(set(vocabulary.content(text)) <= set(stems(e.name)) for e in named)
        contrary = [{"added"}, {"changed"}] if is_itself else [{"added"}]
    else:
        is_gain = verb in vocabulary.ADDS | vocabulary.BUMPS
        contrary = [{"removed"}, {"moved"}] if is_gain else []
    if actions in contrary:
        return f"says {text.split()[0].lower()} of something that is {actions.pop()}"
    return ""


def _replaces_what_comes(text: str, evidence: Evidence) -> str:
    """An author may mean a case that the new code catches. This model has only misread the diff."""
    olds = (span for old, _ in exchanges(text) for span in code_spans(old))
    before = (evidence.removed, evidence.near)
    new = (s for s in olds if count(s, evidence.added) and not any(count(s, b) for b in before))
    return next((f"replaces {span}, which only the new lines have" for span in new), "")


def _in_another_file(text: str, evidence: Evidence) -> str:
    """Whether it names one of the changed files, and code that changes only in the others."""
    spans = code_spans(text)
    runs = [run for run in evidence.runs if basename(run.file.path) in spans]
    there = "\n".join(line for r in runs for line in (r.file.path, r.within, *r.added, *r.removed))
    changed = (s for s in spans if s in evidence.added.names or s in evidence.removed.names)
    misplaced = next((span for span in changed if runs and span not in there), "")
    return misplaced and f"puts {misplaced} in a file where it does not change"


def _only_the_version(text: str, evidence: Evidence) -> str:
    """A Helm chart's version rises with every change, and the model likes to tell just that."""
    # Its README repeats the version.
    edits = [edit for edit in evidence.context.edits if edit.kind != "text"]
    own, rest = ([e for e in edits if is_own_version(e) == wanted] for wanted in (True, False))
    if not (own and rest):
        return ""
    others = {value(edit.new).strip("`^~") for edit in rest if edit.old}
    is_bump = vocabulary.opening_verb(text) in vocabulary.BUMPS or text.endswith(" version")
    is_named = (version := value(own[0].new)) in text and version not in others
    is_the_only_one = is_bump and not any(map(is_version, others))
    return "tells only of the version" if is_named or is_the_only_one else ""


def _copied(text: str, evidence: Evidence) -> str:
    history, about = evidence.context.history, set(vocabulary.content(text))
    # The changes of a series, or the updates of a dependency, do have the same title.
    borne_out = [word for word in about if evidence.gain(word) > 0 or word in evidence.places.stems]
    if about and len(borne_out) >= 0.7 * len(about):
        return ""
    foreign = {word for word in about if not evidence.has_stem(word)}
    for _, title in map(split_title, (*history.author, *history.files)):
        # One shared word is chance, unless the rest of the title is alike too.
        if len(foreign.intersection(stems(title))) + (overlap(text, title) >= 0.3) >= 2:
            return "takes words from an earlier title that the change does not support"
        if fuzz.ratio(text.lower(), title.lower()) > 92:
            return "repeats an earlier title"
    return ""


def _guessed_cause(text: str, evidence: Evidence) -> str:
    said = set(stems(text))
    purposes = (text.lower().partition(opening)[2] for opening in _PURPOSES)
    claimed = said & vocabulary.CLAIMS | set(vocabulary.content(" ".join(purposes)))
    bags = (evidence.added, evidence.removed, evidence.places, evidence.words)
    if any(all(each not in bag.stems for bag in bags) for each in claimed):
        return "gives a reason that nobody stated"
    if said & _SPELLING and not any(map(is_respelling, evidence.context.edits)):
        return "claims a spelling fix that the change does not make"
    return ""


_RULES: tuple[Callable[[str, Evidence], str], ...] = (
    objection,
    _misspelt_name,
    _against_an_edit,
    _replaces_what_comes,
    _in_another_file,
    _only_the_version,
    _copied,
    _guessed_cause,
)
