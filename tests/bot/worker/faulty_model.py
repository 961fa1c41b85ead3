"""The model process, with faults that a change sets off by its file's name."""

import ctypes
import os
import signal
import threading
from pathlib import Path

from patchexplainer.bot.worker import model_process
from patchexplainer.model.suggest import Suggester

FAULTS = {
    "dies": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "hangs": lambda: threading.Event().wait(),
    "freezes": lambda: ctypes.PyDLL(None).sleep(600),  # PyDLL keeps Python's lock
    "raises": lambda: {}["a line of private code"],
}


def with_faults(suggest):
    def faulty(self, context, **choices):
        FAULTS.get(Path(context.files[0].path).stem, lambda: None)()
        return suggest(self, context, **choices)

    return faulty


if __name__ == "__main__":
    Suggester.suggest = with_faults(Suggester.suggest)
    model_process.main()
