"""An instruction-tuned model in this process, through transformers."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from patchexplainer.model.backends.chat import (
    BadReplyError,
    Meter,
    Request,
    TooLongError,
    Usage,
    estimate_tokens,
    without_thoughts,
)
from patchexplainer.model.backends.hf import load_pretrained

_LARGEST_WINDOW = 32_768  # more would take more memory than the weights do
_REPLY_TOKENS = 768  # thinking is switched off, so only the answer needs room


class LocalChat:
    def __init__(self, name: str, folder: Path, meter: Meter) -> None:
        self._name, self._folder, self._meter = name, folder, meter
        # Always the same thread: torch keeps a pool and kernel caches for each that calls it.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="chat")
        self._model, self._tokenizer = self._thread.submit(load_pretrained, folder).result()
        stated = getattr(self._model.config, "max_position_embeddings", None) or _LARGEST_WINDOW
        self._limit = self._window = min(stated, _LARGEST_WINDOW)

    def name(self) -> str:
        return self._folder.name if Path(self._name) == self._folder else self._name

    def identity(self) -> str:
        weights = sorted(self._folder.glob("model*.safetensors"))
        return repr([(str(file.resolve()), file.stat().st_mtime) for file in weights])

    def window(self) -> int:
        return self._window

    def ask(self, request: Request) -> str:
        return self._thread.submit(self._generate, request).result()

    @torch.inference_mode()
    def _generate(self, request: Request) -> str:
        prompt = self._encode(request)
        room = min(_REPLY_TOKENS, self._limit // 4)
        if len(prompt) + room > self._limit:
            self._window = min(self._window, estimate_tokens(request.material))
            raise TooLongError(f"the request does not fit the model's {self._limit:,} tokens")
        inputs = torch.tensor([prompt], device=self._model.device)
        settle, usage = self._meter.admit(request), Usage()
        try:
            [tokens] = self._model.generate(
                input_ids=inputs,
                attention_mask=torch.ones_like(inputs),
                max_new_tokens=room,
                do_sample=False,
            )[:, len(prompt) :].tolist()
            usage = Usage(len(prompt), len(tokens))
        except torch.OutOfMemoryError:
            self._window = len(prompt) // 2
            raise TooLongError("the request does not fit the GPU's memory") from None
        finally:
            settle(usage)
        answer = without_thoughts(self._tokenizer.decode(tokens, skip_special_tokens=True))
        if len(tokens) == room or not answer:
            raise BadReplyError("the model's reply was empty, or ran past its token limit")
        return answer

    def _encode(self, request: Request) -> list[int]:
        material = request.material
        added = self._tokenizer.added_tokens_decoder.values()
        for token in (each.content for each in added if each.special):
            material = material.replace(token, " ")  # a diff must not end the user's turn
        # One turn, because some templates refuse a system message.
        encoded = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": f"{request.instructions}\n{material}"}],
            add_generation_prompt=True,
            enable_thinking=False,
            return_dict=True,
        )
        return list(encoded["input_ids"])
