"""`patchexplainer train`, from history to a promoted adapter."""

import os
import socket
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from click import UsageError
from click.testing import CliRunner
from safetensors.torch import load_file

from patchexplainer.bot.cli.adapters import command as manage
from patchexplainer.bot.cli.train import command
from patchexplainer.bot.settings.load import load_settings
from patchexplainer.model.adapters.manifest import read_manifest
from patchexplainer.model.adapters.rankers import read_rankers
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.backends.adapter_files import WEIGHTS
from patchexplainer.model.data.dataset import write_examples
from patchexplainer.model.errors import PatchExplainerError
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.writers.titles import ranking
from tests.repos import COMMAND, Repo
from tests.standin.fixtures import hub  # noqa: F401
from tests.training.examples import examples, ranked_examples

QUICK = ("--clusters", "2", "--held-out", "10", "--batch-size", "2")


@pytest.fixture(autouse=True)
def _tiny(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("PATCHEXPLAINER_MODEL", str(tiny_model))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def adapters():
    return Adapters(load_settings().home)


def train(*args):
    arguments = [*QUICK, *map(str, args)]
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)


def history(repo, count):
    for number in range(count):
        repo.commit(f"cache: raise the limit to {number}", {"cache.py": f"limit = {number}\n"})
    return repo


def test_only_a_better_adapter_is_promoted_and_a_kill_leaves_it_serving(adapters, monkeypatch):
    # A tiny model is never sure of its drafts, which would otherwise lose to composed titles.
    monkeypatch.setattr(ranking, "_UNSEEN_DISCOUNT", -2)
    same = [replace(each, title="raise the limit") for each in examples(50)]
    write_examples("data", same, test_share=0)
    said = train("data", "--org", "Acme", "--rate", 0.02, "--epochs", 2).stdout
    assert "Titles are better" in said and ": promoted." in said, said
    serving = adapters.serving("acme", private=False)
    scores = read_manifest(serving).scores
    assert scores["bleu"] > scores["bleu_before"] and scores["changes"] == 10
    files = {path.name: path.read_bytes() for path in serving.iterdir()}

    useless = ("data", "--org", "acme", "--rate", "1e-9", "--epochs", "9")
    arguments = [*COMMAND, "train", *QUICK, *useless, "--checkpoint-every", "0.01s"]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        while not list(adapters.workspace("acme").glob("*/checkpoint.pt")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert adapters.serving("acme", private=False) == serving

    resumed = train(*useless, "--time", "1s")
    assert f"Before: {serving.name}." in resumed.stdout
    assert "step 1," not in resumed.stderr and "not promoted" in resumed.stdout
    assert adapters.serving("acme", private=False) == serving
    assert {path.name: path.read_bytes() for path in serving.iterdir()} == files
    assert len(adapters.stored("acme")) == 2


def test_rankers_alone_are_refitted_proved_and_promoted(adapters):
    write_examples("data", ranked_examples(100), test_share=0)
    with pytest.raises(PatchExplainerError, match="has none yet"):
        train("data", "--org", "acme", "--rankers-only")
    said = train("data", "--org", "acme", "--time", "1s", "--rate", "1e-9", "--held-out", 10).stdout
    assert "The refitted type ranker is kept: better." in said
    train("data", "--out", "plain", "--time", "1s", "--held-out", 0)
    plain = adapters.add("acme", Path("plain"))
    adapters.promote("acme", plain.name, load_settings().model)

    said = train("data", "--org", "acme", "--rankers-only").stdout
    serving = adapters.serving("acme", private=False)
    assert f"{serving.name} for public repositories: promoted." in said, said
    assert (serving / WEIGHTS).read_bytes() == (plain / WEIGHTS).read_bytes()
    assert (list(read_rankers(serving)), read_rankers(plain)) == (["edits", "types"], {})
    row = "Right main edit, % 20 0.0 100.0 +100.0 (+100.0 to +100.0) better"
    assert row in " ".join(said.split()) and "written  chore: change max_retries" in said
    assert CliRunner().invoke(manage, ["show", "acme", serving.name]).stdout in said
    assert "main edit better, type better" in CliRunner().invoke(manage, ["list"]).stdout

    assert "not promoted" in train("data", "--org", "acme", "--rankers-only").stdout
    assert adapters.serving("acme", private=False) == serving


def test_private_history_makes_rankers_private_wherever_they_are_carried(tmp_path):
    write_examples("public", examples(10), test_share=0)
    write_examples("secret", ranked_examples(100, "acme/vault", private=True), test_share=0)
    train("public", "--out", "first")
    with pytest.raises(PatchExplainerError, match="mine it again"):
        train("public", "--out", "none", "--adapter", "first", "--rankers-only")
    train("secret", "--out", "second", "--adapter", "first", "--rankers-only")
    train("public", "--out", "third", "--adapter", "second")
    found = [read_manifest(tmp_path / name) for name in ("first", "second", "third")]
    assert [each.private for each in found] == [False, True, True]
    assert found[2].repositories == ("acme/vault", "acme/widgets")
    assert read_rankers(tmp_path / "third") == read_rankers(tmp_path / "second") != {}
    assert not list(tmp_path.glob("none*")) and not list(tmp_path.glob("*.partial*"))


def test_an_interrupted_comparison_costs_no_training_and_keeps_to_its_time(tmp_path, monkeypatch):
    write_examples("data", examples(40), test_share=0.75)
    arguments = ("data", "--held-out", 30, "--compare-time", "0.001s")
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(Suggester, "suggest_many", Mock(side_effect=MemoryError))
        train(*arguments)
    assert not (tmp_path / "adapter").exists()
    resumed = train(*arguments)
    assert "step " not in resumed.stderr and "ran out after 10 of 30" in resumed.stdout
    assert read_manifest(tmp_path / "adapter").run["examples"] == 10


def test_an_organisation_gets_an_adapter_for_each_audience(hub, adapters, tmp_path, monkeypatch):  # noqa: F811
    hub.add("acme/widgets", history(Repo(tmp_path / "widgets"), 52))
    hub.add("acme/vault", history(Repo(tmp_path / "vault"), 52), private=True)
    for name, value in hub.env().items():
        monkeypatch.setenv(name, value)
    with pytest.raises(PatchExplainerError, match="acme/absent is not among"):
        train("--org", "acme", "acme/absent")
    said = train("--org", "acme", "--time", "1s").stdout.splitlines()
    verdicts = [line for line in said if " repositories: " in line]
    assert [line.split()[2] for line in verdicts] == ["public", "private"]
    stored = {each.folder.name: each.manifest for each in adapters.stored("acme")}
    public, private = (stored[line.split()[0]] for line in verdicts)
    assert (public.private, public.repositories) == (False, ("acme/widgets",))
    assert (private.private, private.repositories) == (True, ("acme/vault", "acme/widgets"))
    assert not [path for path in adapters.workspace("acme").iterdir() if path.is_dir()]


def test_a_list_of_repositories_becomes_an_adapter(repo, tmp_path, adapters):
    (tmp_path / "list.txt").write_text(f"# ours\r\n\r\n{history(repo, 5).path}\r\n", "utf-8-sig")
    result = train("--list", "list.txt", "--public", "--preset", "full", "--out", "new/ours")
    assert "Wrote new/ours" in result.stdout and "0:00:00 left" in result.stderr
    assert "too little data to tell whether it helped. About 100 held-out" in result.stdout
    assert read_manifest(tmp_path / "new/ours").private is False
    with pytest.raises(PatchExplainerError, match="no one owner"):
        train(repo.path)
    with pytest.raises(PatchExplainerError, match="too little history"):
        train(repo.path, "--org", "acme")
    assert not adapters.stored("acme")


def test_an_owner_and_name_is_cloned_from_the_configured_site(tmp_path, monkeypatch):
    source = history(Repo(tmp_path / "site/acme/widgets.git"), 5)
    monkeypatch.setenv("PATCHEXPLAINER_GITHUB_URL", "https://git.example.com/api/v3")
    rewrite = {"COUNT": "1", "KEY_0": f"url.{source.path.parents[1]}.insteadOf"}
    for name, value in (rewrite | {"VALUE_0": "https://git.example.com"}).items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    train("acme/widgets", "--out", "ours")
    manifest = read_manifest(tmp_path / "ours")
    assert (manifest.repositories, manifest.private) == (("acme/widgets",), True)


def test_two_processes_reach_the_weights_of_one(tmp_path):
    write_examples("data", examples(7), test_share=0)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port)}
    shared |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "OMP_NUM_THREADS": "1"}
    processes = [
        subprocess.Popen(
            [*COMMAND, "train", "data", *QUICK, "--out", "two"],
            env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    try:
        assert [bool(each.communicate(timeout=300)[0]) for each in processes] == [True, False]
    finally:
        for each in processes:
            each.kill()
    assert [each.returncode for each in processes] == [0, 0]
    assert read_manifest(tmp_path / "two").run["hardware"].startswith("2 x ")
    train("data")
    one, two = (load_file(f"{name}/adapter_model.safetensors") for name in ("adapter", "two"))
    torch.testing.assert_close(one, two, atol=1e-5, rtol=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a data set"),
        (["absent"], "absent"),
        (["data", "data"], "one data set"),
        (["data", "--public"], "records what is public"),
        (["data", "--out", "data"], "already exists"),
        (["data", "--org", "../acme"], "not the name"),
        (["data", "--org", "acme", "--out", "x"], "choose one"),
        (["data", "--org", "acme", "--preset", "codet5"], "the App runs"),
        (["data", "--org", "acme", "--held-out", "9"], "10 or more"),
        (["data", "--time", "soon"], "such as 90s"),
        (["data", "--time", "0s"], "such as 90s"),
        (["data", "--rate", "nan"], "must be a number"),
        (["data", "--adapter", "data"], "not an adapter"),
        (["data", "--adapter", "data", "--rank", "4"], "keeps its rank"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    write_examples("data", examples(4))
    with pytest.raises((UsageError, PatchExplainerError), match=message):
        train(*arguments)
