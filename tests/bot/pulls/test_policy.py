"""One review, edited only when its text changes, and none where none is wanted."""

import pytest

from patchexplainer.bot.github.marker import MARKER
from tests.bot.world import GOOD_BODY, GOOD_TITLE, is_one_line, review, writes
from tests.standin.state import Review


async def test_one_review_follows_the_pushes_and_the_body_is_left_alone(world, pull):
    await world.event(pull, "opened")
    assert "Add a cache" in review(pull) and pull.ours[0].commit == pull.head
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull) and "Add a cache" not in review(pull)
    assert (pull.title, pull.body) == ("wip", "My note.")


async def test_the_same_text_is_not_written_again(world, hub, pull):
    await world.event(pull, "opened")
    await world.push(pull, "Add a cache")
    await world.event(pull, "labeled")
    assert len(writes(hub)) == 1 and len(world.model.runs) == 2


async def test_a_burst_of_pushes_is_one_run(world, hub, pull):
    burst = [hub.event(pull, "opened")]
    for number in range(4):
        pull.push(f"Step {number}", {"cache.py": f"{number}\n"})
        burst.append(hub.event(pull, "synchronize"))
    await world.deliver(*reversed(burst), *burst)
    assert len(world.model.runs) == 1 and "Step 3" in review(pull)


async def test_a_suggestion_for_100_files_costs_at_most_8_requests(world, hub, project):
    project.repo.commit("Add modules", {f"src/m{n}.py": "A = 1\n" for n in range(100)})
    project.issues[7] = ("A is too low", "")
    change = {f"src/m{n}.py": "A = 2\n" for n in range(99)} | {"logo.png": b"\0"}
    pull = project.open("wip", [("Raise A\n\nFixes #7", change)])
    await world.event(pull, "opened")
    snapshot = world.model.runs[0][0]
    assert sum(file.before == "A = 1\n" for file in snapshot.files) == 99 and snapshot.words.issue
    assert review(pull) and len(hub.calls) <= 8  # the token's included


@pytest.mark.parametrize(
    "details",
    [
        {"draft": True},
        {"author": "updater[bot]"},
        {"title": GOOD_TITLE, "body": GOOD_BODY},
        {"locked": True},
        {"state": "CLOSED"},
    ],
    ids=str,
)
async def test_nothing_is_written_where_nothing_is_wanted(world, hub, pull, details):
    vars(pull).update(details)
    await world.event(pull, "opened")
    assert not writes(hub)


async def test_archived_repositories_and_empty_changes_are_left_alone(world, hub, project, pull):
    await world.event(project.open("wip", [("Nothing", {})]), "opened")
    project.archived = True
    await world.event(pull, "opened")
    assert not writes(hub) and not world.model.runs


async def test_a_label_on_an_old_pull_request_does_not_wake_us(world, hub, pull):
    await world.event(pull, "labeled")
    assert not hub.calls


async def test_a_draft_waits_until_it_is_ready(world, pull):
    pull.draft = True
    await world.event(pull, "opened")
    pull.draft = False
    await world.event(pull, "ready_for_review")
    assert "Add a cache" in review(pull)


@pytest.mark.parametrize(
    ("details", "shown", "hidden"),
    [
        ({"title": GOOD_TITLE}, "Suggested description", "Suggested title"),
        ({"body": GOOD_BODY}, "Suggested title", "Suggested description"),
    ],
)
async def test_only_the_part_that_improves_is_offered(world, pull, details, shown, hidden):
    vars(pull).update(details)
    await world.event(pull, "opened")
    assert shown in review(pull) and hidden not in review(pull)


@pytest.mark.parametrize(
    ("details", "action"),
    [
        ({"title": GOOD_TITLE, "body": GOOD_BODY}, "edited"),
        ({"state": "CLOSED"}, "closed"),
        ({"draft": True}, "converted_to_draft"),
    ],
)
async def test_a_review_that_is_no_longer_needed_shrinks(world, hub, pull, details, action):
    await world.event(pull, "opened")
    vars(pull).update(details)
    hub.strict = False  # the stand-in does not build each action's extra fields
    await world.event(pull, action)
    assert is_one_line(pull)


async def test_a_deleted_author_and_a_deleted_fork_are_no_obstacle(world, hub, pull):
    pull.author = None
    delivery = hub.event(pull, "opened")
    delivery.payload["pull_request"]["head"]["repo"] = None
    pull.project.repo.git("branch", "-D", pull.branch)
    await world.deliver(delivery)
    assert "Add a cache" in review(pull)


async def test_a_renamed_repository_is_followed(world, hub, project, pull):
    world.receive(hub.event(pull, "opened"))
    project.name = "acme/gizmos"
    hub.projects = {project.name: project}
    await world.deliver()
    assert review(pull)


async def test_our_review_is_known_by_marker_and_author_on_any_page(world, pull):
    pull.reviews += [Review(f"{MARKER}\nforged", pull.head, "stranger") for _ in range(120)]
    await world.event(pull, "opened")
    world.database.change("DELETE FROM pulls")
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull)
    assert not any(each.edits for each in pull.reviews if each.author == "stranger")


async def test_a_review_whose_marker_was_edited_out_is_still_ours(world, pull):
    await world.event(pull, "opened")
    pull.ours[0].body = "Reworded by a maintainer."
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull)
