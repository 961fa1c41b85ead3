"""The sentences of a title and a body, each with whether its place makes it an aside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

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
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+\1:?")


@dataclass(frozen=True, slots=True)
class Said:
    quote: str  # as the author wrote it, on one line
    text: str  # without Markdown
    is_aside: bool = False  # it stands under "Background", "To reproduce:" or the like
    is_ticked: bool = False  # an item of a checklist
    is_title: bool = False


def said(context: Context) -> list[Said]:
    """Nothing from code blocks, quotes, tables, HTML, headings, empty boxes or the template."""
    title = " ".join(context.words.title.split())
    found = [Said(title, plain(title), is_title=True)]
    template = {_words(text) for text, _ in _blocks(context.template)}
    for text, is_aside in _blocks(context.words.body):
        box = _CHECKBOX.match(text)
        if _STRUCK.search(text) or text.startswith("|") or (box and "x" not in box[0].lower()):
            continue
        if box or _words(text) not in template:
            whole = sentences(text)[: -1 if len(text) > _LONGEST_PARAGRAPH else None]
            short = (each for each in whole if len(each) <= _LONGEST_SENTENCE)
            found += (Said(each, plain(each), is_aside, bool(box)) for each in short)
    return found


def _blocks(body: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph or item, and whether its heading or lead-in makes it an aside."""
    text = without_comments(body[:LONGEST_BODY])
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    quotes, in_aside, led_aside = 0, False, False
    for before, token in zip(tokens, tokens[1:], strict=False):
        quotes += before.nesting * (before.tag == "blockquote")
        if token.type != "inline" or quotes:
            continue
        text, is_item = token.content, token.level > 1
        first, _, rest = text.partition("\n")
        if before.type == "heading_open" or (not is_item and _is_label(first)):
            in_aside, led_aside, text = _ASIDE.is_in(first), False, rest
        led_aside = led_aside and is_item
        if text:
            yield text, in_aside or led_aside or (is_item and bool(_ENTRY.search(text)))
        if text.endswith(":") or (0 < len(text.split()) <= 6 and not is_item):
            led_aside = led_aside or _ASIDE.is_in(text.rpartition(". ")[2][-200:])


def is_aside_label(label: str) -> bool:
    return _ASIDE.is_in(label)


def _is_label(line: str) -> bool:
    """A line that serves as a heading: `**Changes**`, `Motivation:`."""
    line = line.strip()
    return bool(_BOLD_LINE.fullmatch(line)) or (line.endswith(":") and len(line.split()) <= 2)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
