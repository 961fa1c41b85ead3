"""The device and number format that are fastest on this machine."""

import logging
import os
from functools import cache

import torch


def pick_device() -> torch.device:
    if cuda_works():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def cuda_works() -> bool:
    """torch calls a GPU available even if this build has no kernels for it, or it is full."""
    return torch.cuda.is_available() and _runs_a_kernel()


def pick_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 only where the hardware computes in it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and _cpu_has_bfloat16()
    return torch.bfloat16 if native else torch.float32


def limit_kernel_caches() -> None:
    """oneDNN and torch each keep a kernel for 1,024 shapes, which takes 400 MB. Call it early."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "160")


@cache
def _runs_a_kernel() -> bool:
    try:
        # Each process of a training run tries its own GPU, so that none takes memory on the first.
        number = int(os.environ.get("LOCAL_RANK", 0)) % max(torch.cuda.device_count(), 1)
        ones = torch.ones(8, 8, device=f"cuda:{number}")
        (ones @ ones).sum().item()  # reading the result waits for errors that come late
    except Exception as error:  # torch has no common base for them
        cause = str(error).strip().partition("\n")[0]
        logging.getLogger("patchexplainer").warning(f"using the CPU, as the GPU failed: {cause}")
        return False
    return True


def _cpu_has_bfloat16() -> bool:
    # oneDNN's own test also passes where it would only emulate the instructions.
    ceiling = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper()
    if ceiling in ("AVX512_CORE", "AVX512_CORE_VNNI"):
        return False
    features = torch.cpu.get_capabilities()
    has_instructions = any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return bool(
        has_instructions
        and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
        and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
