"""Reads an author's sentence for what it announces that this very change does.

All of a model's text is about the change. An author also tells of the past, of plans, of other pull
requests and of what the reader should do. So here a verb counts only if its subject is the change.
"""

import re
from collections.abc import Iterator

from patchexplainer.model.claims.implied import (
    SUBORDINATE,
    Implied,
    called_new,
    implied,
    names_a_kind,
)
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.prose import Said, is_aside_label
from patchexplainer.model.claims.reading import (
    Action,
    Verb,
    actions,
    head,
    is_english,
    masked,
    verb_of,
    with_switch_verbs,
)
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.vocabulary import VERBS, opening_verb
from patchexplainer.model.text.words import stems

_FILLERS = r"(?:(?:also|now|just|simply|then|therefore|instead|additionally|finally|thus),? )*"
_SPEAKER = r"(?:i|we)(?:'ve| have)? (?:gone ahead and )?"
_THE_CHANGE = re.compile(
    r"\b(?:this|^the|the current) (?:pr|pull request|change|commit|patch|cl),? "
    rf"(?:{_SPEAKER})?{_FILLERS}",
    re.IGNORECASE,
)
_ORNAMENT = r"(?:[^\w\s`\"'(❌🚧⬜☐]+ ?|(?-i:[A-Z]{2,}-\d+) )?"  # an emoji or a ticket
_OPENING = re.compile(
    rf"{_ORNAMENT}{_FILLERS}(?:(?:so|here|to (?:fix|do|address|solve) th(?:is|at)),? )?"
    rf"(?:this |{_SPEAKER}(?=(?:also )?\w+ed )|i |it (?=also (?:add|introduc|remov|renam)))?"
    rf"{_FILLERS}(?=(?P<verb>[a-z]+) )",
    re.IGNORECASE,
)
# The verb of a list's items can stand above them: "### Added", "This PR removes:", "New options:".
_LIST_VERB = re.compile(
    r"\W*(?:this (?:pr|pull request|change) )?(?P<verb>[a-z]+)(?: the following)?(?P<kind> \w+)?\W*"
)
_LISTED_NAME = re.compile(r"(?:An? )?`_+`(?: \w+)?(?=$|[.,:]| [-–—(])")
_APPOSITION = re.compile(r"(?:[,:] | ?\(| [-–—] )(?=`_+`(?:$|[,.)]| and `))")
_LABEL_END = re.compile(r": |\] |^\w+\([\w-]+\) | [—–] |; (?=added )")
_JOINT = re.compile(rf"(?:,? and|[,;:]) {_FILLERS}| by (?=[a-z]+ing )")
_PURPOSE = re.compile(r" to (?!the |an? )[a-z]+ ")  # "to load and add `x`" is what the code does
_NOW = re.compile(r"(?<![Rr]ight )(?<![Ff]or )(?<!ntil )\bnow\b")
# They say that the diff has something, but not on which side.
_TOUCHES = frozenset(stems("use expose export deprecate pin require limit cap release prepare"))
_INCLUDES = frozenset(stems("include write"))  # only tests are surely new for that
_UNCERTAIN = Phrases(
    "will/would/could/should/might/may/maybe/todo/you/your/please/revert*/we'll/i'll; "
    "follow-up/followup/later/future/previously/originally/initially/earlier/upstream/already; "
    "follow up; separate/another/next/other/previous pr/prs/pull/change/commit"
)
_ELSEWHERE = re.compile(r"#\d|https?:|\b[0-9a-f]{7,40}\b")
_DONE_ELSEWHERE = re.compile(r"\b(?:in|by) (?:PR )?\S{0,80}(?:#\d|/pull/\d)")
_ASIDE_CLAUSE = re.compile(r" (?:that|which|so|because|to (?:fix|address|avoid|prevent)) ")
_DESCRIBED = re.compile(r"(?<=the )(?:previously|already) (?=\w+ed )")
_CHECKED = re.compile(r"^\[[xX]\] ")
_ADDED_TESTS = re.compile(r"(?:I |We )?(?:[Aa]lso )?[Aa]dd(?:ed|s) (?:[\w-]+ ){0,4}`?[Tt]est")
_FROM_TO = re.compile(r"→|->|\bfrom \S+ to ")
_AT_RUN_TIME = re.compile(r" (?:when|if|after|before|unless|once|during|while)\b")


def announced(said: Said) -> list[Action]:
    text = _with_verb(said)
    plain = masked(text)
    if plain.endswith("?") or _DONE_ELSEWHERE.search(_main_clause(plain)):
        return []
    if not is_english(text) and (foreign := _foreign(said)):
        return foreign
    start = _start(plain, said.is_aside and not _reports_tests(said))
    if start is not None:
        found = list(_active(text, plain, start))
    else:
        found = [] if said.is_aside or _is_uncertain(plain) else list(_states(said, plain))
    return [each for each in found if not said.is_ticked or _is_own_task(each, said)]


