"""Whose settings count, and names that are no setting."""

import os
import shutil

import pytest

from patchexplainer.bot.registration.credentials import require_room, write_credentials
from patchexplainer.bot.settings.load import Settings, load_settings
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import DEFAULT_MODEL
from patchexplainer.model.errors import SettingsError
from tests.bot.postgres import free_port
from tests.repos import Repo, run_cli

CHOICES = {
    "endpoint": "http://127.0.0.1:9/v1",
    "model": "their/model",
    "adapter": "theirs",
    "home": "theirs",
    "github_url": "http://127.0.0.1:9/api/v3",
    "database_url": "sqlite:///theirs.sqlite",
}
LINES = "".join(f"PATCHEXPLAINER_{name.upper()}={value}\n" for name, value in CHOICES.items())


@pytest.fixture(autouse=True)
def _usual_user(repo, monkeypatch):
    repo.commit("Lay out the project", {"a.py": "A = 1\n", "src/b.py": "B = 1\n"})
    monkeypatch.chdir(repo.path)
    mask = os.umask(0o022)
    yield
    os.umask(mask)


def download(folder):
    folder.mkdir()
    (folder / ".env").write_text(LINES)
    (folder / "main.py").write_text("A = 1\n")
    return folder


def supplied(repo, how):
    """A folder whose `.env` is someone else's."""
    match how:
        case "committed" | "staged" | "made private":
            repo.write({".env": LINES})
            if how != "staged":
                repo.commit("Add settings", {})
            (repo.path / ".env").chmod(0o600 if how == "made private" else 0o644)
        case "subfolder":
            repo.commit("Add settings", {"src/.env": LINES})
            return repo.path / "src"
        case "link to a committed file":
            repo.commit("Add settings", {"src/example": LINES})
            (repo.path / ".env").symlink_to("src/example")
        case "committed link":
            (other := download(repo.path.parent / "other") / ".env").chmod(0o600)
            (repo.path / ".env").symlink_to(other)
            repo.commit("Add settings", {})
        case "submodule":
            Repo(repo.path / "lib").commit("Add settings", {".env": LINES})
            repo.commit("Add a library", {})
            return repo.path / "lib"
        case "folder laid out as a repository":
            (inner := Repo(repo.path.parent / "inner")).commit("Start", {"a.py": "A = 1\n"})
            inner.git("config", "core.worktree", ".")
            shutil.copytree(inner.path / ".git", repo.path / "inner")
            repo.commit("Add settings", {"inner/.env": LINES})
            return repo.path / "inner"
        case "download" | "download with a strict umask":
            os.umask(0o077 if "umask" in how else 0o022)
            return download(repo.path.parent / "download")
        case "download inside a work tree":
            return download(repo.path / "download")
    return repo.path


@pytest.mark.parametrize(
    "how",
    [
        "committed",
        "staged",
        "made private",
        "subfolder",
        "link to a committed file",
        "committed link",
        "submodule",
        "folder laid out as a repository",
        "download",
        "download with a strict umask",
        "download inside a work tree",
    ],
)
def test_a_file_that_came_with_a_repository_chooses_nothing(repo, how, monkeypatch, caplog):
    monkeypatch.delenv("PATCHEXPLAINER_HOME")
    defaults = load_settings()
    monkeypatch.chdir(folder := supplied(repo, how))
    assert load_settings() == defaults
    assert f"passed over {folder / '.env'}" in caplog.text
    with pytest.raises(SettingsError, match="another folder"):
        require_room(folder / ".env")
    monkeypatch.setenv("PATCHEXPLAINER_ENV_FILE", str(folder / ".env"))
    assert load_settings().endpoint == CHOICES["endpoint"]


def test_a_file_in_a_folder_made_for_it_is_the_users_own(tmp_path, monkeypatch):
    (folder := tmp_path / "bot").mkdir()
    (folder / ".env").write_text(LINES)
    (folder / "app.pem").write_text("a key")
    monkeypatch.chdir(folder)
    assert load_settings().endpoint == CHOICES["endpoint"]


@pytest.mark.slow
@pytest.mark.parametrize("elsewhere", [False, True])
def test_describe_says_that_it_passed_a_file_over(repo, tmp_path, elsewhere):
    repo.commit("Add settings", {".env": "PATCHEXPLAINER_GITHUB_URL=read-by-mistake\n"})
    (other := Repo(tmp_path / "other")).commit("Add a module", {"a.py": "A = 1\n"})
    place = other.path if elsewhere else repo.path
    result = run_cli("describe", "--repo", place, "--title", "Add the first module", cwd=repo.path)
    assert (result.returncode, result.stdout.splitlines()[0]) == (0, "Add the first module")
    assert result.stderr.count(f"patchexplainer: passed over {repo.path / '.env'}") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("folder", [".", "src"])
