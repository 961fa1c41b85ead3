from dataclasses import replace

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import open_session
from patchexplainer.bot.github.files import _hunks
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.pull import read_pull
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.model.context.build import build_context
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.prompt import render_prompt
from patchexplainer.model.records import CommitFile
from tests.bot.world import ref_of

CACHE = "def get(key):\n    value = STORE[key]\n    log(key)\n    return value\n"


@pytest.fixture
def project(hub, repo):
    repo.commit("core: start the project", {"src/cache.py": CACHE, "README.md": "Hello\n"})
    return hub.add("acme/widgets", repo)


async def from_github(hub, pull, cache=None):
    async with open_session() as session:
        github = App(hub.settings(), session).installation(pull.project.installation)
        cache = HistoryCache() if cache is None else cache
        return await read_snapshot(github, cache, await read_pull(github, ref_of(pull)))


def from_git(pull):
    with Repository(pull.project.path) as repository:
        snapshot = read_change(repository, f"main..{pull.branch}")
    return replace(snapshot, words=replace(snapshot.words, title=pull.title, body=pull.body))


@pytest.mark.parametrize("styles", [["squash"], ["merge"], ["rebase"], ["merge", "squash"]])
async def test_git_and_github_give_the_same_prompt(hub, project, styles):
    authors = ["author", "maintainer", "author", "helper[bot]", "stranger", "author"]
    earlier = [
        project.open(
            f"cache: land change number {number}",
            [
                (f"first step of {number}", {f"src/part{number}.py": "A = 1\n"}),
                (f"second step of {number}", {f"docs/page{number}.md": "Text\n"}),
            ],
            author=author,
        )
        for number, author in enumerate(authors)
    ]
    for number in (2, 0, 1, 3, 5, 4):  # not the order in which they were written
        earlier[number].merge(styles[number % len(styles)])
    base = {
        ".github/pull_request_template.md": "## Why\n",
        ".gitattributes": "gen/* linguist-generated\n",
    }
    project.repo.commit("meta: add a template", base | {"old.bin": b"\0\1"}, author="maintainer")
    change = {
        "src/cache.py": CACHE.replace("STORE[key]", "STORE.get(key)"),
        "src/new file #1 é.py": "def fresh():\r\n    return 1",
        "src/part0.py": None,
        "docs/page1.md": None,
        "docs/moved.md": "Text\n",
        "gen/table.py": "TABLE = []\n",
        "logo.png": b"\x89PNG\0\0",
        "old.bin": None,
        "moved.bin": b"\0\1",
        "empty.txt": "",
        "latin.txt": b"caf\xe9\n",
    }
    commits = [("Return None for a missing key\n\nCallers crashed.", change), ("wip", {"x": "x\n"})]
    pull = project.open("wip", commits, branch="ABC-12-missing-keys", body="A start.")
    # The base moves on, so its tip is not the merge base.
    pull.base = project.repo.commit("cache: rewrite it all", {"src/cache.py": "pass\n"})

    remote, local = await from_github(hub, pull), from_git(pull)

    assert remote.files == local.files
    assert build_context(remote) == build_context(local)
    assert render_prompt(build_context(remote)) == render_prompt(build_context(local))
    assert len(build_context(remote).history.author) >= 4


async def test_a_submodule_is_named_as_one(hub, project):
    repo = project.repo
    repo.git("checkout", "-q", "-b", "vendor")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{project.tip()},lib")
    repo.git("commit", "-q", "-m", "Add lib")
    pull = project.propose("wip", "vendor")
    assert (await from_github(hub, pull)).files == from_git(pull).files


async def test_patches_that_github_leaves_out_are_worked_out(hub, project):
    lines = [f"VALUE_{number} = {number}\n" for number in range(9000)]
    project.repo.commit("core: add a table", {"src/table.py": "".join(lines)})
    lines[::4] = [line.replace("=", "= 1 +") for line in lines[::4]]
    change = {
        "src/table.py": "".join(lines),
        "huge.txt": "a long line\n" * 60_000,
        "z.py": "Z = 1\n",
    }
    pull = project.open("wip", [("wip", change)])

    remote, local = await from_github(hub, pull), from_git(pull)

    assert [file.content for file in remote.files] == ["unread", "text", "text"]
    assert remote.files[1:] == local.files[1:]
    assert remote.left_out == ("the lines of huge.txt (past GitHub's limits)",)


async def test_more_files_than_one_comparison_holds(hub, project):
    pull = project.open("wip", [("wip", {f"pages/{n}.md": f"Page {n}\n" for n in range(320)})])
    assert (await from_github(hub, pull)).files == from_git(pull).files


async def test_more_files_than_github_lists(hub, project):
    hub.strict = False
    pull = project.open("wip", [("wip", {f"pages/{n}.md": f"Page {n}\n" for n in range(3010)})])
    snapshot = await from_github(hub, pull)
    assert len(snapshot.files) == 3000
    assert "first 3,000" in snapshot.left_out[0]
    assert snapshot.lacks_files


@given(*[st.lists(st.sampled_from("abcdef"), max_size=40)] * 2)
def test_worked_out_hunks_turn_the_old_file_into_the_new(before, after):
    result, position = [], 0
    for hunk in _hunks(before, after):
        start = max(0, hunk.old_start - 1)
        old = [line[1:] for line in hunk.lines if line[0] != "+"]
        assert before[start : start + len(old)] == old
        result += before[position:start] + [line[1:] for line in hunk.lines if line[0] != "-"]
        position = start + len(old)
    assert result + before[position:] == after


