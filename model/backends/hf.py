"""Any causal or sequence-to-sequence model, through transformers and peft."""

from pathlib import Path
from typing import Any

import torch
import transformers
from peft import PeftModel

from patchexplainer.model.backends.adapter_files import Stamp, read_added_tokens, stamp
from patchexplainer.model.backends.hardware import pick_device, pick_dtype
from patchexplainer.model.backends.lora import is_plain_lora
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS, Candidate
from patchexplainer.model.errors import ModelError
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS, fit_prompt
from patchexplainer.model.records import Context


def load_pretrained(folder: Path) -> tuple[Any, Any]:
    """The model, on the best device, and its tokenizer."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = pick_device()
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        loader = transformers.AutoModelForCausalLM
        if config.is_encoder_decoder:
            loader = transformers.AutoModelForSeq2SeqLM
        model = loader.from_pretrained(folder, dtype=pick_dtype(device)).to(device)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the model in {folder}: {cause}") from error
    return model, tokenizer


class TransformersBackend:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._load()

    def _load(self) -> None:
        self._base, self._tokenizer = load_pretrained(self._folder)
        config = self._base.config
        self._model = self._base
        self._loaded: Stamp | None = None
        self._intact = True  # whether taking the adapter off gives the base as it was loaded
        self._rows = self._base.get_input_embeddings().num_embeddings
        self._seq2seq: bool = config.is_encoder_decoder
        window = getattr(config, "max_position_embeddings", None) or MAX_PROMPT_TOKENS * 2
        self._limit = min(MAX_PROMPT_TOKENS, window - 2 * MAX_TITLE_TOKENS)

    @torch.inference_mode()
    def titles(self, context: Context, count: int) -> list[Candidate]:
        prompt = self._encode_prompt(context)
        inputs = torch.tensor([prompt], device=self._base.device)
        one_line = {"stop_strings": "\n", "tokenizer": self._tokenizer}
        found = self._model.generate(
            input_ids=inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=MAX_TITLE_TOKENS,
            do_sample=False,
            num_beams=count,
            num_return_sequences=count,
            return_dict_in_generate=True,
            output_scores=count > 1,
            **({} if self._seq2seq else one_line),
        )
        titles = found.sequences[:, 1 if self._seq2seq else len(prompt) :].tolist()
        # The rankers' weights for confidence were fitted to a causal model's.
        rated = count > 1 and not self._seq2seq
        scores = found.sequences_scores.tolist() if rated else [None] * count
        return [self._candidate(*each) for each in zip(titles, scores, strict=True)]

    def _candidate(self, tokens: list[int], confidence: float | None) -> Candidate:
        known = [token for token in tokens if token < len(self._tokenizer)]  # not cluster tokens
        text = self._tokenizer.decode(known, skip_special_tokens=True)
        ended = "\n" in text or self._tokenizer.eos_token_id in tokens
        title = text.partition("\n")[0].strip()
        return Candidate(title, confidence, ended or len(tokens) < MAX_TITLE_TOKENS)

    def _encode(self, text: str) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)
        return list(encoded["input_ids"])

    def _encode_prompt(self, context: Context) -> list[int]:
        prompt = fit_prompt(context, lambda text: len(self._encode(text)), self._limit)
        end = [self._tokenizer.eos_token_id] if self._seq2seq else []
        return self._encode(prompt)[-self._limit :] + end

    def use(self, adapter: Path | None) -> None:
        """Swap the adapter on the one base model."""
        wanted = stamp(adapter) if adapter else ()
        if wanted == self._loaded:
            return
        self._loaded = None
        if not self._intact:
            self._base.to("meta")  # frees its memory first
            self._load()
        elif self._model is not self._base:
            self._base = self._model.unload()
        self._model, self._intact = self._base, False
        tokens = read_added_tokens(adapter) if adapter else []
        rows = max([self._rows, *(token + 1 for token in tokens)])
        self._base.resize_token_embeddings(rows, mean_resizing=False)
        if adapter is not None:
            try:
                self._model = PeftModel.from_pretrained(self._base, adapter)
            except (OSError, ValueError, RuntimeError) as error:
                cause = " ".join(str(error).split())[:200]
                raise ModelError(f"cannot load the adapter in {adapter}: {cause}") from error
        self._loaded, self._intact = wanted, adapter is None or is_plain_lora(adapter)
