"""Prometheus metrics. They name no repository, and have a port of their own."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.outcomes import WriterFigures
from patchexplainer.bot.store.statistics import report
from patchexplainer.bot.store.tokens import Tokens

_GAUGES = {
    "workers": "Workers heard from in the last minute",
    "waiting": "Deliveries whose work is not done",
    "oldest_waiting_seconds": "Age of the oldest waiting delivery",
    "rate_limited_installations": "Installations that are waiting for a rate limit to lift",
    "done": "Deliveries handled in the last eight days",
    "failed": "Deliveries given up on in the last eight days",
    "median_seconds": "Median time from a delivery to the end of its work",
    "p95_seconds": "95th percentile of the time from a delivery to the end of its work",
    "pulls": "Pull requests seen",
    "suggested": "Pull requests that got a suggestion",
    "applied": "Pull requests whose suggestion was applied and not undone",
    "merged_with_title_suggested": "Merged pull requests that were offered a title",
    "merged_under_our_title": "Merged pull requests whose title was ours",
}
_BY_WRITER = {
    "titles": "Pull requests where a title was offered, applied, and then undone",
    "descriptions": "Pull requests where a description was offered, applied, and then undone",
    "empty_bodies": "Pull requests whose empty body was filled, and where that was then removed",
    "findings": "Findings shown and put right, one for each rule and pull request",
}
_TOKEN_GAUGES = {
    "today": "The chat model's tokens since 00:00 UTC",
    "held": "Estimated prompt tokens of today's requests that have not ended",
    "daily_cap": "The cap on a day's tokens; absent if there is none",
    "cap_reached": "1 while the cap keeps the chat model from being asked",
}


class _Collector(Collector):
    def __init__(self, database: Database, answers: Counter[int]) -> None:
        self._database, self._answers = database, answers

    def collect(self) -> Iterator[Metric]:
        answers = CounterMetricFamily(
            "patchexplainer_webhook_answers", "Deliveries answered here", labels=["status"]
        )
        for status, count in sorted(self._answers.copy().items()):
            answers.add_metric([str(status)], count)
        yield answers
        figures = report(self._database)
        yield from _gauges(figures, _GAUGES, "patchexplainer")
        yield from _outcomes(figures.writers)
        yield from _tokens(figures.tokens)


def _outcomes(writers: dict[str, WriterFigures]) -> Iterator[Metric]:
    """Gauges, because an uninstall deletes its rows and a finding can come back."""
    for name, meaning in _BY_WRITER.items():
        family = GaugeMetricFamily(f"patchexplainer_{name}", meaning, labels=["writer", "outcome"])
        for writer, figures in writers.items():
            for outcome, count in asdict(getattr(figures, name)).items():
                family.add_metric([writer, outcome], count)
        yield family


def _tokens(tokens: Tokens) -> Iterator[Metric]:
    spent = CounterMetricFamily(
        "patchexplainer_tokens", "The chat model's tokens", labels=["purpose", "direction"]
    )
    estimated = CounterMetricFamily(
        "patchexplainer_estimated_tokens", "Those that the server did not count", labels=["purpose"]
    )
    for purpose, usage in tokens.by_purpose.items():
        spent.add_metric([purpose, "prompt"], usage.prompt)
        spent.add_metric([purpose, "reply"], usage.reply)
        estimated.add_metric([purpose], usage.estimated)
    yield from (spent, estimated)
    yield from _gauges(tokens, _TOKEN_GAUGES, "patchexplainer_tokens")


def _gauges(figures: object, meanings: dict[str, str], prefix: str) -> Iterator[Metric]:
    for name, meaning in meanings.items():
        if (value := getattr(figures, name)) is not None:
            yield GaugeMetricFamily(f"{prefix}_{name}", meaning, value)


def metrics_application(database: Database, answers: Counter[int]) -> web.Application:
    registry = CollectorRegistry()
    registry.register(_Collector(database, answers))

    async def metrics(request: web.Request) -> web.Response:
        body = await asyncio.to_thread(generate_latest, registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.router.add_get("/metrics", metrics)
    return app
