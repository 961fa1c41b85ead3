"""What became of each writer's suggestions and findings, summed over all pull requests."""

from collections import Counter
from dataclasses import dataclass
from typing import get_args

from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.state import Outcome, Writer


@dataclass(frozen=True, slots=True)
class Offers:
    offered: int
    applied: int
    undone: int  # of those applied


@dataclass(frozen=True, slots=True)
class Fills:
    filled: int
    removed: int


@dataclass(frozen=True, slots=True)
class Findings:
    shown: int
    put_right: int


@dataclass(frozen=True, slots=True)
class WriterFigures:
    titles: Offers
    descriptions: Offers
    empty_bodies: Fills
    findings: Findings


def outcome_rows(outcomes: list[Outcome]) -> list[dict[str, object]]:
    """One pull request's rows of the table `outcomes`."""
    rows: dict[tuple[str, str], Counter[str]] = {}
    for each in outcomes:
        counts = rows.setdefault((each.writer, each.subject), Counter())
        counts.update(shown=1, taken=int(each.taken), undone=int(each.undone))
    return [
        {"writer": writer, "subject": subject, **rows[writer, subject]} for writer, subject in rows
    ]


def by_writer(database: Database) -> dict[str, WriterFigures]:
    rows = database.rows(
        """SELECT writer, subject, SUM(shown), SUM(taken), SUM(undone)
        FROM outcomes GROUP BY writer, subject"""
    )
    sums = {(writer, subject): tuple(map(int, counts)) for writer, subject, *counts in rows}

    def figures(writer: str) -> WriterFigures:
        title, body, fill, finding = (
            sums.get((writer, subject), (0, 0, 0))
            for subject in ("title", "body", "fill", "finding")
        )
        fills = Fills(fill[0], fill[2])
        return WriterFigures(Offers(*title), Offers(*body), fills, Findings(*finding[:2]))

    return {writer: figures(writer) for writer in get_args(Writer)}
