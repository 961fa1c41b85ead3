"""The report as terminal tables. Every string goes in as `Text`, so none is read as markup."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from patchexplainer.model.evaluation.display import interval, verdicts
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.report import GROUPS, Group, Report, system_label
from patchexplainer.model.evaluation.scores import METRICS, Estimate
from patchexplainer.model.text.printable import printable

EXAMPLES = 5
_LABEL_WIDTH, _COLUMN_WIDTH = 7, 16


def print_report(console: Console, report: Report, rows: Sequence[Prediction]) -> None:
    console.print(_text(f"{report.source}: {', '.join(report.setup)}", "bold"), soft_wrap=True)
    console.print()
    console.print(_examples(rows[:EXAMPLES]))
    for name, group in report.shown_groups().items():
        console.print()
        console.print(_text(f"{GROUPS[name]} ({group.count})", "bold"))
        console.print(_scores(group, report, console.width))
        for sentence in verdicts(group):
            console.print(_text(sentence), soft_wrap=True)
    console.print()
    legend = f"Scores run to 100, with {report.confidence:.0%} confidence intervals in brackets."
    for line in (legend, *report.notes):
        console.print(_text(line), soft_wrap=True)


def _examples(rows: Sequence[Prediction]) -> Table:
    table = Table.grid(padding=(0, 1))
    for _ in range(3):
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(_text(row.commit[:8], "dim"), _text("merged", "dim"), _text(row.reference))
        table.add_row(_text(row.kind, "dim"), _text("suggested", "dim"), _text(row.title))
    return table


def _scores(group: Group, report: Report, width: int) -> Table:
    """Where the terminal is too narrow for an interval beside its mean, it goes below."""
    beside = width >= _LABEL_WIDTH + _COLUMN_WIDTH * len(group.scores)
    table = Table("", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    for system in group.scores:
        table.add_column(_text(system_label(system)), justify="right", overflow="fold")
    for metric in report.variants:
        cells = (_cell(scores[metric], beside) for scores in group.scores.values())
        table.add_row(METRICS[metric].label, *cells)
    return table


def _cell(value: Estimate, beside: bool) -> Text:
    cell = Text(f"{value.mean:z.1f}")
    if spread := interval(value, 0):
        cell.append(" " + f"({spread})".rjust(7) if beside else f"\n({spread})", "dim")
    return cell


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
