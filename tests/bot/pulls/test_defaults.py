"""An organisation's defaults, under a repository's own options."""

import pytest
from graphql import GraphQLError

from patchexplainer.bot.github.errors import Unavailable
from patchexplainer.bot.github.pull import read_pull
from patchexplainer.bot.pulls.explain import options_of
from patchexplainer.bot.pulls.options import PATH, Options, read_files
from tests.bot.world import ref_of, review, writes
from tests.repos import Repo
from tests.standin import graph

DEFAULTS = "when: asked\ncheck: {run: true}\nignore: {authors: [ann], paths: [docs/]}"
INHERITED = {
    "when": "asked",
    "check": {"run": True},
    "ignore": {"authors": ["ann"], "paths": ["docs/"]},
}


@pytest.fixture
def organisation(hub, project, tmp_path):
    return host_defaults(hub, tmp_path, "")


def host_defaults(hub, folder, text, owner="acme", **details):
    made = hub.add(f"{owner}/.github", Repo(folder / owner / ".github"), **details)
    configure(made, text)
    return made


def configure(project, text):
    project.repo.commit("Set the options", {PATH: text}, author="maintainer")


async def read(world, pull):
    return await read_pull(world.app.installation(pull.project.installation), ref_of(pull))


@pytest.mark.parametrize(
    ("own", "changed"),
    [
        ("", {}),
        ("when:\ncheck: {}\nignore:\n  # paths: [a]", {}),
        ("When: always", {"when": "always"}),
        ("when: useful", {"when": "useful"}),
        ("when: null", {"when": "useful"}),
        ("when: ''", {"when": "useful"}),
        ("check: {disable: style}", {"check": {"run": True, "disable": ["style"]}}),
        ("check: {run: ~}", {"check": {}}),
        ("ignore: {paths: [a]}", {"ignore": {"authors": ["ann"], "paths": ["a"]}}),
        ("ignore: {paths: []}", {"ignore": {"authors": ["ann"]}}),
        ("ignore: null", {"ignore": {}}),
    ],
)
def test_a_repository_overrides_key_by_key(own, changed):
    reading = read_files(own, DEFAULTS)
    assert (reading.options, reading.mistakes) == (Options(**INHERITED | changed), [])


@pytest.mark.parametrize(
    ("defaults", "own", "counts"),
    [
        ("when: never", "when: always", False),
        ("when: never", "when: null", False),
        ("when: never", "when:", True),
        ("when: never", "title: false", True),
        ("wen: asked", "when: always", True),
        ("when: [", "when: always", True),
        ("version: 2", "version: 1", True),
        ("ignore: {lables: [a]}", "ignore: {labels: [a]}", True),
        ("ignore: {lables: [a]}", "ignore: null", False),
        ("ignore: [a]", "ignore: {labels: [a]}", True),
    ],
)
def test_an_inherited_mistake_counts_unless_its_key_is_overridden(defaults, own, counts):
    assert [each.is_inherited for each in read_files(own, defaults).mistakes] == [True] * counts


@pytest.mark.parametrize(
    "path", [PATH, ".github/patchexplainer.yaml", "patchexplainer.yml", "patchexplainer.yaml"]
)
async def test_defaults_apply_at_no_further_request(world, hub, organisation, pull, path):
    organisation.repo.commit("Move the options", {PATH: None} | {path: "description: false"})
    await world.event(pull, "opened")
    assert "Suggested title" in review(pull) and "Suggested description" not in review(pull)
    assert len(hub.calls) <= 8


async def test_a_suggestion_made_under_earlier_defaults_is_not_applied(world, organisation, pull):
    await world.event(pull, "opened")
    configure(organisation, "convention: area")
    assert await world.say(pull, "/explain apply") == ["confused"]
    assert [run[2].convention for run in world.model.runs] == [None, "area"]


@pytest.mark.parametrize("text", ["wen: asked", "ignore: {author: [author]}", "when: [", "\0"])
async def test_a_broken_file_is_told_only_on_request(world, hub, organisation, pull, text):
    configure(organisation, text)
    configure(pull.project, "when: always")
    await world.event(pull, "opened")
    assert not writes(hub) and not world.model.runs
    await world.say(pull, "/explain")
    assert "the organisation's `.github` repository has a mistake" in review(pull)
    configure(organisation, "")
    await world.push(pull, "Bound the cache")
    assert "Suggested title" in review(pull)


async def test_a_review_that_is_there_says_why_it_stops(world, organisation, pull):
    await world.event(pull, "opened")
    configure(organisation, "wen: asked")
    configure(pull.project, "titel: false")
    await world.push(pull, "Bound the cache")
    assert review(pull).splitlines()[-2:] == [
        f"- In `{PATH}`: `titel` is not an option (the nearest is `title`)",
        "- In the options file of the organisation's `.github` repository: "
        "`wen` is not an option (the nearest is `when`)",
    ]


async def test_a_required_check_goes_on_under_a_broken_file(world, hub, organisation, pull):
    hub.permissions["checks"] = "write"
    configure(organisation, "check: {run: true}\ncolour: red")
    await world.event(pull, "opened")
    assert (pull.check_run["conclusion"], pull.reviews) == ("success", [])


@pytest.mark.parametrize(
    ("defaults", "own", "expected"),
    [
        ("", "", (True, "apply")),
        ("colour: red", "", (False, "off")),
        ("", "fill_empty_body: flase", (False, "off")),
    ],
)
async def test_any_mistake_stops_unasked_edits(world, organisation, pull, defaults, own, expected):
    configure(organisation, f"fill_empty_body: true\nlabels: apply\n{defaults}")
    configure(pull.project, own)
    options, _ = options_of(await read(world, pull))
    assert (options.fill_empty_body, options.labels) == expected


async def test_in_its_own_repository_the_file_counts_once(world, organisation):
    configure(organisation, "colour: red")
    pull = organisation.open("wip", [("Add a profile", {"profile/README.md": "Hello\n"})])
    await world.event(pull, "opened")
    assert f"`{PATH}` has a mistake: `colour` is not an option." in review(pull)


def failing(kind):
    def fail(*_, **__):
        raise GraphQLError("Not for you", extensions={"type": kind})

    return fail


def change_defaults(monkeypatch, organisation, **fields):
    build = graph.repository
    monkeypatch.setattr(
        graph, "repository", lambda each: build(each) | (fields if each is organisation else {})
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"object": failing("FORBIDDEN")},
        {"id": failing("FORBIDDEN")},
        {"id": failing("NOT_FOUND")},
        {"nameWithOwner": "stranger/.github"},
        {"nameWithOwner": "acme/retired"},
    ],
)
async def test_defaults_out_of_reach_are_none(world, organisation, pull, monkeypatch, fields):
    configure(organisation, "when: asked")
    change_defaults(monkeypatch, organisation, **fields)
    await world.event(pull, "opened")
    assert "Suggested title" in review(pull)


async def test_a_passing_failure_is_not_taken_for_no_file(world, organisation, pull, monkeypatch):
    change_defaults(monkeypatch, organisation, object=failing("SERVICE_UNAVAILABLE"))
    with pytest.raises(Unavailable):
        await read(world, pull)


async def test_a_moved_repository_has_its_new_owners_defaults(world, hub, pull, tmp_path):
    host_defaults(hub, tmp_path, "convention: area")
    host_defaults(hub, tmp_path, "convention: bracket", "beta").installation = 1
    world.receive(hub.event(pull, "opened"))
    pull.project.name = "beta/widgets"
    hub.projects = {each.name: each for each in hub.projects.values()}
    await world.deliver()
    assert [run[2].convention for run in world.model.runs] == ["bracket"]
