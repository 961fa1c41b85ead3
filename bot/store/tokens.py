"""The chat model's tokens, and the cap on a day's. All workers share both through the database."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, get_args

from sqlalchemy.exc import SQLAlchemyError

from patchexplainer.bot.store.database import Database
from patchexplainer.model.backends.chat import CapReachedError, Purpose, Request, Usage
from patchexplainer.model.errors import OutageError

# One statement, so that of two workers at the cap only one gets through.
_HOLD = """
INSERT INTO token_days (day, spent, held) VALUES (:day, 0, :tokens)
ON CONFLICT (day) DO UPDATE SET held = token_days.held + :tokens
WHERE token_days.spent + token_days.held < :cap
"""
_SETTLE_DAY = """
UPDATE token_days SET spent = spent + :prompt + :reply, held = held - :held WHERE day = :day
"""
_ADD_TO_TOTALS = """
INSERT INTO tokens (purpose, prompt, reply, estimated)
VALUES (:purpose, :prompt, :reply, :estimated)
ON CONFLICT (purpose) DO UPDATE SET prompt = tokens.prompt + excluded.prompt,
    reply = tokens.reply + excluded.reply, estimated = tokens.estimated + excluded.estimated
"""
_NO_CAP = 2**62


@dataclass(frozen=True, slots=True)
class Tokens:
    today: int
    held: int  # the estimated prompts of today's requests that have not ended
    daily_cap: int | None
    cap_reached: bool
    by_purpose: dict[str, Usage]  # since counting began


class Ledger:
    """The App's `Meter`. A request belongs to the day on which it was sent."""

    def __init__(self, database: Database, cap: int | None) -> None:
        self._database, self._cap = database, cap
        self._unsaved: list[dict[str, Any]] = []
        self._saving = threading.Lock()

    def admit(self, request: Request) -> Callable[[Usage], None]:
        day, tokens = _today(), request.estimate
        try:
            self._save()
            is_admitted = self._database.change(
                _HOLD, day=day, tokens=tokens, cap=self._cap or _NO_CAP
            )
        except SQLAlchemyError:
            raise OutageError("tokens cannot be counted while the database is away") from None
        if not is_admitted:
            raise CapReachedError("today's cap on the chat model's tokens is reached")
        return partial(self._settle, {"day": day, "held": tokens, "purpose": request.purpose})

    def _settle(self, hold: dict[str, Any], usage: Usage) -> None:
        counts = {"prompt": usage.prompt, "reply": usage.reply, "estimated": usage.estimated}
        with suppress(SQLAlchemyError):  # the reply is paid for; its count goes with the next one
            self._save(hold | counts)

    def _save(self, *rows: dict[str, Any]) -> None:
        with self._saving:
            self._unsaved += rows
            while self._unsaved:  # one at a time, so that all workers lock rows in one order
                self._database.change_durably(_SETTLE_DAY, self._unsaved[:1], then=_ADD_TO_TOTALS)
                del self._unsaved[0]


def announce_cap(database: Database, cap: int | None) -> None:
    """For `status` and the metrics, which may run where the workers' settings are unknown."""
    database.change("UPDATE token_cap SET tokens = :cap", cap=cap)


def read_tokens(database: Database) -> Tokens:
    ((cap,),) = database.rows("SELECT tokens FROM token_cap")
    days = database.rows("SELECT spent, held FROM token_days WHERE day = :day", day=_today())
    spent, held = days[0] if days else (0, 0)
    by_purpose = dict.fromkeys(get_args(Purpose), Usage())
    for row in database.rows("SELECT purpose, prompt, reply, estimated FROM tokens"):
        by_purpose[row.purpose] = Usage(row.prompt, row.reply, row.estimated)
    return Tokens(spent, held, cap, spent + held >= (cap or _NO_CAP), by_purpose)


def _today() -> str:
    return datetime.fromtimestamp(time.time(), UTC).date().isoformat()
