"""The report as one HTML file that loads nothing and runs no script."""

import math
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from patchexplainer.model.evaluation import answers, display, markdown
from patchexplainer.model.evaluation.baselines import AGAINST, OURS
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.report import GROUPS, Group, Report, system_label
from patchexplainer.model.evaluation.scores import METRICS
from patchexplainer.model.text.printable import printable
from patchexplainer.model.text.template import without_comments

EXAMPLES = 200
PLOTTED = ("bleu", "semantic_similarity", "edit_similarity")


def render_page(
    report: Report, rows: Sequence[Prediction], others: Sequence[Prediction] = ()
) -> str:
    """`others` are the second writer's predictions for the same changes."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        report=report,
        rows=rows[:EXAMPLES],
        others=others,
        answers=answers,
        display=display,
        markdown=markdown,
        AGAINST=AGAINST,
        EXAMPLES=EXAMPLES,
        plotted=[metric for metric in PLOTTED if metric in report.variants],
        GROUPS=GROUPS,
        METRICS=METRICS,
        OURS=OURS,
        axis_end=_axis_end,
        bleu=bleu,
        label=system_label,
        without_comments=without_comments,
    )
    return printable(environment.get_template("page.html").render())


def _axis_end(group: Group, metric: str) -> int:
    """The first multiple of 20 that holds every interval."""
    furthest = max(row[metric].high or row[metric].mean for row in group.scores.values())
    return min(100, max(20, 20 * math.ceil(furthest / 20)))
