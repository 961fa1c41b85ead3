"""Finding our review again, and what becomes of a second one."""

import pytest
from aiohttp import web

from patchexplainer.bot.github.client import FixedToken, GitHub, open_session
from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.github.pull import read_pull
from tests.bot.github.test_sparse_answers import answer_with, forbidden
from tests.bot.world import ref_of, review, writes
from tests.standin import graph
from tests.standin.state import Review


@pytest.mark.parametrize("between", [0, 120])
@pytest.mark.parametrize("later", ["labeled", "synchronize"])
async def test_a_later_job_shrinks_a_spare_review(world, hub, pull, monkeypatch, between, later):
    def lose_the_first_answer(call):
        if call.route.endswith("/reviews") and len(pull.ours) == 1:
            pull.reviews += [Review("Fine", pull.head, "maintainer") for _ in range(between)]
            return web.Response(status=502)
        return None

    hub.after = lose_the_first_answer
    with monkeypatch.context() as patch:
        answer_with(patch, "pull_request", reviews=None)  # readings lag
        await world.event(pull, "opened")
    await world.event(pull, later)
    first, spare = pull.ours
    assert "Add a cache" in first.body and "posted twice" in spare.body
    hub.calls.clear()
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in first.body and len(writes(hub)) == 1


async def test_our_review_is_known_by_its_login_and_marker(world, pull, monkeypatch):
    answer_with(monkeypatch, "review", viewerDidAuthor=False)
    others = [Review(MARKER, pull.head, login) for login in ("patchexplainer", "other[bot]")]
    pull.reviews += others
    await world.event(pull, "opened")
    world.database.change("DELETE FROM pulls")
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull) and [each.body for each in others] == [MARKER] * 2


@pytest.mark.parametrize("viewer", [{"login": "github-actions[bot]"}, forbidden])
async def test_a_workflow_knows_its_review_among_those_of_other_workflows(
    hub, pull, monkeypatch, viewer
):
    root = graph.root
    monkeypatch.setattr(graph, "root", lambda *args: root(*args) | {"viewer": viewer})
    bodies = ["Lint passed.", f"> {MARKER}\n> Quoted.", f"{MARKER}\r\n\r\nOurs."]
    pull.reviews += [Review(body, pull.head, "github-actions[bot]") for body in bodies]
    async with open_session() as session:
        token = FixedToken(hub.issue_token(pull.project.installation))
        found = await read_pull(GitHub(session, hub.url, token), ref_of(pull))
    assert found.review.id == pull.reviews[-1].id and not found.spare_reviews
