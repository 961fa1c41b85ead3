"""The continuations of a prompt, as a tree that shares the prompt's keys and values.

A step for eight tokens costs about twice that for one, because reading the weights dominates.
So beams, and guesses at what comes next, all run in one step, each seeing only its ancestors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchexplainer.model.backends.int8.network import Choices, Network
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS
from patchexplainer.model.backends.tensors import Floats
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS

Tokens = tuple[int, ...]

STEP_TOKENS = 8  # the most that a step adds
SLOTS = MAX_PROMPT_TOKENS + (MAX_TITLE_TOKENS + 1) * STEP_TOKENS  # enough for one search
_PIECE = 128  # a prompt is read in pieces whose intermediate results stay in the CPU's cache


@dataclass(frozen=True, slots=True)
class _Node:
    slots: tuple[int, ...]  # its own and its ancestors', after the prompt's
    choices: Choices


class Tree:
    """It is valid until the network reads another prompt."""

    def __init__(self, network: Network, prompt: Tokens) -> None:
        self.prompt, self._network, self._end = prompt, network, 0
        for piece in np.array_split(network.embed(prompt), -(-len(prompt) // _PIECE)):
            state, logits = self._read(piece)
        if network.clusters:
            inputs, outputs = network.clusters
            state, logits = self._read(inputs[[(outputs @ state).argmax()]])
        self._trunk = self._end
        self._nodes: dict[Tokens, _Node] = {(): _Node((), network.choices(state, logits))}

    def choices(self, tokens: Tokens) -> Choices | None:
        """What may follow `tokens`, or None if they have not been run."""
        node = self._nodes.get(tokens)
        return node.choices if node else None

    def grow(self, sequences: Sequence[Tokens]) -> None:
        """Run the new sequences in one step. A parent comes before its children."""
        visible = np.zeros((len(sequences), self._end + len(sequences)), bool)
        visible[:, : self._trunk] = True
        for row, tokens in enumerate(sequences):
            self._nodes[tokens] = _Node((*self._nodes[tokens[:-1]].slots, self._end + row), [])
            visible[row, self._nodes[tokens].slots] = True
        self._end += len(sequences)
        embeddings = self._network.embed([tokens[-1] for tokens in sequences])
        positions = [self._trunk + len(tokens) - 1 for tokens in sequences]
        found = self._network.run(embeddings, positions, visible, len(sequences))
        for tokens, state, logits in zip(sequences, *found, strict=True):
            self._nodes[tokens].choices.extend(self._network.choices(state, logits))

    def _read(self, embeddings: Floats) -> tuple[Floats, Floats]:
        start, self._end = self._end, self._end + len(embeddings)
        visible = np.ones((len(embeddings), self._end), bool)
        [state], [logits] = self._network.run(embeddings, range(start, self._end), visible, 1)
        return state, logits
