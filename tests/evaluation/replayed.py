"""A small merged history to replay, as a clone, as a list and as a data set."""

from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

from patchexplainer.model.data import mine
from patchexplainer.model.data.dataset import write_examples
from patchexplainer.model.git.repository import Repository
from tests.repos import Repo

# Each word is in one merged title, and nowhere else in the repository.
WORDS = ["alder", "birch", "cedar", "hazel", "larch", "maple", "rowan", "spruce"]


@dataclass(frozen=True)
class Merged:
    commit: str
    kind: str
    title: str


@dataclass(frozen=True)
class Replayed:
    repo: Repo
    changes: list[Merged]  # oldest first
    clones: str
    rows: Path
    data: Path


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def source(limit):
    return (
        "def fetch(client):\n    budget = client.budget()\n"
        + "    pass\n" * 8
        + f"    return budget * {limit}\n"
    )


def build_history(folder):
    """Plain commits, a merge, a squash, and last a merge that is titled like its first commit."""
    repo = Repo(folder / "acme" / "app")
    repo.commit("Initial commit", {"net/client.py": source(1000)})
    changes = []
    for step, word in enumerate([*WORDS, "common"]):
        title = f"net: raise the {word} limit"
        message = f"{title}\n\nThe {word}wood ran out."
        files = {"net/client.py": source(1001 + step)}
        if step < 6:
            changes.append(Merged(repo.commit(message, files), "diff", title))
            continue
        repo.git("switch", "-qc", f"topic{step}")
        repo.commit(title if word == "common" else f"Try step {step}", files)
        head = repo.commit("Note the new limit", {"NOTES": f"Step {step}\n"})
        repo.git("switch", "-q", "main")
        if step == 7:
            repo.git("update-ref", "refs/pull/7/head", head)
            repo.git("merge", "--squash", head)
            repo.commit(message.replace("\n", " (#7)\n", 1), {})
        else:
            opening = f"Merge pull request #{step} from acme/topic{step}"
            repo.git("merge", "--no-ff", "-m", f"{opening}\n\n{message}", head)
        changes.append(Merged(repo.git("rev-parse", "HEAD"), "pull", title))
    rows = "".join(f"acme/app\t{c.commit}\t{c.kind}\t{c.title}\n" for c in changes)
    (folder / "rows.tsv").write_text(f"repository\tcommit\tkind\toracle\n{rows}")
    with Repository(repo.path) as repository:
        write_examples(folder / "data", mine.examples(repository), test_share=0.8)
    return Replayed(repo, changes, str(folder), folder / "rows.tsv", folder / "data")
