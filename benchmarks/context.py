"""Time the analysis of changes whose files are already read.

    python benchmarks/context.py rows ROWS.tsv --repositories 'clones/{owner}/{name}'
    python benchmarks/context.py scale

ROWS.tsv has a header and the columns `repository` (owner/name) and `commit`.
"""

import csv
import difflib
import resource
import statistics
import time
from itertools import groupby
from typing import TextIO

import click

from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.diff.parse import read_hunks
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.records import FileChange, Snapshot


@click.group()
def main() -> None:
    """Times are processor time."""


@main.command()
@click.argument("table", type=click.File())
@click.option("--repositories", required=True, help="A path with {owner} and {name} in it.")
@click.option("--every", default=1, help="Take every Nth row.")
def rows(table: TextIO, repositories: str, every: int) -> None:
    """The time for each real change. A failure stops the run."""
    times = []
    chosen = list(csv.DictReader(table, delimiter="\t"))[::every]
    chosen.sort(key=lambda row: row["repository"])
    for full_name, group in groupby(chosen, key=lambda row: row["repository"]):
        owner, name = full_name.split("/")
        with Repository(repositories.format(owner=owner, name=name)) as repository:
            times += [_seconds(read_change(repository, row["commit"])) * 1000 for row in group]
    click.echo(
        f"{len(times)} changes: median {statistics.median(times):.1f} ms, "
        f"mean {statistics.mean(times):.1f}, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.1f}, most {max(times):.0f}"
    )


@main.command()
def scale() -> None:
    """Growth from 300 to 3,000 files, each with 68 changed lines."""
    build_context(Snapshot((_file(0),)))
    for count in (300, 3000):
        files = tuple(map(_file, range(count)))
        lines = sum(line[0] != " " for file in files for hunk in file.hunks for line in hunk.lines)
        seconds = _seconds(Snapshot(files))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        click.echo(f"{count} files, {lines} changed lines: {seconds:.2f} s, peak {peak:.0f} MB")


def _seconds(snapshot: Snapshot) -> float:
    start = time.process_time()
    build_context(snapshot)
    return time.process_time() - start


def _file(number: int) -> FileChange:
    before, after = (
        "".join(
            f"def step_{number}_{step}(items):\n    total = len(items)\n"
            f"    scaled = total * {factor + step}\n    return scaled\n\n"
            for step in range(34)
        )
        for factor in (100, 200)
    )
    patch = list(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))[2:]
    path = f"package_{number % 50}/module_{number}.py"
    return FileChange(path, "modified", None, read_hunks("".join(patch)), "text", before, after)


if __name__ == "__main__":
    main()
