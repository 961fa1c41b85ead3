"""Everything that decides how an adapter is trained."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from patchexplainer.model.adapters.checks import check_adapter
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.errors import InputError

Algorithm = Literal["kmeans", "gaussian", "agglomerative", "dbscan"]
Embedding = Literal["tfidf", "neural"]

USUAL_CLUSTERS = 32
_FULL_BATCH = 48
# A CPU sees a few thousand examples in all, and gets more from them in many small steps.
_CPU_BATCH = 8
_CPU_LAYERS = 8
_RATE_FROM_BASE = 6e-4
_RATE_CONTINUING = 3e-4


@dataclass(frozen=True, slots=True)
class Recipe:
    model: str = DEFAULT_MODEL
    start: Path | None = SHIPPED_ADAPTER  # the adapter to continue; None trains from the base

    # A continued adapter keeps its own rank, alpha and modules.
    rank: int = 16
    alpha: int = 32
    modules: tuple[str, ...] = ()  # empty: every linear layer but the head
    dropout: float = 0.0
    layers: int | None = None  # only so many learn, from the top; 0 is all

    clusters: int = 0  # no set-up of the second objective has measured better than none
    cluster_weight: float = 0.1  # the second objective's share of the loss
    algorithm: Algorithm = "kmeans"
    embedding: Embedding = "tfidf"
    summary_weight: float = 0.5
    variety: bool = True

    epochs: int = 1
    batch_size: int | None = None  # examples in a step, over all processes
    rate: float | None = None
    seed: int = 0

    @property
    def cluster_tokens(self) -> int:
        """The most that the adapter gets; the data may have fewer clusters."""
        return self.clusters if self.cluster_weight else 0

    def examples_a_step(self, *, on_cpu: bool) -> int:
        return self.batch_size or (_CPU_BATCH if on_cpu else _FULL_BATCH)

    def layers_trained(self, *, on_cpu: bool) -> int:
        if self.layers is not None:
            return self.layers
        return _CPU_LAYERS if on_cpu and self.start == SHIPPED_ADAPTER else 0

    def peak_rate(self, *, on_cpu: bool) -> float:
        full = _RATE_CONTINUING if self.start else _RATE_FROM_BASE
        return self.rate or full * math.sqrt(self.examples_a_step(on_cpu=on_cpu) / _FULL_BATCH)


def check_run(recipe: Recipe, out: Path) -> None:
    """The refusals that need no data, for a caller that has yet to mine it."""
    if recipe.start:
        check_adapter(recipe.start, recipe.model)
    # An adapter is never overwritten, since a server may be reading it.
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists; choose another --out, or remove it")


PRESETS = {
    "default": Recipe(),
    "full": Recipe(start=None),
    "codellama": Recipe(
        model="codellama/CodeLlama-7b-hf",
        start=None,
        rank=8,
        modules=("q_proj", "v_proj"),
        dropout=0.05,
        clusters=USUAL_CLUSTERS,
        cluster_weight=0.5,
        summary_weight=0.0,
        rate=1e-4,
    ),
    "codet5": Recipe(
        model="Salesforce/codet5-base",
        start=None,
        clusters=USUAL_CLUSTERS,
        cluster_weight=0.5,
        summary_weight=0.0,
    ),
}
