"""From a model's blocks to a description: each sentence is checked, and the rest made inert."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from patchexplainer.model.claims.check import objection
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.lines import Locator
from patchexplainer.model.claims.names import code_spans
from patchexplainer.model.claims.reading import is_english, topics
from patchexplainer.model.claims.references import foreign_reference, secret
from patchexplainer.model.context.secrets import REDACTED
from patchexplainer.model.records import Dropped, Lines
from patchexplainer.model.text import safe
from patchexplainer.model.text.sentences import sentences
from patchexplainer.model.text.template import open_sections
from patchexplainer.model.writers.chat.reply import Block

MOST_BLOCKS = 40
_MOST_LINKS = 3  # of one paragraph or item
_LEANS_BACK = re.compile(
    r"(?:They|These|Those|Both|Instead,|As a result|That (?:way|means|is)|It(?! also)"
    r"|This (?:is|was|means|way|ensures|allows|makes|avoids|prevents|lets|keeps|helps))\b"
)
_PLACEHOLDER = re.compile(r"(?i)\W*(?:none|n/a|not applicable|tbd|なし|无)?\W*")  # for no text
_SIDE_WORK = frozenset(topics("readme changelog coverage cover spec verify"))


@dataclass(frozen=True, slots=True)
class Checked:
    text: str  # empty if what is left misses the point
    rests_on: tuple[tuple[Lines, ...], ...]
    dropped: tuple[Dropped, ...]


@dataclass(frozen=True, slots=True)
class _Kept:
    block: Block
    sentences: tuple[str, ...] = ()


def check_description(blocks: Sequence[Block], title: str, evidence: Evidence) -> Checked:
    dropped: list[Dropped] = []
    kept = _arranged(list(_sift(blocks[:MOST_BLOCKS], evidence, dropped)))
    if not _makes_the_point(kept, blocks, title, evidence):
        rest = (sentence for each in kept for sentence in each.sentences)
        dropped += [Dropped(each, "is left over from a text that lost its point") for each in rest]
        return Checked("", (), tuple(dropped))
    rows = list(_rows(kept, evidence))
    text = "\n".join(line for line, _ in rows)
    return Checked(text, tuple(places for _, places in rows), tuple(dropped))


def rejection(sentence: str, reason: str, evidence: Evidence) -> Dropped:
    """The record is printed and stored, so it must not carry what the check kept out."""
    hidden = secret(sentence, evidence)
    return Dropped(REDACTED if hidden else safe.one_line(sentence[:1_000]), hidden or reason)


def _sift(blocks: Sequence[Block], evidence: Evidence, dropped: list[Dropped]) -> Iterator[_Kept]:
    seen: set[str] = set()
    sections = {_key(heading): heading for heading in open_sections(evidence.context.template)}
    for block in blocks:
        block = replace(block, text=safe.one_line(block.text), lead=safe.one_line(block.lead))
        if block.kind == "listing":
            dropped.append(rejection(block.text, "is a code block or a checkbox", evidence))
        elif block.kind == "heading" and _key(block.text) in sections:
            yield _Kept(replace(block, lead=sections[_key(block.text)]))
        elif block.kind in ("heading", "summary", "end"):
            unsafe = secret(block.text, evidence) or foreign_reference(block.text, evidence)
            yield _Kept(replace(block, text="Details") if unsafe else block)
        elif true := tuple(_true_sentences(block, evidence, seen, dropped)):
            yield _Kept(block, true)


def _true_sentences(
    block: Block, evidence: Evidence, seen: set[str], dropped: list[Dropped]
) -> Iterator[str]:
    reason = ""
    for sentence in () if _PLACEHOLDER.fullmatch(block.text) else sentences(block.text):
        leans = "builds on a dropped sentence" if reason and _LEANS_BACK.match(sentence) else ""
        repeats = "repeats an earlier sentence" if sentence in seen else ""
        whole = f"{block.lead}: {sentence}" if block.lead else sentence
        if reason := objection(whole, evidence) or leans or repeats:
            dropped.append(rejection(sentence, reason, evidence))
        else:
            seen.add(sentence)
            yield sentence


def _arranged(kept: list[_Kept]) -> list[_Kept]:
    """What breaks comes first, and nothing announces what is no longer there."""
    front = next((n for n, each in enumerate(kept) if not each.sentences and n), len(kept))
    opening = sorted(kept[:front], key=lambda k: (bool(k.sentences), not _breaks(k.block)))
    result: list[_Kept] = []
    for each in reversed([*opening, *kept[front:]]):
        following = result[-1].block.kind if result else "end"
        if each.block.kind in ("heading", "summary") and following not in ("paragraph", "item"):
            continue
        if each.sentences and each.sentences[-1].endswith((":", "：")) and following != "item":
            each = replace(each, sentences=each.sentences[:-1])
        if each.sentences or each.block.kind not in ("paragraph", "item"):
            result.append(each)
    # A heading over the whole text says nothing, unless the template asks for it.
    headings = [each for each in result if each.block.kind == "heading"]
    if len(headings) == 1 and headings[0] is result[-1] and not headings[0].block.lead:
        result.pop()
    return result[::-1]


def _breaks(block: Block) -> bool:
    return block.lead.lower().startswith("breaking")


def _makes_the_point(
    kept: Sequence[_Kept], blocks: Sequence[Block], title: str, evidence: Evidence
) -> bool:
    """Whether the text is about this change, and tells the main thing if it lost its opening."""
    kinds = [each.block.kind for each in kept]
    visible = kept[: kinds.index("summary")] if "summary" in kinds else kept
    said = " ".join(sentence for each in visible for sentence in each.sentences)
    about = set(topics(said)) - _SIDE_WORK
    prose = (block for block in blocks if block.kind in ("paragraph", "item"))
    opening = next((s for block in prose for s in sentences(safe.one_line(block.text))), "")
    if not said or opening in said:
        return bool(said) and (not is_english(said) or any(map(evidence.has_stem, about or ("",))))
    wanted = set(topics(title)) or set(topics(opening))
    main = evidence.context.files[0]
    changed = "\n".join(line for hunk in main.hunks for line in hunk.lines if line[:1] != " ")
    named = any(span in changed for span in code_spans(said))
    return 2 * len(about & wanted) >= len(wanted) > 0 or (named and bool(about & wanted))


def _rows(kept: Sequence[_Kept], evidence: Evidence) -> Iterator[tuple[str, tuple[Lines, ...]]]:
    """Each line of the Markdown, with the changed lines that it rests on."""
    locator, collapsed, previous = Locator(evidence), False, ""
    for each in (*kept, _Kept(Block("end"))):
        block = each.block
        if block.kind == "end" and not collapsed or block.kind == "summary" and collapsed:
            continue
        if collapsed and block.kind == "heading" and block.lead:
            yield from (("", ()), (safe.DETAILS_END, ()))
            collapsed = False
        if previous and not (previous == block.kind == "item"):
            yield "", ()
        places = dict.fromkeys(filter(None, map(locator.locate, each.sentences)))
        yield _markdown(each, nested=block.nested and previous == "item"), (*places,)[:_MOST_LINKS]
        collapsed = block.kind == "summary" or (collapsed and block.kind != "end")
        previous = block.kind


def _markdown(kept: _Kept, *, nested: bool) -> str:
    block = kept.block
    if block.kind == "end":
        return safe.DETAILS_END
    if block.kind == "summary":
        return safe.details(block.text)
    if block.kind == "heading":
        level = re.match(r"#{1,6} ", block.lead)
        return f"{level[0] if level else '### '}{safe.prose(block.text)}"
    text = re.sub("(?<=[。！？]) ", "", " ".join(kept.sentences))
    bullet = ("  - " if nested else "- ") if block.kind == "item" else ""
    return bullet + safe.led(block.lead, text)


def _key(heading: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"<!--.*", "", heading).lower()))
