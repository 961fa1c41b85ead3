"""A local git repository, read through plumbing commands that the user's settings cannot bend."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from patchexplainer.model.errors import InputError
from patchexplainer.model.git import process
from patchexplainer.model.git.process import GitError, Pipe
from patchexplainer.model.git.remote import repository_name
from patchexplainer.model.git.timeline import Timeline

# Read as bare, git sees no checked-out .gitattributes, so one commit always gives one diff.
_SETTINGS = (
    "core.bare=true",
    f"core.attributesFile={os.devnull}",
    "core.bigFileThreshold=512m",
    "core.fsmonitor=false",
    "core.quotePath=true",
    "diff.indentHeuristic=true",
    "diff.suppressBlankEmpty=false",
)
_PULL_REF = re.compile(r"(?:refs/)?((?:pull|merge-requests)/\d+/head)")
_TREE_ENTRY = rb"(\d+) ([^\0]+)\0(.{%d})"


@dataclass(frozen=True, slots=True)
class TreeEntry:
    name: str
    id: str
    is_folder: bool
    is_file: bool


class Repository:
    """Keeps a few git processes open, so use it as a context manager, from one thread."""

    def __init__(self, path: str | Path = ".", variables: Mapping[str, str] | None = None) -> None:
        """`variables` go into git's environment."""
        self.path = Path(path)
        self._env = process.environment()
        self._pipes: dict[tuple[str, ...], Pipe] = {}
        bare, shallow, self._hash, git_dir = self._locate()
        self.git_dir, self.is_bare, self.is_shallow = (
            Path(git_dir),
            bare == "true",
            shallow == "true",
        )
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        self._prefix = ["-C", str(self.git_dir), "--git-dir=.", "--bare", *settings]
        # During `git commit -a`, a hook's staged change is in a temporary index.
        index = Path(os.environ.get("GIT_INDEX_FILE", "/")).resolve()
        if index.parent == self.git_dir:
            self._env["GIT_INDEX_FILE"] = str(index)
        self._env.update(variables or {})
        self.timeline = Timeline(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for pipe in self._pipes.values():
            pipe.close()

    @cached_property
    def name(self) -> str:
        """`owner/name` from the origin's address, or else the folder's name."""
        if url := self.ask("config", "remote.origin.url"):
            return repository_name(url)
        return repository_name(str(self.git_dir))

    @cached_property
    def in_work_tree(self) -> bool:
        return self.run_in_work_tree("rev-parse", "--is-inside-work-tree").strip() == b"true"

    @cached_property
    def empty_tree(self) -> str:
        return self.ask("hash-object", "-t", "tree", "--stdin")

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """The output of one git command. A failure raises an InputError."""
        return process.run([*self._prefix, *arguments], self._env, stdin)

    def run_in_work_tree(self, *arguments: str) -> bytes:
        """As `run`, for the few commands that look at the checked-out files."""
        return process.run_in(self.path, arguments, self._env)

    def ask(self, *arguments: str) -> str:
        """The output of a command that fails when there is no answer, or nothing."""
        try:
            return os.fsdecode(self.run(*arguments)).strip()
        except GitError:
            return ""

    def pipe(self, *arguments: str) -> Pipe:
        """The open process for these arguments."""
        if arguments not in self._pipes:
            self._pipes[arguments] = self.new_pipe(*arguments)
        return self._pipes[arguments]

    def new_pipe(self, *arguments: str) -> Pipe:
        """A process that the caller closes."""
        return Pipe([*self._prefix, *arguments], self._env)

    def find(self, revision: str) -> str | None:
        """The id of the commit that `revision` names, if it names one."""
        # Sent on standard input, a revision can never be taken for an option.
        if not revision.isprintable() or not 0 < len(revision) < 1000:
            return None
        check = self.pipe("cat-file", "--batch-check")
        (header,) = check.headers([revision])
        if header and header[1] == b"tag":
            (header,) = check.headers([f"{header[0].decode()}^{{commit}}"])
        return header[0].decode() if header and header[1] == b"commit" else None

    def resolve(self, revision: str) -> str:
        if commit := self.find(revision):
            return commit
        if revision == "HEAD":
            raise InputError("the current branch has no commits yet; to describe one, use --staged")
        hint = "; the clone is shallow, so try `git fetch --unshallow`" if self.is_shallow else ""
        if pull := _PULL_REF.fullmatch(revision):
            hint = f"; fetch it with `git fetch origin {pull[1]}:refs/{pull[1]}`"
        raise InputError(f"unknown revision {revision[:100]!r} in {self.path.absolute()}{hint}")

    def sizes(self, ids: Sequence[str]) -> list[int | None]:
        """Each object's size in bytes, or None where it is missing."""
        headers = self.pipe("cat-file", "--batch-check").headers(ids)
        return [int(header[2]) if header else None for header in headers]

    def read(self, name: str, limit: int, kind: str = "blob") -> bytes | None:
        """An object's content; None if it is missing, of another kind, or over `limit` bytes."""
        if not name.isprintable():
            return None
        pipe = self.pipe("cat-file", "--batch")
        stream = pipe.send(f"{name}\n".encode())
        header = stream.readline().split()
        if header and not header[-1].isdigit():
            return None
        if not header or int(header[2]) > limit:
            pipe.close()
            return None
        content = stream.read(int(header[2]) + 1)[:-1]
        return content if header[1].decode() == kind else None

    def text(self, name: str, limit: int) -> str | None:
        content = self.read(name, limit)
        return None if content is None else content.decode(errors="replace")

    def tree(self, name: str) -> list[TreeEntry]:
        content = self.read(name, 50_000_000, "tree") or b""
        pattern = _TREE_ENTRY % (32 if self._hash == "sha256" else 20)
        return [
            TreeEntry(entry.decode(errors="replace"), id.hex(), mode == b"40000", mode[:2] == b"10")
            for mode, entry, id in re.findall(pattern, content, re.DOTALL)
        ]

    def is_cut_off(self, commit: str) -> bool:
        """Whether a commit that shows no parent has one that a shallow clone left behind."""
        header = (self.read(commit, 50_000_000, "commit") or b"").partition(b"\n\n")[0]
        return self.is_shallow and b"\nparent " in header

    def _locate(self) -> list[str]:
        if not os.path.isdir(self.path):
            raise InputError(f"{self.path} is not a folder; give the path of a git repository")
        questions = [
            "--is-bare-repository",
            "--is-shallow-repository",
            "--show-object-format",
            "--absolute-git-dir",
        ]
        try:
            output = process.run(["-C", str(self.path), "rev-parse", *questions], self._env)
        except GitError as error:
            if "not a git repository" in str(error):
                raise InputError(f"{self.path.absolute()} is not a git repository") from error
            raise
        return os.fsdecode(output).removesuffix("\n").split("\n", len(questions) - 1)
