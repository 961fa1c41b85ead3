"""Refit the shipped rankers to data sets made by `patchexplainer mine`.

    python -m benchmarks.fit_rankers DATASET... [--only NAME]

Each is first scored on repositories that it was not fitted to.
"""

from collections import defaultdict
from importlib import import_module

import click

from patchexplainer.model.context.ranker import WEIGHTS
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.training.rankers.fitting import Choice, fit, hits, save

RANKERS = ("edits", "subjects", "scopes", "types")
FOLDS = 3


@click.command(help=__doc__)
@click.argument("datasets", nargs=-1, required=True)
@click.option("--only", "names", multiple=True, type=click.Choice(RANKERS), default=RANKERS)
def main(datasets: tuple[str, ...], names: tuple[str, ...]) -> None:
    for name in names:
        choices_of = import_module(f"patchexplainer.model.training.rankers.{name}").choices
        by_repository: dict[str, list[Choice]] = defaultdict(list)
        for example in (example for path in datasets for example in read_examples(path)):
            if choice := choices_of(example):
                by_repository[example.repository].append(choice)
        groups = list(by_repository.values())
        every = [choice for group in groups for choice in group]
        share = _held_out_hits(groups) / len(every)
        click.echo(f"{name}: {len(every):,} changes, a right candidate first in {share:.1%}")
        save(fit(every), WEIGHTS / f"{name}.json")


def _held_out_hits(groups: list[list[Choice]]) -> int:
    if len(groups) < FOLDS:
        raise click.UsageError(f"the data sets need at least {FOLDS} repositories")
    folds = [[choice for group in groups[at::FOLDS] for choice in group] for at in range(FOLDS)]
    return sum(
        hits(fit([choice for other in folds if other is not fold for choice in other]), fold)
        for fold in folds
    )


if __name__ == "__main__":
    main()
