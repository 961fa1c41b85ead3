"""Makes one adapter: trains it, refits its rankers, and compares it with the one in use."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from patchexplainer.model.adapters.checks import base_model, provenance, same_model
from patchexplainer.model.adapters.comparison import Comparison
from patchexplainer.model.adapters.manifest import Manifest, write_manifest
from patchexplainer.model.adapters.rankers import read_rankers, write_rankers
from patchexplainer.model.adapters.store import copy_adapter
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.errors import InputError, ModelError, SettingsError
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.held_out import USUAL_HELD_OUT, Division
from patchexplainer.model.training.processes import Alone, join_processes
from patchexplainer.model.training.rankers.refitting import Refitted, refit_rankers
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.trial import (
    Pair,
    Side,
    choose_samples,
    measure_titles,
    suggest_both,
)

# Rankers are quick to score, and their hits and misses need more changes than titles do.
_HELD_OUT_FOR_RANKERS = 1000


@dataclass(frozen=True, slots=True)
class Job:
    served: ModelChoice  # what runs for a user with no adapter of their own
    recipe: Recipe
    controls: Controls
    held_out: int = USUAL_HELD_OUT  # the most changes that titles are compared on
    rankers_only: bool = False

    @property
    def most_held_out(self) -> int:
        return self.held_out and max(self.held_out, _HELD_OUT_FOR_RANKERS)

    def processes(self) -> Any:
        return Alone() if self.rankers_only else join_processes()

    def make(self, division: Division, in_use: Path | None, out: Path) -> None:
        """The folder `out` appears whole, with its comparison, or not at all."""
        read_rankers(in_use)  # damage shows before hours of training, and not after

        def finish(folder: Path) -> None:
            self._finish(folder, division, in_use)

        if not self.rankers_only:
            from patchexplainer.model.training.run import train

            examples = division.narrowed(self.held_out).training()
            train(examples, self.recipe, out, self.controls, finish)
            return
        source, place = self.weights(in_use), out.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=place.parent, prefix=f"{place.name}.partial") as work:
            (folder := Path(work, "adapter")).mkdir()
            copy_adapter(source, folder)
            now = datetime.now(UTC).isoformat(timespec="seconds")
            write_manifest(folder, replace(provenance(source), created=now, run={}))
            finish(folder)
            folder.replace(place)

    def weights(self, in_use: Path | None) -> Path:
        """The adapter whose weights go with rankers that are refitted alone."""
        if in_use is None and not same_model(self.recipe.model, DEFAULT_MODEL):
            raise SettingsError(
                f"rankers are stored with an adapter, and {self.recipe.model} has none yet; "
                "train one without --rankers-only"
            )
        return in_use or SHIPPED_ADAPTER

    def _finish(self, folder: Path, division: Division, in_use: Path | None) -> None:
        self.controls.note("Refitting the rankers")
        current = read_rankers(in_use)
        refitted = refit_rankers(division, current)
        if self.rankers_only and not refitted.measures:
            raise InputError(
                "no change to learn from shows its main edit or type; "
                "if an earlier release mined this data set, mine it again"
            )
        write_rankers(folder, {**current, **refitted.kept})
        manifest = _covering(provenance(folder), refitted)
        if in_use and current.keys() - refitted.kept.keys():
            manifest = _inheriting(manifest, provenance(in_use))
        write_manifest(folder, manifest)
        comparison = self._compare(folder, division, in_use, refitted, private=manifest.private)
        titles = comparison.titles
        scores = {"bleu": titles.after, "bleu_before": titles.before, "changes": titles.count}
        manifest = replace(manifest, comparison=comparison, scores=scores if titles.count else {})
        write_manifest(folder, manifest)

    def _compare(
        self,
        folder: Path,
        division: Division,
        in_use: Path | None,
        refitted: Refitted,
        *,
        private: bool,
    ) -> Comparison:
        examples, seconds = division.held_out[: self.held_out], self.controls.compare_time
        if examples:
            self.controls.note(
                f"Comparing titles on {len(examples):,} held-out changes, "
                f"for up to {timedelta(seconds=round(seconds))}"
            )
        pairs, failure = list[Pair](), ""
        try:
            pairs = suggest_both(examples, *self._sides(in_use, folder), seconds)
        except ModelError as error:  # the training is not lost with it
            failure = str(error)
        return Comparison(
            against=in_use.resolve().name if in_use else self._bare_model(),
            titles=measure_titles(pairs),
            rankers=refitted.measures,
            kept=tuple(refitted.kept),
            held_out=len(examples),
            descriptions_changed=sum(pair.is_described_anew for pair in pairs),
            samples=choose_samples([pair for pair in pairs if private or not pair.example.private]),
            rankers_only=self.rankers_only,
            failure=failure,
        )

    def _bare_model(self) -> str:
        model = base_model(self.served)
        return "" if same_model(model, DEFAULT_MODEL) else model

    def _sides(self, in_use: Path | None, folder: Path) -> tuple[Side, Side]:
        after = Suggester(ModelChoice(self.recipe.model))
        model = base_model(self.served)
        # An adapter that is continued may be for another model than the one that is served.
        is_shared = same_model(model, self.recipe.model) or (in_use and in_use == self.recipe.start)
        before = after if is_shared else Suggester(ModelChoice(model, home=self.served.home))
        return Side(before, in_use), Side(after, folder)


def _covering(manifest: Manifest, refitted: Refitted) -> Manifest:
    """A ranker's features hold words and file names, so it can be private as weights can."""
    return replace(
        manifest,
        private=manifest.private or refitted.private,
        repositories=tuple(sorted(refitted.repositories.union(manifest.repositories))),
        run={"examples": refitted.changes} | manifest.run,
    )


def _inheriting(manifest: Manifest, parent: Manifest) -> Manifest:
    return replace(
        manifest,
        private=manifest.private or parent.private,
        organisation=manifest.organisation or parent.organisation,
        repositories=tuple(sorted({*manifest.repositories, *parent.repositories})),
    )
