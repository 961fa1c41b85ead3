"""What refitting the rankers to one data set does to its held-out changes, with no model.

    python -m benchmarks.refit_rankers DATASET

Titles then come from the author's words and the edits alone, so all changes take only seconds.
"""

from pathlib import Path

import click

from patchexplainer.model.context.edits.weighing import with_rankers
from patchexplainer.model.records import Context, Suggestion
from patchexplainer.model.training.held_out import divide_whole
from patchexplainer.model.training.rankers.refitting import refit_rankers
from patchexplainer.model.training.trial import Pair, measure_titles
from patchexplainer.model.writers.builtin.description.compose import describe
from patchexplainer.model.writers.titles.ladder import Ladder


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(path_type=Path))
def main(dataset: Path) -> None:
    division = divide_whole(dataset, 1000)
    refitted = refit_rankers(division, {})
    pairs = [
        Pair(each, _suggest(each.context), _suggest(with_rankers(each.context, refitted.kept)))
        for each in division.held_out
    ]
    for name, measure in (*refitted.measures.items(), ("titles", measure_titles(pairs))):
        click.echo(f"{name}: {measure}")
    changed = sum(pair.is_described_anew for pair in pairs)
    click.echo(f"kept: {list(refitted.kept)}; {changed} of {len(pairs)} descriptions changed")


def _suggest(context: Context) -> Suggestion:
    ladder = Ladder(context)
    title = ladder.settled or ladder.choose([])
    return Suggestion(title.text, title.source, describe(context, title.text))


if __name__ == "__main__":
    main()
