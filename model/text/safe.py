"""Turn anyone's text into one line of Markdown that is only text when GitHub renders it.

What GitHub would act on goes into a code span, which reads better in a terminal than escapes do.
"""

import re
import unicodedata
from collections.abc import Iterator

BREAK = "\u200b"  # zero-width: splits a token that is acted on even inside code
DETAILS_END = "</details>"
CLOSING_KEYWORD = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b"

_CLOSES = re.compile(rf"({CLOSING_KEYWORD})(?=:? ?\S{{0,200}}?(?:#|GH-|/issues/|/pull/)\d)", re.I)
_TICKS = re.compile(r"`+")
_ACTIVE = re.compile(
    r"""
      @\w | \w@                     # a mention or an address
    | \#\d | gh-\d                  # an issue
    | :// | www\. | github\.com     # a link
    | [`\\] | <[^ =\d] | &\#?\w+;   # code, an escape, HTML, an entity
    | \]\( | \]\[ | \]: | !\[ | \[\^ | \[!  # a link, an image, a footnote, an alert
    | \*. | .\* | .~ |   \$.*\$ | \$[^\d]   # emphasis, strike-through, mathematics
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore inside a word is harmless
    | :\w+:                         # an emoji
    | /explain                      # our command
    | (?<![\w-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])  # a commit
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BLOCK_START = re.compile(r"[#>+*=|~<\[/-]|\d+[.)]$")
_LONGEST_WORD = 300


def one_line(text: str) -> str:
    """Collapse white space, and drop the characters that steer a terminal or reorder text."""
    kept = (
        char
        for char in re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
        if char.isspace() or char in "\u200c\u200d" or unicodedata.category(char)[0] != "C"
    )
    return " ".join("".join(kept).split())


def defuse(text: str) -> str:
    """Break up what counts even as code: our markers, and closing keywords in a squash message."""
    return _CLOSES.sub(rf"\1{BREAK}", text).replace("<!--", f"<!{BREAK}--")


def longest_ticks(text: str) -> int:
    return max(map(len, _TICKS.findall(text)), default=0)


def code(text: str) -> str:
    """A code span that holds `text`, whatever is in it."""
    text = defuse(one_line(text)) or " "
    ticks = "`" * (longest_ticks(text) + 1)
    pad = " " if "`" in text else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def prose(text: str) -> str:
    """Keep the words and code spans of `text`, and disarm everything else."""
    parts: list[str] = []
    for piece, is_code in split_code(one_line(text)):
        words = [code(piece)] if is_code else re.split("( )", piece)
        for word in filter(None, words):
            shown = word if is_code else _word(word, first=not parts)
            # Two spans that touch would read as one longer run of backticks.
            touching = parts and parts[-1].endswith("`") and shown.startswith("`")
            parts.append(f" {shown}" if touching else shown)
    return "".join(parts)


def led(lead: str, text: str) -> str:
    """Prose after a few bold words, such as "Breaking"."""
    lead = _letters(lead)
    return f"**{lead}:** {prose(text)}" if lead else prose(text)


def details(summary: str) -> str:
    """The line that opens a collapsed part."""
    return f"<details><summary>{_letters(summary) or 'Details'}</summary>"


def _letters(text: str) -> str:
    """Plain words, for places where a code span cannot disarm anything."""
    words = re.findall(r"[^\W_]+(?:[-'/][^\W\d_]+)*", one_line(text)[:100])
    return " ".join(word for word in words if not _ACTIVE.search(word))


def split_code(line: str) -> Iterator[tuple[str, bool]]:
    """Yield the pieces of a line, each with whether it is the inside of a code span."""
    runs = list(_TICKS.finditer(line))
    closer: dict[int, int] = {}
    latest: dict[str, int] = {}
    for index, run in enumerate(runs):
        if run[0] in latest:
            closer[latest[run[0]]] = index
        latest[run[0]] = index
    position = 0
    for index, run in enumerate(runs):
        if run.start() >= position and index in closer:
            end = runs[closer[index]]
            yield line[position : run.start()], False
            yield line[run.end() : end.start()], True
            position = end.end()
    yield line[position:], False


def _word(word: str, *, first: bool) -> str:
    if len(word) > _LONGEST_WORD:
        return code(word)
    core = word.lstrip("(\"'").rstrip(".,;:!?\"'")
    if core.endswith(")") and "(" not in core:
        core = core.rstrip(").,\"'")
    if core and _ACTIVE.search(core):
        before, _, after = word.partition(core)
        return before + code(core) + after
    if _ACTIVE.search(word) or (first and _BLOCK_START.match(word)):
        return code(word)
    return word
