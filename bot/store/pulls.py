"""Each pull request's stored suggestion, undo record and outcome."""

import time
from contextlib import closing

from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.settings.load import Settings
from patchexplainer.bot.store.database import Database, database_exists
from patchexplainer.bot.store.outcomes import outcome_rows
from patchexplainer.bot.store.state import STATE, State

TEXT_KEPT_SECONDS = 30 * 24 * 3600

_SAVE = """
INSERT INTO pulls (installation, repository, number, state, status,
    offered, title_offered, applied, our_title, updated)
SELECT :installation, :repository, :number, :state, :status,
    :offered, :title_offered, :applied, :our_title, :now
WHERE NOT EXISTS (SELECT 1 FROM installations WHERE id = :installation AND removed = 1)
ON CONFLICT (installation, repository, number) DO UPDATE SET
    state = excluded.state, status = excluded.status, offered = excluded.offered,
    title_offered = excluded.title_offered, applied = excluded.applied,
    our_title = excluded.our_title, updated = excluded.updated
"""
_SAVE_OUTCOME = """
INSERT INTO outcomes (installation, repository, number, writer, subject, shown, taken, undone)
SELECT installation, repository, number, :writer, :subject, :shown, :taken, :undone FROM pulls
WHERE installation = :installation AND repository = :repository AND number = :number
ON CONFLICT (installation, repository, number, writer, subject) DO UPDATE SET
    shown = excluded.shown, taken = excluded.taken, undone = excluded.undone
"""


class Pulls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, installation: int, ref: PullRef) -> State | None:
        rows = self._database.rows(
            """SELECT state FROM pulls WHERE installation = :installation
            AND repository = :repository AND number = :number AND state != ''""",
            installation=installation,
            repository=ref.repository,
            number=ref.number,
        )
        return STATE.validate_json(rows[0].state) if rows else None

    def save(self, installation: int, ref: PullRef, state: State) -> None:
        """Saves nothing for a removed installation, so that a late job leaves nothing behind."""
        key = {"installation": installation, "repository": ref.repository, "number": ref.number}
        row = {
            **key,
            "state": STATE.dump_json(state).decode(),
            "status": state.status,
            "offered": int(state.offered),
            "title_offered": int(bool(state.offered_titles)),
            "applied": int(any(not edit.filled_at for edit in state.edits.values())),
            "our_title": state.our_title,
            "now": time.time(),
        }
        outcomes = [{**key, **each} for each in outcome_rows(state.outcomes)]
        # While applying, it holds the author's text, which is about to be replaced on GitHub.
        self._database.change_together(
            {_SAVE: [row], _SAVE_OUTCOME: outcomes}, durably=bool(state.applying)
        )

    def forget_repositories(self, installation: int, repositories: tuple[int, ...]) -> None:
        for repository in repositories:
            self._database.change(
                "DELETE FROM pulls WHERE installation = :installation AND repository = :repository",
                installation=installation,
                repository=repository,
            )

    def prune(self) -> None:
        """Keep only the outcome of pull requests that closed long ago."""
        self._database.change(
            "UPDATE pulls SET state = '' WHERE status != 'OPEN' AND state != '' AND updated < :old",
            old=time.time() - TEXT_KEPT_SECONDS,
        )


def applied_titles(settings: Settings, repository_id: int) -> dict[int, str]:
    """The titles that came from our own suggestions, by pull request, for training to leave out."""
    if not database_exists(settings):
        return {}
    with closing(Database(settings)) as database:
        rows = database.rows(
            "SELECT number, our_title FROM pulls WHERE repository = :id AND our_title IS NOT NULL",
            id=repository_id,
        )
    return {row.number: row.our_title for row in rows}
