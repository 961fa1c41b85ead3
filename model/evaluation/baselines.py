"""Titles that can be had without a model. The model is worth running only if it beats them."""

import heapq
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.records import Context, FileContext

OURS = "patchexplainer"
BASELINES = {"nngen": "NNGen", "first_commit": "First commit", "last_title": "Last title"}
AGAINST = "against"  # the second writer of a comparison
MEANINGS = {
    "nngen": "copies the title of the most similar earlier diff in the repository",
    "first_commit": "copies the subject of the pull request's first commit",
    "last_title": "copies the last title that was merged on the same files",
}

POOL = 1000  # how many earlier changes of the repository NNGen searches
NEIGHBOURS = 5
DIFF_CHARACTERS = 4000  # NNGen was made for short diffs; this also bounds its time and memory
_BUCKETS = 2**20
_WORD = re.compile(r"[^\W_]{2,}")


@dataclass(frozen=True, slots=True, eq=False)
class Bag:
    """A titled diff as counts of words. Hashed words keep tens of thousands of diffs small."""

    title: str
    text: str
    words: NDArray[np.uint32]
    weights: NDArray[np.float32]  # of unit length

    @classmethod
    def of(cls, title: str, text: str) -> Self:
        text = text[:DIFF_CHARACTERS]
        hashes = [zlib.crc32(word.encode()) % _BUCKETS for word in _WORD.findall(text.lower())]
        words, counts = np.unique(np.array(hashes, dtype=np.uint32), return_counts=True)
        return cls(title, text, words, (counts / np.linalg.norm(counts)).astype(np.float32))


def diff_text(files: Iterable[FileContext]) -> str:
    """Paths and changed lines, in git's order."""
    lines = []
    for file in sorted(files, key=lambda file: file.path):
        lines.append(file.path)
        lines += [line for hunk in file.hunks for line in hunk.lines if not line.startswith(" ")]
    return "\n".join(lines)


def nngen(change: Bag, earlier: Iterable[Bag]) -> str:
    """Of the five nearest diffs by cosine, the title of the one that is nearest by BLEU."""
    query = np.zeros(_BUCKETS, dtype=np.float32)
    query[change.words] = change.weights
    nearest = heapq.nlargest(NEIGHBOURS, earlier, key=lambda bag: query[bag.words] @ bag.weights)
    return max(nearest, key=lambda bag: bleu(change.text, bag.text)).title if nearest else ""


def first_commit(context: Context) -> str:
    """Without issue numbers, like the reference."""
    subjects = (commit.subject for commit in context.words.commits if not commit.merge)
    return plain_title(next(subjects, ""))


def last_title(context: Context) -> str:
    """The last title on the same files or, where those have no history, in the repository."""
    titles = context.history.files or context.history.recent
    return titles[-1] if titles else ""
