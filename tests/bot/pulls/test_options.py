import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.bot.pulls.options import PATH, Ignore, Options, OptionsError, read_options
from patchexplainer.model.errors import SettingsError
from tests.bot.world import GOOD_BODY, GOOD_TITLE, is_one_line, review
from tests.repos import ROOT


def configure(project, text):
    project.repo.commit("Set the options", {PATH: text}, author="maintainer")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("titel: false", "`titel` is not an option (the nearest is `title`)"),
        (
            "ignore:\n  label: [a]",
            "`ignore.label` is not an option (the nearest is `ignore.labels`)",
        ),
        ("paths: [a]", "the nearest is `ignore.paths`"),
        ("lables: apply", "(the nearest is `labels`)"),
        ("labels: on", "`labels` should be 'off', 'suggest' or 'apply'"),
        ("max_title_length: long", "`max_title_length` should be a whole number"),
        ("_extends: .github", "`_extends` is not needed"),
        ("ignore:\nlabels: [wip]", "the nearest that does is `ignore.labels`"),
        ("language: Fran\ufffdais", "`language` holds a character that was not saved as UTF-8"),
        ("when: [asked\n\n# Why\ntitle: no", "line 1 is not valid YAML: a bracket or a quote"),
        ("when: [\n\ntitle: no", "line 1 is not valid YAML: a bracket or a quote"),
        ("drafts: no\nlanguage: 'a\n\ntitle: no", "line 2 is not valid YAML: a bracket or a"),
        ("ignore:\n  labels: [a]\n   paths: [b]", "line 3 is not valid YAML: check its indent"),
        ("instructions: Say: why", "put a value that holds `: ` in quotes"),
        ("on: push", "`on` is not an option"),
        ("title: maybe", "`title` should be true or false"),
        ("when: sometimes", "`when` should be 'useful', 'always' or 'asked'"),
        ("convention: mine", "`convention` should be one of"),
        ("ignore:\n  labels: {a: b}", "`ignore.labels` has a list or keys where"),
        ("ignore.labels: [a]", "indent `labels` under `ignore:`"),
        ("ignore:\n  authors: [Ann Lee]", "holds `Ann Lee`, which is not a login"),
        ("title: no\nignore:\n  authors: [@ann]", "line 3 is not valid YAML: put a value that"),
        ("ignore:\n  paths:\n  - *.md", "line 3 is not valid YAML: put a value that"),
        ("ignore:\n  paths:\n  - !keep.md", "`ignore.paths` holds a YAML tag"),
        ("ignore:\n\tlabels: [a]", "line 2 is not valid YAML: use spaces"),
        ("\0", "not plain UTF-8 text"),
        ("ignore:\n  paths: ['a\\']", "`ignore.paths`"),
        ("ignore: [a]", "`ignore` should hold keys"),
        ("title: true\ntitle: false", "`title` is given twice"),
        ("<<: {title: false}", "`<<` is not an option"),
        ("version: 2", "`version`"),
        ("- a", "line 1 should hold a key with its value"),
        ("title: true\nwhen: [", "line 2"),
        ("title: !!python/name:os.getcwd", "holds a YAML tag"),
        ("title: !!bool perhaps", "should be true or false"),
        ("[" * 5000, "not valid YAML"),
        ("#" * 30_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(text, named):
    with pytest.raises(SettingsError, match=re.escape(named)):
        read_options(text)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("ignore:", {}),
        ("when:\ntitle: ~\nignore:\n  authors:\n  # - someone\n  labels: ''", {}),
        ("\ufeff---\r\nversion: 1\r\nWhen: Always\r\n---\r\n", {"when": "always"}),
        (
            "convention: Conventional\ntitle: 'False'",
            {"convention": "conventional", "title": False},
        ),
        ("labels: off\nfill-empty-body: yes", {"labels": "off", "fill_empty_body": True}),
        ("labels: False", {}),
        ("labels: Apply", {"labels": "apply"}),
        ("when:\xa0asked", {"when": "asked"}),
        ("description: off\ndrafts: Yes", {"description": False, "drafts": True}),
    ],
)
def test_options_as_people_write_them(text, options):
    assert read_options(text) == Options(**options)


@pytest.mark.parametrize(
    ("text", "name", "items"),
    [
        ("authors: ['@ann', 'renovate[bot]']", "authors", ["ann", "renovate[bot]"]),
        ("authors: '@ann, @bo'", "authors", ["ann", "bo"]),
        ("labels: do not merge", "labels", ["do not merge"]),
        ("labels: ['a, b', 2027, no]", "labels", ["a, b", "2027", "no"]),
        ("branches: [“release/*”, ‘next’]", "branches", ["release/*", "next"]),
        ("base-branches: 1.10", "base_branches", ["1.10"]),
        ("branches:\n  - release/*\n  -", "branches", ["release/*"]),
        ("paths: |\n    docs/\n    *.md", "paths", ["docs/", "*.md"]),
    ],
)
def test_lists_as_people_write_them(text, name, items):
    assert read_options(f"ignore:\n  {text}").ignore.model_dump() == Ignore().model_dump() | {
        name: items
    }


