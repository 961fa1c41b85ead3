"""One way to a title, as a process: `engines.py NAME CACHE` answers each line of JSON with one.

The released version runs this file too, so it imports no other benchmark, and each engine imports
its own libraries. Reading the change and building its context are not timed.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenizers import Tokenizer

from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.prompt import fit_prompt
from patchexplainer.model.records import Context
from patchexplainer.model.suggest import Suggester

Engine = Callable[[Context], str]
TITLE_TOKENS = 40
SIDE = 2048  # of the floor's matrix


def title(_: Path) -> Engine:
    suggester = Suggester()
    return lambda context: next(suggester.draft_many([context]))


def whole(_: Path) -> Engine:
    suggester = Suggester()
    return lambda context: suggester.suggest(context).title


def plain(_: Path) -> Engine:
    """transformers + peft in float32, as their documentation shows."""
    return _generating(_adapted())


def _generating(model) -> Engine:
    import torch

    ends = _ends()

    def write(context: Context) -> str:
        prompt = torch.tensor([_prompt(context)])
        with torch.inference_mode():
            [output] = model.generate(
                input_ids=prompt,
                attention_mask=torch.ones_like(prompt),
                max_new_tokens=TITLE_TOKENS,
                eos_token_id=ends,
                pad_token_id=ends[0],
            )
        return _first_line(output[prompt.shape[1] :].tolist())

    return write


def remembered(folder: Path) -> Engine:
    """Float32, untimed. Each title is kept under a digest of its adapter and its prompt."""
    from torch.utils.mkldnn import to_mkldnn

    model = _adapted().merge_and_unload()
    to_mkldnn(model.model.layers)  # the same arithmetic, and twice as fast on AMD's CPUs
    engine = _generating(model)
    adapter = hashlib.sha256((SHIPPED_ADAPTER / "adapter_model.safetensors").read_bytes()).digest()
    (folder / "float32").mkdir(exist_ok=True)

    def write(context: Context) -> str:
        digest = hashlib.sha256(adapter + json.dumps(_prompt(context)).encode())
        file = folder / "float32" / digest.hexdigest()
        if not file.exists():
            file.with_suffix(".part").write_text(engine(context))
            file.with_suffix(".part").rename(file)
        return file.read_text()

    return write


def ctranslate2(_: Path) -> Engine:
    """In int8, with the adapter merged in."""
    from ctranslate2 import Generator, converters
    from transformers import AutoTokenizer

    with TemporaryDirectory() as merged:
        _adapted().merge_and_unload().save_pretrained(merged)
        AutoTokenizer.from_pretrained(model_folder(DEFAULT_MODEL)).save_pretrained(merged)
        converters.TransformersConverter(merged).convert(f"{merged}/int8", quantization="int8")
        generator = Generator(f"{merged}/int8", intra_threads=len(os.sched_getaffinity(0)))

    def write(context: Context) -> str:
        prompt = list(map(_tokenizer().id_to_token, _prompt(context)))
        [result] = generator.generate_batch(
            [prompt], max_length=TITLE_TOKENS, end_token=_ends(), include_prompt_in_result=False
        )
        return _first_line(result.sequences_ids[0])

    return write


def floor(_: Path) -> Engine:
    """No title: only as much arithmetic as the prompt's matrix products, in large int8 ones."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy as np
    import onnx
    import onnxruntime

    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> product (uint8[n, {SIDE}] x)'
        f" => (int32[n, {SIDE}] y) {{ y = MatMulInteger(x, w) }}"
    )
    matrix = np.random.default_rng(0).integers(-64, 64, (SIDE, SIDE), np.int8)
    model.graph.initializer.append(onnx.numpy_helper.from_array(matrix, "w"))
    session, config = onnxruntime.InferenceSession(model.SerializeToString()), _config()
    width, shared = config["hidden_size"], config["num_key_value_heads"]
    keys = width * shared // config["num_attention_heads"]
    layer = width * (2 * width + 2 * keys + 3 * config["intermediate_size"])

    def multiply(context: Context) -> str:
        rows = np.ones((len(_prompt(context)), SIDE), np.uint8)
        for _ in range(round(config["num_hidden_layers"] * layer / SIDE**2)):
            session.run(None, {"x": rows})
        return ""

    return multiply


def _adapted():
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, logging

    logging.disable_progress_bar()
    model = AutoModelForCausalLM.from_pretrained(model_folder(DEFAULT_MODEL), dtype=torch.float32)
    return PeftModel.from_pretrained(model, SHIPPED_ADAPTER)


def _config() -> dict:
    return json.loads((model_folder(DEFAULT_MODEL) / "config.json").read_bytes())


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(model_folder(DEFAULT_MODEL) / "tokenizer.json"))


def _encode(text: str) -> list[int]:
    return _tokenizer().encode(text, add_special_tokens=False).ids


def _prompt(context: Context) -> list[int]:
    return _encode(fit_prompt(context, lambda text: len(_encode(text))))


def _ends() -> list[int]:
    return [_config()["eos_token_id"], *_encode("\n")]


def _first_line(tokens: list[int]) -> str:
    return _tokenizer().decode(tokens).partition("\n")[0].strip()


def main(name: str, folder: str) -> None:
    engines = (title, whole, plain, remembered, ctranslate2, floor)
    engine = {each.__name__: each for each in engines}[name](Path(folder))
    for change in map(json.loads, sys.stdin):
        with Repository(Path(change["git_dir"])) as repository:
            context = example_at(repository, change["commit"], change["kind"]).context
        time.sleep(0.05)  # the last engine's threads spin for a while before they rest
        start = time.perf_counter()
        text = engine(context)
        print(json.dumps({"seconds": time.perf_counter() - start, "title": text}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
