"""`patchexplainer hook`: git's prepare-commit-msg hook."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click

from patchexplainer.bot.cli.terminal import complain, say
from patchexplainer.model.errors import InputError
from patchexplainer.model.git import process

_NAME = "prepare-commit-msg"
_OPENING = "#!/bin/sh\n# Written by `patchexplainer hook install`; `hook uninstall` removes it.\n"
# Without -P, Python would import modules from the repository that is being committed to.
_OURSELVES = [sys.executable, "-P", "-m", "patchexplainer.bot.cli"]

_repo = click.option("--repo", default=".", metavar="DIR", help="The repository.")
_seconds = click.option(
    "--seconds",
    type=click.FloatRange(0, 600, min_open=True),
    default=20,
    show_default=True,
    help="The longest that a commit waits for its message.",
)


@click.group()
def command() -> None:
    """Have `git commit` open with a suggested message."""


@command.command()
@_repo
@_seconds
def install(repo: str, seconds: float) -> None:
    """Add the hook to this repository. Another hook is never replaced."""
    file, used = _hook_file(repo), _git_path(repo, "--git-path", "hooks")
    call = shlex.join([*_OURSELVES, "hook", "run", f"--seconds={seconds:g}", "--"])
    # `run` would pass over the other sources too, but a rebase would start Python for each commit.
    line = f'case "${{2-}}" in ""|template) {call} "$@" || true;; esac'
    if used.resolve() != file.parent.resolve():
        raise InputError(f"core.hooksPath is set, and left alone; add to {used / _NAME}: {line}")
    if os.path.lexists(file) and not _is_ours(file):
        raise InputError(f"{file} is another hook, and left alone; add to it: {line}")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(os.fsencode(f"{_OPENING}{line}\n"))
    file.chmod(0o755)
    say(f"Installed {file}")


@command.command()
@_repo
def uninstall(repo: str) -> None:
    """Remove the hook that `install` added."""
    file = _hook_file(repo)
    if _is_ours(file):
        file.unlink()
        say(f"Removed {file}")
    elif os.path.lexists(file):
        say(f"Left {file} alone: it is not as `hook install` wrote it.")
    else:
        say("No hook is installed.")


@command.command()
@_seconds
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("source", envvar="PRE_COMMIT_COMMIT_MSG_SOURCE", default="")
@click.argument("commit", required=False, expose_value=False)
def run(seconds: float, file: Path, source: str) -> None:
    """Put a message at the top of FILE. Git calls this, and it never fails."""
    if source not in ("", "template"):  # -m, -F, a merge, a squash or an amend
        return
    try:
        present = file.read_bytes()
        if _is_blank(present) and (message := _message(seconds)):
            file.write_bytes(message + (present if present[:1] == b"\n" else b"\n" + present))
    except subprocess.TimeoutExpired:
        complain(
            f"no message within {seconds:g} s; `patchexplainer describe --staged` takes its time"
        )
    except OSError as error:
        complain(f"no message: {error}")


def _is_blank(message: bytes) -> bool:
    """Whether no template or other hook has begun the message. Git's own text starts lower."""
    first = message.partition(b"\n")[0].strip()
    if not first:
        return True
    return all(line.startswith(b"#") or not line.strip() for line in _above_diff(message))


def _above_diff(message: bytes) -> list[bytes]:
    return message.partition(b" >8 ")[0].splitlines()


def _message(seconds: float) -> bytes:
    """In a process of its own, so that neither a crash nor a stalled server reaches the commit."""
    describe = [*_OURSELVES, "describe", "--staged", "--format=commit"]
    done = subprocess.run(
        describe, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, timeout=seconds
    )
    return b"" if done.returncode else done.stdout


def _hook_file(repo: str) -> Path:
    return _git_path(repo, "--git-common-dir") / "hooks" / _NAME


def _git_path(repo: str, *question: str) -> Path:
    arguments = ["-C", repo, "rev-parse", "--path-format=absolute", *question]
    return Path(os.fsdecode(process.run(arguments, process.environment())).removesuffix("\n"))


def _is_ours(file: Path) -> bool:
    """A hook that someone has added lines to is theirs."""
    text = file.read_bytes() if file.is_file() and not file.is_symlink() else b""
    return text.startswith(_OPENING.encode()) and len(text.splitlines()) == 3
