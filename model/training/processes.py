"""This process's place in a run that accelerate may have spread over several."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from patchexplainer.model.errors import InputError

# The others wait while the first process mines or evaluates, which can take hours.
_PATIENCE = timedelta(days=2)


class Alone:
    """A run's only process, for work that needs no torch. accelerate's state has the same names."""

    is_main_process = True

    def wait_for_everyone(self) -> None:
        pass

    def main_process_first(self) -> AbstractContextManager[None]:
        return nullcontext()


def join_processes() -> Any:
    """accelerate's state, with `device`, `process_index` and `num_processes`."""
    from accelerate import PartialState

    from patchexplainer.model.backends.hardware import pick_device

    return PartialState(cpu=str(pick_device()) == "cpu", timeout=_PATIENCE)


def hardware(processes: Any) -> str:
    import torch

    device = processes.device
    if device.type == "cpu":
        name = f"CPU (threads: {torch.get_num_threads()})"
    else:
        name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    return name if processes.num_processes == 1 else f"{processes.num_processes} x {name}"


@contextmanager
def sole_use(folder: Path, processes: Any, refusal: str) -> Iterator[None]:
    """Create a working folder and keep other runs out of it. A killed run's claim ends with it."""
    with ExitStack() as stack:
        if processes.is_main_process:
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "lock", blocking=False))
            except Timeout as error:
                raise InputError(refusal) from error
            except OSError as error:
                raise InputError(f"cannot write {folder}: {error.strerror}") from error
        yield
