"""The issues that a message closes or points to: `Fixes #12`, `Updates #20`.

GitHub acts on a keyword wherever it stands, even in "does not fix #12". We take a reference only
from a sentence or trailer that holds nothing else, because no list of hedges is ever complete.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from patchexplainer.model.context.account.blocks import (
    HEDGE,
    TRAILER,
    Block,
    is_unfinished,
    read_blocks,
)

_REPOSITORY = r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/[A-Za-z0-9][\w.-]{0,99}"
ISSUE_ADDRESS = rf"https?://[A-Za-z0-9.-]{{1,100}}/{_REPOSITORY}/(?:issues|pull)/"
REFERENCE = rf"(?:(?:{_REPOSITORY})?#|GH-|{ISSUE_ADDRESS})\d{{1,9}}\b"
CLOSES = r"(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)"
_POINTS = (
    r"(?:updates?|refs?|references?|re|see(?:[ -]also)?|for|towards?|part[ -]of|helps|addresses"
    r"|relate[sd](?:[ -](?:to|issues?))?|follow[ -]?up(?:[ -](?:to|of|for))?|contributes[ -]to"
    r"|depends[ -]on|blocked[ -]by|supersedes|replaces|reopens|backport[ -]of|issue|bug"
    rf"|{CLOSES} (?:issue|bug)s?)"  # GitHub does not act on `Fixes issue #12`
)
_FLAGS = re.IGNORECASE | re.ASCII
_AND = r"(?: ?[,;&] ?(?:and )?| and | )"
_GROUP = rf"(?:({CLOSES})|{_POINTS}):? ({REFERENCE})((?:{_AND}{REFERENCE}){{0,9}})"
_GROUPS = re.compile(_GROUP, _FLAGS)
_WHOLE = re.compile(rf"[(\[]?{_GROUP}(?:{_AND}{_GROUP}){{0,19}}(?: ?[.!;])?[)\]]?\.?", _FLAGS)
_LIVE = re.compile(rf"\b{CLOSES}:? +({REFERENCE})", _FLAGS)
_ANY = re.compile(rf"(?<![\w/.-]){REFERENCE}", _FLAGS)
_ASIDE = re.compile(r" [(\[]([^()\[\]]+)[)\]](?: \(#\d+\))?\.?$")
_AFTERTHOUGHT = re.compile(rf"\W*(?:\w+\W+)?{HEDGE}(?:\W+(?:really|quite|fully|though))?\W*", re.I)
_SIGNED = re.compile(r"[\w-]+-(?:by|id|on): ", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?。]) ")
# A heading or lead-in of these words alone takes nothing back from what stands under it.
_NEUTRAL = frozenset(
    "this the pr pull request commit change changes patch also related linked issue issues ticket "
    "tickets reference references link links summary description motivation modification "
    "modifications result results context details fixes fixed closes resolves s and".split()
)


@dataclass(frozen=True, slots=True)
class Reference:
    target: str  # `#12`, `GH-12`, `owner/name#12` or an address
    keyword: str  # `Fixes`; empty where it only points to the issue
    text: str  # as written, with any further issues under the same keyword


def read_references(message: str) -> Iterator[Reference]:
    if not _ANY.search(message):
        return
    said = filter(str.strip, _sentences(read_blocks(message)))
    for sentence, following in pairwise([*said, ""]):
        if not is_only_references(sentence) or _AFTERTHOUGHT.fullmatch(following):
            continue
        for group in _GROUPS.finditer(sentence):
            keyword = (group[1] or "").capitalize()
            text = f"{keyword} {group[2]}{group[3]}" if keyword else group[0]
            yield Reference(group[2], keyword, text)


def is_only_references(sentence: str) -> bool:
    return bool(_WHOLE.fullmatch(sentence.strip()))


def spelled_out(title: str, *, every: bool = False) -> str:
    """`does not fix #12` as `does not fix issue 12`, which closes nothing and still reads.

    Short of `every`, one that is no part of the sentence is left: `Retry uploads (fixes #12)`.
    """

    def spell(match: re.Match[str]) -> str:
        before, after = title[: match.start()].rstrip(), title[match.end() :]
        led_up_to = before[-1:].isalpha() and is_unfinished(before)
        goes_on = re.match(rf" (?!(?:and )?(?:{CLOSES}|{REFERENCE}))[a-z]", after)
        if not (every or led_up_to or goes_on):
            return match[0]
        repository, _, number = issue_of(match[1]).partition("#")
        return " ".join(filter(None, (match[0].split()[0], repository, "issue", number)))

    return _LIVE.sub(spell, title)


def closed_by_github(body: str) -> set[str]:
    """The issues that GitHub takes a body to close, whatever its sentences mean."""
    return _issues(_LIVE, body)


def linked_by_github(body: str) -> set[str]:
    return _issues(_ANY, body)


def issue_of(target: str) -> str:
    """One spelling for one issue: `GH-12` is `#12`, and an address is `owner/name#12`."""
    return re.sub(r"^gh-|/(?:issues|pull)/", "#", re.sub(r"^https?://[^/]+/", "", target.lower()))


def _issues(pattern: re.Pattern[str], body: str) -> set[str]:
    lines = (line for block in read_blocks(body) for line in block.words)
    return {issue_of(target) for line in lines for target in pattern.findall(line)}


def _sentences(blocks: Sequence[Block]) -> Iterator[str]:
    """Those that stand on their own: not quoted, and not under `TODO:` or `## Still open`."""
    lead_in = ""
    for place, block in enumerate(blocks):
        if block.kind in ("paragraph", "item") and _is_neutral(lead_in):
            for line in _unwrapped(block.words):
                yield from _split(line)
            if place == 0:
                yield from _subject_aside(block.words[0])
        following = blocks[place + 1].kind if place + 1 < len(blocks) else None
        if not (block.kind == following == "item" and lead_in):
            lead_in = _lead_in(block, before_list=following == "item" and place > 0)


def _lead_in(block: Block, *, before_list: bool) -> str:
    """The words with which a block introduces the next one."""
    last = block.words[-1].strip() if block.words else ""
    opens_list = before_list and block.kind == "paragraph" and not last.endswith(".")
    introduces = block.kind == "heading" or last.endswith(":") or opens_list
    return last if introduces and not is_only_references(last) else ""


def _is_neutral(lead_in: str) -> bool:
    return _NEUTRAL.issuperset(re.findall(r"\w+", lead_in.lower()))


def _subject_aside(subject: str) -> Iterator[str]:
    """A subject has no room for a trailer, so it ends `(fixes #12)`. A revert's is a quotation."""
    aside = _ASIDE.search(subject)
    if aside and not re.match(r"(?i)revert|todo", subject):
        yield aside[1]


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """A line goes on with the one before, unless it plainly starts a sentence or trailer."""
    joined: list[list[str]] = []
    for line in map(str.strip, lines):
        before = joined[-1][-1] if joined else ""
        is_label = before.endswith(":") and _is_neutral(before) and _GROUPS.match(line)
        if not joined or is_label or _starts_afresh(line, before):
            joined.append([])
        joined[-1].append(line)
    return [" ".join(parts) for parts in joined]


def _starts_afresh(line: str, before: str) -> bool:
    if is_unfinished(before):
        return False
    if TRAILER.match(line):
        return True
    if _GROUPS.match(line):
        return line[0].isupper() or is_only_references(before) or bool(_SIGNED.match(before))
    return line[:1].isupper()


def _split(text: str) -> Iterator[str]:
    sentence = ""
    for part in _SENTENCE_END.split(text):
        sentence += f" {part}"
        is_quoted = sentence.count('"') % 2 or sentence.count("“") > sentence.count("”")
        if not (is_quoted or is_unfinished(part)):
            yield sentence
            sentence = ""
    yield sentence
