"""The two objectives: cross-entropy of the text, and of the title's cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from patchexplainer.model.training.encoding import Encoded
from patchexplainer.model.training.recipe import Recipe


@dataclass(frozen=True, slots=True)
class Objectives:
    """The loss of one step. Its parts add up the same however the step is divided."""

    recipe: Recipe
    step: Sequence[Encoded]

    def losses(self, model: Any, batch: Sequence[Encoded]) -> Tensor:
        """The batch's parts of the step's mean text loss and mean cluster loss."""
        recipe = self.recipe
        targets = [each.target(recipe.summary_weight) for each in batch]
        tokens = [[token for token, _ in target] for target in targets]
        logits = _target_logits(model, [each.prompt for each in batch], tokens)
        answers = torch.tensor([token for row in tokens for token in row]).to(logits.device)
        weights = torch.tensor([weight for row in targets for _, weight in row]).to(logits.device)
        errors = cross_entropy(logits.float(), answers, reduction="none")
        text = sum(
            len(each.title) + recipe.summary_weight * len(each.summary) for each in self.step
        )
        return torch.stack(
            [(errors * weights).sum() / text, (errors * (weights == 0)).sum() / len(self.step)]
        )

    def combine(self, losses: Tensor) -> Tensor:
        share = self.recipe.cluster_weight if self.recipe.cluster_tokens else 0.0
        return (1 - share) * losses[0] + share * losses[1]


def _target_logits(model: Any, prompts: Sequence[Any], targets: Sequence[list[int]]) -> Tensor:
    """A row of logits for each target token, in order."""
    pairs = list(zip(prompts, targets, strict=True))
    if model.config.is_encoder_decoder:
        rows = [[model.config.decoder_start_token_id, *target[:-1]] for target in targets]
        inputs = {
            "input_ids": _padded(prompts),
            "attention_mask": _padded([np.ones_like(prompt) for prompt in prompts]),
            "decoder_input_ids": _padded(rows),
        }
    else:
        # No mask is needed, since no token attends to the padding after it.
        rows = [[*prompt.tolist(), *target[:-1]] for prompt, target in pairs]
        inputs = {"input_ids": _padded(rows)}
    width = max(map(len, rows))
    places = [
        number * width + place
        for number, (row, target) in enumerate(zip(rows, targets, strict=True))
        for place in range(len(row) - len(target), len(row))
    ]
    wanted = torch.tensor(places).to(model.device)
    # The head is the largest layer by far, and nearly every position is the prompt's.
    with model.get_output_embeddings().register_forward_pre_hook(
        lambda _, hidden: hidden[0].flatten(0, 1)[wanted][None]
    ):
        on_device = {name: tensor.to(model.device) for name, tensor in inputs.items()}
        logits: Tensor = model(**on_device, use_cache=False).logits[0]
    return logits


def _padded(rows: Sequence[Any]) -> Tensor:
    table = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)
