"""The headings and code blocks of Markdown, read so that two versions share most of the work."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from patchexplainer.model.context.edits.formats.texts import short
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.text.markup import plain

_SECTION = re.compile(r"#{1,3} ")


class Block(NamedTuple):
    start: int  # rows, counted from 0
    stop: int
    level: int = 0  # of a heading; 0 for code
    title: str = ""


class BlockReader:
    """Parses each section once. Nothing above a heading bears on how the rest is parsed."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._sections: dict[str, list[Block]] = {}

    def blocks(self, lines: Sequence[str]) -> Iterator[Block]:
        start = failed = 0
        for cut, line in enumerate(lines):
            # After a `#` that proved to be within code, twice as much is tried: that stays linear.
            if cut - start > 2 * failed and _SECTION.match(line):
                *found, last = self._parsed([*lines[start:cut], "#"]) or [Block(0, 0)]
                if last.level and last.start == cut - start:
                    yield from _shifted(found, start)
                    start, failed = cut, 0
                else:
                    failed = cut - start
        yield from _shifted(self._parsed(lines[start:]), start)

    def _parsed(self, lines: Sequence[str]) -> list[Block]:
        text = "\n".join(lines)
        if text not in self._sections:
            self._sections[text] = list(_blocks(text, self._budget))
        return self._sections[text]


def _shifted(blocks: list[Block], rows: int) -> Iterator[Block]:
    return (Block(start + rows, stop + rows, level, title) for start, stop, level, title in blocks)


def _blocks(text: str, budget: Budget) -> Iterator[Block]:
    tokens = _parser().parse(text, {"budget": budget})
    for place, token in enumerate(tokens):
        start, stop = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            yield Block(start, stop)
        elif token.type == "heading_open" and not token.level:
            title = short(plain(tokens[place + 1].content[:500]))
            yield Block(start, stop, int(token.tag[1]), title)


@cache
def _parser() -> MarkdownIt:
    """It reads blocks only, and looks at the budget before each."""

    def check(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
        state.env["budget"].check()
        return False

    parser = MarkdownIt("commonmark").disable(["inline", "text_join"])
    parser.block.ruler.before("code", "budget", check)
    return parser
