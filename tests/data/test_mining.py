"""Examples, data sets and `mine`."""

import gzip
import hashlib
import json

import pytest

from patchexplainer.model.data import job
from patchexplainer.model.data.cleaning import clean_body, clean_title, is_worth_learning
from patchexplainer.model.data.contents import Plan
from patchexplainer.model.data.dataset import read_examples, write_examples
from patchexplainer.model.data.example import Example
from patchexplainer.model.data.mine import example_at, examples
from patchexplainer.model.data.origins import find_origins
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.remote import repository_name
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import Commit, Context, FileContext, Hunk, Words
from patchexplainer.model.text.body import apply_description
from tests.repos import Repo, run_cli


@pytest.mark.parametrize(
    ("title", "cleaned"),
    [
        ("Fix a crash added in 3fa9c1d", "Fix a crash added"),
        ("Follow the spec, see https://example.com/a#b", "Follow the spec"),
        ("Close the socket (bug 1234)", "Close the socket"),
        ("CVE-2020-1234: Bound the header", "Bound the header"),
        ("Close the socket, reported by Stranger", "Close the socket"),
        ("Close the socket (thanks @stranger)", "Close the socket"),
        ("Close the socket <author@example.com>", "Close the socket"),
        ("ABC-12: Close the socket", "Close the socket"),
        ("fix: [ABC-12] close the socket", "fix: close the socket"),
        ("UTF-8 names are kept", None),
        ("Use SHA-256, ed25519 and 0xdeadbeef1", None),
        ("Bump @types/node to node@20.1.0", None),
        ("Warn when @Deprecated is missing", None),
        ("Look up the module found by the loader", None),
    ],
)
def test_cleaning_titles(title, cleaned):
    assert clean_title(title) == (cleaned or title)


def test_a_ticket_stays_where_the_author_supplied_it():
    title = "ABC-12: Close the socket"
    assert clean_title(title, Words(branch="abc-12-socket")) == title
    assert clean_title(title, Words((Commit("wip", "For ABC-12."),))) == title
    assert clean_title(title, Words(branch="ABC-123")) == "Close the socket"


def test_titles_of_three_to_fifteen_words_count():
    assert [is_worth_learning("word " * n) for n in (2, 3, 15, 16)] == [False, True, True, False]
    assert is_worth_learning("修复缓存过期的问题")


def test_cleaning_bodies():
    body = "<!-- Say why -->\r\nIt leaked.\r\n\r\nFixes #3\r\nSigned-off-by: a <a@example.com>"
    assert clean_body(body, Words()) == "It leaked."
    assert clean_body("* wip\n\n* more", Words(), squashed=True) == ""
    assert clean_body("* One point\n* Another", Words(), squashed=True) == "* One point\n* Another"


def squash(repo, number, title, subjects, files):
    repo.git("checkout", "-q", "--detach")
    for subject in subjects:
        repo.git("update-ref", f"refs/pull/{number}/head", repo.commit(subject, files))
    repo.git("checkout", "-q", "main")
    return repo.commit(f"{title} (#{number})\n\nThe final body.", files)


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("merged") / "repo")
    repo.commit("Lay out the project", {"a.py": "x = 0\n"})
    repo.commit("Raise the first limit\n\nIt was too low.", {"a.py": "x = 1\n"})
    repo.git("checkout", "-qb", "ABC-7-cache")
    repo.commit("try a cache", {"a.py": "x = 2\n"})
    repo.git("checkout", "-q", "main")
    message = "Merge pull request #1 from author/ABC-7-cache\n\nABC-7: Add a small cache"
    repo.git("merge", "-q", "--no-ff", "-m", message, "ABC-7-cache", author="maintainer")
    squash(repo, 2, "Close the idle socket", ["first try", "second try"], {"b.py": "x = 3\n"})
    squash(repo, 3, "Bound the header size", ["Bound the header size"], {"a.py": "x = 4\n"})
    repo.commit("Bump a dependency again", {"a.py": "x = 5\n"}, "dependabot[bot]")
    repo.commit("Fix it", {"a.py": "x = 6\n"})
    repo.commit("Change nothing at all", {})
    repo.commit("Raise the first limit", {"a.py": "x = 7\n"})
    ours = apply_description("", "It was slow.", "")
    repo.commit(f"Take our own suggestion (#4)\n\n{ours}", {"a.py": "x = 8\n"})
    repo.commit("Answer an old report (#2)", {"a.py": "x = 9\n"})
    return repo


