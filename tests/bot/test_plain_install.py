"""What works without the `train` extra, and what says that it needs it."""

import json
import os
import tomllib
from importlib.metadata import packages_distributions, requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.adapters.files import edit_config, small_adapter
from tests.bot.processes import Server
from tests.repos import ROOT, run_cli

EXTRA = "`train` extra"


def installed_with(requirements, extras=("",)):
    for each in map(Requirement, requirements):
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras):
            yield canonicalize_name(each.name)
            yield from installed_with(requires(each.name) or [], ("", *each.extras))


@pytest.fixture(scope="module")
def hiding(tmp_path_factory):
    """A folder that hides, from each process, the packages that only our extras bring."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    plain = {"patchexplainer", "setuptools", *installed_with(project["dependencies"])}
    hidden = [
        module
        for module, packages in packages_distributions().items()
        if plain.isdisjoint(map(canonicalize_name, packages)) and not module.endswith("__mypyc")
    ]
    assert {"torch", "transformers", "peft", "sklearn", "scipy"} <= set(hidden)
    folder = tmp_path_factory.mktemp("hiding")
    (folder / "sitecustomize.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({hidden}))"
    )
    return folder


@pytest.fixture(autouse=True)
def _plain(hiding, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(hiding), prepend=os.pathsep)


@pytest.fixture
def project(repo):
    for number in range(8):
        repo.commit(f"cache: raise the limit to {number}", {"cache.py": f"LIMIT = {number}\n"})
    repo.commit("wip", {"cache.py": "LIMIT = 50\n"})
    return repo


def test_describe_runs_the_shipped_adapter_and_another(project, tmp_path):
    for options in ((), ("--adapter", small_adapter(tmp_path / "ours"))):
        result = run_cli("describe", "--json", *options, cwd=project.path)
        assert result.returncode == 0, result.stderr
        assert "limit" in json.loads(result.stdout)["title"].lower()


def test_check_mine_and_evaluate_run(project, tmp_path):
    assert run_cli("check", "--title", "Add `evict_all`", cwd=project.path).returncode == 1
    assert run_cli("mine", project.path, "-o", tmp_path / "data", "--jobs", 1).returncode == 0
    result = run_cli("evaluate", "--repo", project.path, "--count", 2, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "BLEU" in result.stdout and EXTRA in result.stdout + result.stderr


def test_the_app_suggests(hub, project, tmp_path):
    pull = hub.add("acme/widgets", project).open("wip", [("wip", {"cache.py": "LIMIT = 9\n"})])
    with Server(hub, tmp_path / "app") as server:
        hub.send(hub.event(pull, "opened"))
        server.wait_for(lambda: pull.reviews)
        assert server.records("model loaded")
    assert "Suggested title" in pull.reviews[0].body


def test_what_needs_the_extra_names_it_in_one_line(project, tmp_path):
    edit_config(use_dora=True)(dora := small_adapter(tmp_path / "dora"))
    for command in (
        ("train", project.path, "--out", tmp_path / "out"),
        ("describe", "--adapter", dora),
        ("describe", "--model", "google-t5/t5-small"),
        ("describe", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct"),
    ):
        result = run_cli(*command, cwd=project.path)
        assert result.returncode == 2 and EXTRA in result.stderr.splitlines()[-1], result.stderr
