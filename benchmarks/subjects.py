"""How often the ranker picks the commit subject that the merged title talks about.

python -m benchmarks.subjects DATASET

Each third of the repositories is scored by weights fitted to the other two. Only pull requests
whose title tells of one of their subjects count. The baseline is the first informative subject.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from patchexplainer.model.context.ranker import Features, Ranker
from patchexplainer.model.context.style.history import plain_title
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.metrics import exact_match
from patchexplainer.model.training.rankers.fitting import Choice, fit
from patchexplainer.model.training.rankers.subjects import choices

_FOLDS = 3


@dataclass(frozen=True, slots=True)
class Pull:
    repository: str
    is_reworded: bool  # its title is none of its subjects
    choice: Choice


def read_pull(example: Example) -> Pull:
    subjects = (plain_title(commit.subject) for commit in example.context.words.commits)
    is_reworded = not any(exact_match(example.title, subject) for subject in subjects)
    return Pull(example.repository, is_reworded, choices(example))


def is_right(ranker: Ranker, choice: Choice) -> bool:
    def rank(candidate: tuple[Features, bool]) -> tuple[bool, float]:
        features = candidate[0]
        return "side" not in features and "overtaken" not in features, ranker.chance(features)

    return max(choice, key=rank)[1]


def report(pulls: Sequence[Pull]) -> None:
    names = sorted({pull.repository for pull in pulls})
    scored: list[tuple[Pull, bool]] = []
    for held in (names[fold::_FOLDS] for fold in range(_FOLDS)):
        ranker = fit([pull.choice for pull in pulls if pull.repository not in held])
        own = (p for p in pulls if p.repository in held and any(label for _, label in p.choice))
        scored += [(pull, is_right(ranker, pull.choice)) for pull in own]
    click.echo(f"{len(pulls):,} pull requests of {len(names)} repositories")
    several = [(pull, right) for pull, right in scored if len(pull.choice) > 1]
    reworded = [(pull, right) for pull, right in several if pull.is_reworded]
    for name, rows in (("several subjects", several), ("and reworded", reworded)):
        first = sum(pull.choice[0][1] for pull, _ in rows) / max(len(rows), 1)
        ranked = sum(right for _, right in rows) / max(len(rows), 1)
        click.echo(f"{name}: {len(rows):,}; first subject {first:.1%}, ranker {ranked:.1%}")


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, path_type=Path))
def main(dataset: Path) -> None:
    pulls = [pull for pull in map(read_pull, read_examples(dataset)) if pull.choice]
    if len({pull.repository for pull in pulls}) < _FOLDS:
        raise click.UsageError(f"it needs pull requests of at least {_FOLDS} repositories")
    report(pulls)


if __name__ == "__main__":
    main()
