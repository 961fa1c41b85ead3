"""`Added retries` as `Add retries`, where the first word is certain to be the subject's verb.

It is not in "Disabled buttons submit the form", "Updates run twice" or "Reduced motion support".
Keeping "Added" costs a title nothing, and a wrong imperative reverses it, so any doubt keeps it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# "Added x" nearly always reports what was done, while "Disabled x" as often describes the x.
_REPORTING = _set(
    "add adjust avoid bump clarify correct ensure fix implement improve introduce prevent refactor "
    "remove simplify update upgrade"
)
_DESCRIBING = _set(
    "allow change convert create delete deprecate disable drop enable expose extract ignore make "
    "migrate move preserve reduce reject rename replace restore skip stop switch use"
)
_ALSO_NOUNS = _set(
    "changes deletes drops extracts ignores moves refactors rejects renames restores skips stops "
    "switches updates upgrades uses"
)
# "Renamed x to y" is a whole report, whatever x is.
_COMPLEMENTS = dict.fromkeys(_set("change convert migrate move rename switch"), "to")
_COMPLEMENTS |= {"replace": "with", "extract": "into"}

_DETERMINERS = _set("a an the all any each every some this these those its our their another")
_LINKS = _set(
    "to of in on at by for from with without into onto over under via per as and or after before "
    "during between across about around against within instead than"
)
_ADJECTIVES = _set(
    "old new stale dead extra more few several redundant obsolete unnecessary duplicate missing "
    "wrong broken flaky invalid incorrect minor small legacy unneeded"
)
_PLAIN_NOUNS = _set("tests docs typos errors warnings examples options dependencies messages bugs")
_MEASURES = _set("width height size length point rate position layout window delay interval cost")
# Only a clause with a verb of its own has one of these.
_OF_A_CLAUSE = _set(
    "is are was were be been has have had do does did can cannot could will would shall should may "
    "might must not no never now still always again twice sometimes anymore get gets got fail "
    "fails failed broke went lost breaks appears disappears reappears vanishes remains stays "
    "appear disappear reappear vanish remain stay apply persist"
)
_SUBORDINATE = re.compile(r", which | (?:when|if|because|so|while|where|unless|since) | \(|[;.] ")
_CODE = re.compile(r"`|--?\w|\w*(?:_|[a-z][A-Z]|\.[a-z]|\()")
_ITSELF = re.compile(r"This (?:commit|change|patch|PR) (?=[a-z])")


def _inflections(verb: str) -> Iterator[str]:
    root = verb + verb[-1] if verb in ("drop", "skip", "stop") else verb.removesuffix("e")
    yield f"{root}ing"
    if verb.endswith("y"):
        yield from (f"{verb[:-1]}ies", f"{verb[:-1]}ied")
    else:
        yield from (verb + ("es" if verb.endswith(("x", "ch")) else "s"), f"{root}ed")


_VERBS = {form: verb for verb in _REPORTING | _DESCRIBING for form in _inflections(verb)}
# How a test's name or a doc comment says what the code does.
_CLAIMING = {
    form: verb
    for verb in _set(
        "accept allow avoid build check compute convert create detect emit enable find get handle "
        "ignore keep parse preserve prevent raise read reject remove report respect return send "
        "set skip support throw use validate write"
    )
    for form in (verb, f"{verb}s")
}


def imperative(text: str) -> str:
    """`Fixed x` and `This commit adds x` as `Fix x` and `Add x`."""
    itself = _ITSELF.match(text)
    first, _, rest = text[itself.end() if itself else 0 :].partition(" ")
    verb, words = _VERBS.get(first.lower()), rest.split()
    if not verb or not words or words[0].lower() in _LINKS or _has_second_verb(words):
        return text
    if not (itself or _is_the_verb(first.lower(), _SUBORDINATE.split(rest)[0].split() or words)):
        return text
    return f"{verb.capitalize() if text[0].isupper() else verb} {rest}"


def _has_second_verb(words: Sequence[str]) -> bool:
    """`Add x and removed y` would be worse than what the author wrote."""
    joined = (word for before, word in pairwise(words) if before == "and" or before[-1] in ",;.")
    return any(word.lower() in _VERBS or word.endswith("ed") for word in joined)


def _is_the_verb(form: str, clause: Sequence[str]) -> bool:
    verb, words = _VERBS[form], [word.lower().rstrip(".,:") for word in clause]
    if form.endswith("s") and form not in _ALSO_NOUNS and form != "fixes":
        return True
    if form.endswith("ed") and words[0] in _DETERMINERS:
        return True
    if _may_be_a_statement(words, trusting=form == "added") or (
        form == "fixed" and words[0] in _MEASURES
    ):
        return False
    if form.endswith("ing"):
        return verb in _REPORTING
    has_object = words[0] in _DETERMINERS or words[0] in _ADJECTIVES or words[0] == "unused"
    if form in _ALSO_NOUNS:
        return has_object or bool(_CODE.match(clause[0]))
    return verb in _REPORTING or has_object or _COMPLEMENTS.get(verb) in words


def _may_be_a_statement(words: Sequence[str], *, trusting: bool) -> bool:
    """Whether a later word could be the verb. `trusting` takes "retry limits" for a noun."""
    if any(word in _OF_A_CLAUSE or word.endswith(("n't", "n’t")) for word in words):
        return True
    # "items in the cart vanish": more than one word of its own follows the plural's preposition.
    if _ends_in_s(words[0]) and words[1:] and words[1] in _LINKS - {"to", "for", "and"}:
        phrase = takewhile(lambda word: word not in _LINKS, words[2:])
        if sum(word not in _DETERMINERS and word not in _ADJECTIVES for word in phrase) > 1:
            return True
    for before, word in pairwise(words):
        if before in _LINKS or before in _DETERMINERS or word in _LINKS:
            continue
        is_modifier = before in _ADJECTIVES or before.endswith("ed")
        # "buttons submit", "crashed the", "button submits", "user crashed"
        if _ends_in_s(before) or word in _DETERMINERS:
            return True
        is_noun = trusting or word in _PLAIN_NOUNS
        if not is_modifier and (word.endswith("ed") or (_ends_in_s(word) and not is_noun)):
            return True
    return False


def _ends_in_s(word: str) -> bool:
    return bool(re.search(r"[^sui'’]s`?$", word))


def as_order(claim: str) -> str:
    """A claim such as "should reject x" or "rejects x" as "Reject x"; empty for anything else."""
    first, _, rest = claim.removeprefix("it ").partition(" ")
    second, _, after = rest.partition(" ")
    first, second = first.lower(), second.lower()
    if first in ("should", "does") and second == "not":
        return "" if after.startswith("be ") else f"Do not {after}"
    if first == "should":
        return "" if second in ("be", "have", "work") else f"{second.capitalize()} {after}"
    verb = _CLAIMING.get(first)
    return f"{verb.capitalize()} {rest}" if verb else ""
