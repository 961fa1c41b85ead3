"""The speed table's arithmetic and bookkeeping. No test here asserts a time."""

import json
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
import yaml
from click.testing import CliRunner

from benchmarks import table
from benchmarks.footprint import run_steps
from benchmarks.ollama import relay
from benchmarks.sampling import Change, changes
from benchmarks.scratch import git, staged
from benchmarks.turns import Lap, Result, Turn, scores, speeds, take_turns
from patchexplainer.model.errors import InputError
from tests.writers.chat.server import completion

TITLE, OTHER = "cache: raise the limit", "unrelated words"
CHANGE = Change("acme/repo", "0" * 40, "commit", "", TITLE)


@pytest.fixture
def rows(repo, tmp_path):
    """A list of one change."""
    repo.commit("Start the project", {"cache.py": "limit = 1\n"})
    commit = repo.commit(TITLE, {"cache.py": "limit = 2\n"})
    (tmp_path / "rows.tsv").write_text(f"repository\tcommit\nacme/repo\t{commit}\n")
    return tmp_path / "rows.tsv"


def test_contenders_take_turns_and_the_warm_up_does_not_count():
    calls = []

    def contender(name):
        return lambda _: calls.append(name) or Lap(len(calls), name)

    turns = take_turns({"slow": contender("slow"), "quick": contender("quick")}, [CHANGE] * 2)
    assert calls == ["slow", "quick", "slow", "quick"]
    assert turns == [Turn(CHANGE, {"slow": Lap(3, "slow"), "quick": Lap(4, "quick")})]


def test_times_and_titles_are_compared_change_by_change():
    turns = [
        Turn(CHANGE, {"plain": Lap(4, TITLE), "ours": Lap(1, TITLE)}),
        Turn(CHANGE, {"plain": Lap(8, OTHER), "ours": Lap(2, TITLE)}),
    ]
    assert speeds(turns, "plain", "ours") == ("6.00 s", "1.50 s", "4.00x")
    assert scores(turns, "plain", "ours") == ("50.0", "100.0", "+50.0 (+0.0 to +100.0)")


def test_nothing_in_a_scratch_repository_leads_to_the_real_message(rows):
    [change] = changes(rows, f"{rows.parent}/{{name}}", 0, 1, ("diff",), small=True)
    with staged(change) as folder:
        assert git(folder, "log", "--all", "--format=%s") == "Start the project\n"
        assert git(folder, "status", "--short") == "M  cache.py\n"
    assert change.reference == TITLE


def test_a_list_that_is_too_short_is_refused(rows):
    with pytest.raises(InputError, match="only 1 of the 2"):
        changes(rows, f"{rows.parent}/{{name}}", 0, 2, ("diff",))


def test_the_relay_counts_tokens_and_passes_on_nothing_but_the_api(endpoint):
    endpoint.respond = lambda _: completion(TITLE, prompt_tokens=9)
    with relay(urlsplit(endpoint.url).netloc, 64) as (url, requests):
        answer = json.load(urlopen(Request(f"{url}/v1/chat/completions", b'{"messages": []}')))
        assert answer["choices"][0]["message"]["content"] == TITLE
        with pytest.raises(HTTPError, match="404"):
            urlopen(Request(f"{url}/api/pull", b"{}"))
    assert [request["prompt_tokens"] for request in requests] == [9]


def test_the_actions_own_scripts_are_run(tmp_path):
    script = {
        "name": "Write",
        "working-directory": "${{ runner.temp }}",
        "env": {"TOKEN": "${{ inputs.token }}", "MODEL": "${{ inputs.model }}"},
        "run": 'echo "$TOKEN,$MODEL,$GITHUB_ACTION_PATH" > seen',
    }
    steps = [{"uses": "actions/cache@v4"}, script]
    (tmp_path / "action.yml").write_text(yaml.safe_dump({"runs": {"steps": steps}}))
    assert list(run_steps(tmp_path, {"RUNNER_TEMP": str(tmp_path)}, "key")) == ["Write"]
    assert (tmp_path / "seen").read_text() == f"key,,{tmp_path}\n"


def test_parts_are_kept_run_again_by_name_and_outlive_a_failure(rows, monkeypatch):
    counts = []

    def counted(options):
        counts.append(options.count)
        return Result([("Counted", str(options.count))], None)

    monkeypatch.setattr(table, "PARTS", {"broken": (lambda _: 1 / 0, 1), "counted": (counted, 7)})

    def run(*more):
        arguments = [str(rows), "--clones", ".", "--cache", str(rows.parent / "cache"), *more]
        result = CliRunner().invoke(table.main, arguments)
        return result.exit_code, result.stdout.splitlines()[2:3]

    assert run() == run() == (1, ["| Counted | 7 |"])
    assert run("counted=3") == run("--kept") == (0, ["| Counted | 3 |"])
    assert run("counted=0") == run("unknown") == (2, [])
    assert counts == [7, 3]
