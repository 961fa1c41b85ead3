"""Turn prompts and answers into tokens, and say which tokens are learned."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, fit_prompt, render_target
from patchexplainer.model.records import Context


@dataclass(frozen=True, slots=True)
class Sample:
    """The text that the model is trained on for one example, in one epoch."""

    prompt: str
    title: str
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Encoded:
    prompt: NDArray[np.int32]
    title: tuple[int, ...]  # with the token that ends it
    summary: tuple[int, ...] = ()  # likewise
    cluster: int | None = None  # a token

    def __len__(self) -> int:
        return len(self.prompt) + len(self.title) + len(self.summary) + (self.cluster is not None)

    def target(self, summary_weight: float) -> list[tuple[int, float]]:
        """Each token with its weight in the text objective, which is 0 for the cluster's."""
        title = [(token, 1.0) for token in self.title]
        cluster = [] if self.cluster is None else [(self.cluster, 0.0)]
        return title + cluster + [(token, summary_weight) for token in self.summary]


@dataclass(frozen=True, slots=True)
class Encoder:
    tokenizer: Any
    seq2seq: bool
    max_tokens: int
    summaries: bool = True

    def prompt(self, context: Context) -> str:
        """The same text that the model gets when it serves."""
        limit = min(MAX_PROMPT_TOKENS, self.max_tokens - 2 * MAX_TITLE_TOKENS)
        return fit_prompt(context, lambda text: len(self._tokenize([text]).input_ids[0]), limit)

    def encode(self, samples: Sequence[Sample]) -> list[Encoded]:
        if not samples:
            return []
        return self._separate(samples) if self.seq2seq else self._joined(samples)

    def _joined(self, samples: Sequence[Sample]) -> list[Encoded]:
        # Some tokenizers treat the start of a text specially, so the answer is read in its place.
        texts = [each.prompt + render_target(each.title, each.summary) for each in samples]
        batch = self._tokenize(texts, return_offsets_mapping=True)
        encoded = []
        for sample, ids, spans in zip(samples, batch.input_ids, batch.offset_mapping, strict=True):
            prompt_end = len(sample.prompt)
            title_end = prompt_end + len(render_target(sample.title))
            first, last = (
                bisect_right(spans, end, key=lambda span: span[1])
                for end in (prompt_end, title_end)
            )
            summary = (*ids[last:], self.tokenizer.eos_token_id) if self.summaries else ()
            room = self.max_tokens - (last - first) - len(summary) - 1
            encoded.append(Encoded(_tail(ids[:first], room), tuple(ids[first:last]), summary))
        return encoded

    def _separate(self, samples: Sequence[Sample]) -> list[Encoded]:
        # T5's vocabulary has no newline to part a title from a summary, so it learns titles alone.
        end = self.tokenizer.eos_token_id
        prompts = self._tokenize([each.prompt for each in samples]).input_ids
        titles = self._tokenize([render_target(each.title) for each in samples]).input_ids
        return [
            Encoded(_tail([*prompt, end], self.max_tokens), (*title, end))
            for prompt, title in zip(prompts, titles, strict=True)
        ]

    def _tokenize(self, texts: list[str], **options: bool) -> Any:
        # The name of a special token in a diff is only text.
        return self.tokenizer(
            texts,
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            verbose=False,
            **options,
        )


def _tail(tokens: list[int], room: int) -> NDArray[np.int32]:
    return np.array(tokens[-max(room, 1) :], dtype=np.int32)
