"""Requests that GitHub gives up on, and limits that it words in other ways."""

import re

import pytest
from aiohttp import web

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import open_session
from patchexplainer.bot.github.errors import RateLimited
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.mining import organisation_origins
from tests.bot.github.test_snapshot import CACHE, STEPS, from_git, from_github


@pytest.fixture
def project(hub, repo):
    repo.commit("core: start the project", {"src/cache.py": CACHE, "README.md": "Hello\n"})
    return hub.add("acme/widgets", repo)


def history_sizes(call):
    query = (call.body or {}).get("query", "")
    return [int(size) for size in re.findall(r"history\(first: (\d+)", query)]


@pytest.mark.parametrize("most", [15, 5])
async def test_history_comes_in_smaller_pages(hub, project, most):
    pull = project.open("wip", STEPS)
    hub.before = lambda c: web.Response(status=502) if sum(history_sizes(c)) > most else None
    snapshot = await from_github(hub, pull)
    assert [change.title for change in snapshot.past.recent] == ["core: start the project"]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (504, None),
        (422, {"message": "Unprocessable"}),
        (200, {"errors": [{"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Too much"}]}),
        (200, {"errors": [{"type": "FORBIDDEN", "message": "No", "path": ["node", "object"]}]}),
        (200, {"data": {"node": {"object": None}}}),
        (200, {"data": {"node": {"object": {"committedDate": None}}}}),
    ],
)
async def test_a_change_is_read_without_history(hub, project, status, body):
    pull = project.open("wip", STEPS)
    hub.before = lambda c: web.json_response(body, status=status) if history_sizes(c) else None
    snapshot = await from_github(hub, pull)
    assert (snapshot.files, snapshot.past.recent) == (from_git(pull).files, ())
    assert snapshot.left_out == ("the repository's history (GitHub timed out or refused)",)


async def test_history_that_is_always_rate_limited_costs_one_wait(hub, project):
    pull, cache = project.open("wip", STEPS), HistoryCache()
    hub.before = lambda call: web.Response(status=429) if history_sizes(call) else None
    with pytest.raises(RateLimited):
        await from_github(hub, pull, cache)
    assert (await from_github(hub, pull, cache)).files == from_git(pull).files


@pytest.mark.parametrize("status", [422, 500, 503])
@pytest.mark.parametrize("merged_base", [False, True])
async def test_a_failed_comparison_gives_the_same_change(hub, project, status, merged_base):
    pull, repo = project.open("wip", STEPS), project.repo
    pull.base = repo.commit("core: add a helper", {"src/cache.py": f"{CACHE}\n\nHELP = 1\n"})
    if merged_base:
        repo.git("checkout", "-q", pull.branch)
        repo.git("merge", "-q", "--no-edit", "main")
        pull.push("Raise a limit", {"src/limits.py": "A = 5\n"})
        pull.base = repo.commit("core: rewrite it all", {"src/cache.py": "pass\n"})
    expected = await from_github(hub, pull)
    hub.before = lambda call: web.Response(status=status) if "compare" in call.route else None
    assert await from_github(hub, pull) == expected


async def test_without_a_merge_base_the_patches_are_still_read(hub, project, monkeypatch):
    monkeypatch.setattr("patchexplainer.bot.github.comparison.LISTED_COMMITS", 1)
    pull = project.open("wip", STEPS[:1])
    hub.before = lambda call: web.Response(status=500) if "compare" in call.route else None
    snapshot = await from_github(hub, pull)
    assert [(f.hunks, f.before) for f in snapshot.files] == [(from_git(pull).files[0].hunks, None)]
    assert snapshot.left_out == ("the messages of any commits after the first 1",)


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        ({"errors": [{"message": "Slow down"}]}, {"retry-after": "7"}, 7),
        ({"data": {"viewer": None}, "errors": [{"type": "FORBIDDEN"}]}, {"retry-after": "7"}, 7),
        ({"message": "Slow down"}, {"retry-after": "7"}, 7),
        ({"errors": [{"message": "API rate limit already exceeded"}]}, {}, 60),
        ({"errors": [{}]}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "0"}, 1),
    ],
)
async def test_a_rate_limit_needs_no_type(hub, project, body, headers, seconds):
    hub.before = lambda c: web.json_response(body, headers=headers) if c.installation else None
    async with open_session() as session:
        with pytest.raises(RateLimited) as limit:
            await App(hub.settings(), session).installation(1).graphql("{ viewer { login } }")
    assert limit.value.seconds == seconds


def test_mining_shrinks_its_pages(hub, project):
    titles = [f"Add module number {number}" for number in range(5)]
    for number, title in enumerate(titles):
        project.open(title, [("wip", {f"m{number}.py": "A = 1\n"})]).merge()

    def too_slow(call):
        body = call.body or {}
        if "MERGED" in body.get("query", "") and body["variables"].get("size", 100) > 3:
            return web.Response(status=502)
        return None

    hub.before = too_slow
    (origin,) = organisation_origins(hub.settings(), "acme")
    assert [pull.title for pull in origin.pulls().values()] == titles
