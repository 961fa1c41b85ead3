"""The `BREAKING CHANGE:` footers of a message."""

import re
from collections.abc import Iterable, Iterator

from patchexplainer.model.context.account.blocks import TRAILER, is_unfinished, read_blocks
from patchexplainer.model.context.account.references import is_only_references

_FOOTER = re.compile(r"B(?i:reaking[ _-]changes?)(?: ?:|(?<=[ES])$)|BREAKING:")
_LEADS_IN = re.compile(r"\b(?:an?|no|not)$")  # "This is not a", then a wrapped line
_DENIAL = re.compile(
    r"\W*(?:no(?:ne|thing|pe)?|n/?a|nil|false|not applicable|no breaking changes?)"
    r"(?: (?:known|expected|intended))?(?:$| ?[.,;(!—-](?!\w))|\W+$",
    re.IGNORECASE,
)
_OTHER_FOOTER = re.compile(r"\(cherry picked|\w+=\S+$")


def read_breaking(message: str) -> list[str]:
    """What each footer says, on one line. It may be empty; one that says `none` is left out."""
    if "breaking" not in message.lower():
        return []
    notes = (_joined(parts) for parts in _footers(message))
    return [note for note in notes if not _DENIAL.match(note)]


def before_footers(message: str) -> str:
    """The message up to its first such footer."""
    return re.split(rf"(?m)^(?:[-*] )?\**(?:{_FOOTER.pattern})", message, maxsplit=1)[0]


def _footers(message: str) -> list[list[str]]:
    """The paragraphs and items of each, which run to the next footer or a listing."""
    found: list[list[str]] = []
    is_open = False
    for block in read_blocks(message):
        is_prose = block.kind in ("paragraph", "item")
        is_open = is_open and is_prose
        if is_open:
            found[-1].append("")
        for before, line in _with_previous(block.lines if is_prose else ()):
            goes_on = is_unfinished(before) and not before.endswith(":")
            footer = _FOOTER.match(line)
            if footer and (not goes_on or footer[0].isupper() and not _LEADS_IN.search(before)):
                found.append([line[footer.end() :]])
                is_open = True
            elif is_open and not goes_on and _ends_note(line, is_item=block.kind == "item"):
                is_open = False
            elif is_open:
                found[-1][-1] += f" {line}"
    return found


def _with_previous(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    stripped = [line.strip() for line in lines]
    return zip(["", *stripped], stripped, strict=False)


def _ends_note(line: str, *, is_item: bool) -> bool:
    is_trailer = TRAILER.match(line) and not is_item
    return bool(is_trailer or _OTHER_FOOTER.match(line) or is_only_references(line))


def _joined(parts: Iterable[str]) -> str:
    text = ""
    for part in filter(None, map(str.strip, parts)):
        text += f"{';' if text and text[-1] not in '.:!?;,' else ''} {part}"
    if text.endswith(":") and ". " in text:  # that sentence introduced a listing
        text = text[: text.rindex(". ") + 1]
    return text.strip()