TITLES = [
    "Answer an old report",
    "Bound the header size",
    "Close the idle socket",
    "ABC-7: Add a small cache",
    "Raise the first limit",
]


def mined(repo, **options):
    with Repository(repo.path) as repository:
        return list(examples(repository, **options))


def test_a_data_set_holds_no_secret_and_no_possible_key(repo):
    settings = 'DB_PASSWORD = "sunshinedragon"\nA = "Zq8vT3mK9xLw2RbN7cYd"\nB = "Tr0ub4dor&3"\n'
    repo.commit("Lay out the project", {"a.py": "x = 0\n"})
    repo.commit("Log in as Tr0ub4dor&3 now\n\nOr with sunshinedragon.", {"a.py": settings})
    [example] = mined(repo)
    assert (example.title, example.body) == ("Log in as [REDACTED] now", "Or with [REDACTED].")
    assert example.context.files[0].hunks[0].lines[1:] == tuple(
        f'+{name} = "[REDACTED]"' for name in ("DB_PASSWORD", "A", "B")
    )


def titles(found):
    return [example.title for example in found]


def test_what_is_mined(merged):
    found = mined(merged)
    assert titles(found) == TITLES
    assert [example.kind for example in found] == ["commit", "commit", "pull", "pull", "commit"]
    commits = found[2].context.words.commits
    assert [(c.subject, c.added) for c in commits] == [("first try", 1), ("second try", 0)]
    assert (found[2].body, found[4].body) == ("The final body.", "It was too low.")
    assert all(example.private for example in found)
    assert titles(mined(merged, kind="pull")) == TITLES[1:4]
    assert titles(mined(merged, since=found[3].time, before=found[1].time)) == TITLES[2:4]
    assert titles(mined(merged, limit=2)) == TITLES[:2]


def test_no_answer_and_nothing_later_reaches_a_context(merged):
    found = mined(merged, kind="commit")
    assert found[3].title == "Add a small cache"
    for at, example in enumerate(found):
        assert example.context.words == Words()
        for later in found[: at + 1]:
            assert later.title not in repr(example.context)
        assert "final body" not in repr(example.context)


def test_one_listed_commit(merged):
    with Repository(merged.path) as repository:
        assert example_at(repository, "main~4", "commit").title == "Fix it"
        assert example_at(repository, "ABC-7-cache", "commit").title == "try a cache"
        assert example_at(repository, "main~8", "pull") == mined(merged)[3]
        with pytest.raises(InputError, match="refs/pull"):
            example_at(repository, "main~4", "pull")


def test_a_release_branchs_own_changes_are_not_a_pulls_commits(repo):
    repo.commit("Lay out the project", {"a.py": "x = 0\n"})
    repo.git("checkout", "-qb", "release")
    repo.git("update-ref", "refs/pull/1/head", repo.commit("Another fix (#1)", {"b.py": "y\n"}))
    repo.git("update-ref", "refs/pull/2/head", repo.commit("my own fix", {"a.py": "x = 1\n"}))
    repo.git("checkout", "-q", "main")
    repo.commit("Raise the first limit (#2)", {"a.py": "x = 1\n"})
    assert mined(repo)[0].context.words.commits == (Commit("my own fix"),)


def test_secrets_stay_out_of_examples(repo):
    token = "ghp_" + "a1B2" * 9
    repo.commit("Lay out the project", {"a.py": "x = 0\n"})
    repo.commit(f"Log in with {token} now\n\nUse {token}.", {"a.py": f"key = '{token}'\n"})
    repo.commit("Raise the first limit", {"a.py": "x = 1\n"})
    found = mined(repo)
    assert len(found) == 2
    assert token not in repr(found)


