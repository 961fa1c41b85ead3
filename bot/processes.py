"""Child processes that never outlive their parent, even one that is killed outright."""

import asyncio
import os
import signal
import sys
import threading
import time
from contextlib import suppress

_PARENT = "PATCHEXPLAINER_PARENT_PID"


async def start_child(
    module: str, *args: str, pipes: bool = False, env: dict[str, str] | None = None
) -> asyncio.subprocess.Process:
    pipe = asyncio.subprocess.PIPE if pipes else None
    return await asyncio.create_subprocess_exec(
        # -P keeps the working directory off the import path.
        *(sys.executable, "-P", "-m", module, *args),
        env={**os.environ, **(env or {}), _PARENT: str(os.getpid())},
        stdin=pipe or asyncio.subprocess.DEVNULL,
        stdout=pipe,
        process_group=0,  # Ctrl-C goes to the parent alone, which stops things in order
    )


async def stop_child(child: asyncio.subprocess.Process, grace_seconds: float = 0) -> None:
    with suppress(ProcessLookupError, TimeoutError):
        child.terminate()
        await asyncio.wait_for(child.wait(), grace_seconds)
    with suppress(ProcessLookupError):
        child.kill()
    await child.wait()


def die_with_parent() -> None:
    """Does nothing in a process that `start_child` did not start."""
    parent = os.environ.pop(_PARENT, None)

    def watch() -> None:
        while str(os.getppid()) == parent:
            time.sleep(0.1)
        os._exit(1)

    if parent:
        threading.Thread(target=watch, daemon=True).start()


def stop_signal() -> asyncio.Event:
    """An event that is set when this process is asked to stop."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
