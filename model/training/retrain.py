"""Retrain an organisation's adapters, and promote those that clearly beat the ones serving."""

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
from patchexplainer.model.adapters.comparison import Comparison
from patchexplainer.model.adapters.rankers import read_rankers
from patchexplainer.model.adapters.store import AUDIENCES, Adapters, Audience
from patchexplainer.model.choice import DEFAULT_MODEL
from patchexplainer.model.data.contents import read_manifest
from patchexplainer.model.errors import InputError, ModelError, SettingsError
from patchexplainer.model.training.held_out import MIN_EXAMPLES, Division, divide
from patchexplainer.model.training.job import Job
from patchexplainer.model.training.processes import sole_use


@dataclass(frozen=True, slots=True)
class Outcome:
    audience: Audience
    version: str
    comparison: Comparison


@dataclass(frozen=True, slots=True)
class Retraining:
    organisation: str
    adapters: Adapters
    job: Job

    def run(self, data: Callable[[Path], Path]) -> Iterator[Outcome]:
        """`data` gives the data set, and may mine it into the folder that it is passed."""
        self._check()
        processes, work = self.job.processes(), self.adapters.workspace(self.organisation)
        with sole_use(work, processes, f"another run is retraining {self.organisation}"):
            if processes.is_main_process and self.job.controls.restart:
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
        model = self.job.served.model or DEFAULT_MODEL
        if self.job.served.endpoint:
            raise SettingsError(
                "adapters do not apply to an endpoint; use --out to train one anyway"
            )
        if not same_model(self.job.recipe.model, model):
            raise SettingsError(
                f"the App runs {model}, so it cannot use an adapter for {self.job.recipe.model}; "
                "set PATCHEXPLAINER_MODEL, or use --out"
            )
        if start := self.job.recipe.start:
            check_adapter(start, model)
            require_owner(start, provenance(start), self.organisation)

    def _divisions(self, dataset: Path) -> Iterator[Division]:
        private_start = self.job.recipe.start and provenance(self.job.recipe.start).private
        shards = read_manifest(dataset).shards
        for audience in AUDIENCES:
            if not any(shard.private == (audience == "private") for shard in shards):
                continue
            if audience == "public" and private_start:
                raise SettingsError(
                    f"{self.job.recipe.start} may have seen private history, so an adapter for "
                    "public repositories cannot continue it"
                )
            if division := divide(dataset, audience, self.job.most_held_out):
                yield division
            else:
                self.job.controls.note(f"Too few {audience} changes for an adapter of their own")

    def _retrain(self, division: Division, folder: Path, share: float) -> Iterator[Outcome]:
        """A resumed run skips what was finished before it stopped."""
        job, judged = self.job, folder.with_suffix(".judged")
        if not folder.exists():
            job.controls.note(f"Training for {division.audience} repositories")
            budget = job.controls.budget and job.controls.budget * share
            job = replace(job, controls=replace(job.controls, budget=budget))
            job.make(division, self._current(division.audience), folder)
        if job.processes().is_main_process and not judged.exists():
            outcome = self._store(division.audience, folder)
            judged.touch()
            yield outcome
        job.processes().wait_for_everyone()

    def _store(self, audience: Audience, folder: Path) -> Outcome:
        if not (comparison := provenance(folder).comparison):
            raise InputError(f"{folder} is from an earlier release; start again with --restart")
        version = self.adapters.add(self.organisation, folder).name
        if comparison.is_gain:
            self.adapters.promote(self.organisation, version, self.job.recipe.model, audience)
        return Outcome(audience, version, comparison)

    def _current(self, audience: Audience) -> Path | None:
        """After an upgrade or a change of model, the serving adapter may no longer run."""
        private = audience == "private"
        try:
            current = self.adapters.serving(self.organisation, private=private)
            current = current or self._operators(private=private)
            if current:
                check_against_model(current, self.job.recipe.model)
                read_rankers(current)
        except ModelError as error:
            self.job.controls.note(f"Comparing with the default adapter, because {error}")
            return None
        return current

    def _operators(self, *, private: bool) -> Path | None:
        """The adapter in the App's settings, if it may serve these repositories."""
        if not (adapter := self.job.served.adapter):
            return None
        manifest = provenance(adapter)
        require_owner(adapter, manifest, self.organisation)
        return None if manifest.private and not private else adapter

    def _digest(self, dataset: Path) -> str:
        run = (
            read_manifest(dataset).shards,
            self.job.recipe,
            self.job.held_out,
            self.job.rankers_only,
        )
        return hashlib.sha256(ascii(run).encode()).hexdigest()[:12]


def _empty(work: Path) -> None:
    for path in work.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix == ".judged":
            path.unlink()
