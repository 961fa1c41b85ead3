"""What the table's parts share: their options, taking turns, and the arithmetic of a line."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from subprocess import check_output

import numpy as np

from benchmarks.sampling import Change
from patchexplainer.model.evaluation.metrics import bleu
from patchexplainer.model.evaluation.scores import estimate

ROOT = Path(__file__).parents[1]
HEADER = ("What", "Against", "Theirs", "Ours", "Result", "Target", "Sample")
Line = tuple[str, ...]


@dataclass(frozen=True)
class Options:
    rows: Path
    clones: str
    cache: Path
    rivals: Path | None
    seed: int
    count: int


@dataclass(frozen=True)
class Lap:
    seconds: float
    title: str  # empty after a failure, which keeps its time and scores 0
    requests: list[dict] = field(default_factory=list)  # to a chat server


@dataclass(frozen=True)
class Turn:
    change: Change
    laps: dict[str, Lap]  # by contender


@dataclass(frozen=True)
class Result:
    lines: list[Line]
    details: object  # kept beside the lines, for a closer look


def take_turns(
    contenders: Mapping[str, Callable[[Change], Lap]], changes: Iterable[Change]
) -> list[Turn]:
    """Each takes every change in turn, so a busy moment slows all. The first is a warm-up."""
    turns = []
    for place, change in enumerate(changes):
        laps = {name: run(change) for name, run in contenders.items()}
        turns.append(Turn(change, laps))
        times = ", ".join(f"{name} {lap.seconds:.2f} s" for name, lap in laps.items())
        print(f"{place or 'warm-up'}: {times}", file=sys.stderr)
    return turns[1:]


def speeds(turns: Sequence[Turn], theirs: str, ours: str) -> Line:
    """The mean seconds of each, and how many times faster ours is."""
    slow, quick = (mean(turn.laps[name].seconds for turn in turns) for name in (theirs, ours))
    return f"{slow:.2f} s", f"{quick:.2f} s", f"{slow / quick:.2f}x"


def scores(turns: Sequence[Turn], theirs: str, ours: str) -> Line:
    """The BLEU of each, and our gain with its paired 95% interval."""
    other, own = (
        np.array([bleu(turn.change.reference, turn.laps[name].title) for turn in turns])
        for name in (theirs, ours)
    )
    gain = estimate(own - other)
    interval = "" if gain.low is None else f" ({gain.low:+.1f} to {gain.high:+.1f})"
    return f"{other.mean():.1f}", f"{own.mean():.1f}", f"{gain.mean:+.1f}{interval}"


def unpack(revision: str, folder: Path) -> Path:
    """This project's own files at a revision."""
    folder.mkdir(parents=True, exist_ok=True)
    archive = check_output(["git", "archive", revision], cwd=ROOT)
    check_output(["tar", "-x"], cwd=folder, input=archive)
    return folder
