"""The speed table's arithmetic and bookkeeping. No test here asserts a time."""

import json
import subprocess

import pytest
from click.testing import CliRunner
from pydantic_core import to_jsonable_python

from benchmarks import rivals, table, targets
from benchmarks.race import BATCHED, OURS, PLAIN, WHOLE, Lap, Race, Runner, take_turns
from benchmarks.sampling import read_sample
from benchmarks.scratch import small_change, staged
from patchexplainer.model.prompt import MAX_PROMPT_TOKENS
from tests.training.examples import examples

TITLE, OTHER = "cache: raise the limit", "unrelated words"


@pytest.fixture
def listed(repo, tmp_path):
    """The arguments for a list of one change, and that change's commit."""
    repo.commit("Start the project", {"cache.py": "limit = 1\n"})
    commit = repo.commit(TITLE, {"cache.py": "limit = 2\n"})
    (tmp_path / "rows.tsv").write_text(f"repository\tcommit\nacme/repo\t{commit}\n")
    return [str(tmp_path / "rows.tsv"), "--clones", f"{tmp_path}/{{name}}"], commit


def race(laps):
    return Race([TITLE] * 3, laps, 700, "some hardware")


def lines(**results):
    missing = {line.part: targets.Missing("left out") for line in targets.LINES}
    return cells(targets.table(missing | to_jsonable_python(results)))


def cells(text):
    """Those from Baseline on, by what the line measures and what against."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()[2:]]
    return {(row[0], row[1]): row[2:] for row in rows if row}


def measured(found):
    return [row for row in found.values() if row[1] != "not measured"]


def test_paths_take_turns_after_warming_up_and_stop_at_their_counts():
    warm_up, *timed = examples(3)
    calls = []

    def runner(name, count):
        return Runner(lambda context: calls.append(name) or name, count)

    laps = take_turns({"slow": runner("slow", 1), "quick": runner("quick", 2)}, warm_up, timed)
    assert calls == ["slow", "quick", "slow", "quick", "quick"]
    assert {name: len(each) for name, each in laps.items()} == {"slow": 1, "quick": 2}


def test_paths_are_compared_on_the_changes_that_both_took():
    ours, plain = [Lap(1, TITLE), Lap(2, TITLE), Lap(90, "")], [Lap(4, TITLE), Lap(8, OTHER)]
    margin = race({OURS: ours, PLAIN: plain}).margin(OURS, PLAIN)
    assert (margin.count, margin.speed_up, margin.same) == (2, 4, 1)
    assert margin.difference == "+50.0 (+0.0 to +100.0)"


def test_each_line_sets_its_result_against_its_own_baseline():
    def timed(**seconds):
        names = {"plain": PLAIN, "ours": OURS, "whole": WHOLE, "batched": BATCHED}
        return race({names.get(name, name): [Lap(each, TITLE)] for name, each in seconds.items()})

    found = lines(
        titles=timed(plain=6, ours=1.5, whole=2),
        engines=timed(slow=5, quick=3, ours=1.5),
        gpu=timed(plain=0.3, ours=0.05, batched=1 / 170),
        training={"hardware": "CPU", "tokens_a_second": {"plain": 100, "other": 225, "ours": 450}},
    )
    assert [row[:3] for row in measured(found)] == [
        ["6.00 s", "1.50 s", "4.00x"],
        ["3.00 s", "1.50 s", "2.00x"],
        ["6.00 s", "2.00 s", "3.00x"],
        ["300 ms", "50 ms", "6.00x"],
        ["85 titles/s", "170 titles/s", "2.00x"],
        ["300 tokens/s", "450 tokens/s", "1.50x"],
    ]
    assert measured(found)[-1][-1] == "“ours”, in the same run 4.50x “plain”, 2.00x “other”; CPU"


def test_nothing_in_a_scratch_repository_leads_to_the_real_message(listed, tmp_path):
    (change,) = read_sample(tmp_path / "rows.tsv", listed[0][-1], 0, small_change)
    with staged(change) as scratch:

        def git(*arguments):
            return subprocess.check_output(["git", *arguments], cwd=scratch.folder, text=True)

        assert git("log", "--all", "--format=%s", scratch.commit) == "wip\nStart the project\n"
        assert git("diff", "--cached", "--name-only") == "cache.py\n"
    assert change.reference == TITLE


def test_rivals_resume_from_their_journal(listed, tmp_path, monkeypatch):
    arguments, commit = listed
    monkeypatch.setattr(rivals, "LLAMA_SERVER", "never started")
    change = ["acme/repo", commit, 150]
    entries = [
        {"key": ["patchexplainer", *change], "seconds": 5, "title": TITLE, "failure": ""},
        {
            "key": ["aicommits", *change, rivals.Options.model, 64],
            "seconds": 150,
            "title": "",
            "failure": "timeout",
        },
    ]
    (tmp_path / "rivals.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in entries))
    options = ["--cache", str(tmp_path), "--aicommits", arguments[0], "--json"]
    result = CliRunner().invoke(rivals.main, [*arguments, *options], catch_exceptions=False)
    found = lines(rivals=json.loads(result.stdout))
    (row,) = measured(found)
    assert row[2] == "30.00x" and "100.0 against its 0.0; it failed on 1" in row[-1]
    assert found["Whole suggestion, command line", "PR-Agent"][-1] == "no --pr-agent"


def test_the_table_resumes_repeats_on_request_and_survives_a_failure(listed, tmp_path):
    counts = [f"--{name}-count={int(name == 'memory')}" for name in table.COUNTS]

    def run(*more):
        arguments = [*listed[0], "--cache", str(tmp_path / "cache"), *counts, *more]
        return CliRunner().invoke(table.main, arguments, catch_exceptions=False)

    first = run()
    (row,) = measured(cells(first.stdout))
    assert first.exit_code == 0 and len(cells(first.stdout)) == len(targets.LINES)
    longest = int(row[-1].split()[-2].replace(",", ""))
    assert MAX_PROMPT_TOKENS - 20 <= longest <= MAX_PROMPT_TOKENS

    (tmp_path / "rows.tsv").write_text("no list")
    failed = run("--again", "memory")
    assert failed.exit_code == 1 and "it failed" in failed.stdout
    resumed = run()
    assert (resumed.stdout, resumed.stderr) == (first.stdout, "")
