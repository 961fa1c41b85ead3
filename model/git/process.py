"""Runs git, once or as a process that stays open to answer many requests."""

import os
import secrets
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from patchexplainer.model.errors import InputError

# These point git at another repository or change its output. Hooks set several of them.
_IGNORED_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        "DIR",
        "WORK_TREE",
        "COMMON_DIR",
        "INDEX_FILE",
        "OBJECT_DIRECTORY",
        "NAMESPACE",
        "DIFF_OPTS",
        "EXTERNAL_DIFF",
        "ATTR_SOURCE",
        "FLUSH",
        "LITERAL_PATHSPECS",
        "GLOB_PATHSPECS",
        "NOGLOB_PATHSPECS",
        "ICASE_PATHSPECS",
    )
)
# Git keeps every object that it has parsed, so an open process is replaced now and then.
_REQUESTS_PER_PROCESS = 5_000
# Longer requests could fill the pipe while git waits for us to read its answers.
_NAMES_PER_WRITE = 32


class GitError(InputError):
    """Git failed. The message is its own last word on why."""


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
    return {**kept, "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_ATTR_NOSYSTEM": "1"}


def start(
    arguments: Sequence[str], env: Mapping[str, str], errors: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments], stdin=pipe, stdout=pipe, stderr=errors, env=env
        )
    except FileNotFoundError as error:
        raise InputError("git is not installed, or not on the PATH") from error
    except (OSError, ValueError) as error:
        raise InputError(f"git could not be started: {error}") from error


def run(arguments: Sequence[str], env: Mapping[str, str], stdin: bytes = b"") -> bytes:
    with start(arguments, env, subprocess.PIPE) as process:
        output, errors = process.communicate(stdin)
    if process.returncode:
        lines = errors.decode(errors="replace").strip().splitlines() or ["no reason given"]
        reason = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
        raise GitError(f"git: {reason.removeprefix('fatal: ')}")
    return output


def run_in(folder: Path, arguments: Sequence[str], env: Mapping[str, str]) -> bytes:
    """Run git on a work tree, without its hooks, its file monitor or a shared index to write."""
    settings = (
        "core.fsmonitor=false",
        f"core.hooksPath={os.devnull}",
        "core.safecrlf=false",
        "core.splitIndex=false",
    )
    options = [word for setting in settings for word in ("-c", setting)]
    return run(["-C", str(folder), *options, *arguments], env)


class Pipe:
    """A git process that reads requests from standard input. It starts on first use."""

    def __init__(self, arguments: Sequence[str], env: Mapping[str, str]) -> None:
        self._arguments, self._env = arguments, env
        self._process: subprocess.Popen[bytes] | None = None
        self._requests = 0

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(BrokenPipeError), self._process:
                self._process = None

    def send(self, request: bytes) -> BufferedReader:
        self._requests += 1
        if self._requests % _REQUESTS_PER_PROCESS == 0:
            self.close()
        self._process = self._process or start(self._arguments, self._env)
        stdin = cast(IO[bytes], self._process.stdin)
        with suppress(BrokenPipeError):  # the reader sees the end of the output
            stdin.write(request)
            stdin.flush()
        return cast(BufferedReader, self._process.stdout)

    def diff(self, request: str, limit: int) -> tuple[bytes, bool]:
        """Up to about `limit` bytes of a diff command's answer, and whether that is all of it."""
        # `diff-tree --stdin` repeats a line that names no object, which marks the answer's end.
        end = f"end {secrets.token_hex(8)}\n".encode()
        stream = self.send(f"{request}\n".encode() + end)
        output = bytearray()
        while len(output) <= limit and (chunk := stream.read1(1 << 16)):
            output += chunk
            if output.endswith(end):
                return bytes(output[: -len(end)]), True
        self.close()
        return bytes(output), False

    def headers(self, names: Sequence[str]) -> list[list[bytes]]:
        """The id, type and size that `cat-file --batch-check` gives each name; [] if missing."""
        headers: list[list[bytes]] = []
        while len(headers) < len(names):
            batch = names[len(headers) : len(headers) + _NAMES_PER_WRITE]
            stream = self.send("".join(f"{name}\n" for name in batch).encode())
            for _ in batch:
                fields = stream.readline().split()
                headers.append(fields if fields and fields[-1].isdigit() else [])
                if not fields:  # git gives up on an object that a partial clone cannot fetch
                    self.close()
                    break
        return headers
