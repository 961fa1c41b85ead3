"""A contributor's day: a project on the stand-in, their clone of it, and their own server."""

import os
import pty
import shlex
import subprocess
from contextlib import suppress

import pytest

from patchexplainer.bot.settings.personal import personal_file
from tests.repos import COMMAND, Repo
from tests.standin.gh import logged_in
from tests.writers.chat.server import tell_new_function

STORE = "STORE = {}\n"
EVICTING = f"{STORE}\n\ndef evict(key):\n    STORE.pop(key, None)\n"
TITLE, DESCRIPTION = "Add `evict`", "Adds the function `evict`."


def set_personal(**values):
    personal_file().parent.mkdir(exist_ok=True)
    lines = (f"PATCHEXPLAINER_{name.upper()}={value}\n" for name, value in values.items())
    personal_file().write_text("".join(lines))


def on_terminal(*arguments, cwd):
    """All that the command writes to a terminal."""
    ours, theirs = pty.openpty()
    env, output = os.environ | {"TERM": "xterm", "COLUMNS": "80"}, b""
    with subprocess.Popen([*COMMAND, *arguments], cwd=cwd, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


@pytest.fixture
def writer(endpoint, hub, monkeypatch, tmp_path):
    """The user's own server, in their personal settings. No other login or setting is theirs."""
    for name in list(os.environ):
        if name.startswith(("GH_", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GH_CONFIG_DIR", str(tmp_path / "no-login"))
    for name in ("GH_NO_UPDATE_NOTIFIER", "DO_NOT_TRACK"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    endpoint.reply = tell_new_function
    set_personal(**endpoint.settings, github_url=hub.url)
    return endpoint


@pytest.fixture
def clone(project, hub, writer, tmp_path):
    made = Repo(tmp_path / "clone")
    made.git("remote", "add", "origin", f"{hub.site}/{project.name}.git")
    made.git("config", "remote.origin.pushurl", str(project.path))
    made.git("pull", "-q", str(project.path), "main")
    made.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return made


@pytest.fixture
def gh(hub, project, writer, monkeypatch):
    with logged_in(hub, project.installation) as made:
        for name, value in made.env.items():
            monkeypatch.setenv(name, value)
        yield made


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """`patchexplainer` is this checkout's, in any shell."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "patchexplainer").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    (folder / "patchexplainer").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
