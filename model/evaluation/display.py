"""The words and figures that the terminal and the page both show."""

from patchexplainer.model.evaluation.baselines import MEANINGS
from patchexplainer.model.evaluation.report import Group, Report, system_label
from patchexplainer.model.evaluation.scores import METRICS, Estimate

BLIND = (
    "Here the merged title and description are hidden, and the suggested title is scored by its "
    "likeness to the merged one. That is not truth: a false title can score well."
)
BASELINE = "A baseline is a way to get a title with no model. A model should beat it."


def metric_terms(report: Report) -> dict[str, str]:
    return {METRICS[name].label: METRICS[name].meaning for name in report.variants}


def baseline_terms(report: Report) -> dict[str, str]:
    shown = {system for group in report.shown_groups().values() for system in group.scores}
    return {system_label(name): meaning for name, meaning in MEANINGS.items() if name in shown}


def interval(value: Estimate, digits: int = 1, *, signed: bool = False) -> str:
    if value.low is None or value.high is None:
        return ""
    if signed:
        return f"{value.low:+z.{digits}f} to {value.high:+z.{digits}f}"
    low, high = f"{value.low:z.{digits}f}", f"{value.high:z.{digits}f}"
    return f"{low} to {high}" if low.startswith("-") else f"{low}–{high}"


def verdicts(group: Group) -> list[str]:
    """A sentence on the BLEU difference to each rival."""
    sentences = []
    for rival, differences in group.differences.items():
        gain = differences["bleu"]
        name = system_label(rival) + (", the best baseline" if rival == group.best_baseline else "")
        spread = interval(gain, signed=True)
        figure = f"{gain.mean:+z.1f} ({spread})" if spread else f"{gain.mean:+z.1f}"
        sentences.append(f"BLEU against {name}: {figure}, {_finding(gain, group.count)}.")
    return sentences


def _finding(gain: Estimate, count: int) -> str:
    # On a handful of rows a bootstrap interval is much too narrow to decide anything.
    if gain.low is None or gain.high is None or count < 10:
        return "too few to tell"
    if gain.low > 0:
        return "better"
    return "worse" if gain.high < 0 else "no clear difference"
