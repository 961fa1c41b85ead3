"""`validate`, and a maintainer's walk through docs/options.md."""

import asyncio
import json
import re
import subprocess

import pytest

from patchexplainer.bot.pulls.options import PATH, read_files, read_options
from tests.bot.pulls.test_defaults import configure, host_defaults
from tests.bot.world import review
from tests.repos import ROOT, run_cli

PAGE = (ROOT / "docs/options.md").read_text()
WRONG = """\
# Our options
titel: false
ignore:
  authors:
    - ann
    - Ann Lee
  path: [docs/]
drafts: @yes
when: never
"""


@pytest.mark.parametrize("text", [WRONG, "\ufeff" + WRONG.replace("\n", "\r\n").rstrip()])
def test_each_mistake_has_its_line(text):
    result = run_cli("validate", "-", stdin=text.encode())
    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout.splitlines() == [
        "<stdin>:2: `titel` is not an option (the nearest is `title`)",
        "<stdin>:6: `ignore.authors` holds `Ann Lee`, which is not a login",
        "<stdin>:7: `ignore.path` is not an option (the nearest is `ignore.paths`)",
        "<stdin>:8: this line is not valid YAML: "
        "put a value that starts with `@`, `*`, `!`, `&` or `%` in quotes",
        "<stdin>:9: `when` should be 'useful', 'always' or 'asked'",
    ]


def test_the_file_on_disk_is_found_from_any_folder_and_branch(repo):
    repo.commit("Start", {"src/a.py": "", "patchexplainer.yml": "when: asked"})
    missing = run_cli("validate", cwd=repo.path)
    assert missing.returncode == 2 and f"has no {PATH}" in missing.stderr
    repo.git("checkout", "-q", "-b", "options")
    repo.write({".github/patchexplainer.yaml": "when: asked"})
    found = run_cli("validate", cwd=repo.path / "src")
    assert found.returncode == 0 and found.stdout.endswith("patchexplainer.yaml: no mistakes\n")


def test_what_is_shown_reads_back_the_same_and_names_the_wrong_file(tmp_path):
    own = (
        "instructions: |\n  Say «why» # always.\n  Be brief.\nticket_pattern: 'A-\\d+'\nlabels: off"
    )
    (tmp_path / "org.yml").write_text("drafts: true\ncolour: red")
    arguments = ("validate", "-", "--defaults", "org.yml", "--show")
    result = run_cli(*arguments, stdin=own.encode(), cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr == "org.yml:2: `colour` is not an option\n<stdin>: no mistakes\n"
    assert read_options(result.stdout) == read_files(own, "drafts: true").options


def shell(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True).stdout


async def test_a_maintainer_follows_the_page(world, hub, clone, on_path, tmp_path, monkeypatch):
    project = hub.projects["acme/widgets"]
    files = dict(re.findall(r"```yaml\n# acme/(\S+): .*?\n(.*?)```", PAGE, re.DOTALL))
    validating, showing = re.findall(r"```console\n\$ (.*?)\n(.*?)```", PAGE, re.DOTALL)
    organisation = host_defaults(hub, tmp_path, files[".github"])
    (tmp_path / ".github").symlink_to(organisation.path)  # their clone, beside the other

    clone.write({PATH: "titel: false\nwhen: never\n"})
    assert shell(validating[0], clone.path) == validating[1]
    shell(re.search(r"```sh\n(.*?--schema.*?)\n", PAGE)[1], clone.path)
    modeline = re.search(r"# yaml-language-server: \$schema=(.*)\n", PAGE)
    saved = (clone.path / ".github" / modeline[1]).read_text()
    assert saved == (ROOT / "docs/options.schema.json").read_text()
    clone.write({PATH: modeline[0] + files["widgets"]})
    assert shell(showing[0], clone.path) == showing[1]

    async def opened(path, **details):
        pull = project.open("wip", [("Add a page", {path: "A = 1\n"})], **details)
        await world.event(pull, "opened")
        return pull

    assert not (await opened("docs/a.py")).reviews
    await opened("examples/a.py")
    configure(project, (clone.path / PATH).read_text())
    assert not (await opened("examples/b.py")).reviews
    assert not (await opened("a.py", author="release-manager")).reviews
    pull = await opened("docs/b.py")
    assert "Suggested title" in review(pull)
    assert [(run[2].convention, run[2].longest_title) for run in world.model.runs] == [
        ("conventional", 72),
        (None, 72),
    ]

    async def findings():
        arguments = ("check", "--pr", pull.number, "--json")
        result = await asyncio.to_thread(run_cli, *arguments, cwd=clone.path)
        return [each["kind"] for each in json.loads(result.stdout)["findings"]]

    monkeypatch.setenv("GITHUB_TOKEN", hub.issue_token(project.installation))
    pull.title = "Add a page" + ", a page" * 9
    assert await findings() == ["style"]
    organisation.private = True
    assert await findings() == []
