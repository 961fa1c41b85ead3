"""The preview in the terminal: the answer, and the first few reviews."""

import re

from rich.console import Console, Group, RenderableType
from rich.markdown import Markdown
from rich.panel import Panel
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from patchexplainer.model.evaluation.answers import PHRASES, WRITERS, counts, headline
from patchexplainer.model.evaluation.preview import Preview, Previewed, Verdict
from patchexplainer.model.text.printable import printable
from patchexplainer.model.text.template import without_comments

REVIEWS = 3
_WIDEST = 100
_FRAME = 4  # columns
_EXCERPT = 300
_FOLD = re.compile(r"<details><summary>([^<]*)</summary>")  # rich leaves out HTML, text and all
_THEME = Theme({"markdown.code": "cyan", "markdown.block_quote": "none"})


def print_preview(console: Console, preview: Preview) -> None:
    width = min(console.width, _WIDEST)
    answer, *rest = headline(preview)
    console.print(plain_text(f"\n{answer}", "bold"), soft_wrap=True)
    console.print(plain_text("".join(f"{each}\n" for each in rest)), soft_wrap=True)
    console.print(_counts(preview), width=width)
    console.print()
    for note in preview.notes:
        console.print(plain_text(f"- {note}", "dim"), soft_wrap=True)
    reviewed = [*preview.having("spoken"), *preview.having("undecided")]
    for pull in reviewed[:REVIEWS]:
        console.print()
        console.print(Panel(Group(*_pull(console, pull, width - _FRAME)), width=width))
    if len(reviewed) > REVIEWS:
        console.print(f"The page has {len(reviewed) - REVIEWS} more.")


def plain_text(text: str, style: str = "") -> Text:
    """Rich reads no markup in it."""
    return Text(printable(text), style)


def _counts(preview: Preview) -> Table:
    table = Table("", box=None, show_header=len(preview.tallies) > 1, pad_edge=False)
    for name in WRITERS[: len(preview.tallies)]:
        table.add_column(name if table.show_header else "", justify="right")
    for row in counts(preview):
        label = row.label if row.is_total else f"  {row.label}"
        table.add_row(label, *map(str, row.counts), style="bold" if row.is_total else "")
    return table


def _pull(console: Console, pull: Previewed, width: int) -> list[RenderableType]:
    parts: list[RenderableType] = [plain_text(f"{pull.name} {pull.title}", "bold")]
    if pull.body is not None:
        body = " ".join(without_comments(pull.body).split()) or "(The description is empty.)"
        parts.append(plain_text(body[:_EXCERPT] + "…" * (len(body) > _EXCERPT), "dim"))
    names = ["The review"] if pull.is_agreed else [f"{name}'s review" for name in WRITERS]
    for name, verdict in zip(names, pull.verdicts, strict=False):
        condition = ", had the description been empty" if verdict.if_empty else ""
        parts.append(plain_text(f"\n{name}{condition}:", "italic"))
        parts += _verdict(console, verdict, width)
    return parts


def _verdict(console: Console, verdict: Verdict, width: int) -> list[RenderableType]:
    unasked = [plain_text(f"check also finds: {each.reason}", "dim") for each in verdict.unasked]
    if verdict.silence:
        return [plain_text(f"None: it {PHRASES[verdict.silence]}."), *unasked]
    text = _FOLD.sub(r"\1:", without_comments(verdict.review)).replace("</details>", "")
    with console.use_theme(_THEME):
        review = Markdown(printable(text), justify="default", code_theme="ansi_dark")
        pieces = list(console.render(review, console.options.update_width(width)))
    # Without links, and cleaned again: an entity such as &#x202e; is now its character.
    cleaned = [Segment(printable(e.text), e.style) for e in Segment.strip_links(pieces)]
    return [Segments(cleaned), *unasked]
