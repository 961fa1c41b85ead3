"""The default backend: a Llama-shaped model with any number of LoRA adapters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from cachetools import LRUCache
from tokenizers import Tokenizer

from patchexplainer.model.backends import search
from patchexplainer.model.backends.adapter_files import Stamp, stamp
from patchexplainer.model.backends.graphs import FixedStep
from patchexplainer.model.backends.hardware import limit_kernel_caches, pick_device, pick_dtype
from patchexplainer.model.backends.llama import Llama
from patchexplainer.model.backends.lora import Lora, read_lora
from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.backends.tree import SPARE_SLOTS, STEP_TOKENS, Forest, Runner, Tokens
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, fit_prompt
from patchexplainer.model.records import Context

_ADAPTERS_IN_MEMORY = 4
_SLOTS = MAX_PROMPT_TOKENS + SPARE_SLOTS + STEP_TOKENS


class FastBackend:
    def __init__(self, folder: Path, *, fixed_steps: bool | None = None) -> None:
        limit_kernel_caches()
        device = pick_device()
        dtype = pick_dtype(device)
        on_gpu = device.type == "cuda"
        # On a CPU the batch, and in float32 the number of adapters, bound the memory.
        roomy = on_gpu or dtype == torch.bfloat16
        self.batch_size = 32 if on_gpu else 2 if roomy else 1
        self._fixes_steps = on_gpu if fixed_steps is None else fixed_steps
        self.network = Llama(folder, device, dtype)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a diff is only text
        line_ends = (token for text, token in self._tokenizer.get_vocab().items() if _breaks(text))
        self._ends = self.network.end_tokens.union(line_ends)
        self._cache = self.network.new_cache(0, _SLOTS)
        self._adapters: LRUCache[Stamp | None, _Adapter] = LRUCache(
            _ADAPTERS_IN_MEMORY if roomy else 1
        )

    def read(self, contexts: Sequence[Context], adapter: Path | None) -> "_Reading":
        prompts = [fit_prompt(context, lambda text: len(self.encode(text))) for context in contexts]
        return self.read_prompts(prompts, adapter)

    @torch.inference_mode()
    def read_prompts(self, texts: Sequence[str], adapter: Path | None) -> "_Reading":
        prompts = [self.encode(text)[-MAX_PROMPT_TOKENS:] for text in texts]
        # A few sizes serve every batch on a GPU, as each needs a graph of its own.
        rows = 1 << (len(prompts) - 1).bit_length() if self._fixes_steps else len(prompts)
        if self._cache.shape[2] < rows:
            for each in self._adapters.values():
                each.steps.clear()
            self._cache = self.network.new_cache(0, _SLOTS)  # frees the old one first
            self._cache = self.network.new_cache(rows, _SLOTS)
        cache, loaded = self._cache[:, :, :rows], self._adapter(adapter)
        run: Runner = partial(self.network.forward, cache=cache, lora=loaded.lora)
        if self._fixes_steps:
            if rows not in loaded.steps:
                loaded.steps[rows] = FixedStep(run, cache, self.network.width)
            run = loaded.steps[rows]
        forest = Forest(self.network, cache, loaded.lora, run, prompts)
        return _Reading(forest, prompts, self._ends, self._tokenizer)

    def encode(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _adapter(self, folder: Path | None) -> "_Adapter":
        key = stamp(folder) if folder else None
        if key not in self._adapters:
            lora = read_lora(folder, self.network.fused, self.network.like) if folder else None
            self._adapters[key] = _Adapter(lora, {})
        return self._adapters[key]


def _breaks(token: str) -> bool:
    """Whether a vocabulary entry holds a newline, as byte-level or SentencePiece spells it."""
    return "Ċ" in token or token == "<0x0A>"


@dataclass(frozen=True, slots=True)
class _Adapter:
    lora: Lora | None
    steps: dict[int, FixedStep]  # by the number of rows


@dataclass(slots=True)
class _Reading:
    forest: Forest
    prompts: list[Tokens]
    ends: frozenset[int]
    tokenizer: Tokenizer

    @torch.inference_mode()
    def titles(self, counts: Sequence[int]) -> list[list[Candidate]]:
        searches = {row: self._search(row, count) for row, count in enumerate(counts) if count}
        found: list[list[Candidate]] = [[] for _ in counts]
        while searches:
            wanted: list[list[Tokens]] = [[] for _ in counts]
            for row, steps in list(searches.items()):
                try:
                    wanted[row] = next(steps)
                except StopIteration as stop:
                    found[row] = [self._candidate(each) for each in stop.value]
                    del searches[row]
            if searches:
                self.forest.grow(wanted)
        return found

    def _search(self, row: int, count: int) -> search.Search:
        lookup = partial(self.forest.choices, row)
        if count == 1:
            return search.greedy(lookup, self.prompts[row], self.ends)
        return search.beams(lookup, self.ends, count)

    def _candidate(self, found: search.Found) -> Candidate:
        text = self.tokenizer.decode(list(found.tokens)).partition("\n")[0].strip()
        return Candidate(text, found.score / len(found.tokens), found.complete)
