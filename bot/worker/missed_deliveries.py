"""Fetch the deliveries that GitHub could not hand over. It never sends one again by itself."""

import asyncio
from datetime import datetime
from typing import Any

from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import ACTIONS, read_event
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.store.inbox import Delivery, Inbox

_MARK = "deliveries checked"
_OVERLAP_SECONDS = 600  # a delivery can appear in the log some minutes late


async def recover(app: GitHub, inbox: Inbox, quiet_seconds: float) -> int:
    """Store what was missed since the last look, and give the number.

    The payloads are read from the log. Asking GitHub to redeliver would fail in the same way for
    as long as the webhook address is unreachable.
    """
    since = await asyncio.to_thread(inbox.mark, _MARK)
    newest, missed = since, {}
    async for attempt in app.pages("/app/hook/deliveries?per_page=100"):
        time = datetime.fromisoformat(attempt["delivered_at"]).timestamp()
        if time < since - _OVERLAP_SECONDS:
            break
        newest = max(newest, time)
        if _matters(attempt) and not await asyncio.to_thread(inbox.has, attempt["guid"]):
            missed[attempt["guid"]] = attempt
    count = 0
    for attempt in reversed(missed.values()):
        if delivery := await _fetch(app, attempt):
            await asyncio.to_thread(inbox.add, [delivery], quiet_seconds)
            count += 1
    await asyncio.to_thread(inbox.set_mark, _MARK, newest)
    if count:
        log.info("recovered missed deliveries", extra={"count": count})
    return count


def _matters(attempt: Any) -> bool:
    failed = not 200 <= attempt["status_code"] < 300
    return failed and attempt["action"] in ACTIONS.get(attempt["event"], ())


async def _fetch(app: GitHub, attempt: Any) -> Delivery | None:
    try:
        detail = await app.get("/app/hook/deliveries/{id}", id=attempt["id"])
        event = read_event(attempt["event"], detail["request"]["payload"])
    except (Refused, ValueError) as error:
        if isinstance(error, Refused) and error.status != 404:
            raise
        log.warning("cannot recover", extra={"id": attempt["guid"], "error": summarise(error)})
        return None
    return Delivery(attempt["guid"], event) if event else None
