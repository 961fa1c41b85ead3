"""The commands of docs/recipes.md, run as they are written."""

import re
import subprocess

from patchexplainer.bot.settings.personal import personal_file
from tests.bot.cli.conftest import DESCRIPTION, EVICTING, TITLE
from tests.repos import ROOT

BLOCKS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)


def test_a_day_by_the_page(project, clone, gh, hub, writer, on_path, tmp_path, monkeypatch):
    def follow(block, answers=""):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", block],
            cwd=clone.path,
            input=answers,
            capture_output=True,
            text=True,
        )
        print(block, done.stdout, done.stderr, sep="\n")
        assert done.returncode == 0

    set_up, piped, hooked, opening, keeping = BLOCKS
    personal_file().unlink()
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("PATCHEXPLAINER_GITHUB_URL", hub.url)
    writer.models = [{"id": "served"}]
    clone.git("config", "user.name", "author")
    clone.git("config", "user.email", "author@example.com")
    clone.git("switch", "-qc", "evict")
    follow(set_up.replace("http://localhost:8000/v1", writer.url))

    (clone.path / "cache.py").write_text(EVICTING)
    follow(piped)
    assert clone.git("log", "-1", "--format=%B") == f"{TITLE}\n\n{DESCRIPTION}"
    clone.git("reset", "-q", "HEAD~")
    follow(hooked)
    assert clone.git("log", "-1", "--format=%B") == f"{TITLE}\n\n{DESCRIPTION}"

    follow(opening, "y\n")
    [pull] = project.pulls.values()
    assert (pull.title, pull.body) == (TITLE, DESCRIPTION)

    pull.body = "My own note."
    follow(keeping, "y\n")
    assert pull.body.count("My own note.") == pull.body.count(DESCRIPTION) == 1
