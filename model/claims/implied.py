"""Reads what an author's sentence says of the change without making the change its subject.

"`purge` was removed", "`purge`: new helper", "New `purge` helper", "Now accepts `--purge`". Such a
sentence can also be background, so it is held only to what the diff lacks, and not to a direction.
"""

import re
from collections.abc import Iterator

from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import Action, head, masked, verb_of
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.words import stems

_KINDS = frozenset(
    stems(
        "function method class interface type struct enum trait constant variable var parameter"
        " argument option field property attribute file module package crate dependency setting"
        " flag helper macro import overload key input output api param utility decorator hook"
        " component fixture command subcommand"
    )
)
SUBORDINATE = Phrases(
    "which/that/so/when/whenever/where/while/if/unless/because/since/whose/after/before/until/can"
)
_PASSIVE = re.compile(
    r"(?P<thing>(?:(?:The|An?) )?(?:[\w-]+ ){0,2}?(?:`_+`|[\w.]+)(?: \w+){0,2}?)"
    r"(?: (?P<is>is|are|was|were|ha(?:s|ve) been)(?P<now> now| also)?)?"
    r" (?P<verb>[a-z]+ed|gone|called|named)\b"
)
_LABELLED = re.compile(r"(?P<thing>`_+`)(?:: | [-–—] | \()(?:an? )?(?P<verb>[Nn]ew|\w+ed)\b")
_REASON = re.compile(r",? (?:because|since|as) ")
# After a past tense these tell when and where else it happened; after a present one, how code runs.
_OTHER_TIME = re.compile(r"\d|,|\b(?:in|by|on|at|with|during|ago|last|recently|each|every|but)\b")
_NEW = re.compile(
    r"(?P<lead>^(?:An? )?|\b(?:an?|the) )[Nn]ew:? (?=(?:[\w-]+ ){0,3}?(?:`|tests?\b))"
)
_GAINS = re.compile(r"\b(?:[Nn]ow (?:supports|accepts|takes|has|exposes|offers)|gains) ")
_TESTS = re.compile(r"^(?:\w+ )?tests?$")
_FLAG = re.compile(r"--[a-z][\w-]+")


class Implied(Action):
    """An action that may have been done before, so that this change can be the one to undo it."""


def implied(text: str) -> Iterator[Action]:
    plain = masked(text)
    yield from _passive(text, plain)
    if (match := _LABELLED.match(plain)) and (word := match["verb"].lower()):
        thing, rest = text[: match.end("thing")], text[match.end() :]
        if word == "new" and (rest[:1] == ")" or names_a_kind(head(rest.strip()))):
            yield Implied("change", thing, thing)
        elif (verb := verb_of(word)) in ("add", "remove") and re.match(r"[,.;)]|$", rest):
            yield Implied(verb, thing, thing, word)
    if (new := _NEW.match(plain)) and "the" not in new["lead"]:
        thing = _noun_phrase(text[new.end() :])
        before = thing.partition("`")[0]
        if (
            names_a_kind(thing)
            or (not new["lead"] and names_a_kind(before or "file"))
            or _TESTS.search(thing)
        ):
            yield Implied("add", thing, thing, "add")
    if gains := _GAINS.search(plain):
        yield from _gained(text[gains.end() :])


def called_new(clause: str) -> Iterator[Action]:
    """The class in "extracts it into a new `Backoff` class"."""
    for new in _NEW.finditer(masked(clause)):
        yield from _gained(clause[new.end() :])


def names_a_kind(phrase: str) -> bool:
    """Whether its last word is one such as "method" or "options"."""
    return not _KINDS.isdisjoint(stems(masked(phrase))[-1:])


def _gained(phrase: str) -> Iterator[Action]:
    """Code can support `SIGTERM` without spelling it, but not a flag or a parameter."""
    thing = _noun_phrase(phrase)
    if any(names_a_kind(thing) or _FLAG.fullmatch(name) for name in code_spans(thing)[:1]):
        yield Implied("change", thing, thing)


def _noun_phrase(phrase: str) -> str:
    """Up to the name, or the kind that follows it: a verb may come next."""
    words = head(phrase).split(" ")
    for end, word in enumerate(words, 1):
        if "`" in word or word.startswith("test"):
            return " ".join(words[: end + names_a_kind("".join(words[end : end + 1]))])
    return " ".join(words)


def _passive(text: str, plain: str) -> Iterator[Action]:
    if not (match := _PASSIVE.match(plain)) or SUBORDINATE.is_in(match["thing"]):
        return
    thing, word = text[: match.end("thing")], match["verb"]
    rest = text[match.end() :][: len(_REASON.split(plain[match.end() :])[0])]
    is_this_change = bool(match["now"]) or (match["is"] or "").endswith("been")
    if word in ("called", "named") and match["now"]:
        word, rest = "renamed", f" to{rest}"
    verb = "remove" if word == "gone" else verb_of(word)
    if not verb or word == "fixed" or SUBORDINATE.is_in(masked(rest)):
        return
    if is_this_change and "`" in thing:
        yield Action(verb, thing, thing + rest, word)
    elif verb in ("raise", "lower") and re.match(r" (?:from|to) ", rest):
        if not re.search(r"\b(?:in|by|ago)\b", rest):
            yield Implied(verb, thing, thing + rest, word)
    elif not _OTHER_TIME.search(masked(rest)) and (match["is"] or not rest.strip(".")):
        yield Implied(verb, thing, thing + rest, word)
