import json

import pytest
from click.testing import CliRunner

from patchexplainer.bot.cli import evaluate
from patchexplainer.model.errors import InputError, ModelError
from patchexplainer.model.writers.chat.asking import SIDE_BY_SIDE
from tests.evaluation.replayed import WORDS, build_history
from tests.repos import run_cli
from tests.writers.chat.server import refusal

REPLY = "net: raise the limit"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return build_history(tmp_path_factory.mktemp("history"))


@pytest.fixture
def server(endpoint):
    """Keeps every prompt that it is sent."""
    endpoint.prompts = []
    endpoint.reply = lambda asked: endpoint.prompts.append(asked.text) or REPLY
    return endpoint


@pytest.fixture
def run(history, server, tmp_path):
    sources = {
        "repo": ["--repo", history.repo.path],
        "data": ["--data", history.data],
        "rows": ["--rows", history.rows, "--clones", history.clones],
    }

    def report(source, *options, raw=True):
        model = ["--endpoint", server.url, "--model", "served", *(["--raw"] if raw else [])]
        arguments = [*sources[source], *model, "--no-semantic", "--json", "--out", tmp_path]
        result = CliRunner().invoke(
            evaluate.command, list(map(str, [*arguments, *options])), catch_exceptions=False
        )
        return json.loads(result.stdout)

    return report


def saved(folder):
    return [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("source", ["repo", "data", "rows"])
def test_the_merged_title_and_body_never_reach_the_prompt(run, server, tmp_path, source):
    run(source)
    rows = saved(tmp_path)
    assert {row["kind"] for row in rows} == {"diff", "pull"}
    assert len(server.prompts) == len(rows)
    for row in rows:
        word = row["reference"].split()[-2]
        step = [*WORDS, "common"].index(word)
        [prompt] = [
            text for text in server.prompts if f"+    return budget * {1001 + step}" in text
        ]
        assert f"{word}wood" in row["reference_body"] and f"{word}wood" not in prompt
        # Every earlier title is fair to show; this one and the later ones are not.
        assert [word for word in WORDS if word in prompt] == WORDS[:step]
        assert not any(word in title for title in row["others"].values() if word in WORDS)


def test_the_checked_path_does_not_see_the_answer_either(run, server, tmp_path):
    run("rows", "--kind", "reworded", raw=False)
    assert server.prompts and not any("spruce" in prompt for prompt in server.prompts)
    assert all(row["title_source"] != "model" for row in saved(tmp_path))


def test_each_kind_is_set_beside_the_baselines_that_apply(run):
    groups = run("rows", "--column", "oracle")["groups"]
    counts = {name: group["count"] for name, group in groups.items()}
    assert counts == {"all": 9, "diff": 6, "pull": 3, "reworded": 2}
    assert list(groups["all"]["scores"]) == ["patchexplainer", "nngen", "last_title", "oracle"]
    scores = groups["pull"]["scores"]
    assert scores["first_commit"]["exact_match"]["mean"] == pytest.approx(100 / 3)
    assert scores["patchexplainer"]["prefix_accuracy"]["mean"] == 100
    assert scores["oracle"]["bleu"]["mean"] == 100
    gap = groups["pull"]["differences"]["oracle"]["bleu"]["mean"]
    assert gap == pytest.approx(scores["patchexplainer"]["bleu"]["mean"] - 100)


@pytest.mark.parametrize(
    ("switch", "withheld", "kept"),
    [
        (["--no-slice"], ["client.budget()"], ["net/client.py", "alder"]),
        (["--no-scope"], ["net/client.py", "@ def fetch"], ["client.budget()", "=== file2.py"]),
        (["--history", "1"], ["alder"], ["spruce"]),
        (["--history", "0"], WORDS, ["net/client.py"]),
    ],
)
def test_an_ablation_withholds_its_part_from_the_model_alone(run, server, switch, withheld, kept):
    whole = run("repo", "--count", 1)
    ablated = run("repo", "--count", 1, "--restart", *switch)
    before, after = server.prompts
    assert all(text in before and text not in after for text in withheld)
    assert all(text in after for text in kept)
    assert ablated["groups"] == whole["groups"]


def test_a_run_that_was_killed_resumes(run, server, tmp_path):
    whole = run("rows")
    file = tmp_path / "predictions.jsonl"
    complete = file.read_bytes()
    file.write_bytes(b"".join(complete.splitlines(keepends=True)[:7])[:-20])
    server.prompts.clear()
    assert run("rows") == whole
    assert len(server.prompts) == 3
    assert file.read_bytes() == complete


def test_a_smaller_run_or_another_column_asks_the_model_nothing(run, server, tmp_path):
    run("rows")
    server.prompts.clear()
    assert run("rows", "--count", 4, "--column", "oracle")["count"] == 4
    assert (server.prompts, len(saved(tmp_path))) == ([], 9)


def test_predictions_of_another_set_up_are_neither_reused_nor_lost(run, tmp_path):
    run("repo", "--count", 2)
    with pytest.raises(InputError, match="another model, adapter or switches"):
        run("repo", "--no-slice")
    assert len(saved(tmp_path)) == 2


def test_a_failing_endpoint_is_not_credited_with_another_model(run, server, tmp_path):
    server.reply = lambda _: refusal(500, "broken")
    with pytest.raises(ModelError, match="endpoint"):
        run("repo")
    assert saved(tmp_path) == []


def test_damaged_predictions_are_refused(run, tmp_path):
    (tmp_path / "predictions.jsonl").write_text("{}\n")
    with pytest.raises(InputError, match="line 1 .* is damaged"):
        run("repo")


def test_the_time_limit_ends_a_run_with_a_report(run, server, monkeypatch):
    monkeypatch.setattr(evaluate, "DEFAULT_SECONDS", -1)
    report = run("repo")
    assert report["count"] == 1 and len(server.prompts) <= SIDE_BY_SIDE
    assert "Stopped after 1" in report["notes"][0]


def test_a_clone_needs_no_other_argument(history, tiny_model, tmp_path):
    env = {"PATCHEXPLAINER_MODEL": str(tiny_model), "PATCHEXPLAINER_HOME": str(tmp_path)}
    result = run_cli("evaluate", "--repo", history.repo.path, env=env)
    assert result.returncode == 0, result.stderr
    assert all(word in result.stdout for word in ("SemSim", "NNGen", "First commit", "spruce"))
    (folder,) = (tmp_path / "evaluations").iterdir()
    assert str(folder / "report.html") in result.stdout
    assert json.loads((folder / "report.json").read_text())["count"] == len(saved(folder)) == 9
    assert all(row["title"] and row["title_source"] for row in saved(folder))
    assert history.repo.git("status", "--porcelain") == ""


def test_bad_input_gets_one_line(history, repo, tmp_path):
    repo.commit("Add the first file", {"a.py": "x = 1\n"})
    (tmp_path / "dataset.json").write_text('{"version": 1')
    for arguments, message in [
        (["--repo", repo.path], "too little history"),
        (["--data", tmp_path], "is damaged"),
        (["--rows", history.rows], "needs --clones"),
        (["--rows", history.rows, "--clones", tmp_path], "is not a folder"),
        (["--repo", history.repo.path, "--out", history.rows], "cannot write"),
    ]:
        result = run_cli("evaluate", *arguments)
        (line,) = result.stderr.splitlines()
        assert (result.returncode, result.stdout) == (2, "")
        assert message in line
