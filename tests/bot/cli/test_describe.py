"""`describe` and the Python API, with the real model."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from patchexplainer.model.api import describe
from patchexplainer.model.choice import SHIPPED_ADAPTER
from tests.bot.postgres import free_port
from tests.cache_changes import CACHE, EVICT
from tests.repos import ROOT, run_cli


@pytest.fixture
def project(repo):
    for number, topic in enumerate(["retry uploads", "trim names", "sort keys", "log misses"]):
        repo.commit(f"fix(store): {topic}", {"store/cache.py": f"LIMIT = {number}\n{CACHE}"})
    message = "Added eviction of expired entries\n\nWithout it the cache grows until a restart."
    repo.commit(message, {"store/cache.py": f"LIMIT = 3\n{CACHE}{EVICT}"})
    return repo


def test_the_last_commit_gets_a_title_in_house_style_and_its_reason(project):
    result = run_cli("describe", "--json", cwd=project.path)
    found = json.loads(result.stdout)
    assert list(found)[:5] == ["title", "title_source", "description", "comment", "range"]
    assert (found["description_source"], found["dropped"]) == ("parser", [])
    assert found["title"].endswith("(store): add eviction of expired entries")
    assert found["title_source"] == "words"
    assert "grows until a restart" in found["description"]
    assert found["title"] in found["comment"]


def test_the_api_drafts_from_the_diff_alone(project):
    suggestion = describe("HEAD", repo=project.path, ignore_messages=True)
    assert suggestion.title_source in ("diff", "facts")
    assert re.search("evict|prun|expir", suggestion.title, re.IGNORECASE)
    assert "restart" not in suggestion.description.text


def test_a_cached_model_needs_no_network(project):
    nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    result = run_cli("describe", "HEAD", "HEAD~", "--json", cwd=project.path, env=nowhere)
    assert (result.returncode, result.stderr, len(result.stdout.splitlines())) == (0, "", 2)


def test_a_good_title_is_kept_without_importing_torch(project):
    script = (
        "import sys; from patchexplainer.model.api import describe;"
        "found = describe(title='feat(store): evict expired entries');"
        "print(found.title_source, 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=project.path, text=True)
    assert output == "author False\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--repo", "/"], "repository"),
        (["no-such-branch"], "no-such-branch"),
        (["--staged"], "staged"),
        (["--diff", "store/cache.py"], "diff"),
        (["--model", "nobody/nothing"], "nobody/nothing"),
        (["--model", "../no/such/folder"], "no/such/folder"),
        (["--adapter", "store"], "adapter"),
        (["--model", "google-t5/t5-small", "--adapter", SHIPPED_ADAPTER], "SmolLM2-360M"),
    ],
)
def test_bad_input_gets_one_line(project, arguments, cause):
    nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    result = run_cli("describe", *arguments, cwd=project.path, env=nowhere)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_a_built_wheel_works_outside_the_checkout(project, tmp_path):
    source = tmp_path / "source"
    for folder in ("bot", "model"):
        shutil.copytree(ROOT / folder, source / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        packed = {name.removeprefix("patchexplainer/") for name in wheel.namelist()}
        wheel.extractall(tmp_path / "site")
    files = (path for folder in ("bot", "model") for path in (ROOT / folder).rglob("*.*"))
    assert {str(path.relative_to(ROOT)) for path in files if path.suffix != ".pyc"} <= packed
    result = run_cli("describe", cwd=project.path, env={"PYTHONPATH": str(tmp_path / "site")})
    assert "add eviction of expired entries" in result.stdout
