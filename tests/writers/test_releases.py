"""Releases, merge-downs and backports, from real git and by both writers."""

from contextlib import closing

import pytest

from patchexplainer.bot.github.client import open_session
from patchexplainer.model.api import describe
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.git.request import ChangeRequest, read_snapshots
from patchexplainer.model.records import Preferences
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.closing import closing_paragraph
from patchexplainer.model.writers.releases.bundle import read_bundle
from tests.bot.world import World, review

LIST = "- Retry failed uploads (#11)\n- Trim the names of `@guests` (#12)"


def manifest(version):
    return {"pyproject.toml": f'[project]\nname = "store"\nversion = "{version}"\n'}


def land(repo, number, title, how="squash"):
    files = {f"m{number}.py": f"def step_{number}():\n    return {number}\n"}
    if how == "squash":
        return repo.commit(f"{title} (#{number})", files)
    onto = repo.git("branch", "--show-current")
    repo.git("switch", "-qc", f"topic-{number}")
    repo.commit(f"Write the function for step {number}", files)
    repo.git("switch", "-q", onto)
    subject = f"Merge pull request #{number} from acme/topic-{number}"
    return repo.git("merge", "-q", "--no-ff", "-m", subject, "-m", title, f"topic-{number}")


def gather(repo, branch, version="1.4.0", how="squash"):
    repo.git("switch", "-q", *["-c"] * (branch != "main"), branch)
    land(repo, 11, "Retry failed uploads", how)
    land(repo, 12, "Trim the names of @guests", how)
    if version:
        repo.commit(f"Bump the version to {version}", manifest(version))


def context_of(repo, change, **more):
    [snapshot] = read_snapshots(ChangeRequest((change,), repo.path, **more))
    return build_context(snapshot)


@pytest.fixture
def store(repo):
    repo.commit("Start the project", manifest("1.3.0") | {"CHANGELOG.md": "# Changes\n"})
    return repo


@pytest.fixture(params=["built-in", "chat"])
def suggest(request, store, endpoint):
    suggester = Suggester(endpoint.choice() if request.param == "chat" else None)

    def run(change, **more):
        made = describe(change, repo=store.path, suggester=suggester, **more)
        return made.title, made.description.text

    return run


@pytest.mark.parametrize("how", ["squash", "merge"])
def test_a_release_names_its_version_and_lists_its_pull_requests(store, suggest, how):
    gather(store, "dev", how=how)
    assert suggest("main..dev", title="dev") == (
        "Release 1.4.0",
        f"Releases 1.4.0, with:\n\n{LIST}",
    )


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("v1.4.0", "v1.4.0"),
        ("Ship the uploads as 1.3.9", "Release 1.4.0"),
        ("Release/1.4.0", "Release 1.4.0"),
        ("Ship the spring uploads work", "Ship the spring uploads work (1.4.0)"),
        ("[DO NOT MERGE] release", "[DO NOT MERGE] Release 1.4.0"),
    ],
)
def test_the_authors_title_is_kept_where_it_says_something(store, suggest, written, title):
    gather(store, "release/1.4.0", version="")
    assert suggest("release/1.4.0", title=written)[0] == title


def test_a_release_follows_the_house_style(store, suggest):
    for number in range(1, 9):
        land(store, number, f"fix: refuse keys of kind {number}")
    gather(store, "dev")
    assert suggest("main..dev")[0] == "chore: release 1.4.0"


def test_a_merge_down_names_both_branches_and_leaves_out_what_was_undone(store, suggest):
    store.git("branch", "develop")
    gather(store, "main")
    store.commit("Refuse empty keys in the store (#13)", {"keys.py": "EMPTY = False\n"})
    store.commit('Revert "Refuse empty keys in the store (#13)" (#14)', {"keys.py": None})
    assert suggest("develop..main") == (
        "Merge main (1.4.0) into develop",
        f"Merges `main` at 1.4.0 into `develop`, with:\n\n{LIST}",
    )


