"""The backend for CPUs: a Llama-shaped model and its adapter, in eight bits on ONNX Runtime."""

from pathlib import Path

from tokenizers import Tokenizer

from patchexplainer.model.backends.adapter_files import Stamp, stamp
from patchexplainer.model.backends.allocator import release_freed_memory
from patchexplainer.model.backends.int8 import search
from patchexplainer.model.backends.int8.network import Network
from patchexplainer.model.backends.int8.shape import read_shape
from patchexplainer.model.backends.int8.tree import SLOTS, Tokens, Tree
from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, fit_prompt
from patchexplainer.model.records import Context


class Int8Backend:
    """It holds one adapter at a time, as each is merged into a whole copy of the model."""

    def __init__(self, folder: Path) -> None:
        shape = read_shape(folder)
        assert shape, "engine_for chooses this backend only for models that it can run"
        self._folder, self._shape = folder, shape
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a diff is only text
        line_ends = (token for text, token in self._tokenizer.get_vocab().items() if _breaks(text))
        self._ends = shape.end_tokens.union(line_ends)
        self._networks: dict[Stamp, Network] = {}

    def use(self, adapter: Path | None) -> None:
        if (key := stamp(adapter) if adapter else ()) not in self._networks:
            self._networks.clear()
            release_freed_memory()
            self._networks[key] = Network(self._folder, adapter, self._shape, SLOTS)
            release_freed_memory()

    def titles(self, context: Context, count: int) -> list[Candidate]:
        tree = self.read(fit_prompt(context, lambda text: len(self._encode(text))))
        if count == 1:
            return [self._candidate(search.greedy(tree, self._ends))]
        return [self._candidate(found) for found in search.beams(tree, self._ends, count)]

    def read(self, prompt: str) -> Tree:
        [network] = self._networks.values()
        return Tree(network, self._encode(prompt)[-MAX_PROMPT_TOKENS:])

    def _encode(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _candidate(self, found: search.Found) -> Candidate:
        text = self._tokenizer.decode(list(found.tokens)).partition("\n")[0].strip()
        return Candidate(text, found.score / len(found.tokens), found.complete)


def _breaks(token: str) -> bool:
    """Whether a vocabulary entry holds a newline, as byte-level or SentencePiece spells it."""
    return "Ċ" in token or token == "<0x0A>"
