import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchexplainer.bot.github.events import EVENT
from patchexplainer.bot.store.database import Database
from patchexplainer.bot.store.migrations import MIGRATIONS
from patchexplainer.bot.store.pulls import Pulls, applied_titles
from patchexplainer.bot.store.state import STATE
from patchexplainer.bot.store.statistics import report
from patchexplainer.model.errors import SettingsError
from tests.bot.postgres import free_port, on_both
from tests.bot.world import review
from tests.repos import run_cli


@on_both
async def test_waiting_work_survives_a_migration(world, hub, pull, monkeypatch):
    world.receive(hub.event(pull, "opened"))
    following = max(MIGRATIONS) + 1
    with monkeypatch.context() as patch:
        patch.setitem(MIGRATIONS, following, ("ALTER TABLE pulls ADD COLUMN later TEXT",))
        Database(world.settings).close()
    await world.deliver()
    assert review(pull) and world.database.rows("SELECT later FROM pulls") == [(None,)]
    with pytest.raises(SettingsError, match="newer release"):
        Database(world.settings)


def test_records_of_the_first_release_still_load():
    pull = {"repository": 1, "node": "R_1", "name": "acme/widgets", "number": 2}
    order = {"command": "apply", "comment": 3, "login": "author", "by_author": True, "time": 4.0}
    event = {"installation": 5, "action": "created", "pull": pull, "order": order}
    assert EVENT.validate_json(json.dumps(event)).subject == "5/1/2"
    suggestion = {"title": "Add it", "title_source": "words", "description": {"text": "Adds it."}}
    state = {
        "advice": {"basis": "0", "suggestion": suggestion, "shown": 1.0},
        "edits": {"title": {"before": "wip", "after": "Add it", "text": "Add it"}},
        "reactions": {"3": "+1"},
    }
    assert STATE.validate_json(json.dumps(state)).edits["title"].before == "wip"


@on_both
def test_several_can_open_a_new_database_at_once(hub, storage):
    with ThreadPoolExecutor(4) as pool:
        opened = list(pool.map(Database, [hub.settings(**storage)] * 4))
    assert len(opened[0].rows("SELECT * FROM migrations")) == len(MIGRATIONS)
    for database in opened:
        database.close()


@pytest.mark.parametrize("url", ["postgresql://app:hunter2@127.0.0.1:{}/app", "mysql:hunter2"])
def test_a_wrong_database_is_one_line_without_its_password(hub, url):
    with pytest.raises(SettingsError) as error:
        Database(hub.settings(database_url=url.format(free_port())))
    assert "hunter2" not in str(error.value) and "\n" not in str(error.value)


@pytest.mark.slow
@on_both
async def test_outcomes_are_counted_and_outlast_the_text(world, hub, project, storage):
    pulls = [project.open("wip", [(f"Add part {n}", {f"{n}.py": "A\n"})]) for n in range(3)]
    applied, copied, _ = pulls
    await world.deliver(*(hub.event(pull, "opened") for pull in pulls))
    await world.say(applied, "/explain apply")
    copied.title = "Add part 1"
    for pull in pulls:
        pull.merge()
        await world.event(pull, "closed")
    world.database.change("UPDATE pulls SET updated = 0")
    Pulls(world.database).prune()

    assert world.database.rows("SELECT DISTINCT state FROM pulls") == [("",)]
    assert applied_titles(world.settings, project.id) == {1: "Add part 0", 2: "Add part 1"}
    status = run_cli("status", env=hub.env(**storage)).stdout
    assert "1 of 3 (33%) suggestions" in status and "2 of 3 (67%) merged" in status
    assert json.loads(run_cli("status", "--json", env=hub.env(**storage)).stdout)["done"] == 7


@on_both
async def test_old_deliveries_are_pruned_and_waiting_ones_are_not(world, hub, pull):
    await world.event(pull, "opened")
    world.receive(hub.event(pull, "synchronize"))
    world.database.change("UPDATE deliveries SET received = 0, finished = finished * 0")
    world.inbox.prune()
    figures = report(world.database)
    assert (figures.done, figures.waiting) == (0, 1)


@pytest.mark.slow
def test_looking_creates_no_database(hub):
    assert applied_titles(hub.settings(), 1) == {}
    assert run_cli("status", env=hub.env()).returncode == 2
    assert not list(hub.settings().home.iterdir())
