"""The model process. It answers each snapshot of a batch in turn, or stops at a Failure."""

import os
import pickle
import signal
import sys
from typing import IO, Any

from patchexplainer.bot.children import die_with_parent
from patchexplainer.bot.inference import LENGTH, Failure, frame
from patchexplainer.bot.logs import log, start_logging, summarise
from patchexplainer.model.context.build import build_context
from patchexplainer.model.suggest import Suggester


def main() -> None:
    die_with_parent()
    # A service manager signals every process at once, and the worker still has jobs to finish.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.nice(5)  # GitHub waits for the receiver; nobody waits for one more second here
    start_logging()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    try:
        suggester = Suggester(_read())
        suggester.load()
    except Exception as error:
        _write(replies, Failure(summarise(error)))
        return
    log.info("model loaded")
    _write(replies, None)
    while True:
        _answer(suggester, replies)


def _answer(suggester: Suggester, replies: IO[bytes]) -> None:
    snapshots, adapter, convention = _read()
    try:
        contexts = [build_context(snapshot) for snapshot in snapshots]
        for suggestion in suggester.suggest_many(contexts, adapter=adapter, convention=convention):
            _write(replies, suggestion)
    except Exception as error:
        _write(replies, Failure(summarise(error)))


def _read() -> Any:
    header = sys.stdin.buffer.read(LENGTH.size)
    if not header:
        sys.exit()
    return pickle.loads(sys.stdin.buffer.read(*LENGTH.unpack(header)))


def _write(replies: IO[bytes], message: object) -> None:
    replies.write(frame(message))
    replies.flush()


if __name__ == "__main__":
    main()
