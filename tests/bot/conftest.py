import os

import pytest

from patchexplainer.bot.github.client import open_session
from tests.bot.postgres import find_binaries, running_server
from tests.bot.world import World


@pytest.fixture(scope="session")
def new_postgres():
    binaries = find_binaries()
    if not binaries and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    assert binaries, "CI must install PostgreSQL"
    with running_server(binaries) as new_database:
        yield new_database


@pytest.fixture
def storage(request):
    """Settings for the database: SQLite, unless a test asks for both with `on_both`."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return {}
    return {"database_url": request.getfixturevalue("new_postgres")()}


@pytest.fixture
async def world(hub, storage):
    async with open_session() as session:
        made = World(hub, session, **storage)
        yield made
        made.close()


@pytest.fixture
def project(hub, repo):
    repo.commit("Start the project", {"cache.py": "STORE = {}\n"})
    return hub.add("acme/widgets", repo)


@pytest.fixture
def pull(project):
    return project.open("wip", [("Add a cache", {"cache.py": "STORE = {1: 2}\n"})], body="My note.")
