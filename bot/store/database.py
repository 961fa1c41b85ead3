"""The App's database: a SQLite file in the data folder, or PostgreSQL for several machines."""

import fcntl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from patchexplainer.bot.settings.load import PREFIX, Settings
from patchexplainer.bot.store.migrations import MIGRATIONS
from patchexplainer.model.errors import SettingsError

_MIGRATION_LOCK = 0x7061746368

Rows = Sequence[Mapping[str, Any]]


class Database:
    """Each call is one transaction. They block, so async code makes them in a thread."""

    def __init__(self, settings: Settings) -> None:
        self.url = database_url(settings)
        self.name = str(self.url.set(query={}))  # without a password, wherever it was given
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _one_at_a_time(settings.home):
                self.engine = open_engine(self.url)
                self._durable = open_engine(self.url, durable=True)
                self._migrate()
        except OSError as error:
            raise SettingsError(f"cannot use {error.filename}: {error.strerror}") from None
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise SettingsError(f"cannot use the database {self.name}: {cause}") from None

    def rows(self, sql: str, **values: Any) -> Sequence[Any]:
        with self.engine.connect() as connection:
            return connection.execute(_statement(sql, values), values).all()

    def change(self, sql: str, **values: Any) -> int:
        """Gives the number of rows changed."""
        with self.engine.begin() as connection:
            return connection.execute(_statement(sql, values), values).rowcount

    def change_together(self, changes: Mapping[str, Rows], *, durably: bool) -> None:
        """Run each statement for each of its rows.

        `durably` waits for the disk. Other changes are only redone if a power cut loses them.
        """
        with (self._durable if durably else self.engine).begin() as connection:
            for sql, rows in changes.items():
                if rows:
                    connection.execute(sa.text(sql), rows)

    def change_durably(self, sql: str, rows: Rows, *, then: str = "") -> None:
        self.change_together(dict.fromkeys(filter(None, (sql, then)), rows), durably=True)

    def close(self) -> None:
        self.engine.dispose()
        self._durable.dispose()

    def _migrate(self) -> None:
        with self.engine.begin() as connection:
            run = connection.exec_driver_sql
            if self.engine.name == "sqlite":
                run("BEGIN IMMEDIATE")
            else:
                run(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            run("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)")
            reached = run("SELECT MAX(number) FROM migrations").scalar() or 0
            if reached > max(MIGRATIONS):
                raise SettingsError(
                    f"the database {self.name} was written by a newer release; upgrade this one"
                )
            for number in range(reached + 1, max(MIGRATIONS) + 1):
                for statement in MIGRATIONS[number]:
                    run(statement)
                run(f"INSERT INTO migrations VALUES ({number})")


def database_url(settings: Settings) -> sa.URL:
    if settings.database_url is None:
        return sa.URL.create("sqlite", database=str(settings.home / "app.sqlite"))
    try:
        url = sa.make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    raise SettingsError(f"{PREFIX}DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME")


def database_exists(settings: Settings) -> bool:
    url = database_url(settings)
    return url.drivername != "sqlite" or Path(url.database or "").exists()


def open_engine(url: sa.URL, *, durable: bool = False) -> sa.Engine:
    """`durable` makes SQLite's commits survive a power cut, and not only a crash."""
    if url.drivername != "sqlite":
        limits = {"connect_timeout": 5}
        return sa.create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=limits)
    path = Path(url.database or "")
    if not path.exists():
        path.touch(mode=0o600)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": 30})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = "IMMEDIATE"
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        if durable:  # someone is waiting, so leave checkpoints to the others for as long as we can
            connection.execute("PRAGMA wal_autocheckpoint = 10000")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    return engine


@contextmanager
def _one_at_a_time(home: Path) -> Iterator[None]:
    """SQLite does not wait its turn to put a new file into WAL mode."""
    with (home / "start.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _statement(sql: str, values: dict[str, Any]) -> sa.TextClause:
    lists = [name for name, value in values.items() if isinstance(value, list)]
    return sa.text(sql).bindparams(*(sa.bindparam(name, expanding=True) for name in lists))
