"""The same weights under the usual engines. Each turns a prompt into its greedy title."""

import json
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from benchmarks.llama_cpp_server import LLAMA_SERVER, export_gguf, llama_server
from patchexplainer.model.backends.adapter_files import TOKENS, read_json
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.hardware import pick_device
from patchexplainer.model.backends.protocol import MAX_TITLE_TOKENS
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER

Engine = Callable[[str], str]


def installed() -> dict[str, Callable[[Path], AbstractContextManager[Engine]]]:
    found = {"CTranslate2 int8": ctranslate2_int8} if find_spec("ctranslate2") else {}
    return found | ({"llama.cpp Q8_0": llama_cpp_q8} if LLAMA_SERVER else {})


@contextmanager
def others() -> Iterator[dict[str, Engine]]:
    """Those that are installed, by name."""
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = cache(lambda: merged(Path(scratch)))
        yield {name: stack.enter_context(start(folder())) for name, start in installed().items()}


def adapted(dtype: torch.dtype) -> PeftModel:
    logging.disable_progress_bar()
    model = AutoModelForCausalLM.from_pretrained(model_folder(DEFAULT_MODEL), dtype=dtype)
    file = SHIPPED_ADAPTER / TOKENS
    if file.exists() and (tokens := read_json(file)):
        model.resize_token_embeddings(max(tokens.values()) + 1, mean_resizing=False)
    return PeftModel.from_pretrained(model, SHIPPED_ADAPTER)


def merged(scratch: Path) -> Path:
    """A folder with the adapter merged into the base, as the other engines need it."""
    base, folder = model_folder(DEFAULT_MODEL), scratch / "merged"
    model = adapted(torch.float32).merge_and_unload()
    model.resize_token_embeddings(json.loads((base / "config.json").read_bytes())["vocab_size"])
    model.save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(base / name, folder / name)
    return folder


def plain() -> Engine:
    """transformers and peft: float32 on a CPU, bfloat16 on a GPU."""
    device = pick_device()
    model = adapted(torch.bfloat16 if device.type == "cuda" else torch.float32).to(device)
    tokenizer = AutoTokenizer.from_pretrained(model_folder(DEFAULT_MODEL))

    @torch.inference_mode()
    def title(prompt: str) -> str:
        inputs = tokenizer(prompt, return_tensors="pt").to(device)
        ends = [tokenizer.eos_token_id, *tokenizer.encode("\n")]
        output = model.generate(
            **inputs, max_new_tokens=MAX_TITLE_TOKENS, eos_token_id=ends, pad_token_id=ends[0]
        )
        return _first_line(tokenizer.decode(output[0, inputs.input_ids.shape[1] :]))

    return title


@contextmanager
def ctranslate2_int8(folder: Path) -> Iterator[Engine]:
    """In a process of its own: two thread pools in one make OpenMP slow both down."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        yield lambda prompt: process.submit(_ctranslate2_title, folder, prompt).result()


def _ctranslate2_title(folder: Path, prompt: str) -> str:
    generator, tokenizer = _ctranslate2(folder)
    [result] = generator.generate_batch(
        [tokenizer.tokenize(prompt)],
        max_length=MAX_TITLE_TOKENS,
        end_token=[tokenizer.eos_token, *tokenizer.tokenize("\n")],
        include_prompt_in_result=False,
    )
    return _first_line(tokenizer.decode(result.sequences_ids[0]))


@cache
def _ctranslate2(folder: Path) -> tuple:
    import ctranslate2

    converted = str(folder.with_name("ctranslate2"))
    converter = ctranslate2.converters.TransformersConverter(str(folder))
    converter.convert(converted, quantization="int8")
    generator = ctranslate2.Generator(converted, intra_threads=torch.get_num_threads())
    return generator, AutoTokenizer.from_pretrained(folder)


@contextmanager
def llama_cpp_q8(folder: Path) -> Iterator[Engine]:
    model = export_gguf(folder, folder.with_suffix(".gguf"))
    with llama_server(model, "-c", 2048, "-t", torch.get_num_threads()) as url:

        def title(prompt: str) -> str:
            body = {
                "prompt": prompt,
                "n_predict": MAX_TITLE_TOKENS,
                "temperature": 0,
                "stop": ["\n"],
            }
            with urlopen(Request(f"{url}/completion", json.dumps(body).encode())) as reply:
                return _first_line(json.load(reply)["content"])

        yield title


def _first_line(text: str) -> str:
    return text.partition("\n")[0].strip()