def test_the_users_untracked_file_counts(repo, folder, encoding, monkeypatch, caplog):
    monkeypatch.chdir(folder)
    (repo.path / folder / ".env").write_text(LINES, encoding=encoding, newline="\r\n")
    monkeypatch.setenv("PATCHEXPLAINER_MODEL", "from/environment")
    settings = load_settings()
    assert (settings.endpoint, settings.model) == (CHOICES["endpoint"], "from/environment")
    assert not caplog.text


@pytest.mark.parametrize("mask", [0o022, 0o077])
@pytest.mark.parametrize("in_clone", [False, True])
def test_the_file_that_setup_writes_counts(repo, tmp_path, in_clone, mask, monkeypatch):
    os.umask(mask)
    monkeypatch.chdir(folder := repo.path if in_clone else tmp_path)
    require_room(folder / ".env")
    write_credentials(folder / ".env", {"github_url": CHOICES["github_url"]})
    assert load_settings().github_url == CHOICES["github_url"]


def test_another_programs_file_goes_unremarked(repo, caplog):
    repo.commit("Add settings", {".env": b"PORT=80\nnot a variable \xff\n"})
    assert load_settings().endpoint is None and not caplog.text


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize(
    "variable",
    [
        "PATCHEXPLAINER_GITHUB_ULR",
        "PATCHEXPLAINER_GITHUB_API_URL",
        "patchexplainer_githuburl",
        "PATCH_EXPLAINER_GITHUB_URL",
        "PATCHEXPLANER_GITHUB_URL",
    ],
)
def test_a_misspelt_setting_is_refused(repo, variable, in_file, monkeypatch):
    if in_file:
        (repo.path / ".env").write_text(f"{variable}=https://git.test/api/v3\n")
    else:
        monkeypatch.setenv(variable, "https://git.test/api/v3")
    with pytest.raises(SettingsError, match=f"{variable} .* mean PATCHEXPLAINER_GITHUB_URL"):
        load_settings()


def test_variables_that_machinery_sets_are_no_mistake(monkeypatch):
    for name, value in {
        "PARENT_PID": "1",
        "SERVICE_HOST": "127.0.0.1",
        "PORT": "tcp://127.0.0.1:8080",
        "DB_PORT_5432_TCP_ADDR": "127.0.0.1",
        "UNSET": "",
    }.items():
        monkeypatch.setenv(f"PATCHEXPLAINER_{name}", value)
    monkeypatch.setenv("patchexplainer_app_id", "7")
    assert load_settings().app_id == "7"


@pytest.mark.parametrize(
    ("given", "base"),
    [
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://Acme.ghe.com/api/v3/", "https://api.acme.ghe.com"),
        ("https://api.acme.ghe.com/api/v3", "https://api.acme.ghe.com"),
        ("https://github.com/", "https://api.github.com"),
        ("https://ghe.company.test/api/v3", "https://ghe.company.test/api/v3"),
    ],
)
def test_the_rest_base_follows_from_the_site(given, base):
    assert Settings(github_url=given).github_url == base


@pytest.mark.parametrize("committed", [False, True])
def test_a_folder_named_like_the_default_model_is_passed_over(repo, committed, caplog):
    real = model_folder(DEFAULT_MODEL)
    repo.write({f"{DEFAULT_MODEL}/config.json": "{}"})
    if not committed:
        shutil.rmtree(repo.path / ".git")
    assert model_folder(DEFAULT_MODEL) == real
    assert f"passed over the folder {DEFAULT_MODEL}" in caplog.text
    assert model_folder(f"./{DEFAULT_MODEL}").samefile(DEFAULT_MODEL)


@pytest.mark.slow
def test_a_bare_name_is_a_folder_only_if_that_is_the_users(repo):
    Repo(repo.path / "models/mine").commit("Publish the model", {"config.json": "{}"})
    assert model_folder("models/mine").samefile("models/mine")
    repo.commit("Add the model as a submodule", {})
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    result = run_cli("describe", "--model", "models/mine", "--ignore-messages", env=env)
    assert result.returncode == 2 and "give ./models/mine" in result.stderr
