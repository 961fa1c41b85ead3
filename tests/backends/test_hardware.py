"""GPUs that do not work, and what may be compiled or downloaded for those that do."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from patchexplainer.model.training import run
from patchexplainer.model.training.network import read_base
from patchexplainer.model.training.recipe import Recipe

UNUSABLE_GPU = """
import torch
from patchexplainer.model.backends.hardware import pick_device
from patchexplainer.model.backends.embedding import embed
from patchexplainer.model.training.processes import join_processes

torch.cuda.is_available = lambda: True
print(pick_device(), join_processes().device, len(embed(["Add a cache"])))
"""


def test_a_gpu_that_runs_no_kernel_gives_way_to_the_cpu():
    env = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-c", UNUSABLE_GPU]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.stdout == "cpu cpu 1\n", result.stderr
    assert result.stderr.count("using the CPU, as the GPU failed: ") == 1


def test_transformers_fetches_no_kernels(tiny_model, monkeypatch):
    from transformers import PreTrainedModel

    asked = []
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda _, on, *__: asked.append(on))
    run.build_network(read_base(str(tiny_model)), Recipe(start=None), [], torch.float32)
    assert asked == [False]


@pytest.mark.parametrize("compiler", [sys.executable, "no-such-compiler"])
def test_layers_are_compiled_only_with_a_compiler(tiny_model, compiler, monkeypatch):
    compiled = []
    monkeypatch.setenv("CC", compiler)
    monkeypatch.setattr(run, "compile_layers", compiled.append)
    monkeypatch.setattr(run, "pick_dtype", lambda _: torch.float32)
    monkeypatch.setattr(torch.nn.Module, "to", lambda module, *_, **__: module)
    gpu = SimpleNamespace(device=torch.device("cuda"))
    network = run.ready_network(read_base(str(tiny_model)), Recipe(start=None), {}, gpu)
    assert compiled == ([network] if compiler == sys.executable else [])
