"""Answers that lag, or hold as little as GitHub's contract allows."""

import pytest
from graphql import GraphQLError

from tests.bot.world import review
from tests.standin import graph


def answer_with(monkeypatch, kind, **fields):
    build = getattr(graph, kind)
    monkeypatch.setattr(graph, kind, lambda *args: build(*args) | fields)


def forbidden(*_, **__):
    raise GraphQLError("Resource not accessible by integration", extensions={"type": "FORBIDDEN"})


NO_NODES = {"nodes": None, "pageInfo": {"hasNextPage": False}}


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("pull_request", dict.fromkeys(["reviews", "labels", "closingIssuesReferences", "author"])),
        ("pull_request", {"reviews": NO_NODES}),
        ("review", {"fullDatabaseId": None}),
        ("commit", {"history": NO_NODES}),
        ("commit", {"associatedPullRequests": forbidden, "author": None}),
        ("repository", {"pullRequestTemplates": forbidden}),
    ],
)
async def test_two_pushes_end_in_one_current_review(world, pull, monkeypatch, kind, fields):
    answer_with(monkeypatch, kind, **fields)
    await world.event(pull, "opened")
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull)


async def test_a_review_that_is_really_gone_is_posted_again(world, pull):
    await world.event(pull, "opened")
    pull.reviews.clear()
    await world.push(pull, "Bound the cache")
    await world.push(pull, "Empty the cache")
    assert "Empty the cache" in review(pull)


async def test_a_bots_commit_on_top_does_not_cost_the_history(world, pull):
    repo = pull.project.repo
    repo.git("checkout", "-q", pull.branch)
    pull.move(repo.commit("Format", {"cache.py": "STORE = {1: 3}\n"}, author="formatter[bot]"))
    await world.event(pull, "opened")
    ((snapshot, _, _),) = world.model.runs
    assert not snapshot.left_out
