"""Reads an author's sentence for what it announces that this very change does.

All of a model's text is about the change. An author also tells of the past, of plans, of other pull
requests and of what the reader should do. So here a verb counts only if its subject is the change.
"""

import re
from collections.abc import Iterator

from patchexplainer.model.claims.prose import Said, is_aside_label
from patchexplainer.model.claims.reading import Action, Verb, head, masked, verb_of
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.vocabulary import VERBS, opening_verb
from patchexplainer.model.text.words import stems

_FILLERS = r"(?:(?:also|now|just|simply|then|therefore|instead|additionally|finally|thus),? )*"
_THE_CHANGE = re.compile(
    rf"\b(?:this|^the|the current) (?:pr|pull request|change|commit|patch|cl),? {_FILLERS}", re.I
)
_OPENING = re.compile(
    rf"{_FILLERS}(?:(?:so|here|to (?:fix|do|address|solve) th(?:is|at)),? )?"
    rf"(?:(?:this|(?:i|we)(?:'ve| have)?(?= (?:also )?\w+ed )|i) )?{_FILLERS}(?=(?P<verb>[a-z]+) )",
    re.IGNORECASE,
)
_JOINT = re.compile(rf"(?:,? and|[,;:]) {_FILLERS}| by (?=[a-z]+ing )")
_SUBORDINATE = Phrases(
    "which/that/so/when/whenever/where/while/if/unless/because/since/whose/after/before/until/can"
)
_PURPOSE = re.compile(r" to (?!the |an? )[a-z]+ ")  # "to load and add `x`" is what the code does
_PASSIVE = re.compile(
    r"(?P<thing>(?:The |An? )?(?:\w+ )?`_+`(?: \w+){0,2}?) "
    r"(?:(?:is|are) (?:now|also)|ha(?:s|ve) been) (?P<verb>[a-z]+ed)\b"
)
_NOW = re.compile(r"(?<![Rr]ight )(?<![Ff]or )(?<!ntil )\bnow\b")
# They say that the diff has something, but not on which side.
_TOUCHES = frozenset(stems("use expose export deprecate pin require limit cap release prepare"))
_UNCERTAIN = Phrases(
    "will/would/could/should/might/may/maybe/todo/you/your/please/revert*/we'll/i'll; "
    "follow-up/followup/later/future/previously/originally/initially/earlier/upstream/already; "
    "follow up; separate/another/next/other/previous pr/prs/pull/change/commit"
)
_ELSEWHERE = re.compile(r"#\d|https?:|\b[0-9a-f]{7,40}\b")
_DONE_ELSEWHERE = re.compile(r"\b(?:in|by) (?:PR )?\S{0,80}(?:#\d|/pull/\d)")
_AT_RUN_TIME = re.compile(r" (?:when|if|after|before|unless|once|during|while)\b")


def announced(said: Said) -> list[Action]:
    text, plain = said.text, masked(said.text)
    if said.is_ticked or plain.endswith("?") or _DONE_ELSEWHERE.search(plain):
        return []
    start = _start(plain, said.is_aside)
    if start is None:
        return [] if said.is_aside or _UNCERTAIN.is_in(plain) else list(_states(said, plain))
    starts, ends = [start], []
    for joint in _JOINT.finditer(plain, start):
        before = plain[starts[-1] : joint.start()]
        if joint[0][0] != ";" and (_SUBORDINATE.is_in(before) or _PURPOSE.search(before)):
            break
        if _continues(plain[start:], plain[joint.end() :], joint[0]):
            ends.append(joint.start())
            starts.append(joint.end())
    clauses = (text[a:b] for a, b in zip(starts, [*ends, len(text)], strict=True))
    return [action for clause in clauses if (action := _action(clause))]


def _start(plain: str, is_aside: bool) -> int | None:
    """Where the first verb stands whose subject is the change."""
    if subject := _THE_CHANGE.search(plain):
        return None if _UNCERTAIN.is_in(plain[: subject.end()]) else subject.end()
    # It may follow a label, such as `feat(api): ` or `[Cache] `.
    colons = [0, *(match.end() for match in re.finditer(r": |\] | [—–] ", plain[:120]))]
    for place in () if is_aside else colons[:4]:
        opening = _OPENING.match(plain, place)
        if opening and _is_verb(opening["verb"]) and not opening["verb"].endswith("ing"):
            label = plain[:place]
            is_other = _ELSEWHERE.search(label) or _is_uncertain(plain) or len(label) > 60
            return None if is_other or (place and is_aside_label(label)) else opening.end()
    return None


def _is_uncertain(plain: str) -> bool:
    """What "a test that would fail" would do casts no doubt on the test."""
    return _UNCERTAIN.is_in(re.split(r" (?:that|which|so|because) ", plain)[0])


def _is_verb(word: str) -> bool:
    return bool(verb_of(word)) or opening_verb(word) in VERBS or opening_verb(word) in _TOUCHES


def _continues(first: str, rest: str, joint: str) -> bool:
    """Whether a further verb of the same subject follows: `adds … and drops`, not `and drop`."""
    one, other = first.partition(" ")[0], rest.partition(" ")[0]
    same_form = all(one.endswith(end) == other.endswith(end) for end in ("s", "ed", "ing"))
    return _is_verb(other) and (same_form or joint == " by ")


def _action(clause: str) -> Action | None:
    word, _, rest = clause.partition(" ")
    verb: Verb | None = "change" if opening_verb(word) in _TOUCHES else verb_of(word)
    thing = head(rest)
    if not verb or opening_verb(word) == "fix" or _AT_RUN_TIME.match(rest, len(thing)):
        return None
    return Action(verb, thing, rest, word)


def _states(said: Said, plain: str) -> Iterator[Action]:
    """ "`x` has been removed", and "the limit is now 5", which can only be held to its value."""
    text = said.text
    if (match := _PASSIVE.match(plain)) and (verb := verb_of(match["verb"])):
        thing, rest = text[: match.end("thing")], text[match.end() :]
        if not _SUBORDINATE.is_in(masked(rest)):
            yield Action(verb, thing, thing + rest, match["verb"])
    elif (said.is_title or _NOW.search(plain)) and not _ELSEWHERE.search(plain):
        yield Action("change", "", text)
