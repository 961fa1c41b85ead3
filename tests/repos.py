"""Real temporary git repositories, and the real command line."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]  # of this project
COMMAND = [sys.executable, "-m", "patchexplainer.bot.cli"]


def run_cli(*args, stdin=b"", cwd=None, env=None):
    """Run `patchexplainer`; the result's stdout and stderr are text."""
    result = subprocess.run(
        [*COMMAND, *map(str, args)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    return result


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True)
        self.clock = 1_700_000_000
        self.git("init", "-q", "-b", "main")

    def run(self, *args, author="author"):
        """Run git as `author`, one minute after the last call, and return its bytes."""
        self.clock += 60
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = author
            env[f"GIT_{role}_EMAIL"] = f"{author}@example.com"
            env[f"GIT_{role}_DATE"] = f"{self.clock} +0000"
        return subprocess.run(
            ["git", *args], cwd=self.path, env=env, check=True, capture_output=True
        ).stdout

    def git(self, *args, author="author"):
        return self.run(*args, author=author).decode().strip()

    def write(self, files):
        """Stage text or bytes under each name; None deletes the file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "-A")

    def commit(self, message, files, author="author"):
        self.write(files)
        self.git("commit", "-q", "--allow-empty", "-m", message, author=author)
        return self.git("rev-parse", "HEAD")
