"""Turn predictions into figures: each system's scores on each kind of change."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.evaluation.baselines import AGAINST, BASELINES, OURS
from patchexplainer.model.evaluation.predictions import Prediction
from patchexplainer.model.evaluation.preview import Preview
from patchexplainer.model.evaluation.scores import (
    CONFIDENCE,
    METRICS,
    NO_SEMANTIC,
    Estimate,
    Values,
    estimate,
    estimate_share,
    score_rows,
)

GROUPS = {
    "all": "All changes",
    "diff": "From the diff alone",
    "pull": "Pull requests, given their commits",
    "reworded": "Pull requests whose title is no commit subject",
}

Table = dict[str, dict[str, Estimate]]  # by system, then by metric


@dataclass(frozen=True, slots=True)
class Group:
    count: int
    scores: Table
    best_baseline: str  # by BLEU
    differences: Table  # ours less the best baseline's and less each column's, paired by row
    title_sources: dict[str, int]


@dataclass(frozen=True, slots=True)
class Report:
    source: str
    setup: tuple[str, ...]
    count: int
    groups: dict[str, Group]
    variants: dict[str, str]  # by metric
    notes: tuple[str, ...] = ()
    confidence: float = CONFIDENCE
    version: int = 1
    against: tuple[str, ...] = ()  # the second writer's set-up
    preview: Preview | None = None

    def shown_groups(self) -> dict[str, Group]:
        """Without a group that has the same rows as the one that follows from it."""
        counts = {name: group.count for name, group in self.groups.items()}
        repeats = {
            "all": self.count in (counts.get("diff"), counts.get("pull")),
            "pull": counts.get("pull") == counts.get("reworded"),
        }
        return {name: group for name, group in self.groups.items() if not repeats.get(name)}


def system_label(system: str) -> str:
    return {OURS: "PatchExplainer", AGAINST: "Other writer", **BASELINES}.get(system, system)


def build_report(
    rows: Sequence[Prediction],
    *,
    source: str,
    setup: Sequence[str] = (),
    notes: Sequence[str] = (),
    semantic: bool = True,
) -> Report:
    if not rows:
        return Report(source, tuple(setup), 0, {}, {}, tuple(notes))
    scores = _score_systems(rows, semantic)
    if semantic and "semantic_similarity" not in scores[OURS]:
        notes = [*notes, NO_SEMANTIC]
    members = {
        "all": [True] * len(rows),
        "diff": [row.kind == "diff" for row in rows],
        "pull": [row.kind == "pull" for row in rows],
        "reworded": [row.reworded for row in rows],
    }
    groups = {
        name: _group(rows, scores, np.flatnonzero(inside).tolist())
        for name, inside in members.items()
        if any(inside)
    }
    variants = {name: METRICS[name].variant for name in scores[OURS]}
    return Report(source, tuple(setup), len(rows), groups, variants, tuple(notes))


def _score_systems(rows: Sequence[Prediction], semantic: bool) -> dict[str, dict[str, Values]]:
    """All systems are scored in one call, so that each reference is embedded once."""
    writers = [OURS, AGAINST] if AGAINST in rows[0].others else [OURS]
    systems = list(dict.fromkeys([*writers, *BASELINES, *rows[0].others]))
    references = [row.reference for row in rows] * len(systems)
    titles = [{OURS: row.title, **row.others}.get(name, "") for name in systems for row in rows]
    scores = score_rows(references, titles, semantic=semantic)
    scores["prefix_accuracy"] = np.array(list(map(prefix_accuracy, references, titles)))
    return {
        system: {name: values.reshape(len(systems), -1)[place] for name, values in scores.items()}
        for place, system in enumerate(systems)
    }


def prefix_accuracy(reference: str, title: str) -> float:
    """A missing title scores nothing, even where the reference has no prefix."""
    same = split_title(reference)[0].strip() == split_title(title)[0].strip()
    return 100.0 * (same and bool(title))


def _group(
    rows: Sequence[Prediction], scores: Mapping[str, Mapping[str, Values]], places: list[int]
) -> Group:
    # A baseline that cannot apply to some rows would look worse than it is, so it is left out.
    values = {
        system: {name: column[places] for name, column in columns.items()}
        for system, columns in scores.items()
        if system == OURS or all(system in rows[place].others for place in places)
    }
    table = {
        system: {
            name: (estimate_share if METRICS[name].share else estimate)(column)
            for name, column in columns.items()
        }
        for system, columns in values.items()
    }
    best = max((name for name in BASELINES if name in table), key=lambda n: table[n]["bleu"].mean)
    rivals = [best, *(name for name in table if name != OURS and name not in BASELINES)]
    differences = {
        rival: {name: estimate(ours - values[rival][name]) for name, ours in values[OURS].items()}
        for rival in rivals
    }
    sources = Counter(rows[place].title_source for place in places)
    return Group(len(places), table, best, differences, dict(sources.most_common()))
