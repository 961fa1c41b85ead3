"""The released database opens whole on both engines."""

import shutil
import sqlite3
from contextlib import closing

from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.migrations import MIGRATIONS
from patchexplainer.bot.store.outcomes import Offers
from patchexplainer.bot.store.statistics import report
from tests.bot.postgres import on_both
from tests.repos import ROOT

TABLES = ("deliveries", "pulls", "installations", "workers", "marks")


@on_both
def test_every_row_outlasts_the_migrations(hub, storage, tmp_path, monkeypatch):
    copy = shutil.copy(ROOT / "tests/released/e6583d0/home/app.sqlite", tmp_path)
    with closing(sqlite3.connect(copy)) as released:
        released.row_factory = sqlite3.Row
        rows = {name: [*map(dict, released.execute(f"SELECT * FROM {name}"))] for name in TABLES}
    with monkeypatch.context() as patch:
        patch.setattr("patchexplainer.bot.store.database.MIGRATIONS", {1: MIGRATIONS[1]})
        with closing(Database(hub.settings(**storage))) as old:
            for name in TABLES:
                for row in rows[name]:
                    old.change(f"INSERT INTO {name} VALUES (:{', :'.join(row)})", **row)
    with closing(Database(hub.settings(**storage))) as new:
        for name in TABLES:
            assert [row._asdict() for row in new.rows(f"SELECT * FROM {name}")] == rows[name]
        figures = report(new)
    assert (figures.waiting, figures.suggested, figures.applied) == (1, 1, 1)
    assert figures.writers["built-in"].titles == Offers(0, 0, 0)
    assert (figures.tokens.today, figures.tokens.daily_cap) == (0, None)
