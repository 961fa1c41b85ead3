"""The marks that an author puts on a title: `[DO NOT MERGE]`, `[1.x]`, `BREAKING:`, `ABC-12`.

A mark stands at the start, after the type or at the end, set off by brackets, by punctuation or by
its capitals. So "Do not merge empty cells" and "Avoid breaking the cache" have none.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from patchexplainer.model.context.account.references import REFERENCE

# A tag is any other label in square brackets or capitals. It may be a mark, a type or an area.
Kind = Literal["hold", "backport", "breaking", "ticket", "tag"]
Place = Literal["start", "end", "within"]

TICKET = re.compile(
    r"(?<![A-Za-z0-9])(?!(?:UTF|SHA|ISO|CVE|CWE|RFC|HTTP|TLS|AES|MD|PEP|GHSA|IEEE|ES|AVX|MPEG)-)"
    r"[A-Z][A-Z0-9]{1,9}-\d{1,7}(?![\w.]\w|\d)"
)
PROGRESS = r"w\.?i\.?p\.?|(?:work[ _-])?in[ _-]progress|draft|🚧|:construction:"

_HOLD = (
    rf"{PROGRESS}|dnm|dnr|(?:on[ -])?hold|blocked|(?-i:RFC|POC|PoC)"
    r"|(?:please )?(?:do[ _-]?not|don['’]?t|no|never|not[ _-](?:for|to(?: be)?))[ _-]?"
    r"(?:merg(?:ed?|ing)|review|submit|land|commit|deploy)|not[ _-]ready|[⛔🛑🚫]"
)
_LINE = (  # a release line: `1.x`, `v3.12`, `release/2.x`, `stable-4`
    r"v?\d+(?:\.(?:\d+|x))+(?:[ -](?:lts|stable|branch|maintenance))?|v\d+"
    r"|(?:[a-z]+-)?(?:releases?|rel|stable|maint|maintenance|branch|lts)[ /._-][\w./-]*\d[\w./-]*"
    r"|(?:release|stable)/[\w./-]+"
)
_PORT = r"(?:back|forward)[ -]?port(?:ed)?|cherry[ -]?pick(?:ed)?|🍒"
_TARGET = rf"(?:{_LINE}|{REFERENCE}|to|of|for|from|on|into|pr|branch|commit|main|[0-9a-f]{{7,40}})"
_KEY = rf"(?!gh-)(?:(?-i:{TICKET.pattern})|(?-i:[A-Z]{{2,5}})#\d+)"
# What a label is when it is nothing but these words.
_LABELS: dict[Kind, re.Pattern[str]] = {
    "hold": re.compile(
        rf"(?:{_HOLD})(?: ?[,/&+] ?(?:{_HOLD}))*(?: yet| this| me| for (?:review|merg\w+|now)"
        r"|\([\w /.-]{1,40}"  # `WIP(store):`
        rf"| (?:until|before|by|on) [\w#. -]{{1,30}})?",
        re.I,
    ),
    "backport": re.compile(rf"(?:(?:{_LINE}) )?(?:{_PORT})(?:[ /-]{_TARGET})*|{_LINE}", re.I),
    "breaking": re.compile(r"(?:bc[ -])?breaking(?:[ _-]changes?)?|bc[ -]break|💥|:boom:", re.I),
    "ticket": re.compile(rf"{_KEY}(?:[,/ ]+{_KEY})*|(?!gh-)[a-z]{{2,10}}-\d{{2,7}}", re.I),
}
# In brackets there is room for more: `[WIP, needs tests]`, `(manual backport to 2.x)`.
_WITHIN_BRACKETS: dict[Kind, re.Pattern[str]] = {
    "hold": re.compile(rf"(?:^|[,:/-] ?)(?:{_HOLD})(?:$|[,:;!/]| -)", re.I),
    "backport": re.compile(rf"(?<!\w)(?:{_PORT})(?!\w)", re.I),
}

_BRACKETED = (
    r"\[[^\[\]]{1,60}\]|\([^()]{1,70}\)|\{[^{}]{1,40}\}|<[^<>]{1,40}>|【[^【】]{1,40}】"
    r"|\*{1,3}[^*]{1,40}\*{1,3}|!{1,3}[^!]{1,40}!{1,3}"
)
_SIGN = r"[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?|:[a-z_]{2,30}:"
_SHOUTED = (
    r"(?i:wip)|W\.I\.P\.?|DNM|DRAFT|(?:DO[ _-]NOT|DON['’]?T)[ _-](?:MERGE|REVIEW|SUBMIT|LAND)"
    r"(?: YET)?|NO[ _-]?MERGE|ON HOLD|BREAKING(?:[ -]CHANGES?)?|BACKPORT"
)
_OPENERS = [
    re.compile(rf"(?:{_BRACKETED})(?::| [-–—|](?= ))? ?"),
    re.compile(rf"(?:{_SIGN}) ?"),
    re.compile(r"[^:|!\[(]{1,60}?(?:!*:|!+| [-–—|/]+|[.,](?= ))(?: |$)"),
    re.compile(rf"(?:{_SHOUTED}|{TICKET.pattern}|[A-Z]{{2,5}}#\d+)(?:[:/]|,? |$)"),
    re.compile(rf"(?:{PROGRESS})\([^()]{{1,40}}\): |(?:{_PORT}) (?=[\w()-]+!?: )", re.I),
]
_CLOSERS = [
    re.compile(rf"(?: [-–—|])? (?:{_BRACKETED})\.?$"),
    re.compile(rf" ?(?:{_SIGN})$"),
    re.compile(r"(?:[,;.]| [-–—|]+) (?:(?! [-–—|] |[,;.] ).){1,60}$"),
    re.compile(rf"(?<! as)(?<! to)(?<! of)(?<! for)(?<! is) (?!wip)(?:{_SHOUTED})[.!]*$"),
]
_TAG = re.compile(
    r"(?:[A-Z][A-Z\d_ ]{1,30}|(?i:security|hotfix|urgent|critical|experimental|prototype|proposal"
    rf"|spike|temporary|needs \w+)): |(?:{_SIGN}) ?"
)
_TYPE = re.compile(r"[\w./-]{1,50}(?:\([^()]{1,60}\))?!?: ")
_PUNCTUATION = " []()<>{}【】*!:|/,;.-–—\ufe0f"
_MOST = 8  # at either end


@dataclass(frozen=True, slots=True)
class Mark:
    kind: Kind
    text: str  # as written, with the punctuation that sets it off
    place: Place
    start: int

    @property
    def label(self) -> str:
        return _label(self.text)


def read_marks(title: str) -> list[Mark]:
    """From left to right. The title is on one line, with single spaces."""
    opening = list(_opening(title, 0))
    start = _end_of(opening, 0)
    if prefix := _TYPE.match(title, start):
        opening += _opening(title, prefix.end())
    start = _end_of(opening, 0)
    closing = list(_closing(title, start))[::-1]
    tickets = TICKET.finditer(title, start, closing[0].start if closing else len(title))
    within = [Mark("ticket", key[0], "within", key.start()) for key in tickets if _kind(key[0])]
    return [*opening, *within, *closing]


def without(title: str, marks: Collection[Mark]) -> str:
    """The title less some of its marks. A ticket within the sentence stays."""
    for mark in sorted(marks, key=lambda mark: -mark.start):
        if mark.place != "within":
            title = title[: mark.start] + title[mark.start + len(mark.text) :]
    return title.strip()


def without_status(title: str) -> str:
    """The title less the marks that can be no prefix of a house style, as tickets and tags can."""
    return without(title, [m for m in read_marks(title) if m.kind not in ("ticket", "tag")])


def _end_of(marks: list[Mark], default: int) -> int:
    return marks[-1].start + len(marks[-1].text) if marks else default


def _opening(title: str, start: int) -> Iterator[Mark]:
    if title.lower() == "wip":
        return  # a stand-in for a title, not a mark on one
    for _ in range(_MOST):
        texts = [match[0] for opener in _OPENERS if (match := opener.match(title, start))]
        rest = title[start:]
        texts += [rest] if not start and " " in rest and _LABELS["hold"].fullmatch(rest) else []
        found = (Mark(kind, text, "start", start) for text in texts if (kind := _kind(text)))
        # `WIP ABC-12: ` is two marks, and not one tag.
        if not (mark := min(found, key=lambda mark: mark.kind == "tag", default=None)):
            return
        yield mark
        start += len(mark.text)


def _closing(title: str, start: int) -> Iterator[Mark]:
    end = len(title)
    for _ in range(_MOST):
        for match in filter(None, (closer.search(title, start, end) for closer in _CLOSERS)):
            kind = _kind(match[0])
            if kind and (kind != "tag" or "[" in match[0]):
                yield Mark(kind, match[0], "end", end := match.start())
                break
        else:
            return


def _label(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(":[a-z_]+:", text) else text.strip(_PUNCTUATION)


def _is_ordinary(text: str, label: str) -> bool:
    """Words of the sentence after all: `Hold, then release`, `Support 1.4, 1.5`, `Bump x (2.0)`."""
    in_a_list = text.startswith(",") or text.endswith(", ")
    if re.fullmatch(r"v?[\d.]+", label):
        return in_a_list or (text.startswith((" ", ";", ".")) and "[" not in text)
    is_word = label.isalpha() and not label.isupper() and label.lower() != "wip"
    return in_a_list and (
        is_word or (text.endswith(", ") and label[-1:].isdigit() and "." in label)
    )


def _kind(text: str) -> Kind | None:
    label, bracket = _label(text), text.lstrip(" -–—|")[:1]
    if _is_ordinary(text, label):
        return None
    for kind, pattern in _LABELS.items():
        if pattern.fullmatch(label):
            return kind
    for kind, pattern in _WITHIN_BRACKETS.items() if bracket in ("[", "(", "【") else ():
        if pattern.search(label):
            return kind
    return "tag" if label and (bracket in ("[", "【") or _TAG.fullmatch(text)) else None
