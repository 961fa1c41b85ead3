"""Continuations of a batch of prompts, as trees that share each prompt's cache.

A step costs about the same for one token as for eight, because reading the weights dominates.
So beams, and guesses at what comes next, all run in one step, each seeing only its ancestors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from patchexplainer.model.backends.llama import Llama, Step
from patchexplainer.model.backends.lora import Lora
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS

Tokens = tuple[int, ...]
Choices = list[tuple[int, float]]  # the likeliest next tokens and their log-probabilities
Runner = Callable[[Step], Tensor | None]

STEP_TOKENS = 8  # the most that one row adds in a step
SPARE_SLOTS = (MAX_TITLE_TOKENS + 1) * STEP_TOKENS
_CHOICES = 2 * STEP_TOKENS
# oneDNN compiles and keeps a kernel for each shape that it meets, so shapes are kept few.
_PROMPT_GRAIN = 16
_CACHE_GRAIN = 64


@dataclass(frozen=True, slots=True)
class _Node:
    slots: tuple[int, ...]  # its own and its ancestors'
    choices: Choices


class Forest:
    def __init__(
        self, network: Llama, cache: Tensor, lora: Lora | None, run: Runner, prompts: list[Tokens]
    ) -> None:
        self._network, self._run = network, run
        self._capacity = cache.shape[4]
        # A prompt's last token is the root of its tree, so all roots are run in one step.
        self._lengths = [len(prompt) - 1 for prompt in prompts]
        self._end = max(self._lengths)
        self._read([prompt[:-1] for prompt in prompts], cache, lora)
        self._nodes: list[dict[Tokens, _Node]] = [{} for _ in prompts]
        trunk: tuple[int, ...] = (self._end,)
        inputs = network.embed(torch.tensor([prompt[-1:] for prompt in prompts]))
        hidden = self._step(inputs, [[trunk]] * len(prompts))
        if lora is not None and lora.clusters is not None:
            embeddings, outputs = lora.clusters
            trunk = (*trunk, self._end)
            hidden = self._step(
                embeddings[(hidden @ outputs.T).argmax(-1)], [[trunk]] * len(prompts)
            )
        for nodes, choices in zip(self._nodes, self._choose(hidden), strict=True):
            nodes[()] = _Node(trunk, choices[0])

    def choices(self, row: int, tokens: Tokens) -> Choices | None:
        """What may follow `tokens`, or None if they have not been run."""
        node = self._nodes[row].get(tokens)
        return node.choices if node else None

    def grow(self, wanted: Sequence[Sequence[Tokens]]) -> None:
        """Run each row's new sequences in one step. A parent comes before its children."""
        width = max(map(len, wanted))
        if self._end + STEP_TOKENS > self._capacity:
            raise OverflowError("a reading has room for only one search")
        paths = []
        for nodes, sequences in zip(self._nodes, wanted, strict=True):
            for slot, tokens in enumerate(sequences, self._end):
                nodes[tokens] = _Node((*nodes[tokens[:-1]].slots, slot), [])
            padding = [(self._end + place,) for place in range(len(sequences), width)]
            paths.append([nodes[tokens].slots for tokens in sequences] + padding)
        last = [[tokens[-1] for tokens in row] + [0] * (width - len(row)) for row in wanted]
        hidden = self._step(self._network.embed(torch.tensor(last)), paths)
        for nodes, sequences, found in zip(self._nodes, wanted, self._choose(hidden), strict=True):
            for tokens, choices in zip(sequences, found, strict=False):
                nodes[tokens].choices.extend(choices)

    def _read(self, prompts: list[Tokens], cache: Tensor, lora: Lora | None) -> None:
        # Padding is free on a GPU; on a CPU it costs as much as real tokens.
        size = len(prompts) if cache.is_cuda else 1
        for first in range(0, len(prompts), size):
            group = prompts[first : first + size]
            length = _round_up(max(map(len, group)), _PROMPT_GRAIN)
            tokens = torch.tensor([prompt + (0,) * (length - len(prompt)) for prompt in group])
            slots = torch.arange(length, device=cache.device)
            step = Step(self._network.embed(tokens), slots[None], slots)
            self._network.forward(step, cache[:, :, first : first + len(group)], lora)

    def _step(self, inputs: Tensor, paths: list[list[tuple[int, ...]]]) -> Tensor:
        rows, width = inputs.shape[:2]
        end = min(_round_up(self._end + width, _CACHE_GRAIN), self._capacity)
        lengths = torch.tensor(self._lengths)[:, None]
        visible = (torch.arange(end) < lengths)[:, None].repeat(1, width, 1)
        cells = [
            (row * width + place) * end + slot
            for row in range(rows)
            for place, path in enumerate(paths[row])
            for slot in path
        ]
        visible.view(-1)[torch.tensor(cells)] = True
        positions = lengths + torch.tensor([[len(path) - 1 for path in row] for row in paths])
        parts = (positions, torch.arange(self._end, self._end + width), visible)
        self._end += width
        hidden = self._run(Step(inputs, *(part.to(inputs.device) for part in parts)))
        assert hidden is not None
        return hidden

    def _choose(self, hidden: Tensor) -> list[list[Choices]]:
        best = self._network.logits(hidden).log_softmax(-1).topk(_CHOICES)
        return [
            [list(zip(tokens, scores, strict=True)) for tokens, scores in zip(*row, strict=True)]
            for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        ]


def _round_up(size: int, grain: int) -> int:
    return -(-size // grain) * grain
