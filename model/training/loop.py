"""The optimisation loop, for one process or several."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from accelerate.utils import reduce

from patchexplainer.model.errors import SettingsError
from patchexplainer.model.training.batches import passes
from patchexplainer.model.training.checkpoint import Checkpoint
from patchexplainer.model.training.encoding import Encoded
from patchexplainer.model.training.network import CLUSTER_ROWS, trainable
from patchexplainer.model.training.objectives import Objectives
from patchexplainer.model.training.recipe import Recipe
from patchexplainer.model.training.schedule import Progress

# The cluster rows start from nothing, and must catch up with an adapter that is already trained.
_ROW_RATE = 5
_ROW_SIZE = 0.15  # models with larger embeddings, such as T5, need steps larger in proportion
_SMOOTHING = 20
# What a pass keeps for each token and layer, in multiples of the hidden size, with a margin.
_ACTIVATIONS = 32
_MAX_PASS_TOKENS = 48_000


class Trainer:
    """`processes` is accelerate's state: this process's device and its place among the others."""

    def __init__(self, network: Any, recipe: Recipe, processes: Any) -> None:
        self._network, self._recipe, self._processes = network, recipe, processes
        self._weights = trainable(network)
        self._peak = recipe.peak_rate(on_cpu=processes.device.type == "cpu")
        self._pass_tokens = _pass_tokens(network)
        lora = [each for name, each in self._weights.items() if CLUSTER_ROWS not in name]
        rows = [each for name, each in self._weights.items() if CLUSTER_ROWS in name]
        size = float(network.get_input_embeddings().weight.detach().std()) / _ROW_SIZE
        groups = [{"params": lora, "scale": 1}, {"params": rows, "scale": _ROW_RATE * max(1, size)}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)

    def run(
        self,
        plan: Sequence[Sequence[Encoded]],
        progress: Progress,
        checkpoint: Checkpoint,
        report: Callable[[Progress], None],
    ) -> Progress:
        preparation = progress.seconds
        progress = checkpoint.resume(self._weights, self._optimizer, progress)
        if progress.step:
            progress = replace(progress, seconds=progress.seconds + preparation)
        progress = replace(progress, seconds=self._agreed(progress.seconds))
        saved, clock = progress.seconds, time.monotonic()
        while progress.steps_left:
            step = plan[progress.step]
            # Dropout then repeats exactly in a resumed run.
            torch.manual_seed(
                hash((self._recipe.seed, progress.step, self._processes.process_index))
            )
            losses = self.step(step, progress.rate_factor)
            before, clock = clock, time.monotonic()
            progress = _advanced(progress, step, losses, self._agreed(clock - before))
            if self._processes.is_main_process:
                # The last one spares the training if the comparison after it is interrupted.
                if progress.seconds - saved >= checkpoint.every or not progress.steps_left:
                    checkpoint.save(self._weights, self._optimizer, progress)
                    saved = progress.seconds
                report(progress)
        return progress

    def step(self, examples: Sequence[Encoded], rate_factor: float) -> list[float]:
        """One update. Returns the text loss and the cluster loss."""
        objectives, processes = Objectives(self._recipe, examples), self._processes
        total = torch.zeros(2, device=processes.device)
        for batch in passes(
            examples, self._pass_tokens, processes.process_index, processes.num_processes
        ):
            losses = objectives.losses(self._network.get_base_model(), batch)
            torch.autograd.backward(objectives.combine(losses))
            total += losses.detach()
        if processes.num_processes > 1:
            total = reduce(total, "sum")
            self._sum_gradients()
        if not math.isfinite(torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)):
            raise SettingsError("training diverged; start again with --restart and a lower --rate")
        for group in self._optimizer.param_groups:
            group["lr"] = self._peak * rate_factor * group["scale"]
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total.tolist()

    def _sum_gradients(self) -> None:
        # One exchange a step: the gradients are small, and processes may take unequal passes.
        weights = list(self._weights.values())
        gradients = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        summed = reduce(torch.cat([each.flatten() for each in gradients]), "sum")
        for each, part in zip(weights, summed.split([w.numel() for w in weights]), strict=True):
            each.grad = part.view_as(each)

    def _agreed(self, seconds: float) -> float:
        """Every process must use the same clock, or they would stop at different steps."""
        return float(reduce(torch.tensor(seconds, device=self._processes.device), "mean"))


def _pass_tokens(network: Any) -> int:
    """Off a CUDA GPU, one example already fills the cores, and alone it needs no padding."""
    if network.device.type != "cuda":
        return 0
    free, _ = torch.cuda.mem_get_info(network.device)
    config = network.config
    per_token = (
        _ACTIVATIONS * config.hidden_size * config.num_hidden_layers * network.dtype.itemsize
    )
    return min(_MAX_PASS_TOKENS, int(0.8 * free / per_token))


def _advanced(
    progress: Progress, step: Sequence[Encoded], losses: list[float], seconds: float
) -> Progress:
    share = 1 / min(progress.step + 1, _SMOOTHING)
    return replace(
        progress,
        step=progress.step + 1,
        seconds=progress.seconds + seconds,
        step_seconds=progress.step_seconds + seconds,
        examples=progress.examples + len(step),
        tokens=progress.tokens + sum(map(len, step)),
        pace=progress.pace + share * (seconds - progress.pace),
        loss=progress.loss + share * (losses[0] - progress.loss),
        cluster_loss=progress.cluster_loss + share * (losses[1] - progress.cluster_loss),
    )