def test_a_release_that_only_sets_the_version_lists_its_changelog(store, suggest):
    log = "# Changes\n\n## 1.4.0\n\n### Added\n\n- Uploads are retried.\n- Names are trimmed.\n"
    store.commit("wip", manifest("1.4.0") | {"CHANGELOG.md": log})
    text = "Releases 1.4.0, with:\n\n- Uploads are retried.\n- Names are trimmed."
    assert suggest("HEAD") == ("Release 1.4.0", text)
    store.git("commit", "-q", "--amend", "-m", "release: 1.4.0")
    assert suggest("HEAD") == ("release: 1.4.0", text)


@pytest.mark.parametrize(("branch", "version"), [("dev", "1.4.0"), ("release/1.4.0", "")])
def test_the_checker_finds_nothing_in_our_own_text(store, branch, version):
    gather(store, branch, version)
    made = describe(branch, repo=store.path)
    context = context_of(store, branch, title=made.title, body=made.description.text)
    assert check(context, Preferences()) == []


def test_neither_a_stacked_branch_nor_a_feature_with_a_new_version_is_a_release(store):
    gather(store, "retry-more")
    assert read_bundle(context_of(store, "main..retry-more")) is None
    store.git("switch", "-qc", "dev", "main")
    store.commit("Retry failed uploads", manifest("1.4.0") | {"retry.py": "TRIES = 3\n"})
    assert read_bundle(context_of(store, "main..dev")) is None


def pick(store, subject, branch, base="1.x"):
    store.git("branch", base)
    source = store.commit(subject, {"keys.py": "def refuse(key):\n    raise KeyError(key)\n"})
    store.git("switch", "-qc", branch, base)
    store.git("cherry-pick", "-x", source)
    return source


def test_a_backport_names_its_source(store, suggest, endpoint):
    endpoint.reply = "Refuse unknown keys\n\nAdds the function `refuse`."
    pick(store, "Refuse unknown keys (#12)", "keys")
    title, text = suggest("1.x..keys", title="[1.x] Refuse unknown keys")
    assert title == "[1.x] Refuse unknown keys"
    assert text.endswith("\n\nBackport of #12 to `1.x`.")
    assert "cherry picked" not in text


@pytest.mark.parametrize(
    ("branch", "base", "more", "line"),
    [
        ("keys", "release/1.3", {}, "Backport of {} to `release/1.3`."),
        ("backport-12-to-1.x", "1.x", {}, "Backport of #12 to `1.x`."),
        ("keys", "old", {"title": "Refuse keys (backport #12)"}, "Backport of #12."),
        ("backport-12-to-1.x", "1.x", {"body": "From #12."}, ""),
        ("keys", "feature", {}, ""),
    ],
)
def test_where_a_backports_source_is_found(store, branch, base, more, line):
    source = pick(store, "Refuse unknown keys", branch, base)
    context = context_of(store, f"{base}..{branch}", **more)
    assert closing_paragraph(context) == line.format(source[:10])


async def test_the_app_offers_and_applies_the_same(store, hub):
    gather(store, "dev", how="merge")
    store.git("switch", "-q", "main")
    pick(store, "Refuse unknown keys (#12)", "keys")
    project, suggester = hub.add("acme/store", store), Suggester()
    release = project.propose("dev", "dev")
    backport = project.propose("[1.x] Refuse unknown keys", "keys", base_branch="1.x")

    async def suggest(snapshot, *, adapter, preferences):
        return suggester.suggest(build_context(snapshot), preferences=preferences)

    async with open_session() as session:
        with closing(World(hub, session)) as world:
            world.model.suggest = suggest
            for pull in (release, backport):
                await world.event(pull, "opened")
                assert "(#11)" not in review(pull)  # only applied text links to them
                assert await world.say(pull, "/explain apply") == ["+1"]
    assert (release.title, LIST in release.body) == ("Release 1.4.0", True)
    assert "Backport of #12 to `1.x`." in backport.body
