"""Hints to glibc's allocator, whose defaults suit neither loading a model nor training one."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def release_freed_memory() -> None:
    """Temporary copies leave holes between the weights, which would otherwise stay resident."""
    _call("malloc_trim", 0)


def keep_freed_memory() -> None:
    """Each pass's activations would otherwise go back to the system, to be faulted in again."""
    _call("mallopt", _M_TRIM_THRESHOLD, 2**31 - 1)
    _call("mallopt", _M_MMAP_THRESHOLD, 2**25)


def _call(function: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        getattr(ctypes.CDLL(None), function)(*arguments)
