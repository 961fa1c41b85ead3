"""The report as terminal tables. Every string goes in as `Text`, so none is read as markup."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from patchexplainer.model.evaluation.baselines import AGAINST
from patchexplainer.model.evaluation.display import (
    BASELINE,
    BLIND,
    baseline_terms,
    interval,
    metric_terms,
    verdicts,
)
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.report import GROUPS, Group, Report, system_label
from patchexplainer.model.evaluation.scores import METRICS, Estimate
from patchexplainer.model.evaluation.terminal_preview import plain_text, print_preview

EXAMPLES = 5
_LABEL_WIDTH, _COLUMN_WIDTH = 7, 16


def print_report(console: Console, report: Report, rows: Sequence[Prediction]) -> None:
    console.print(plain_text(f"{report.source}: {', '.join(report.setup)}", "bold"), soft_wrap=True)
    if report.against:
        console.print(
            plain_text(f"Other writer: {', '.join(report.against)}", "bold"), soft_wrap=True
        )
    if report.preview:
        print_preview(console, report.preview)
    if report.groups:
        _print_metrics(console, report, rows)


def _print_metrics(console: Console, report: Report, rows: Sequence[Prediction]) -> None:
    console.print()
    console.print(plain_text("How close its titles come to yours", "bold underline"))
    console.print(plain_text(f"{BLIND}\n"))
    console.print(_examples(rows[:EXAMPLES]))
    for name, group in report.shown_groups().items():
        console.print()
        console.print(plain_text(f"{GROUPS[name]} ({group.count})", "bold"))
        console.print(_scores(group, report, console.width))
        for sentence in verdicts(group):
            console.print(plain_text(sentence), soft_wrap=True)
    console.print()
    legend = f"Scores run to 100, with {report.confidence:.0%} confidence intervals in brackets."
    for line, terms in ((legend, metric_terms(report)), (BASELINE, baseline_terms(report))):
        console.print(plain_text(line))
        console.print(_terms(terms))
    for line in report.notes:
        console.print(plain_text(line), soft_wrap=True)


def _terms(terms: Mapping[str, str]) -> Table:
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for term, meaning in terms.items():
        table.add_row(term, plain_text(meaning, "dim"))
    return table


def _examples(rows: Sequence[Prediction]) -> Table:
    table = Table.grid(padding=(0, 1))
    for _ in range(3):
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(
            plain_text(row.commit[:8], "dim"),
            plain_text("merged", "dim"),
            plain_text(row.reference),
        )
        table.add_row(
            plain_text(row.kind, "dim"), plain_text("suggested", "dim"), plain_text(row.title)
        )
        if AGAINST in row.others:
            table.add_row("", plain_text("other", "dim"), plain_text(row.others[AGAINST]))
    return table


def _scores(group: Group, report: Report, width: int) -> Table:
    """Where the terminal is too narrow for an interval beside its mean, it goes below."""
    beside = width >= _LABEL_WIDTH + _COLUMN_WIDTH * len(group.scores)
    table = Table("", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    for system in group.scores:
        table.add_column(plain_text(system_label(system)), justify="right", overflow="fold")
    for metric in report.variants:
        cells = (_cell(scores[metric], beside) for scores in group.scores.values())
        table.add_row(METRICS[metric].label, *cells)
    return table


def _cell(value: Estimate, beside: bool) -> Text:
    cell = Text(f"{value.mean:z.1f}")
    if spread := interval(value, 0):
        cell.append(" " + f"({spread})".rjust(7) if beside else f"\n({spread})", "dim")
    return cell
