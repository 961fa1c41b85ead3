"""`patchexplainer score`"""

import json
from pathlib import Path

import click

from patchexplainer.bot.cli.terminal import complain, say

TEXT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

semantic_option = click.option(
    "--semantic/--no-semantic",
    default=True,
    help="Whether to measure semantic similarity, which needs a 90 MB model.  [default: yes]",
)


@click.command("score")
@click.option("--references", required=True, type=TEXT_FILE, help="The right titles, one a line.")
@click.option("--predictions", required=True, type=TEXT_FILE, help="The titles to score, likewise.")
@semantic_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(references: Path, predictions: Path, semantic: bool, as_json: bool) -> None:
    """Score a file of predictions against a file of references, line by line."""
    from patchexplainer.model.evaluation.scores import METRICS, NO_SEMANTIC, score_rows
    from patchexplainer.model.evaluation.text_files import has_row_numbers, read_pairs

    wanted, given = read_pairs(references, predictions)
    for path, lines in ((references, wanted), (predictions, given)):
        if has_row_numbers(lines):
            say(
                f"patchexplainer: the lines of {path} begin with a row number, which is scored "
                "as a word. To leave it out, use: cut -f2-",
                err=True,
            )
    scores = score_rows(wanted, given, semantic=semantic)
    if semantic and "semantic_similarity" not in scores:
        complain(NO_SEMANTIC)
    # A cosine can fall a little below zero.
    means = {name: round(max(0.0, float(values.mean())), 4) for name, values in scores.items()}
    if as_json:
        say(json.dumps(means))
        return
    say(f"{'Rows':<8} {len(wanted):>6}")
    for name, mean in means.items():
        say(f"{METRICS[name].label:<8} {mean:6.2f}  {METRICS[name].variant}")
