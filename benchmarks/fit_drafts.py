"""Fits the rankers of drafted titles to labelled drafts, and cross-validates them by repository.

python -m benchmarks.fit_drafts benchmarks/labels/drafts.jsonl --clones DIR [--write]

LABELS has a JSON object a line: `repository` (a folder under DIR), `commit`, `candidates` (the
model's eight titles for the diff alone, each as [text, confidence, complete]) and `labels` (from
the text of a draft to "good", "weak" or "wrong"). A draft without a label is left out.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click
from sklearn.model_selection import LeaveOneGroupOut

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.ranker import WEIGHTS, Features, Ranker
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.training.rankers.fitting import fit, save
from patchexplainer.model.writers.titles.drafts import drafts
from patchexplainer.model.writers.titles.ranking import draft_features, worth

Change = list[tuple[Features, str]]  # each draft's features and label


def read_changes(labels: Path, clones: Path) -> Iterator[tuple[str, Change]]:
    rows = map(json.loads, labels.read_text(encoding="utf-8").splitlines())
    for name, own in groupby(rows, lambda row: row["repository"]):
        with Repository(clones / name) as repository:
            for row in own:
                evidence = Evidence(example_at(repository, row["commit"], "commit").context)
                candidates = [Candidate(*each) for each in row["candidates"]]
                change = [
                    (draft_features(draft, candidates, evidence), row["labels"][draft.text])
                    for draft in drafts(candidates, evidence)
                    if draft.text in row["labels"]
                ]
                if change:
                    yield name, change


def fit_label(changes: Sequence[Change], wanted: str) -> Ranker:
    """Every draft counts in full, as each has a label of its own."""
    return fit([[(features, label == wanted)] for change in changes for features, label in change])


def cross_validate(repositories: Sequence[str], changes: Sequence[Change]) -> None:
    order = ("good", "weak", "wrong")
    best = (min((label for _, label in change), key=order.index) for change in changes)
    chosen = {"the best draft": Counter(best)}
    for train, test in LeaveOneGroupOut().split(changes, groups=repositories):
        good, wrong = (fit_label([changes[at] for at in train], each) for each in ("good", "wrong"))
        for cost in (0.5, 1, 1.5, 2, 3):
            counts = chosen.setdefault(f"a wrong title costs {cost}", Counter())
            for at in test:
                counts[
                    max(changes[at], key=lambda draft: worth(draft[0], good, wrong, cost))[1]
                ] += 1
    click.echo(f"{len(changes)} changes, {sum(map(len, changes))} drafts")
    for name, counts in chosen.items():
        shares = (f"{counts[label] / len(changes):.0%} {label}" for label in order)
        click.echo(f"{name}: {', '.join(shares)}")


@click.command(help=__doc__)
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--clones", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--write", is_flag=True, help="Replace the shipped weights.")
def main(labels: Path, clones: Path, write: bool) -> None:
    repositories, changes = zip(*read_changes(labels, clones), strict=True)
    cross_validate(repositories, changes)
    for label in ("good", "wrong") if write else ():
        save(fit_label(changes, label), WEIGHTS / f"{label}_titles.json")


if __name__ == "__main__":
    main()
