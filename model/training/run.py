"""From examples to a finished adapter folder."""

import gc
import hashlib
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from patchexplainer.model.adapters.checks import provenance
from patchexplainer.model.adapters.manifest import Manifest, write_manifest
from patchexplainer.model.backends.adapter_files import CONFIG, WEIGHTS, read_json
from patchexplainer.model.backends.hardware import pick_dtype
from patchexplainer.model.data.example import Example
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, PROMPT_VERSION
from patchexplainer.model.training.batches import plan_steps
from patchexplainer.model.training.checkpoint import Checkpoint
from patchexplainer.model.training.clusters import cluster_titles
from patchexplainer.model.training.controls import Controls
from patchexplainer.model.training.corpus import Corpus, read_corpus
from patchexplainer.model.training.encoding import Encoded, Encoder
from patchexplainer.model.training.loop import Trainer
from patchexplainer.model.training.network import (
    Base,
    build_network,
    freeze_lower,
    read_base,
    save_network,
)
from patchexplainer.model.training.processes import hardware, join_processes, sole_use
from patchexplainer.model.training.recipe import Recipe, check_run
from patchexplainer.model.training.schedule import Progress
from patchexplainer.model.training.speed import can_compile, compile_layers, speed_up

_CHECKPOINT = "checkpoint.pt"


def train(
    examples: Iterable[Example],
    recipe: Recipe,
    out: Path,
    controls: Controls,
    finish: Callable[[Path], None] = lambda folder: None,
) -> Manifest:
    """Train an adapter, or resume its training. The folder `out` appears whole or not at all.

    `finish` may add to the adapter's folder before it gets that name.
    """
    began = time.monotonic()
    check_run(recipe, out)
    processes = join_processes()
    base = read_base(recipe.model)
    with _workspace(out, processes, restart=controls.restart) as work:
        corpus = read_corpus(examples, recipe, encoder_for(base, recipe))
        epochs, tokens = with_clusters(corpus, recipe, base)
        manifest = _manifest(corpus, recipe, base, tokens, processes)
        on_cpu = processes.device.type == "cpu"
        size = recipe.examples_a_step(on_cpu=on_cpu)
        plan = plan_steps(epochs, size, recipe.seed, by_length=not on_cpu)
        controls.note(
            f"{len(corpus.titles):,} examples, {len(tokens)} clusters, {len(plan):,} steps of "
            f"{size}, on {hardware(processes)}"
        )
        network = ready_network(base, recipe, tokens, processes, compiled=controls.compile)
        progress = Trainer(network, recipe, processes).run(
            plan,
            Progress(len(plan), controls.budget, seconds=time.monotonic() - began),
            Checkpoint(work / _CHECKPOINT, _digest(manifest), controls.checkpoint_every),
            controls.report,
        )
        manifest = _finished(manifest, progress, processes)
        if processes.is_main_process:
            (finished := work / "adapter").mkdir(exist_ok=True)
            save_network(network, manifest.base_model, tokens, finished)
            write_manifest(finished, manifest)
            del network  # `finish` may load the model anew
            gc.collect()
            finish(finished)
            finished.replace(out.resolve())
    return manifest


def encoder_for(base: Base, recipe: Recipe) -> Encoder:
    limit = getattr(base.config, "max_position_embeddings", None) or 2 * MAX_PROMPT_TOKENS
    return Encoder(
        base.tokenizer,
        seq2seq=base.config.is_encoder_decoder,
        max_tokens=limit,
        summaries=recipe.summary_weight > 0,
    )


def with_clusters(
    corpus: Corpus, recipe: Recipe, base: Base
) -> tuple[list[list[Encoded]], dict[str, int]]:
    """The epochs with each example's cluster token, and the names of those tokens."""
    if not recipe.cluster_tokens:
        return corpus.epochs, {}
    labels = cluster_titles(
        corpus.titles,
        recipe.clusters,
        algorithm=recipe.algorithm,
        embedding=recipe.embedding,
        seed=recipe.seed,
    )
    tokens = base.cluster_tokens(max(labels) + 1)
    ids = list(tokens.values())
    return [
        [replace(each, cluster=ids[label]) for each, label in zip(epoch, labels, strict=True)]
        for epoch in corpus.epochs
    ], tokens


def ready_network(
    base: Base, recipe: Recipe, tokens: dict[str, int], processes: Any, *, compiled: bool = True
) -> Any:
    device = processes.device
    network = build_network(base, recipe, list(tokens.values()), pick_dtype(device)).to(device)
    freeze_lower(network, recipe.layers_trained(on_cpu=device.type == "cpu"))
    speed_up(network, on_cpu=device.type == "cpu")
    if compiled and device.type == "cuda" and can_compile():
        compile_layers(network)
    return network


@contextmanager
def _workspace(out: Path, processes: Any, *, restart: bool) -> Iterator[Path]:
    """A folder beside `out` that outlives the run only if it holds a checkpoint."""
    work = out.resolve().with_name(f"{out.resolve().name}.partial")
    checkpoint = work / _CHECKPOINT
    with sole_use(work, processes, f"another run is training {out}"):
        if processes.is_main_process and restart:
            checkpoint.unlink(missing_ok=True)
        processes.wait_for_everyone()
        try:
            yield work
            processes.wait_for_everyone()
            checkpoint.unlink(missing_ok=True)
        finally:
            if processes.is_main_process and not checkpoint.exists():
                shutil.rmtree(work)


def _manifest(
    corpus: Corpus, recipe: Recipe, base: Base, tokens: dict[str, int], processes: Any
) -> Manifest:
    parent = provenance(recipe.start) if recipe.start else Manifest("", "", private=False)
    on_cpu = processes.device.type == "cpu"
    settled = replace(
        recipe,
        batch_size=recipe.examples_a_step(on_cpu=on_cpu),
        rate=recipe.peak_rate(on_cpu=on_cpu),
        layers=recipe.layers_trained(on_cpu=on_cpu),
    )
    if recipe.start:
        lora = read_json(recipe.start / CONFIG)
        settled = replace(settled, rank=lora.get("r", 0), alpha=lora.get("lora_alpha", 0))
    local = Path(recipe.model)
    return Manifest(
        base_model=str(local.resolve()) if local == base.folder else recipe.model,
        base_revision=base.revision,
        prompt_version=PROMPT_VERSION,
        private=corpus.private or parent.private,
        organisation=parent.organisation,
        data_digest=corpus.digest,
        repositories=tuple(sorted(corpus.repositories.union(parent.repositories))),
        continued_from=_weights_digest(recipe.start) if recipe.start else None,
        cluster_position="after" if tokens else None,
        recipe={
            key: value for key, value in asdict(settled).items() if key not in ("model", "start")
        },
    )


def _finished(manifest: Manifest, progress: Progress, processes: Any) -> Manifest:
    run = {
        "examples": progress.examples,
        "tokens": progress.tokens,
        "steps": progress.step,
        "planned_steps": progress.steps,
        "seconds": round(progress.seconds, 1),
        "tokens_a_second": round(progress.tokens_a_second),
        "loss": round(progress.loss, 4),
        "cluster_loss": round(progress.cluster_loss, 4),
        "hardware": hardware(processes),
    }
    return replace(manifest, run=run, created=datetime.now(UTC).isoformat(timespec="seconds"))


def _digest(manifest: Manifest) -> str:
    return hashlib.sha256(ascii(manifest).encode()).hexdigest()


def _weights_digest(adapter: Path) -> str:
    with (adapter / WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
