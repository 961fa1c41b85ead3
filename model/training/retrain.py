"""Retrain an organisation's adapters, and promote those that beat the ones now serving."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from patchexplainer.model.adapters.checks import (
    check_adapter,
    check_against_model,
    provenance,
    require_owner,
    same_model,
)
from patchexplainer.model.adapters.manifest import write_manifest
from patchexplainer.model.adapters.store import AUDIENCES, Adapters, Audience
from patchexplainer.model.choice import DEFAULT_MODEL, ModelChoice
from patchexplainer.model.data.contents import read_manifest
from patchexplainer.model.errors import InputError, ModelError, SettingsError
from patchexplainer.model.evaluation.comparison import Comparison, compare_adapters
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.held_out import MIN_EXAMPLES, Division, divide
from patchexplainer.model.training.processes import join_processes, sole_use
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.run import train


@dataclass(frozen=True, slots=True)
class Outcome:
    audience: Audience
    version: str
    comparison: Comparison
    promoted: bool


@dataclass(frozen=True, slots=True)
class Retraining:
    organisation: str
    adapters: Adapters
    served: ModelChoice  # what the server runs for an organisation with no adapter of its own
    recipe: Recipe
    controls: Controls
    held_out: int = 200

    def run(self, data: Callable[[Path], Path]) -> Iterator[Outcome]:
        """`data` gives the data set, and may mine it into the folder that it is passed."""
        self._check()
        processes, work = join_processes(), self.adapters.workspace(self.organisation)
        with sole_use(work, processes, f"another run is retraining {self.organisation}"):
            if processes.is_main_process and self.controls.restart:
                _empty(work)
            with processes.main_process_first():
                dataset = data(work / "data")
            divisions = list(self._divisions(dataset))
            for division in divisions:
                folder = work / f"{division.audience}-{self._digest(dataset)}"
                yield from self._retrain(division, folder, 1 / len(divisions))
            processes.wait_for_everyone()
            if processes.is_main_process:
                _empty(work)
        if not divisions:
            raise InputError(
                f"{self.organisation} has too little history to retrain on: it takes "
                f"{MIN_EXAMPLES} usable changes in public repositories, or in private ones"
            )

    def _check(self) -> None:
        model = self.served.model or DEFAULT_MODEL
        if self.served.endpoint:
            raise SettingsError(
                "adapters do not apply to an endpoint; use --out to train one anyway"
            )
        if not same_model(self.recipe.model, model):
            raise SettingsError(
                f"the App runs {model}, so it cannot use an adapter for {self.recipe.model}; "
                "set PATCHEXPLAINER_MODEL, or use --out"
            )
        if start := self.recipe.start:
            check_adapter(start, model)
            require_owner(start, provenance(start), self.organisation)

    def _divisions(self, dataset: Path) -> Iterator[Division]:
        private_start = self.recipe.start and provenance(self.recipe.start).private
        shards = read_manifest(dataset).shards
        for audience in AUDIENCES:
            if not any(shard.private == (audience == "private") for shard in shards):
                continue
            if audience == "public" and private_start:
                raise SettingsError(
                    f"{self.recipe.start} may have seen private history, so an adapter for public "
                    "repositories cannot continue it"
                )
            if division := divide(dataset, audience, self.held_out):
                yield division
            else:
                self.controls.note(f"Too few {audience} changes for an adapter of their own")

    def _retrain(self, division: Division, folder: Path, share: float) -> Iterator[Outcome]:
        """A resumed run skips what was finished before it stopped."""
        processes, judged = join_processes(), folder.with_suffix(".judged")
        if not folder.exists():
            self.controls.note(f"Training for {division.audience} repositories")
            budget = self.controls.budget and self.controls.budget * share
            train(division.training(), self.recipe, folder, replace(self.controls, budget=budget))
        if processes.is_main_process and not judged.exists():
            outcome = self._judge(division, folder)
            judged.touch()
            yield outcome
        processes.wait_for_everyone()

    def _judge(self, division: Division, folder: Path) -> Outcome:
        self.controls.note(f"Comparing on the {len(division.held_out)} newest changes")
        comparison = compare_adapters(
            Suggester(self.served), division.held_out, self._current(division.audience), folder
        )
        scores = {
            "bleu": round(comparison.candidate.mean, 2),
            "bleu_before": round(comparison.current.mean, 2),
            "changes": comparison.count,
        }
        write_manifest(folder, replace(provenance(folder), scores=scores))
        version = self.adapters.add(self.organisation, folder).name
        if better := comparison.gain.mean > 0:
            self.adapters.promote(self.organisation, version, self.recipe.model, division.audience)
        return Outcome(division.audience, version, comparison, better)

    def _current(self, audience: Audience) -> Path | None:
        """After an upgrade or a change of model, the serving adapter may no longer run."""
        try:
            current = self.adapters.serving(self.organisation, private=audience == "private")
            if current:
                check_against_model(current, self.recipe.model)
        except ModelError as error:
            self.controls.note(f"Comparing with the default adapter, because {error}")
            return None
        return current

    def _digest(self, dataset: Path) -> str:
        run = (read_manifest(dataset).shards, self.recipe, self.held_out)
        return hashlib.sha256(ascii(run).encode()).hexdigest()[:12]


def _empty(work: Path) -> None:
    for path in work.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix == ".judged":
            path.unlink()
