"""Nothing crosses installations, and an uninstall leaves nothing behind."""

from dataclasses import replace

import pytest

from patchexplainer.bot.worker.adapter_choice import adapter_for
from patchexplainer.model.adapters.checks import provenance
from patchexplainer.model.adapters.manifest import write_manifest
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.choice import DEFAULT_MODEL
from tests.adapters.files import small_adapter
from tests.bot.postgres import on_both
from tests.bot.world import review


@pytest.fixture
def twin(hub, pull):
    """The same commits under another installation, so that every cache key could collide."""
    return hub.add("other/widgets", pull.project.repo).propose("wip", pull.branch)


@pytest.fixture
def promote(world, tmp_path):
    def add(organisation, *, private):
        source = small_adapter(tmp_path / "adapter")
        write_manifest(source, replace(provenance(source), private=private))
        adapters = Adapters(world.settings.home)
        folder = adapters.add(organisation, source)
        adapters.promote(organisation, folder.name, DEFAULT_MODEL)
        return folder

    return add


async def test_each_installation_reads_its_own_history_with_its_own_token(world, hub, pull, twin):
    await world.event(pull, "opened")
    hub.calls.clear()
    await world.event(twin, "opened")
    assert {call.installation for call in hub.calls[1:]} == {twin.project.installation}
    assert any("history(" in (call.body or {}).get("query", "") for call in hub.calls)
    assert review(pull) and review(twin)


async def test_an_event_cannot_reach_another_installations_repository(world, hub, pull, twin):
    await world.event(pull, "opened")
    misplaced = hub.comment_event(pull, pull.comment("/explain apply"))
    misplaced.payload["installation"]["id"] = twin.project.installation
    await world.deliver(misplaced)
    assert pull.title == "wip"


async def test_an_adapter_serves_its_own_organisation_with_no_restart(world, pull, twin, promote):
    await world.event(pull, "opened")
    folder = promote("acme", private=False)
    await world.say(pull, "/explain")
    await world.event(twin, "opened")
    assert [adapter for _, adapter, _ in world.model.runs] == [None, folder, None]


async def test_a_private_adapter_never_serves_a_public_repository(world, hub, pull, promote):
    folder = promote("acme", private=True)
    pull.project.private = True
    world.model.meanwhile = [lambda: setattr(pull.project, "private", False)]
    await world.event(pull, "opened")
    assert [adapter for _, adapter, _ in world.model.runs] == [folder, None]


async def test_an_adapter_set_by_hand_keeps_to_its_audience(hub, promote, tmp_path):
    folder = promote("acme", private=True)
    settings = hub.settings(adapter=folder, home=tmp_path / "elsewhere")
    assert adapter_for(settings, "Acme", private=True) == folder
    assert adapter_for(settings, "acme", private=False) is None
    assert adapter_for(settings, "other", private=True) is None


async def test_an_adapter_for_another_prompt_is_set_aside(world, promote):
    folder = promote("acme", private=False)
    write_manifest(folder, replace(provenance(folder), prompt_version="another"))
    assert adapter_for(world.settings, "acme", private=False) is None


@on_both
async def test_uninstalling_deletes_that_installations_data(world, hub, pull, twin, promote):
    ours, theirs = promote("acme", private=False), promote("other", private=False)
    await world.deliver(hub.event(pull, "opened"), hub.event(twin, "opened"))
    late = hub.event(pull, "synchronize")
    await world.deliver(hub.uninstall(pull.project.installation))
    await world.deliver(late)
    for table in ("pulls", "deliveries"):
        left = world.database.rows(f"SELECT DISTINCT installation FROM {table}")
        assert left == [(twin.project.installation,)]
    assert not ours.exists() and theirs.exists()


async def test_a_late_uninstall_spares_the_adapters_of_a_new_installation(
    world, hub, pull, promote
):
    adapter = promote("acme", private=False)
    late = hub.uninstall(pull.project.installation)
    hub.installations[9999] = "acme"
    await world.deliver(late)
    assert adapter.exists()


async def test_a_job_that_outlasts_the_uninstall_saves_nothing(world, pull):
    remove = world.handler._installations.remove
    world.model.meanwhile = [lambda: remove(pull.project.installation)]
    await world.event(pull, "opened")
    assert not world.database.rows("SELECT * FROM pulls")


async def test_a_repository_that_is_taken_out_is_forgotten(world, hub, project, pull):
    await world.event(pull, "opened")
    gone = {"action": "removed", "installation": {"id": project.installation}}
    hub.strict = False
    gone["repositories_removed"] = [{"id": project.id}]
    await world.deliver(hub.delivery("installation_repositories", gone))
    assert not world.database.rows("SELECT * FROM pulls")
