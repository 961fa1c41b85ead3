"""The base model with its trainable parts: LoRA, and the embedding rows of the cluster tokens."""

import copy
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from patchexplainer.model.backends.adapter_files import CONFIG, TOKENS, WEIGHTS, read_json
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.errors import ModelError
from patchexplainer.model.training.recipe import Recipe

CLUSTER_ROWS = "trainable_tokens_delta"  # in the name that peft gives them


@dataclass(frozen=True, slots=True)
class Base:
    """All of a base model but its weights, which load only once the data has proved usable."""

    folder: Path
    config: Any
    tokenizer: Any

    @property
    def revision(self) -> str | None:
        return self.folder.name if self.folder.parent.name == "snapshots" else None

    def cluster_tokens(self, count: int) -> dict[str, int]:
        return {f"<|cluster_{n}|>": len(self.tokenizer) + n for n in range(count)}


def read_base(model: str) -> Base:
    folder = model_folder(model)
    logging.disable_progress_bar()
    try:
        return Base(
            folder, AutoConfig.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
        )
    except (OSError, ValueError) as error:
        raise _unloadable(model, error) from error


def build_network(base: Base, recipe: Recipe, tokens: list[int], dtype: torch.dtype) -> Any:
    """A peft model with frozen weights in `dtype` and trainable ones in float32."""
    kind = AutoModelForSeq2SeqLM if base.config.is_encoder_decoder else AutoModelForCausalLM
    try:
        model = kind.from_pretrained(base.folder, dtype=dtype)
    except (OSError, ValueError) as error:
        raise _unloadable(recipe.model, error) from error
    torch.manual_seed(recipe.seed)
    if tokens:
        _add_rows(model, tokens)
    config = _lora_config(recipe)
    config.task_type = "SEQ_2_SEQ_LM" if base.config.is_encoder_decoder else "CAUSAL_LM"
    config.trainable_token_indices = _trainable_rows(model, tokens) if tokens else None
    network = get_peft_model(model, config)
    for parameter in trainable(network).values():
        parameter.data = parameter.data.float()
    if recipe.start:
        _continue(network, recipe.start)
    return network.train()


def freeze_lower(network: Any, trained: int) -> None:
    """Leave only the top `trained` layers to learn, so that the backward pass stops below them."""
    for layer in layers_of(network)[:-trained]:
        layer.requires_grad_(False)
        layer.forward = torch.no_grad()(layer.forward)  # the cluster rows lie further down


def layers_of(network: Any) -> list[Any]:
    kinds = network.get_base_model()._no_split_modules or ()
    return [module for module in network.modules() if type(module).__name__ in kinds]


def trainable(network: Any) -> dict[str, torch.Tensor]:
    return {name: each for name, each in network.named_parameters() if each.requires_grad}


def save_network(network: Any, model: str, tokens: dict[str, int], folder: Path) -> None:
    """Write a peft folder: in bfloat16, and with neither the embedding nor the whole tokenizer."""
    weights = get_peft_model_state_dict(network, save_embedding_layers=False)
    small = {name: each.to("cpu", torch.bfloat16, copy=True) for name, each in weights.items()}
    # safetensors' own writer makes a file that a server under another account could not read.
    (folder / WEIGHTS).write_bytes(save(small, metadata={"format": "pt"}))
    config = copy.copy(network.peft_config["default"])
    config.inference_mode, config.base_model_name_or_path = True, model
    if isinstance(config.target_modules, set):
        config.target_modules = sorted({name.split(".")[-1] for name in config.target_modules})
    config.save_pretrained(folder)
    (folder / TOKENS).write_text(json.dumps(tokens, indent=2) + "\n", encoding="utf-8")


def _lora_config(recipe: Recipe) -> Any:
    if recipe.start is None:
        return LoraConfig(
            r=recipe.rank,
            lora_alpha=recipe.alpha,
            lora_dropout=recipe.dropout,
            target_modules=list(recipe.modules) or "all-linear",
        )
    if read_json(recipe.start / CONFIG).get("peft_type") != "LORA":
        raise ModelError(f"{recipe.start} is not a LoRA adapter, so training cannot continue it")
    config = LoraConfig.from_pretrained(recipe.start)
    config.inference_mode, config.lora_dropout = False, recipe.dropout
    config.base_model_name_or_path = None
    return config


def _add_rows(model: Any, tokens: list[int]) -> None:
    """New rows start at the mean, where they disturb no prediction."""
    size = max(model.get_input_embeddings().weight.shape[0], tokens[-1] + 1)
    model.resize_token_embeddings(size, mean_resizing=False)
    with torch.no_grad():
        for layer in (model.get_input_embeddings(), model.get_output_embeddings()):
            layer.weight[tokens] = layer.weight[: tokens[0]].mean(0)


def _trainable_rows(model: Any, tokens: list[int]) -> list[int] | dict[str, list[int]]:
    layers = (model.get_input_embeddings(), model.get_output_embeddings())
    if layers[0].weight is layers[1].weight:
        return tokens
    return {name: tokens for name, module in model.named_modules() if module in layers}


def _continue(network: Any, start: Path) -> None:
    """Take the LoRA weights. The cluster rows are left, since this data has its own clusters."""
    try:
        saved = load_file(start / WEIGHTS)
    except SafetensorError as error:
        raise ModelError(f"{start / WEIGHTS} is damaged: {error}") from error
    for name, parameter in trainable(network).items():
        if CLUSTER_ROWS not in name:
            weight = saved.get(name.replace(".default", ""))
            if weight is None or weight.shape != parameter.shape:
                raise ModelError(f"the adapter {start} does not fit the base model at {name}")
            parameter.data.copy_(weight)


def _unloadable(model: str, error: Exception) -> ModelError:
    return ModelError(f"cannot load the model {model}: {str(error).strip().splitlines()[0]}")
