"""Deliveries. Each waits here from before it is acknowledged until its work is done."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from patchexplainer.bot.github.events import EVENT, Event
from patchexplainer.bot.store.database import Database

LONGEST_BURST_SECONDS = 120  # a steady stream of pushes is answered at least this often
MOST_FAILURES = 5
LONGEST_WAIT_SECONDS = 15 * 60
KEPT_SECONDS = 8 * 24 * 3600  # longer than GitHub can redeliver
MOST_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    event: Event
    tries: int = 0
    failures: int = 0


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, deliveries: Sequence[Delivery], quiet_seconds: float) -> None:
        """Store deliveries, leaving out those seen before."""
        now = time.time()
        self._database.change_durably(
            """INSERT INTO deliveries (id, installation, subject, event, received, due)
            VALUES (:id, :installation, :subject, :event, :now, :due) ON CONFLICT DO NOTHING""",
            [
                {
                    "id": delivery.id,
                    "installation": delivery.event.installation,
                    "subject": delivery.event.subject,
                    "event": EVENT.dump_json(delivery.event).decode(),
                    "now": now,
                    "due": now if delivery.event.order else now + quiet_seconds,
                }
                for delivery in deliveries
            ],
        )

    def try_storing(self) -> None:
        """Raise what `add` would. A full or read-only database still answers reads."""
        self._database.change_durably(
            """INSERT INTO deliveries (id, installation, subject, event, received, due)
            VALUES (:id, 0, '', '', 0, 0)""",
            [{"id": f"probe {uuid.uuid4()}"}],
            then="DELETE FROM deliveries WHERE id = :id",
        )

    def has(self, delivery: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM deliveries WHERE id = :id", id=delivery))

    def ready(self, each: int) -> list[str]:
        """Subjects whose time has come: for `each` installation the oldest few, taking turns."""
        rows = self._database.rows(
            """SELECT subject FROM (
                SELECT subject, MIN(received) AS since, ROW_NUMBER() OVER (
                    PARTITION BY installation ORDER BY MIN(received), subject
                ) AS place
                FROM deliveries
                WHERE state = 'waiting'
                AND installation NOT IN (SELECT id FROM installations WHERE paused_until > :now)
                GROUP BY installation, subject
                HAVING MIN(retry_at) <= :now AND (MAX(due) <= :now OR MIN(due) <= :overdue)
            ) AS queue WHERE place <= :each ORDER BY place, since""",
            now=time.time(),
            overdue=time.time() - LONGEST_BURST_SECONDS,
            each=each,
        )
        return [row.subject for row in rows]

    def waiting(self, subject: str) -> list[Delivery]:
        rows = self._database.rows(
            """SELECT id, event, tries, failures FROM deliveries
            WHERE state = 'waiting' AND subject = :subject ORDER BY received LIMIT :most""",
            subject=subject,
            most=MOST_AT_ONCE,
        )
        return [Delivery(r.id, EVENT.validate_json(r.event), r.tries, r.failures) for r in rows]

    def finish(self, deliveries: Sequence[Delivery]) -> None:
        self._update(deliveries, "state = 'done', finished = :now, error = NULL", now=time.time())

    def postpone(self, deliveries: Sequence[Delivery], seconds: float, error: str) -> None:
        """Try again later, for a cause that is no fault of these deliveries."""
        self._update(
            deliveries,
            "retry_at = :time, tries = tries + 1, error = :error",
            time=time.time() + min(seconds, LONGEST_WAIT_SECONDS),
            error=error,
        )

    def fail(self, deliveries: Sequence[Delivery], seconds: float, error: str) -> None:
        """Count a failure, and give up on the deliveries that have had too many."""
        self._update(
            deliveries,
            """retry_at = :time, tries = tries + 1, failures = failures + 1, error = :error,
            state = CASE WHEN failures + 1 >= :most THEN 'failed' ELSE state END,
            finished = CASE WHEN failures + 1 >= :most THEN :now ELSE finished END""",
            time=time.time() + min(seconds, LONGEST_WAIT_SECONDS),
            now=time.time(),
            most=MOST_FAILURES,
            error=error,
        )

    def prune(self) -> None:
        limit = time.time() - KEPT_SECONDS
        self._database.change("DELETE FROM deliveries WHERE finished < :limit", limit=limit)
        self._database.change(
            """UPDATE deliveries SET state = 'failed', finished = :now
            WHERE state = 'waiting' AND tries > 100 AND received < :limit""",
            now=time.time(),
            limit=limit,
        )

    def mark(self, name: str) -> float:
        rows = self._database.rows("SELECT time FROM marks WHERE name = :name", name=name)
        return float(rows[0].time) if rows else 0.0

    def set_mark(self, name: str, moment: float) -> None:
        self._database.change(
            """INSERT INTO marks (name, time) VALUES (:name, :time)
            ON CONFLICT (name) DO UPDATE SET time = :time""",
            name=name,
            time=moment,
        )

    def _update(self, deliveries: Sequence[Delivery], changes: str, **values: object) -> None:
        sql = f"UPDATE deliveries SET {changes} WHERE id IN :ids"
        self._database.change(sql, ids=[delivery.id for delivery in deliveries], **values)
