"""The prepare-commit-msg hook, through `git commit`."""

import subprocess
import sys
import threading
import time

import pytest

from tests.bot.cli.conftest import DESCRIPTION, EVICTING, STORE, TITLE
from tests.repos import ROOT, Repo, run_cli

MESSAGE = f"{TITLE}\n\n{DESCRIPTION}"
TYPING = "sed -i '1s/^$/Typed by hand/'"


@pytest.fixture
def work(repo, writer, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", TYPING)
    repo.commit("Start the project", {"cache.py": STORE})
    repo.write({"cache.py": EVICTING})
    return repo


def hook(repo, *arguments):
    return run_cli("hook", *arguments, cwd=repo.path)


def commit(repo, *arguments):
    repo.git("commit", "-q", *arguments)
    return repo.git("log", "-1", "--format=%B")


def test_a_commit_opens_with_the_message_until_the_hook_is_removed(work):
    assert [hook(work, "install").returncode for _ in range(2)] == [0, 0]
    assert commit(work, "-v") == MESSAGE
    work.git("reset", "-q", "HEAD~")
    assert commit(work, "-as") == f"{MESSAGE}\n\nSigned-off-by: author <author@example.com>"
    work.git("reset", "-q", "--soft", "HEAD~")
    assert hook(work, "uninstall").stdout.startswith("Removed")
    assert commit(work) == "Typed by hand"


def test_a_linked_work_tree_describes_its_own_change(work, tmp_path):
    hook(work, "install")
    work.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "other"))
    work.path = tmp_path / "other"
    (work.path / "cache.py").write_text(EVICTING.replace("evict", "forget"))
    assert commit(work, "cache.py") == MESSAGE.replace("evict", "forget")


def test_given_messages_merges_and_amends_are_left_alone(work, writer, tmp_path):
    hook(work, "install")
    work.git("switch", "-qc", "topic")
    assert commit(work, "-m", "Mine") == "Mine"
    work.write({"more.py": "A = 1\n"})
    assert commit(work, "--amend") == "Mine"
    work.git("switch", "-q", "main")
    work.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    assert commit(work) == "Merge branch 'topic'"
    work.git("revert", "--edit", "-m", "1", "HEAD")
    work.write({"cache.py": EVICTING})
    template = tmp_path / "template"
    template.write_text("area: \n\n\nTicket:\n")
    assert commit(work, "-t", str(template), "--allow-empty-message") == "area:\n\nTicket:"
    assert writer.asked == []


def test_a_given_message_starts_no_python(work):
    hook(work, "install")
    file = work.path / ".git/hooks/prepare-commit-msg"
    file.write_text(file.read_text().replace(sys.executable, "echo >started"))
    commit(work, "-m", "Mine")
    assert not (work.path / "started").exists()
    commit(work, "--allow-empty")
    assert (work.path / "started").exists()


def test_another_hook_is_neither_replaced_nor_removed(work):
    (file := work.path / ".git/hooks/prepare-commit-msg").write_text("#!/bin/sh\necho mine\n")
    file.chmod(0o755)
    refused = hook(work, "install")
    assert (refused.returncode, hook(work, "uninstall").returncode) == (2, 0)
    assert file.read_text() == "#!/bin/sh\necho mine\n"
    file.write_text(file.read_text() + refused.stderr.partition("add to it: ")[2])
    assert commit(work) == MESSAGE


def test_a_hooks_path_is_left_alone(work, tmp_path):
    work.git("config", "core.hooksPath", str(tmp_path / "shared"))
    refused = hook(work, "install")
    assert (refused.returncode, "core.hooksPath" in refused.stderr) == (2, True)
    assert not list(tmp_path.rglob("prepare-commit-msg"))
    assert work.git("config", "core.hooksPath") == str(tmp_path / "shared")


def test_a_stalled_server_does_not_hold_the_commit(work, writer):
    hook(work, "install", "--seconds", "3")
    released = threading.Event()
    writer.on_request = lambda: released.wait(100)
    start = time.monotonic()
    assert commit(work) == "Typed by hand"
    assert time.monotonic() - start < 30
    released.set()


@pytest.mark.parametrize("fault", ["setting", "program", "empty"])
def test_no_fault_fails_the_commit(work, monkeypatch, fault):
    hook(work, "install")
    file = work.path / ".git/hooks/prepare-commit-msg"
    if fault == "setting":
        monkeypatch.setenv("PATCHEXPLAINER_WRITER", "nobody")
    elif fault == "program":
        file.write_text(file.read_text().replace(sys.executable, "/no/such/python"))
    else:
        work.git("reset", "-q")
    assert commit(work, "--allow-empty") == "Typed by hand"


def test_the_repositorys_own_modules_are_not_imported(work):
    hook(work, "install")
    (work.path / "click.py").write_text("raise SystemExit")
    assert commit(work) == MESSAGE


def test_the_pre_commit_framework_runs_it(work, on_path, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    ours, name = Repo(tmp_path / "ours"), ".pre-commit-hooks.yaml"
    revision = ours.commit("Define the hook", {name: (ROOT / name).read_text()})
    config = f"repos: [{{repo: {ours.path}, rev: '{revision}', hooks: [{{id: patchexplainer}}]}}]"
    (work.path / ".pre-commit-config.yaml").write_text(config)
    install = [sys.executable, "-m", "pre_commit", "install", "--hook-type", "prepare-commit-msg"]
    subprocess.run(install, cwd=work.path, check=True, capture_output=True)
    assert commit(work) == MESSAGE
    work.write({"cache.py": STORE})
    assert commit(work, "-m", "Mine") == "Mine"
