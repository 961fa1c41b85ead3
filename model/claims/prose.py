"""The sentences of a title and a body, each with whether its place makes it an aside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from patchexplainer.model.records import Context
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.phrases import Phrases
from patchexplainer.model.text.sentences import sentences
from patchexplainer.model.text.template import without_comments

LONGEST_BODY = 65_536  # GitHub's limit
_LONGEST_PARAGRAPH = 4_000  # `sentences` reads no further
_LONGEST_SENTENCE = 600
# A heading or a lead-in under which "Add `x`" is an order to the reader, a plan or history.
_ASIDE = Phrases(
    "motivation/background/context/problem/history/previous*/before/currently/original*/earlier; "
    "repro*/steps/usage/example*/instructions/workaround*/migrat*/upgrading/users/you/your; "
    "how to; to use/try/test/verify/enable/upgrade; test plan; testing/tested/verif*/validation; "
    "todo*/follow-up*/followup*/future/next/later/remaining/plan*/roadmap/alternative*/options; "
    "follow up; to do; will; "
    "considered/rejected/related/upstream/changelog/commits/checklist/output; "
    "of/in scope; non-goal*; not included/done/covered/addressed/changed/in; could/would/should"
)
_CHECKBOX = re.compile(r"\[[ xX]?\] ")
_STRUCK = re.compile(r"~~|(?<!\S)~\w[^~]{0,600}~|<(?:s|del|strike)>")
# An entry of release notes tells of the pull request that it links to, or cites at its end.
_ENTRY = re.compile(r"\A\[[^\[\]]*\]\(\S*\)\.?\Z|\(\[?#\d[^()]{0,200}\)\.?\Z")
_NUMBERING = re.compile(r"^\d+[.)] ")
_COLUMNS = Phrases("before/from/old/previous/was"), Phrases("after/to/new/now")
_DESCRIBES_CHANGE = Phrases("change*/modification*")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+\1:?")


@dataclass(frozen=True, slots=True)
class Said:
    quote: str  # as the author wrote it, on one line
    text: str  # without Markdown
    is_aside: bool = False  # it stands under "Background", "To reproduce:" or the like
    is_ticked: bool = False  # an item of a checklist
    is_title: bool = False
    lead: str = ""  # the heading or lead-in that it stands under
    is_item: bool = False  # it opens an item of a list


def said(context: Context) -> list[Said]:
    """Nothing from code blocks, quotes, HTML, empty boxes or the template."""
    title = " ".join(context.words.title.split())
    found = [Said(title, plain(title), is_title=True)]
    template = {_words(block.quote) for block in _blocks(context.template)}
    for block in _blocks(context.words.body):
        text, box = block.quote, _CHECKBOX.match(block.quote)
        is_given = _words(text[box.end() if box else 0 :]) in template
        if _STRUCK.search(text) or ("x" not in box[0].lower() if box else is_given):
            continue
        if text.startswith("|"):
            found += _rows(block)
            continue
        # The template's own boxes are ticked as a formality, though one may warn of a break.
        block = replace(block, is_ticked=bool(box), is_aside=block.is_aside or is_given)
        whole = sentences(text)[: -1 if len(text) > _LONGEST_PARAGRAPH else None]
        found += (
            replace(block, quote=each, text=plain(each), is_item=block.is_item and not place)
            for place, each in enumerate(whole)
            if len(each) <= _LONGEST_SENTENCE
        )
    return found


def _blocks(body: str) -> Iterator[Said]:
    """Each heading, paragraph or item, still in Markdown."""
    text = without_comments(body[:LONGEST_BODY])
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    quotes, in_aside, led_aside = 0, False, False
    heading, lead_in, list_level = "", "", 0
    for before, token in zip(tokens, tokens[1:], strict=False):
        quotes += before.nesting * (before.tag == "blockquote")
        if token.type != "inline" or quotes:
            continue
        text, is_item = token.content, token.level > 1
        first, _, rest = text.partition("\n")
        if before.type == "heading_open" or (not is_item and _is_label(first)):
            if (
                before.type == "heading_open"
                and "`" in first
                and not (in_aside or _ASIDE.is_in(first))
            ):
                yield Said(_NUMBERING.sub("", first), "")
            in_aside, led_aside, text = _ASIDE.is_in(first), False, rest
            heading = lead_in = first
        led_aside, list_level = led_aside and is_item, is_item * (list_level or token.level)
        if text:
            is_aside = in_aside or led_aside or (is_item and bool(_ENTRY.search(text)))
            is_outer = is_item and token.level == list_level
            yield Said(text, "", is_aside, lead=lead_in if is_item else heading, is_item=is_outer)
        if text and not is_item:
            lead_in = text.rpartition(". ")[2][-200:] if text.endswith(":") else heading
        if text.endswith(":") or (0 < len(text.split()) <= 6 and not is_item):
            led_aside = led_aside or _ASIDE.is_in(text.rpartition(". ")[2][-200:])


def _rows(table: Said) -> Iterator[Said]:
    """Each row as a sentence: `TIMEOUT: 10 → 30`, or its cells with colons between them."""
    header, *rows = table.quote.split("\n")
    columns = [cell.lower() for cell in _cells(header)]
    old, new = (next((n for n, c in enumerate(columns) if side.opens(c)), 0) for side in _COLUMNS)
    for row in (row for row in rows[1:] if len(row) <= _LONGEST_SENTENCE):
        cells = _cells(row)
        if old and new and len(cells) == len(columns):
            cells = [cells[0], f"{cells[old]} → {cells[new]}"]
        elif len(cells) != 2 or not _DESCRIBES_CHANGE.is_in(columns[-1]):
            continue
        yield replace(table, quote=" ".join(row.split()), text=": ".join(cells), is_item=False)


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in row.strip().strip("|").split("|")]


def is_aside_label(label: str) -> bool:
    return _ASIDE.is_in(label)


def _is_label(line: str) -> bool:
    """A line that serves as a heading: `**Changes**`, `Motivation:`."""
    line = line.strip()
    return bool(_BOLD_LINE.fullmatch(line)) or (line.endswith(":") and len(line.split()) <= 2)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
