"""Which workers are alive, so that a dead one's jobs can be taken over."""

import fcntl
import itertools
import secrets
import socket
import time
from pathlib import Path
from typing import IO

from patchexplainer.bot.store.database import Database


class Evicted(Exception):
    """This worker missed its heartbeats, so another has taken over its jobs."""


class Membership:
    def __init__(self, database: Database, home: Path, takeover_seconds: float) -> None:
        self._database, self._takeover_seconds = database, takeover_seconds
        self._slot = _claim_slot(home)
        self.id = f"{socket.gethostname()}-{self._slot.read()}"
        self._last_beats: dict[str, tuple[float, float]] = {}
        self._last_look = time.monotonic()
        database.change(
            """INSERT INTO workers (id, seen) VALUES (:id, :now)
            ON CONFLICT (id) DO UPDATE SET seen = :now""",
            id=self.id,
            now=time.time(),
        )

    def beat(self) -> None:
        sql = "UPDATE workers SET seen = :now WHERE id = :id"
        if not self._database.change(sql, id=self.id, now=time.time()):
            raise Evicted("this worker was silent for too long, and another has its jobs")

    def living(self) -> set[str]:
        """Evict the workers whose beat has stopped, and give the rest.

        Silence is timed on this machine alone, so clocks that disagree do no harm.
        """
        rows = self._database.rows("SELECT id, seen FROM workers")
        now, earlier = time.monotonic(), self._last_beats
        if now - self._last_look > self._takeover_seconds:
            earlier = {}  # we were cut off ourselves, and the others may have been as well
        self._last_look, self._last_beats = now, {}
        for worker, seen in rows:
            last_seen, since = earlier.get(worker, (seen, now))
            since = since if seen == last_seen else now
            silent = now - since > self._takeover_seconds
            sql = "DELETE FROM workers WHERE id = :id AND seen = :seen"
            if not (silent and self._database.change(sql, id=worker, seen=seen)):
                self._last_beats[worker] = (seen, since)
        return set(self._last_beats)

    def leave(self) -> None:
        self._database.change("DELETE FROM workers WHERE id = :id", id=self.id)
        self._slot.close()


def _claim_slot(home: Path) -> IO[str]:
    """A locked file that holds a name. A restarted worker gets it back, and with it its jobs."""
    folder = home / "workers"
    folder.mkdir(exist_ok=True)
    numbers = itertools.count()
    while True:
        slot = (folder / f"{next(numbers)}.lock").open("a+")
        try:
            fcntl.flock(slot, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            slot.close()
            continue
        if not slot.tell():
            slot.write(secrets.token_hex(4))
        slot.seek(0)
        return slot
