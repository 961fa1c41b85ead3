"""Reads a sentence for what it says the change does.

"Adds `purge` and drops the `ttl` option" holds two actions. "`purge` drops old entries" holds
none: it tells what the code does, which a diff's two sides cannot confirm or deny.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from patchexplainer.model.text.words import stem, stems

Verb = Literal["add", "remove", "change", "swap", "move", "raise", "lower", "enable", "disable"]

_WORDS: dict[Verb, str] = {
    "add": "add introduce create implement define",
    "remove": "remove delete drop eliminate",
    "change": "change update modify adjust refactor rewrite revise set fix correct",
    "swap": "rename replace switch migrate convert swap",
    "move": "move extract",
    "raise": "raise increase bump upgrade extend double lengthen",
    "lower": "lower decrease reduce downgrade shorten halve",
    "enable": "enable activate",
    "disable": "disable deactivate",
}
_VERBS: dict[str, Verb] = {stem(w): verb for verb, words in _WORDS.items() for w in words.split()}

CODE_SPAN = re.compile(r"(`+)(.+?)\1(?!`)")
_ITSELF = re.compile(
    r"(?:[\w ]{1,20}: )?(?:(?:also|additionally|finally|in addition|furthermore),? )?"
    r"(?:(?:(?:this|the) (?:pr|pull request|change|commit|patch|update|diff)|this|it|we|i) )?"
    r"(?:(?:also|now|have|has|simply|just) )*",
    re.IGNORECASE,
)
_THIRD_PERSON = re.compile(r"[A-Z][a-z]+s (?:an?|the|each|all|`)")  # "Sends the blob"
_NEXT_CLAUSE = re.compile(r"(?:,? (?:and|then|but)|[,;])(?: (?:it|also|then))* ")
_SUBORDINATE = re.compile(r"\b(?:which|that|so|when|where|if|unless|because|whose|by|to [a-z]+ )|:")
_PASSIVE = re.compile(
    r"(?:^|(?<=[,;:] )|(?<= and ))(?P<thing>(?:[^ ,;:]+ ){1,7}?)"
    r"(?:was|were|is|are|has been|have been) (?:also |now )?(?P<verb>[a-z]+ed)\b(?P<rest>[^;]*)"
)
_CONDITIONAL = re.compile(
    r"\b(?:when|if|once|after|before|unless|until|on|previously|not|no)\b", re.I
)
_MEASURE = re.compile(r"(?:the|an?) (?:\w+ )?(?:(?:number|value|amount|size) of|dependency on)")
_THING_END = re.compile(
    r" (?:to|in|into|from|for|on|when|if|of|with|by|as|at|after|before|that|which|so|where|under"
    r"|across|between|around|inside|within|via|using|instead|rather|because|since|and|but)\b"
    r"| \w{3,}ing (?=an? |the |`)"
    r"|[,;(]|(?<!:):(?!:)|\.(?: |$)| [-–—] "
)
_TURNS = re.compile(
    r"\b(?:(?:[Tt]urn|[Ss]witch)(?P<form>e?s|ed)?"
    r" (?:(?P<way>on|off) (?!by default)"
    r"|(?P<thing>(?:[^ ,;]+ ){1,4}?)(?P<late>on|off)(?=$|[.,]| by ))"
    r"|[Mm]ake(?P<makes>s)? (?P<made>(?:[^ ,;]+ ){1,4}?)(?P<state>on|off|enabled|disabled)(?= by ))"
)
_UNSPACED = re.compile(r"[\u30a0-\u30ff]+|[\u4e00-\u9fff]+|[\uac00-\ud7af]+")
# In other languages, only a verb that stands right beside a name is read.
_FOREIGN: list[tuple[Verb, re.Pattern[str]]] = [
    (
        "add",
        re.compile(
            r"^(?i:añade|agrega|adiciona|ajoute|aggiunge|добавл\w+|新增|添加)了? ?(?:\w+ )?(`_+`)"
            r"(?! ?的| (?:de|del|do|da)\b)|^(`_+`) ?(?:関数|メソッド)?を(?:追加|新設)"
            r"|^Fügt (`_+`) hinzu"
        ),
    ),
    (
        "remove",
        re.compile(
            r"^(?i:elimina|quita|supprime|rimuove|entfernt|удал\w+|删除|移除)了? ?(?:\w+ )?(`_+`)"
            r"(?! ?[的中里])|中(?:删除|移除)了? ?(`_+`)(?! ?[的中里])"
            r"|^(`_+`) ?(?:関数|メソッド)?を(?:削除|廃止)"
        ),
    ),
]
_FUNCTION_WORDS = frozenset(
    "the of to and with for from that is are now when which this it its by on"
    " each into be has".split()
)
_OTHER_LANGUAGES = frozenset(
    "der das und von für mit wird nicht zu den dem auf eine el los las para una del que por se con"
    " y le les des une pour est dans du et os uma não da em il di che het een van voor".split()
)
# They name a kind of thing or join a sentence together, so they need not stand in the change.
_GENERIC = frozenset(
    stems(
        "test doc documentation comment method function class option parameter argument field type"
        " code file dependency version config configuration new old helper logic handling value"
        " property flag example section support case module variable constant call setting entry"
        " now longer existing unused both each every their them they other same"
        " one two three four five six"
        " use make default optional previous previously rather still unchanged several across"
        " corresponding matching related pr pull request commit line block step definition"
        " check rule key statement attribute directive number amount list user"
    )
)


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    thing: str  # what it is done to: "the `ttl` option"
    clause: str  # the thing and all that follows it in its clause
    word: str = ""  # the verb as the sentence spells it


def actions(sentence: str) -> Iterator[Action]:
    plain = masked(sentence)
    for kind, pattern in _FOREIGN:
        for match in pattern.finditer(plain):
            name = sentence[slice(*match.span(match.lastindex or 0))]
            yield Action(kind, name, f"{name} in")
    opening = _ITSELF.match(plain)
    start = opening.end() if opening else 0
    if _verb_at(plain, start) or _THIRD_PERSON.match(plain, start):
        yield from _active(sentence, plain, start)
        return
    for match in _PASSIVE.finditer(plain):
        verb = _VERBS.get(stem(match["verb"]))
        if verb and not (_CONDITIONAL.search(match[0]) or _SUBORDINATE.search(match["thing"])):
            subject = sentence[slice(*match.span("thing"))].strip()
            yield Action(verb, head(subject), subject + sentence[slice(*match.span("rest"))])


def with_switch_verbs(sentence: str) -> str:
    """ "Turns `x` off" and "makes `x` off by default" with the one verb "disables"."""

    def plainly(match: re.Match[str]) -> str:
        way = match["way"] or match["late"] or match["state"]
        verb = "enable" if way in ("on", "enabled") else "disable"
        ending = (match["form"] or match["makes"] or "")[-1:]
        return f"{verb}{ending} {(match['thing'] or match['made'] or '').rstrip()}"

    return _TURNS.sub(plainly, sentence)


def verb_of(word: str) -> Verb | None:
    return None if word.lower().endswith(("ion", "ions")) else _VERBS.get(stem(word))


def head(phrase: str) -> str:
    """`a retry limit` of `a retry limit for uploads`."""
    measure = _MEASURE.match(phrase)
    end = _THING_END.search(masked(phrase), measure.end() if measure else 0)
    return phrase[: end.start()] if end else phrase


def masked(sentence: str) -> str:
    """With each code span blanked, at the same length, so that code is not read as words."""
    return CODE_SPAN.sub(lambda span: f"`{'_' * (len(span[0]) - 2)}`", sentence)


def is_english(sentence: str) -> bool:
    words = re.findall(r"[^\W\d_]+", masked(sentence).lower())
    if not all(word.isascii() for word in words) or not _OTHER_LANGUAGES.isdisjoint(words):
        return False
    return not _FUNCTION_WORDS.isdisjoint(words) or any(stem(w) in _VERBS for w in words)


def topics(text: str) -> list[str]:
    """The stems that say what a text is about."""
    found = dict.fromkeys(stems(text))
    return [s for s in found if s not in _GENERIC and s not in _VERBS and not s.isdigit()]


def share_found(text: str, known: str) -> float:
    """From 0 to 1, how many of a text's topics occur in `known`, which is in lower case.

    Words match by their start, as code shortens them. Scripts without spaces match by pairs of
    characters.
    """
    units = [each[:5] for each in topics(text) if not _UNSPACED.search(each)]
    units += [run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(len(run) - 1)]
    return sum(unit in known for unit in units) / len(units) if units else 1.0


def _active(sentence: str, plain: str, start: int) -> Iterator[Action]:
    starts, ends = [start], []
    for joint in _NEXT_CLAUSE.finditer(plain, start):
        # After "which", a verb tells what the new code does.
        if _SUBORDINATE.search(plain, start, joint.start()) and not joint[0].startswith(";"):
            continue
        if _verb_at(plain, joint.end()):
            ends.append(joint.start())
            starts.append(joint.end())
    for begin, end in zip(starts, [*ends, len(plain)], strict=True):
        clause = sentence[begin:end].partition(" ")[2]
        if verb := _verb_at(plain, begin):
            yield Action(verb, head(clause), clause)


def _verb_at(plain: str, place: int) -> Verb | None:
    word = re.match(r"([A-Za-z]+) (?!(?:of|to|in|is|are|now)\b)", plain[place:])
    return verb_of(word[1]) if word else None
