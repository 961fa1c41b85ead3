"""Fits the title checker's weights to labelled drafts, and cross-validates them by repository.

python -m benchmarks.fit_checker LABELS --clones DIR [--write]

LABELS has a JSON object a line: `repository` (a folder under DIR), `commit`, `candidates` (the
model's eight titles for the diff alone, each as [text, confidence]) and `labels` (from the text
of a draft to "good", "weak" or "wrong").
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.titles.checker import WEIGHTS, Weights, drafts, worth
from patchexplainer.model.titles.evidence import Evidence
from patchexplainer.model.titles.signals import signals

Change = list[tuple[dict[str, float], str]]  # each draft's signals and label


def read_changes(labels: Path, clones: Path) -> Iterator[tuple[str, Change]]:
    rows = sorted(
        map(json.loads, labels.read_text().splitlines()), key=lambda row: row["repository"]
    )
    for name, own in groupby(rows, lambda row: row["repository"]):
        with Repository(clones / name) as repository:
            for row in own:
                evidence = Evidence(example_at(repository, row["commit"], "commit").context)
                candidates = [Candidate(*each) for each in row["candidates"]]
                rivals = [split_title(each.text)[1] for each in candidates]
                known = [d for d in drafts(candidates, evidence) if d.text in row["labels"]]
                if known:
                    yield (
                        name,
                        [(signals(d, rivals, evidence), row["labels"][d.text]) for d in known],
                    )


def fit(changes: Sequence[Change]) -> Weights:
    values, labels = zip(*(draft for change in changes for draft in change), strict=True)
    vectorizer = DictVectorizer(sparse=False)
    model = LogisticRegression(C=0.3, max_iter=1000).fit(vectorizer.fit_transform(values), labels)
    names = ["", *vectorizer.feature_names_]
    return {
        str(label): {name: round(float(w), 3) for name, w in zip(names, [bias, *row], strict=True)}
        for label, bias, row in zip(model.classes_, model.intercept_, model.coef_, strict=True)
    }


def cross_validate(repositories: Sequence[str], changes: Sequence[Change]) -> None:
    chosen = {"first that passes the rules": Counter(change[0][1] for change in changes)}
    for train, test in LeaveOneGroupOut().split(changes, groups=repositories):
        weights = fit([changes[index] for index in train])
        for cost in (0.5, 1, 1.5, 2, 3):
            counts = chosen.setdefault(f"a wrong title costs {cost}", Counter())
            for index in test:
                counts[max(changes[index], key=lambda d: worth(d[0], weights, cost))[1]] += 1
    click.echo(f"{len(changes)} changes, {sum(map(len, changes))} drafts")
    for name, counts in chosen.items():
        shares = (
            f"{counts[label] / len(changes):.0%} {label}" for label in ("good", "weak", "wrong")
        )
        click.echo(f"{name}: {', '.join(shares)}")


@click.command(help=__doc__)
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--clones", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--write", is_flag=True, help="Replace the shipped weights.")
def main(labels: Path, clones: Path, write: bool) -> None:
    repositories, changes = zip(*read_changes(labels, clones), strict=True)
    cross_validate(repositories, changes)
    if write:
        WEIGHTS.write_text(json.dumps(fit(changes), indent=1) + "\n")


if __name__ == "__main__":
    main()
