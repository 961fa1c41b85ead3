"""How often an offered label is one that the pull request had when it was merged.

ROWS has a line for each merged pull request, oldest first: its repository, its commit and then its
labels, with tabs between. Each is labelled from those before it, as the App would. Bots' pull
requests are left out. The baseline always offers the commonest label so far.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks.cli import list_command, markdown
from patchexplainer.model.context.diff.roles import role_of
from patchexplainer.model.context.style.history import is_bot
from patchexplainer.model.context.style.labels import HISTORY, Labelled, guess_labels, traits_of
from patchexplainer.model.git.log import read_chunk
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import FileChange

WARM_UP = 100  # pull requests that are only learned from
HEADER = ("Repository", "Pull requests", "With an offer", "Labels right", "Commonest label right")


def read_pull(repository: Repository, commit: str, labels: Sequence[str]) -> Labelled | None:
    """None for a bot's."""
    [(top, [landed, *_])] = read_chunk(repository, repository.resolve(commit), 1)
    if is_bot(landed.author.name):
        return None
    listed = repository.run("diff-tree", "-r", "-z", "--name-only", top.parents[0], top.id)
    paths = listed.decode(errors="replace").split("\0")[:-1]
    # The labels may have been taken from a changelog, so none counts as evidence.
    paths = [path for path in paths if role_of(FileChange(path, "modified"), "") != "changelog"]
    return Labelled(traits_of(landed.landing.title, paths), frozenset(labels))


def replay(pulls: Sequence[Labelled | None]) -> Iterator[Counter[str]]:
    for place, pull in enumerate(pulls):
        if pull and place >= WARM_UP:
            history = [each for each in pulls[max(0, place - HISTORY) : place] if each]
            offered = {guess.label for guess in guess_labels(history, pull.traits)}
            counts = Counter(name for each in history for name in sorted(each.labels))
            yield Counter(
                pulls=1,
                spoken=bool(offered),
                offered=len(offered),
                right=len(offered & pull.labels),
                baseline=sum(name in pull.labels for name, _ in counts.most_common(1)),
            )


def row(name: str, counts: Counter[str]) -> tuple[str, ...]:
    def share(part: str, whole: str) -> str:
        return f"{counts[part] / counts[whole]:.0%}" if counts[whole] else "none"

    right = f"{share('right', 'offered')} ({counts['right']} of {counts['offered']})"
    return name, str(counts["pulls"]), share("spoken", "pulls"), right, share("baseline", "pulls")


@list_command(__doc__)
def main(rows: Path, clones: str) -> None:
    listed = defaultdict(list)
    for line in filter(None, rows.read_text(encoding="utf-8").splitlines()):
        name, commit, *labels = line.split("\t")
        listed[name].append((commit, labels))
    totals = {}
    for name, entries in listed.items():
        owner, short = name.split("/")
        with Repository(clones.format(owner=owner, name=short)) as repository:
            pulls = [read_pull(repository, *entry) for entry in entries]
        totals[name] = sum(replay(pulls), Counter())
    totals["All"] = sum(totals.values(), Counter())
    click.echo(markdown(HEADER, [row(*each) for each in totals.items()]))


if __name__ == "__main__":
    main()