@pytest.mark.parametrize("how", ["link", "commit"])
async def test_a_linked_issue_is_read(hub, project, how):
    project.issues[7] = ("Missing keys crash", "A KeyError escapes.")
    message = "wip\n\nFixes #7" if how == "commit" else "wip"
    pull = project.open("wip", [(message, {"a.py": "A = 1\n"})])
    pull.linked = [(project, 7)] if how == "link" else []
    assert (await from_github(hub, pull)).words.issue.title == "Missing keys crash"


async def test_another_repositorys_issue_is_never_read(hub, project):
    private = hub.add("acme/plans", project.repo, private=True)
    private.issues[7] = project.issues[7] = ("The secret plan", "Not for strangers.")
    text = "Fixes acme/plans#7. Fixes #99."
    pull = project.open("wip", [(f"wip\n\n{text}", {"a.py": "A = 1\n"})], body=text)
    pull.linked = [(private, 7)]
    assert (await from_github(hub, pull)).words.issue is None


def queries(hub, word):
    return [call for call in hub.calls if word in (call.body or {}).get("query", "")]


async def test_history_is_read_once_for_a_base(hub, project):
    pull, cache = project.open("wip", [("wip", {"src/cache.py": "pass\n"})]), HistoryCache()
    assert await from_github(hub, pull, cache) == await from_github(hub, pull, cache)
    assert len(queries(hub, "history(")) == 1


async def test_queries_that_always_time_out_are_made_smaller(hub, project):
    project.repo.commit("core: add modules", {f"m{n}.py": "A = 1\n" for n in range(15)})
    pull = project.open("wip", [("wip", {f"m{n}.py": "A = 2\n" for n in range(15)})])
    heavy = lambda call: call in queries(hub, "path: $h") + queries(hub, "b25:")  # noqa: E731
    hub.before = lambda call: web.Response(status=502) if heavy(call) else None

    snapshot = await from_github(hub, pull)

    assert snapshot.files == from_git(pull).files
    assert snapshot.past.recent[0].title == "core: add modules"
    assert "timed out" in snapshot.left_out[0]


STEPS = [
    ("Return None for a missing key", {"src/cache.py": CACHE.replace("[key]", ".get(key)")}),
    ("Move the page", {"README.md": None, "docs/hello.md": "Hello\n", "logo.png": b"\0"}),
    ("Add limits", {"src/limits.py": "A = 1\nB = 2\n"}),
]


def sizes(snapshot):
    return [(commit.added, commit.removed) for commit in snapshot.words.commits]


async def test_the_sizes_of_commits_cost_no_request_and_their_files_one_each(hub, project):
    lone, several = project.open("wip", STEPS[:1]), project.open("wip", STEPS)
    assert sizes(await from_github(hub, lone)) == [(None, None)]
    requests = len(hub.calls)
    assert sizes(await from_github(hub, several)) == [(1, 1), (0, 0), (2, 0)]
    assert len(hub.calls) == 2 * requests + 2
    assert sizes(from_git(several)) == [(1, 1), (0, 0), (2, 0)]


async def test_git_and_github_list_the_same_files_for_the_first_and_largest_commits(hub, project):
    steps = [(f"Add part {n}", {f"src/part{n}.py": "A = 1\n" * (n + 3)}) for n in range(10)]
    pull = project.open("wip", [*STEPS, *steps, ("Add data", {"data.txt": "row\n" * 4000})])
    commits = (await from_github(hub, pull)).words.commits
    assert commits == from_git(pull).words.commits
    assert [place for place, commit in enumerate(commits) if commit.files] == [0, *range(5, 14)]
    lines = ("-    value = STORE[key]", "+    value = STORE.get(key)")
    assert commits[0].files == (CommitFile("src/cache.py", 1, 1, lines),)
    assert commits[-1].files == (CommitFile("data.txt", 4000, 0),)


@pytest.mark.parametrize("status", [404, 502])
async def test_a_commit_that_github_cannot_list_keeps_its_size(hub, project, status):
    pull = project.open("wip", STEPS)
    hub.before = lambda c: web.Response(status=status) if "ref" in c.path else None
    snapshot = await from_github(hub, pull)
    assert sizes(snapshot) == [(1, 1), (0, 0), (2, 0)]
    assert [commit.files for commit in snapshot.words.commits] == [(), (), ()]


async def test_slow_lists_of_files_are_not_waited_for(hub, project, monkeypatch):
    monkeypatch.setattr("patchexplainer.bot.github.commits.PATIENCE_SECONDS", 0)
    snapshot = await from_github(hub, project.open("wip", STEPS))
    assert [commit.files for commit in snapshot.words.commits] == [(), (), ()]


async def test_sizes_that_github_cannot_count_are_unknown(hub, project):
    project.issues[7] = ("Missing keys crash", "")
    pull = project.open("wip", STEPS, body="Fixes #7")
    hub.before = lambda c: web.Response(status=502) if c in queries(hub, "additions") else None
    snapshot = await from_github(hub, pull)
    assert sizes(snapshot) == [(None, None)] * 3
    assert snapshot.words.issue.title == "Missing keys crash"
