"""Runs one benchmark in a process of its own, and keeps its result for the next run."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from patchexplainer.model.data.contents import write_whole

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Part:
    name: str
    module: str
    arguments: tuple[object, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    lacks: str = ""  # why it cannot run here
    depends_on: tuple[str, ...] = ()  # what changes its result, besides the above

    def file(self, cache: Path) -> Path:
        """Other inputs or counts get another file, so that they overwrite nothing."""
        inputs = json.dumps([self.arguments, self.env, self.depends_on], default=str)
        return cache / f"{self.name}-{hashlib.sha256(inputs.encode()).hexdigest()[:8]}.json"


@dataclass(frozen=True)
class Saved:
    result: Any
    when: str  # the day and the commit, as results of different runs stand in one table


def load(part: Part, cache: Path) -> Saved | None:
    file = part.file(cache)
    return Saved(**json.loads(file.read_bytes())) if file.exists() else None


def run(part: Part, cache: Path, *more: str) -> Saved | None:
    """None if it fails. It has then said why, and an earlier result stays in the cache."""
    arguments = [*map(str, part.arguments), *more, "--json"]
    when = f"{date.today()} at {_commit()}"
    done = subprocess.run(
        [sys.executable, "-m", part.module, *arguments],
        env={**os.environ, **part.env},
        stdout=subprocess.PIPE,
    )
    if done.returncode:
        return None
    saved = Saved(json.loads(done.stdout), when)
    cache.mkdir(parents=True, exist_ok=True)
    write_whole(part.file(cache), json.dumps(vars(saved)).encode())
    return saved


def _commit() -> str:
    command = ["git", "-C", ROOT, "describe", "--always", "--dirty"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "no commit"
