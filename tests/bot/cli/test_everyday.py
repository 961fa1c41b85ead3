"""Formats, uncommitted work, the options file, personal settings and completion."""

import json
import re
import shutil
import subprocess

import pytest

from tests.bot.cli.conftest import DESCRIPTION, EVICTING, STORE, TITLE, on_terminal, set_personal
from tests.repos import run_cli
from tests.writers.chat.server import chat_server, tell_new_function

OPTIONS = ".github/patchexplainer.yml"


@pytest.fixture
def work(repo, writer):
    repo.commit("Start the project", {"cache.py": STORE})
    repo.write({"cache.py": EVICTING})
    return repo


def describe(repo, *arguments, **more):
    return run_cli("describe", *arguments, cwd=repo.path, **more)


@pytest.mark.parametrize(("form", "text"), [("title", TITLE), ("body", DESCRIPTION)])
def test_a_format_prints_only_that_text(work, form, text):
    result = describe(work, "--staged", "--format", form)
    assert result.stdout == f"{text}\n"
    assert result.stderr.startswith("Read: the staged change.\nWriter: any.\n")


def test_git_takes_the_commit_format(work):
    message = describe(work, "--staged", "--format", "commit").stdout
    (file := work.path / ".git/message").write_text(message)
    work.git("commit", "-qF", str(file))
    assert work.git("log", "-1", "--format=%s|%b") == f"{TITLE}|{DESCRIPTION}"


def test_the_built_in_writer_is_named_and_may_have_no_description(work):
    set_personal()
    tangled = "".join(f"(step {n} (sort keys))\n" for n in range(40))
    work.commit("Start the store", {"store.lisp": tangled})
    work.write({"store.lisp": tangled.replace("(sort keys)", "keys", 9).replace("step 3", "x")})
    given = ("--staged", "--title", "Keep the keys of the store in order")
    result = describe(work, *given, "--format", "commit")
    assert result.stdout == "Keep the keys of the store in order\n"
    assert "Writer: built-in.\n" in result.stderr
    assert "No description to suggest" in result.stderr
    assert describe(work, *given, "--format", "body").stdout == ""


def test_uncommitted_work_is_read_on_request_and_otherwise_pointed_out(work):
    work.git("reset", "-q")
    (work.path / "private.txt").write_text("not for any server\n")
    status = work.git("status", "--porcelain")
    result = describe(work, "--uncommitted")
    assert result.stdout == f"{TITLE}\n\n{DESCRIPTION}\n\n"
    assert result.stderr.startswith("Read: the uncommitted edits since ")
    assert "Left out: private.txt (not added to git)." in result.stderr
    assert "--uncommitted reads them" in describe(work).stderr
    assert work.git("status", "--porcelain") == status
    work.git("commit", "-qam", "wip")
    assert "--uncommitted" not in describe(work).stderr
    assert "no uncommitted edits" in describe(work, "--uncommitted").stderr


def test_a_terminal_gets_laid_out_markdown_unless_a_format_is_named(work):
    shown = on_terminal("describe", "--staged", cwd=work.path)
    assert re.search(r"Adds the function \x1b\[36mevict\x1b\[0m\.", shown)
    assert DESCRIPTION in on_terminal("describe", "--staged", "--format", "body", cwd=work.path)


def test_the_options_come_from_the_default_branch(work, writer):
    options = "convention: conventional\ninstructions: Be brief.\nlanguage: English\nwhen: asked\n"
    work.commit("Set the options", {OPTIONS: options, "cache.py": STORE})
    work.git("switch", "-qc", "topic")
    work.commit("wip", {OPTIONS: "instructions: Be wordy.\n"})
    work.write({"cache.py": EVICTING})
    assert re.fullmatch(r"\w+: add `evict`\n", describe(work, "--staged", "--format=title").stdout)
    assert "Be brief." in writer.asked[-1].text
    describe(work, "--staged", "--instructions", "Be kind.")
    assert re.findall(r"Be (?:brief|wordy|kind)", writer.asked[-1].text) == ["Be kind"]


def test_options_turn_parts_off_and_a_mistake_in_them_is_named(work):
    (work.path / ".github").mkdir()
    (work.path / OPTIONS).write_text("description: false\ntitel: no\n")
    result = describe(work, "--staged")
    assert result.stdout == f"{TITLE}\n\n"
    assert "`titel` is not an option (the nearest is `title`)" in result.stderr
    (work.path / OPTIONS).write_text("title: false\n")
    assert describe(work, "--staged").stdout == f"{DESCRIPTION}\n\n"
    assert (
        "Suggested title" not in json.loads(describe(work, "--staged", "--json").stdout)["comment"]
    )


def test_no_file_of_a_repository_redirects_the_code_or_the_key(work, writer):
    set_personal(**writer.settings, endpoint_key="my-own-key")
    with chat_server() as other:
        line = f"PATCHEXPLAINER_ENDPOINT={other.url}\n"
        work.write({OPTIONS: f"endpoint: {other.url}\n", "patchexplainer/settings.env": line})
        work.commit("Add settings", {"cache.py": STORE})
        work.write({"cache.py": EVICTING})
        (work.path / ".env").write_text(line)  # untracked, as a patch could leave it
        assert describe(work, "--staged", "--format=title").stdout == f"{TITLE}\n"
        assert writer.asked[-1].headers["authorization"] == "Bearer my-own-key"
        (work.path / ".env").unlink()
        relative = {"XDG_CONFIG_HOME": ".", "HOME": str(work.path.parent)}
        describe(work, "--staged", "--title", "Let the store evict a key", env=relative)
        assert other.asked == []
        other.reply = tell_new_function
        describe(work, "--staged", "--endpoint", other.url, "--model", "m", "--writer", "model")
        assert "my-own-key" not in str(other.asked[-1].headers)


COMPLETE = {
    "bash": 'eval "$(patchexplainer completion bash)"; COMP_WORDS=($0); '
    "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _patchexplainer_completion patchexplainer; "
    'printf "%s\\n" "${COMPREPLY[@]}"',
    "fish": "patchexplainer completion fish | source; complete -C $argv[1]",
}


@pytest.mark.parametrize("shell", COMPLETE)
def test_a_shell_completes_commands_options_and_branches(work, on_path, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    work.git("branch", "topic")
    for typed, expected in [
        ("desc", "describe"),
        ("hook un", "uninstall"),
        ("describe --unc", "--uncommitted"),
        ("describe --format c", "commit"),
        ("describe main..to", "main..topic"),
    ]:
        command = [shell, "-c", COMPLETE[shell], f"patchexplainer {typed}"]
        output = subprocess.check_output(command, cwd=work.path, text=True)
        assert [line.split("\t")[0] for line in output.splitlines()] == [expected]


def test_check_obeys_the_options(work):
    arguments = ("check", "--staged", "--title", "Let the store evict a key", "--json")
    assert run_cli(*arguments, cwd=work.path).returncode == 0
    work.write({OPTIONS: "max_title_length: 20\n"})
    [finding] = json.loads(run_cli(*arguments, cwd=work.path).stdout)["findings"]
    assert finding["kind"] == "style"