def test_names_hold_no_credentials():
    urls = ["https://user:pass@example.com/acme/app.git", "git@example.com:acme/app", "/a/app/.git"]
    assert [repository_name(url) for url in urls] == ["acme/app", "acme/app", "app"]


@pytest.mark.slow
def test_the_command_in_several_processes_from_a_url(merged, tmp_path):
    result = run_cli("mine", f"file://{merged.path}", "-o", tmp_path / "set", "-j", 2, "--public")
    assert "5 examples" in result.stdout, result.stderr
    assert list(read_examples(tmp_path / "set")) == mined(merged, private=False)
    assert titles(read_examples(tmp_path / "set", "test")) == TITLES[:1]
    assert titles(read_examples(tmp_path / "set", "train")) == TITLES[1:]
    assert not (tmp_path / "set/unfinished").exists()


def test_a_limit_is_met_exactly(merged, tmp_path):
    job.mine_dataset(tmp_path, find_origins([merged.path]), Plan(limit=3))
    assert titles(read_examples(tmp_path)) == TITLES[:3]


@pytest.mark.parametrize(("limit", "expected"), [(None, 5), (4, 4)])
def test_progress_expects_what_the_plan_covers(repo, tmp_path, monkeypatch, limit, expected):
    monkeypatch.setattr(job, "_PAGE", 2)
    monkeypatch.setattr(job, "SHARD_SIZE", 1)
    for number in range(8):
        repo.commit(f"Raise the limit to {number}", {"cache.py": f"limit = {number}\n"})
    times = repo.git("log", "--format=%ct").split()
    plan, totals = Plan(since=int(times[5]), before=int(times[0]), limit=limit), []
    origins = find_origins([repo.path])
    job.mine_dataset(
        tmp_path / "data", origins, plan, progress=lambda *seen: totals.append(seen[2])
    )
    assert totals[:2] == [None, expected] and totals[-1] == expected


def test_an_interrupted_run_resumes(merged, tmp_path, monkeypatch):
    monkeypatch.setattr(job, "SHARD_SIZE", 2)
    merged.git("clone", "-q", "--mirror", ".", str(tmp_path / "repo"))
    folder, origins = tmp_path / "set", find_origins([tmp_path / "repo"])

    def interrupt(name, done, total):
        if done >= 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job.mine_dataset(folder, origins, progress=interrupt)
    with pytest.raises(InputError, match="did not finish"):
        read_examples(folder)
    written = {path: path.stat().st_ino for path in folder.glob("*.gz")}
    merged.git("-C", str(tmp_path / "repo"), "update-ref", "refs/heads/main", "main~2")
    job.mine_dataset(folder, origins)
    assert list(read_examples(folder)) == mined(merged)
    assert written
    assert {path: path.stat().st_ino for path in written} == written