def _with_verb(said: Said) -> str:
    """The sentence with the verb that its place implies, in a form that the rest can read."""
    text = with_switch_verbs(_CHECKED.sub("", said.text))
    if said.is_title:
        text = re.sub(r"(?i)(^|: )(add)ing ", r"\1\2 ", text, count=1)
    above = _LIST_VERB.fullmatch(said.lead.lower())
    if above and said.is_item and _LISTED_NAME.match(masked(text)):
        word = "added" if above["verb"] == "new" else above["verb"]
        if verb_of(word) in ("add", "remove") and names_a_kind(above["kind"] or "file"):
            return f"{word} {text}"
    return text


def _foreign(said: Said) -> list[Action]:
    """Under a heading that cannot be read, it may be an order to the reader."""
    found = [] if said.lead else actions(said.text)
    return [
        each
        for each in found
        if each.verb in ("add", "remove") and masked(each.thing).strip("`_") == ""
    ]


def _reports_tests(said: Said) -> bool:
    """ "Testing" holds orders and what was tried by hand, but also which tests were added."""
    return "test" in stems(said.lead) and bool(_ADDED_TESTS.match(said.text))


def _is_own_task(action: Action, said: Said) -> bool:
    """A ticked box about a name in the code is from the author's plan, and not from a template."""
    names = (name.removesuffix("()") for name in code_spans(action.thing)[:1])
    return not said.is_aside and any(name.isidentifier() and not name.isupper() for name in names)


def _active(text: str, plain: str, start: int) -> Iterator[Action]:
    starts, ends = [start], []
    for joint in _JOINT.finditer(plain, start):
        before = plain[starts[-1] : joint.start()]
        # An infinitive can go on with "and add", but not with "and adds".
        is_bare = not plain[start:].partition(" ")[0].endswith(("s", "ed")) or joint[0] == " by "
        if joint[0][0] != ";" and (
            SUBORDINATE.is_in(before) or is_bare and _PURPOSE.search(before)
        ):
            break
        if _continues(plain[start:], plain[joint.end() :], joint[0]):
            ends.append(joint.start())
            starts.append(joint.end())
    for begin, end in zip(starts, [*ends, len(text)], strict=True):
        yield from _actions(text[begin:end])


def _start(plain: str, is_aside: bool) -> int | None:
    """Where the first verb stands whose subject is the change."""
    subject = _THE_CHANGE.search(plain)
    # In "Add a test that fails without this change", the change is no subject.
    if subject and not plain[: subject.start()].endswith(
        ("before ", "after ", "without ", "with ")
    ):
        return None if _UNCERTAIN.is_in(plain[: subject.end()]) else subject.end()
    # It may follow a label, such as `feat(api): ` or `[Cache] `.
    colons = [0, *(match.end() for match in _LABEL_END.finditer(plain[:120]))]
    for place in () if is_aside else colons[:4]:
        opening = _OPENING.match(plain, place)
        if opening and _is_verb(opening["verb"]) and not opening["verb"].endswith("ing"):
            label = plain[:place]
            is_other = _ELSEWHERE.search(label) or _is_uncertain(plain) or len(label) > 60
            return None if is_other or (place and is_aside_label(label)) else opening.end()
    return None


def _is_uncertain(plain: str) -> bool:
    return _UNCERTAIN.is_in(_main_clause(plain))


def _main_clause(plain: str) -> str:
    """What "a test that would fail" would do casts no doubt on the test."""
    return _DESCRIBED.sub("", _ASIDE_CLAUSE.split(plain)[0])


def _is_verb(word: str) -> bool:
    known = (VERBS, _TOUCHES, _INCLUDES)
    return bool(verb_of(word)) or any(opening_verb(word) in each for each in known)


def _continues(first: str, rest: str, joint: str) -> bool:
    """Whether a further verb of the same subject follows: `adds … and drops`, not `and drop`."""
    one, other = first.partition(" ")[0], rest.partition(" ")[0]
    same_form = all(one.endswith(end) == other.endswith(end) for end in ("s", "ed", "ing"))
    return _is_verb(other) and (same_form or joint == " by ")


def _actions(clause: str) -> Iterator[Action]:
    word, _, rest = clause.partition(" ")
    verb: Verb | None = "change" if opening_verb(word) in _TOUCHES else verb_of(word)
    thing = head(rest)
    if _AT_RUN_TIME.match(rest, len(thing)):
        return
    if opening_verb(word) in _INCLUDES and word.endswith("s") and "test" in stems(thing)[-1:]:
        verb = "add"
    if opening_verb(word) == "support":
        yield from implied(f"Now supports {rest}")
    if verb and opening_verb(word) != "fix":
        yield Action(verb, thing, rest, word)
        named = _APPOSITION.match(masked(rest), len(thing))
        if named and verb in ("add", "remove") and names_a_kind(thing) and not code_spans(thing):
            listing = rest[named.end() :]
            yield Implied("change", listing[: masked(listing).index("`", 1) + 1], listing)
    yield from called_new(rest[: len(_main_clause(masked(rest)))])


def _states(said: Said, plain: str) -> Iterator[Action]:
    """ "`x` has been removed", and "the limit is now 5", which can only be held to its value."""
    text = _CHECKED.sub("", said.text)
    yield from implied(text)
    if _ELSEWHERE.search(plain):
        return
    if said.is_title or _NOW.search(plain):
        yield Action("change", "", text)
    elif _FROM_TO.search(plain) or " by default" in plain:
        yield Implied("change", "", text)
