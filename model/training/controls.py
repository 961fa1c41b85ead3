"""How a run is carried out."""

from collections.abc import Callable
from dataclasses import dataclass

from patchexplainer.model.training.schedule import Progress


@dataclass(frozen=True, slots=True)
class Controls:
    """Unlike the recipe, these may change when it is resumed."""

    budget: float | None = None  # seconds
    checkpoint_every: float = 300
    compare_time: float = 600  # seconds, for suggesting titles before and after
    restart: bool = False
    compile: bool = True  # applies on a CUDA GPU
    report: Callable[[Progress], None] = lambda progress: None
    note: Callable[[str], None] = lambda line: None