def test_nothing_is_overwritten_unasked(merged, tmp_path):
    origins = find_origins([merged.path])
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        job.mine_dataset(tmp_path, origins)
    folder = tmp_path / "set"
    job.mine_dataset(folder, origins)
    with pytest.raises(InputError, match="--overwrite"):
        job.mine_dataset(folder, origins, Plan(limit=2))
    with pytest.raises(InputError, match="too little history"):
        job.mine_dataset(folder, origins, Plan(before=1), overwrite=True)
    assert titles(read_examples(folder)) == TITLES
    shards = job.mine_dataset(folder, origins, Plan(limit=2), overwrite=True).shards
    assert titles(read_examples(folder)) == TITLES[:2]
    assert {path.name for path in folder.glob("*.gz")} == {shard.file for shard in shards}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "too little history"),
        (["absent"], "not a folder"),
        (["file:///absent/repo.git"], "cannot fetch"),
        (["--split", "project"], "at least two repositories"),
        (["--since", "last week"], "--since"),
        (["--revision", "nonsense"], "unknown revision"),
    ],
)
def test_bad_input_gives_one_line(repo, tmp_path, arguments, cause):
    result = run_cli("mine", *arguments, "-o", tmp_path / "set", cwd=repo.path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def made_up(repository, times):
    return [
        Example(repository, f"{n}", "commit", t, "T", "", Context(())) for n, t in enumerate(times)
    ]


def test_a_split_by_time_spans_repositories_and_survives_ties(tmp_path):
    write_examples(tmp_path, made_up("a", [9, 9, 9, 2, 1]) + made_up("b", [8, 7, 6, 5, 4]))
    test = [(example.repository, example.commit) for example in read_examples(tmp_path, "test")]
    assert test == [("a", "0"), ("a", "1")]


def test_a_split_by_project(tmp_path):
    write_examples(tmp_path, [e for name in "abcde" for e in made_up(name, [2, 1])], "project")
    test, train = ({e.repository for e in read_examples(tmp_path, s)} for s in ("test", "train"))
    assert (len(test), len(train), test & train) == (1, 4, set())


VERSION_1 = (
    '{"repository":"acme/app","commit":"c0ffee","kind":"pull","time":5,"title":"Add it","body":"",'
    '"context":{"files":[{"path":"a.py","status":"added","role":"source","old_path":null,'
    '"content":"text","hunks":[{"old_start":0,"new_start":1,"heading":"","lines":["+x"]}],'
    '"scopes":[],"related":[],"added":1,"removed":0}],"facts":[],"words":{"commits":[{"subject":'
    '"wip","body":"","merge":false}],"title":"","body":"","branch":"","issue":null},"history":'
    '{"author":[],"files":[],"recent":[]},"template":"","left_out":[]},"private":false}\n'
)


def write_by_hand(folder, text, version=1):
    data = gzip.compress(text.encode())
    (folder / "0.jsonl.gz").write_bytes(data)
    shard = {"file": "0.jsonl.gz", "repository": "acme/app", "private": False, "examples": 1}
    shard["sha256"] = hashlib.sha256(data).hexdigest()
    (folder / "dataset.json").write_text(json.dumps({"version": version, "shards": [shard]}))


def test_format_1_still_opens(tmp_path):
    write_by_hand(tmp_path, VERSION_1)
    file = FileContext("a.py", "added", "source", hunks=(Hunk(0, 1, "", ("+x",)),), added=1)
    context = Context((file,), words=Words((Commit("wip"),)))
    expected = Example("acme/app", "c0ffee", "pull", 5, "Add it", "", context, private=False)
    assert list(read_examples(tmp_path)) == [expected]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "dataset.json").unlink(), "not a data set"),
        (lambda folder: (folder / "dataset.json").write_text("{"), "damaged .dataset.json"),
        (lambda folder: (folder / "0.jsonl.gz").unlink(), "0.jsonl.gz cannot be read"),
        (lambda folder: (folder / "0.jsonl.gz").write_bytes(b"\x1f\x8b"), "checksum"),
        (lambda folder: write_by_hand(folder, ""), "fewer examples"),
        (lambda folder: write_by_hand(folder, VERSION_1.replace("pull", "push")), "line 1: kind"),
        (lambda folder: write_by_hand(folder, VERSION_1, version=2), "upgrade"),
    ],
)
def test_a_damaged_data_set_is_refused(tmp_path, damage, cause):
    write_by_hand(tmp_path, VERSION_1)
    damage(tmp_path)
    with pytest.raises(InputError, match=cause):
        list(read_examples(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("kept", [0, 40])
def test_mining_again_mends_a_truncated_table_of_contents(repo, tmp_path, kept):
    for number in range(4):
        repo.commit(f"Add the module for step {number}", {f"m{number}.py": f"A = {number}\n"})
    command, file = (
        ("mine", repo.path, "-o", tmp_path / "set", "-j", 1),
        tmp_path / "set/dataset.json",
    )
    assert run_cli(*command).returncode == 0
    whole = file.read_bytes()
    file.write_bytes(whole[:kept])
    assert (run_cli(*command).returncode, file.read_bytes()) == (0, whole)
