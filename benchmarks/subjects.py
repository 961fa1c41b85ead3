"""Counts how often the chosen commit subject is good, weak or wrong.

python -m benchmarks.subjects LABELS --clones DIR

LABELS has a JSON object a line: `repository` (a folder under DIR), `commit` (a merged pull request
of several commits) and `labels` (from each subject, oldest first, to "good", "weak" or "wrong").
"""

import json
from collections import Counter
from itertools import groupby
from pathlib import Path

import click

from patchexplainer.model.context.account.account import read_account
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.git.repository import Repository

_ORDER = ("good", "weak", "wrong")


@click.command(help=__doc__)
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--clones", required=True, type=click.Path(exists=True, path_type=Path))
def main(labels: Path, clones: Path) -> None:
    rows = [json.loads(line) for line in labels.read_text().splitlines()]
    counts: dict[str, Counter[str]] = {name: Counter() for name in ("first", "chosen", "best")}
    for name, own in groupby(rows, lambda row: row["repository"]):
        with Repository(clones / name) as repository:
            for row in own:
                known = row["labels"]
                main = read_account(example_at(repository, row["commit"], "pull").context).main
                subject = main.prefix + main.text if main else ""
                counts["first"][next(iter(known.values()))] += 1
                counts["chosen"][known.get(subject, "reworked") if subject else "set aside"] += 1
                counts["best"][min(known.values(), key=_ORDER.index)] += 1
    click.echo(f"{len(rows)} pull requests")
    for name, found in counts.items():
        click.echo(f"{name}: {', '.join(f'{n} {label}' for label, n in found.most_common())}")


if __name__ == "__main__":
    main()