@pytest.mark.parametrize("key", ["colour", "model", "comments", "reviewers", "enabled", "locale"])
def test_a_key_that_is_like_no_other_gets_no_guess(key):
    with pytest.raises(OptionsError) as raised:
        read_options(f"{key}: x")
    assert raised.value.mistakes == [f"`{key}` is not an option"]


@given(st.lists(st.sampled_from([*"[]{}:-,&*!?\n \0a1", "title", "ignore", "!!map", "!!set"])))
def test_any_text_gives_options_or_one_line(pieces):
    try:
        assert isinstance(read_options("".join(pieces)), Options)
    except SettingsError as error:
        assert "\n" not in str(error)


def test_the_documented_file_gives_the_defaults():
    page = (ROOT / "docs/options.md").read_text()
    defaults, *examples = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    assert read_options(defaults) == read_options("") == Options()
    assert all(read_options(example) != Options() for example in examples)


@pytest.mark.parametrize(
    "text",
    [
        "when: asked",
        "when: asked\ncolour: red",
        "title: [\nwhen: Asked",
        "when: asked\nwhen: always",
        pytest.param("when: asked\n" + "#" * 30_000, id="too long"),
        "ignore: {authors: ['@author', 'Ann Lee'], lables: [a]}",
        "title: false\ndescription: false",
        "ignore: {authors: [Author]}",
        "ignore: {labels: [no-bot]}",
        "ignore: {branches: ['change-*']}",
        "ignore: {base_branches: [main]}",
        "ignore: {paths: ['*.py']}",
    ],
)
async def test_options_that_keep_us_quiet(world, project, pull, text):
    configure(project, text)
    pull.labels = ["No-Bot"]
    await world.event(pull, "opened")
    assert not pull.reviews and not world.model.runs


async def test_one_path_that_is_not_ignored_brings_the_whole_change(world, project):
    configure(project, "ignore: {paths: [docs/]}")
    pull = project.open("wip", [("Add a cache", {"docs/a.md": "A\n", "a.py": "A = 1\n"})])
    await world.event(pull, "opened")
    assert len(world.model.runs[0][0].files) == 2


@pytest.mark.parametrize(("off", "on"), [("title", "description"), ("description", "title")])
async def test_title_and_description_are_independent(world, project, pull, off, on):
    configure(project, f"{off}: false")
    await world.event(pull, "opened")
    assert f"Suggested {on}" in review(pull) and f"Suggested {off}" not in review(pull)
    await world.say(pull, "/explain apply")
    assert (pull.title == "wip", pull.body == "My note.") == (off == "title", on == "title")


async def test_drafts_always_and_a_convention(world, project, pull):
    configure(project, "drafts: true\nwhen: always\nconvention: conventional")
    pull.draft, pull.body = True, GOOD_BODY
    await world.event(pull, "opened")
    assert (
        "Suggested description" in review(pull)
        and world.model.runs[0][2].convention == "conventional"
    )


async def test_a_mistake_is_reported_until_it_is_mended(world, project, pull):
    configure(project, "descripton: false")
    await world.event(pull, "opened")
    assert is_one_line(pull) and "`descripton`" in review(pull) and "`description`" in review(pull)
    configure(project, "description: false")
    await world.say(pull, "/explain")
    assert "Suggested title" in review(pull)


async def test_every_mistake_is_listed(world, project, pull):
    unknown = [f"colour_number_{number}_of_the_review" for number in range(30)]
    lines = ["drafts: [", "when: never", "title: no", "title: no", *(f"{k}: 1" for k in unknown)]
    configure(project, "\n".join(lines))
    await world.event(pull, "opened")
    listed = [line for line in review(pull).splitlines() if line.startswith("- ")]
    assert "33 mistakes" in review(pull) and len(listed) == 33
    assert listed[3:] == [f"- `{key}` is not an option" for key in unknown]


async def test_a_mistake_is_told_only_in_place_of_a_suggestion_or_on_request(world, project, pull):
    configure(project, "colour: red")
    pull.title, pull.body = GOOD_TITLE, GOOD_BODY
    await world.event(pull, "opened")
    assert not pull.reviews
    await world.say(pull, "/explain")
    assert "`colour` is not an option" in review(pull)


async def test_options_inside_the_pull_request_or_its_base_branch_do_nothing(world, project):
    side = project.open("wip", [("Silence the bot", {PATH: "when: asked"})])
    stacked = project.open("wip", [("Add a cache", {"a.py": "A\n"})], base_branch=side.branch)
    for pull in (side, stacked):
        await world.event(pull, "opened")
        assert "Suggested title" in review(pull)
