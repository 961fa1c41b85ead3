"""What reaches the terminal: no one else's escape sequences, and no traceback for a bad folder."""

import os
import re
import subprocess

import pytest

from patchexplainer.model.choice import SHIPPED_ADAPTER
from tests.repos import COMMAND, Repo, run_cli

NAME = "a\x1b]0;title\x07\x9b2J\u202e\u2066z"
SHOWN = "a\ufffd]0;title\ufffd\ufffd2J\ufffd\ufffdz"


@pytest.mark.parametrize(
    "arguments",
    [
        ["describe", "--title", "Add a table of widths"],
        ["context"],
        ["context", "--diff", f"{NAME}.diff"],
        ["context", "--repo", NAME],
        ["mine", "-o", f"../{NAME}.data", "-j", "1"],
        ["evaluate", "--rows", f"{NAME}.csv", "--clones", "."],
    ],
    ids=lambda arguments: ascii(arguments[:2]),
)
def test_a_name_cannot_drive_the_terminal(tmp_path, arguments):
    repo = Repo(tmp_path / NAME)
    for number in range(3):
        repo.commit(f"Add the module for step {number}", {f"m{number}.py": f"A = {number}\n"})
    repo.commit("Add a table", {f"{NAME}.txt": "wide\n" * 2_000_000, "t.py": "WIDTHS = []\n"})
    result = run_cli(*arguments, cwd=repo.path)
    output = result.stdout + result.stderr
    assert SHOWN in output
    assert not re.search("[\x1b\x07\x9b\u202e\u2066]", output)


@pytest.mark.parametrize(
    "arguments",
    [["adapters", "add", "acme", SHIPPED_ADAPTER], ["evaluate"], ["serve", "--no-worker"]],
    ids=lambda arguments: arguments[0],
)
def test_a_read_only_data_folder_is_named(repo, tmp_path, arguments):
    for number in range(7):
        repo.commit(f"Add the module for step {number}", {f"m{number}.py": f"A = {number}\n"})
    (home := tmp_path / "home").mkdir(mode=0o500)
    env = os.environ | {"PATCHEXPLAINER_HOME": str(home), "PATCHEXPLAINER_WEBHOOK_SECRET": "set"}
    # Root writes anywhere, unless it gives that power up.
    plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*plain_user, *COMMAND, *arguments]
    result = subprocess.run(
        command, cwd=repo.path, env=env, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 2
    assert re.fullmatch(f"patchexplainer: cannot .*{home}.*: Permission denied\n", result.stderr)
