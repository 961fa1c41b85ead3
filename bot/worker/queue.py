"""Jobs, run by DBOS: one at a time for each subject, a few for each installation, on any worker.

A subject is a pull request, or an installation for events that concern no pull request.

A job holds nothing but its subject. The deliveries stay in the inbox until their work is done, so a
push that arrives in mid-run gets a job of its own, and a lost job is simply made again.
"""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from dbos import error as dbos_error

from patchexplainer.bot.logs import log
from patchexplainer.bot.store.database import Database, open_engine
from patchexplainer.bot.store.inbox import Inbox
from patchexplainer.bot.worker.handler import Handler

QUEUE = "subjects"
# By default this is a hash of the source, and an upgrade would strand every job in the queue.
VERSION = "1"
WORKER_SLOTS = 16
INSTALLATION_SLOTS = 8  # of a worker's, so that a busy installation leaves room for the others
MOST_CRASHES = 3
_LIVE = ["ENQUEUED", "PENDING"]
_CRASHED = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"


class Jobs:
    """Build it on the event loop that is to run the jobs. The other methods block."""

    def __init__(
        self, database: Database, handler: Handler, worker: str, on_done: Callable[[], None]
    ) -> None:
        self.running: set[asyncio.Task[None]] = set()
        self.accepting = True
        self._inbox, self._handler = Inbox(database), handler

        @DBOS.workflow(name="handle", max_recovery_attempts=MOST_CRASHES)
        async def handle(subject: str) -> None:
            if self.accepting:
                self.running.add(task := asyncio.create_task(self._run(subject)))
                await asyncio.wait([task])
                self.running.discard(task)
                on_done()

        self._handle = handle
        _launch(database, worker)

    async def _run(self, subject: str) -> None:
        try:
            await self._handler.handle(subject)
        except Exception:
            log.exception("job broke off", extra={"subject": subject})
            await asyncio.sleep(1)  # most likely the database; do not spin on it

    def open_queue(self) -> None:
        self._queue = DBOS.register_queue(
            QUEUE,
            worker_concurrency=WORKER_SLOTS,
            partition_worker_concurrency=INSTALLATION_SLOTS,
            polling_interval_sec=1,
            on_conflict="always_update",
        )

    def dispatch(self, workers: int) -> None:
        """Make a job for each subject that is ready and has none."""
        if not self._inbox.ready(1):
            return
        jobs = DBOS.list_workflows(status=_LIVE, load_input=False, load_output=False)
        busy = {_subject(job.workflow_id) for job in jobs}
        for subject in self._inbox.ready(INSTALLATION_SLOTS * workers):
            if subject in busy:
                continue
            installation = subject.partition("/")[0]
            with (
                SetWorkflowID(f"{subject}:{secrets.token_hex(8)}"),
                SetEnqueueOptions(deduplication_id=subject, queue_partition_key=installation),
                suppress(dbos_error.DBOSQueueDeduplicatedError),  # another worker was first
            ):
                self._queue.enqueue(self._handle, subject)
        DBOS.wake_queue(QUEUE)

    def take_over(self, living: Callable[[], set[str]]) -> int:
        """Requeue the jobs of dead workers, and give the number of living ones."""
        # Jobs are listed first: a worker that joined in between would otherwise look dead.
        jobs = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        workers = living()
        if dead := {job.executor_id for job in jobs if job.executor_id} - workers:
            log.warning("taking over", extra={"workers": ", ".join(sorted(dead))})
            DBOS.recover_workflows(sorted(dead))
        return len(workers)

    def prune(self) -> None:
        ended = ["SUCCESS", "ERROR", "CANCELLED", _CRASHED]
        jobs = DBOS.list_workflows(status=ended, load_input=False, load_output=False, limit=2000)
        for job in jobs:
            if job.status == _CRASHED:
                self._handler.count_crash(_subject(job.workflow_id))
        if jobs:
            DBOS.delete_workflows([job.workflow_id for job in jobs])

    def close(self) -> None:
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=2)


def _launch(database: Database, worker: str) -> None:
    url = database.url
    if url.drivername == "sqlite":
        # A file of its own, so that the receiver never waits for the queue's lock.
        url = url.set(database=f"{url.database}-jobs")
    DBOS(
        config={
            "name": "patchexplainer",
            "system_database_url": url.render_as_string(hide_password=False),
            "system_database_engine": open_engine(url),
            "application_version": VERSION,
            "executor_id": worker,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "max_executor_threads": 2 * WORKER_SLOTS,
            "log_level": "WARNING",
        }
    )
    DBOS.launch()


def _subject(job: str) -> str:
    return job.partition(":")[0]
