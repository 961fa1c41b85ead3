"""A small adapter for the default model, and ways to damage one."""

import json

import torch
from safetensors.torch import load_file, save

from patchexplainer.model.backends.adapter_files import CONFIG, TOKENS, WEIGHTS
from patchexplainer.model.choice import DEFAULT_MODEL

MODULE = "base_model.model.model.layers.0.self_attn.q_proj"
DOWN, UP = f"{MODULE}.lora_A.weight", f"{MODULE}.lora_B.weight"


def small_adapter(folder):
    """A plain peft folder that adapts two modules, and changes nothing."""
    folder.mkdir(exist_ok=True)
    modules = [f"layers.{layer}.self_attn.q_proj" for layer in (0, 1)]
    config = {"peft_type": "LORA", "task_type": "CAUSAL_LM", "r": 2, "lora_alpha": 4}
    config |= {"base_model_name_or_path": DEFAULT_MODEL, "target_modules": modules}
    (folder / CONFIG).write_text(json.dumps(config))
    tensors = {}
    for module in modules:
        tensors[f"base_model.model.model.{module}.lora_A.weight"] = torch.ones(2, 960).bfloat16()
        tensors[f"base_model.model.model.{module}.lora_B.weight"] = torch.zeros(960, 2).bfloat16()
    (folder / WEIGHTS).write_bytes(save(tensors))
    return folder


def edit_bytes(name, edit):
    return lambda folder: (folder / name).write_bytes(edit((folder / name).read_bytes()))


def edit_config(**changes):
    return edit_bytes(CONFIG, lambda data: json.dumps(json.loads(data) | changes).encode())


def edit_tensors(changes):
    """`changes` maps a name to its new tensor, or to None to remove it."""

    def damage(folder):
        tensors = load_file(folder / WEIGHTS) | changes
        kept = {name: each for name, each in tensors.items() if each is not None}
        (folder / WEIGHTS).write_bytes(save(kept))

    return damage


def with_one(value, dtype):
    tensor = torch.ones(960, 2, dtype=dtype)
    tensor[500, 1] = value
    return edit_tensors({UP: tensor})


SPARE = MODULE.replace("layers.0", "layers.99")
# Each has its damage, and words of the refusal.
DAMAGES = {
    "cut": (edit_bytes(WEIGHTS, lambda data: data[: len(data) // 2]), "cut short"),
    "last byte": (edit_bytes(WEIGHTS, lambda data: data[:-1]), "cut short"),
    "empty": (edit_bytes(WEIGHTS, lambda _: b""), "cut short"),
    "pointer": (edit_bytes(WEIGHTS, lambda _: b"version 1\noid sha256:0\nsize 9\n"), "corrupt"),
    "unfilled": (edit_bytes(WEIGHTS, lambda data: data[:-8000] + bytes(8000)), "is blank"),
    "no tensors": (edit_bytes(WEIGHTS, lambda _: save({})), "holds no weights"),
    "half a pair": (edit_tensors({UP: None}), "lacks its lora_B"),
    "other half": (edit_tensors({DOWN: None}), "lacks its lora_A"),
    "a module": (edit_tensors({UP: None, DOWN: None}), f"it lacks {DOWN}"),
    "narrow": (edit_tensors({DOWN: torch.ones(2, 576)}), "has the shape [2, 576], not [2, 960]"),
    "transposed": (edit_tensors({UP: torch.ones(2, 960)}), "does not have the rank 2"),
    "flat": (edit_tensors({UP: torch.ones(1920)}), "does not have the rank 2"),
    "spare": (
        edit_tensors({name.replace(MODULE, SPARE): torch.ones(2, 2) for name in (UP, DOWN)}),
        "has no place",
    ),
    "integers": (edit_tensors({UP: torch.ones(960, 2, dtype=torch.int8)}), "has the type I8"),
    "nan": (with_one(torch.nan, torch.bfloat16), "NaN"),
    "infinity": (with_one(-torch.inf, torch.float16), "infinity"),
    "huge": (with_one(1e30, torch.float32), "huge"),
    "cut config": (edit_bytes(CONFIG, lambda data: data[:20]), f"{CONFIG} is damaged"),
    "empty config": (edit_bytes(CONFIG, lambda _: b"{}"), "no peft_type"),
    "unknown type": (edit_config(peft_type="NOVEL"), "NOVEL"),
    "no rank": (edit_config(r=0), "r is not"),
    "other rank": (edit_config(r=8), "does not have the rank 8"),
    "alpha as text": (edit_config(lora_alpha="4"), "lora_alpha is not"),
    "other targets": (edit_config(target_modules=["v_proj"]), "it lacks"),
    "broken pattern": (edit_config(target_modules="(q_proj"), "is damaged"),
    "no such target": (edit_config(target_modules="nothing"), "nothing"),
    "no magnitudes": (edit_config(use_dora=True), "lora_magnitude_vector"),
    "tokens": (lambda folder: (folder / TOKENS).write_text('{"a": "b"}'), "a token's id"),
}
