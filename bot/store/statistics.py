"""How the App is doing, read from its database, so it covers every worker."""

import time
from dataclasses import dataclass

from patchexplainer.bot.github.events import EVENT
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.outcomes import Offers, WriterFigures, by_writer
from patchexplainer.bot.store.tokens import Tokens, read_tokens

SILENT_SECONDS = 60
LATENCY_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class Trouble:
    pull: str
    given_up: bool
    error: str


@dataclass(frozen=True, slots=True)
class Report:
    workers: int
    waiting: int
    oldest_waiting_seconds: float
    rate_limited_installations: int
    done: int  # deliveries, of those still kept
    failed: int
    median_seconds: float | None  # from a delivery to the end of its work
    p95_seconds: float | None
    pulls: int
    suggested: int
    applied: int
    merged_with_title_suggested: int
    merged_under_our_title: int
    troubles: tuple[Trouble, ...]
    writers: dict[str, WriterFigures]
    tokens: Tokens


def report(database: Database) -> Report:
    now = time.time()
    states = database.rows("SELECT state, COUNT(*), MIN(received) FROM deliveries GROUP BY state")
    counts = {state: count for state, count, _ in states}
    oldest = min((since for state, _, since in states if state == "waiting"), default=now)
    ((workers, paused),) = database.rows(
        """SELECT (SELECT COUNT(*) FROM workers WHERE seen > :recently),
        (SELECT COUNT(*) FROM installations WHERE paused_until > :now)""",
        recently=now - SILENT_SECONDS,
        now=now,
    )
    (outcomes,) = database.rows(
        """SELECT COUNT(*), SUM(offered), SUM(applied),
        SUM(CASE WHEN status = 'MERGED' THEN title_offered ELSE 0 END),
        COUNT(CASE WHEN status = 'MERGED' THEN our_title END) FROM pulls"""
    )
    pulls, suggested, applied, merged, kept = (int(count or 0) for count in outcomes)
    median, p95 = _latency(database)
    return Report(
        workers=workers,
        waiting=counts.get("waiting", 0),
        oldest_waiting_seconds=round(now - oldest, 1),
        rate_limited_installations=paused,
        done=counts.get("done", 0),
        failed=counts.get("failed", 0),
        median_seconds=median,
        p95_seconds=p95,
        pulls=pulls,
        suggested=suggested,
        applied=applied,
        merged_with_title_suggested=merged,
        merged_under_our_title=kept,
        troubles=_troubles(database),
        writers=by_writer(database),
        tokens=read_tokens(database),
    )


def _latency(database: Database) -> tuple[float | None, float | None]:
    rows = database.rows(
        """SELECT finished - received FROM deliveries WHERE state = 'done'
        ORDER BY finished DESC LIMIT :most""",
        most=LATENCY_SAMPLE,
    )
    times = sorted(round(seconds, 2) for (seconds,) in rows)
    return (times[len(times) // 2], times[int(len(times) * 0.95)]) if times else (None, None)


def _troubles(database: Database) -> tuple[Trouble, ...]:
    rows = database.rows(
        """SELECT event, state, error FROM deliveries WHERE error IS NOT NULL
        ORDER BY received DESC LIMIT 100"""
    )
    found: dict[str, Trouble] = {}
    for text, state, error in rows:
        event = EVENT.validate_json(text)
        name = str(event.pull or f"installation {event.installation}")
        found.setdefault(name, Trouble(name, state == "failed", error))
    return tuple(found.values())[:10]


def report_lines(figures: Report) -> list[str]:
    waiting = f"{figures.waiting} deliveries"
    if figures.waiting:
        waiting += f", the oldest for {figures.oldest_waiting_seconds:.0f} s"
    if figures.rate_limited_installations:
        waiting += f"; {figures.rate_limited_installations} installations are rate limited"
    latency = f"median {figures.median_seconds} s, 95th percentile {figures.p95_seconds} s"
    kept = _share(figures.merged_under_our_title, figures.merged_with_title_suggested)
    rows = [
        ("Workers", str(figures.workers)),
        ("Waiting", waiting),
        ("Last 8 days", f"{figures.done} deliveries done, {figures.failed} given up"),
        ("Latency", "nothing done yet" if figures.median_seconds is None else latency),
        ("Suggested", f"{_share(figures.suggested, figures.pulls)} pull requests"),
        ("Applied", f"{_share(figures.applied, figures.suggested)} suggestions"),
        ("Title kept", f"{kept} merged with a title suggested"),
        *_writer_rows("Built-in", figures.writers["built-in"]),
        *_writer_rows("Chat model", figures.writers["chat"]),
        *_token_rows(figures.tokens),
        *(
            ("Given up" if each.given_up else "Retrying", f"{each.pull}: {each.error}")
            for each in figures.troubles
        ),
    ]
    return [f"{name:<12} {text}" for name, text in rows]


def _writer_rows(name: str, figures: WriterFigures) -> list[tuple[str, str]]:
    def offers(counts: Offers) -> str:
        return f"{_share(counts.applied, counts.offered)} applied, {counts.undone} then undone"

    fills, found = figures.empty_bodies, figures.findings
    lines = (
        (figures.titles.offered, f"titles: {offers(figures.titles)}"),
        (figures.descriptions.offered, f"descriptions: {offers(figures.descriptions)}"),
        (fills.filled, f"empty bodies: {fills.filled} filled, {fills.removed} then removed"),
        (found.shown, f"findings: {_share(found.put_right, found.shown)} put right"),
    )
    return _headed(name, [text for count, text in lines if count] or ["nothing yet"])


def _token_rows(tokens: Tokens) -> list[tuple[str, str]]:
    cap = f"the cap is {tokens.daily_cap:,}" if tokens.daily_cap else "no cap"
    held = f", and {tokens.held:,} held for unanswered requests" * bool(tokens.held)
    lines = [f"{tokens.today:,} today (UTC){held}; {cap}"]
    spent = {name: each.prompt + each.reply for name, each in tokens.by_purpose.items()}
    if total := sum(spent.values()):
        estimated = sum(each.estimated for each in tokens.by_purpose.values())
        parts = ", ".join(
            f"{count:,} on {name.replace('_', ' ')}s" for name, count in spent.items()
        )
        lines.append(f"{total:,} in all{f' ({estimated:,} estimated)' * bool(estimated)}: {parts}")
    reached = ("Cap reached", "the built-in writer answers until 00:00 UTC, and audits are skipped")
    return [*_headed("Tokens", lines), *[reached] * tokens.cap_reached]


def _headed(name: str, lines: list[str]) -> list[tuple[str, str]]:
    return [("" if number else name, line) for number, line in enumerate(lines)]


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")
