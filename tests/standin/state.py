"""What the stand-in knows: repositories backed by real git, and their pull requests."""

import itertools
import subprocess
import time
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache

BOT = "patchexplainer[bot]"
_ids = itertools.count(3_000_000_000)  # past 32 bits, as GitHub's are


def stamp(seconds=None):
    moment = datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def user(login):
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"login": login, "id": zlib.crc32(login.encode()), "node_id": f"U_{login}", "type": kind}


def git(path, *args, stdin=None):
    """The output of a git command, or None if it fails."""
    command = ["git", "-C", str(path), "--literal-pathspecs", *args]
    result = subprocess.run(command, input=stdin, capture_output=True)
    return None if result.returncode else result.stdout


fixed_git = lru_cache(maxsize=20_000)(git)  # for commands that name commits by their ids


@dataclass
class Review:
    body: str
    commit: str
    author: str = BOT
    id: int = field(default_factory=lambda: next(_ids))
    edits: int = 0


@dataclass
class Comment:
    body: str
    author: str
    id: int = field(default_factory=lambda: next(_ids))
    created: float = field(default_factory=time.time)
    reactions: list = field(default_factory=list)


@dataclass
class Revision:
    """One change of a pull request's title or body."""

    name: str
    before: str
    after: str
    editor: str | None
    id: int = field(default_factory=lambda: next(_ids))
    time: str = field(default_factory=stamp)


@dataclass
class LabelEvent:
    kind: str  # LabeledEvent or UnlabeledEvent
    name: str
    actor: str | None
    time: float


@dataclass(eq=False)
class Pull:
    project: "Project"
    number: int
    branch: str
    head: str
    base: str
    title: str
    body: str = ""
    author: str | None = "author"  # None: a deleted account
    base_branch: str = "main"
    draft: bool = False
    locked: bool = False
    fork: bool = False
    state: str = "OPEN"
    labels: list = field(default_factory=list)
    label_events: list = field(default_factory=list)
    created: float = field(default_factory=time.time)
    merged: float | None = None  # with `paths`, for a merged one that has no commits here
    paths: list | None = None
    linked: list = field(default_factory=list)  # of (project, issue number)
    reviews: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    before: str = "0" * 40
    merge_commit: str | None = None
    landed: list = field(default_factory=list)  # the commits that merging put on the base
    revisions: list = field(default_factory=list)

    def __setattr__(self, name, value):
        """Assigning a title or body is an edit by the author."""
        if name in ("title", "body") and "revisions" in vars(self):
            self.edit(name, value, self.author)
        else:
            super().__setattr__(name, value)

    def edit(self, name, text, editor):
        if text != getattr(self, name):
            self.revisions.append(Revision(name, getattr(self, name), text, editor))
            vars(self)[name] = text

    @property
    def ours(self):
        return [review for review in self.reviews if review.author == BOT]

    @property
    def check_run(self):
        """The one that counts: the newest on the head."""
        runs = [run for run in self.project.check_runs if run["head_sha"] == self.head]
        return runs[-1] if runs else None

    def move(self, head):
        self.before, self.head = self.head, head
        self.project.repo.git("update-ref", f"refs/pull/{self.number}/head", head)

    def push(self, message, files):
        repo = self.project.repo
        repo.git("checkout", "-q", self.branch)
        head = repo.commit(message, files, author=self.author or "author")
        repo.git("checkout", "-q", self.base_branch)
        self.move(head)

    def label(self, name, actor="maintainer", when=None):
        """As on GitHub, a label that the repository lacks is created."""
        self.project.labels.add(name)
        if name not in self.labels:
            self.labels.append(name)
            self.label_events.append(LabelEvent("LabeledEvent", name, actor, when or time.time()))

    def unlabel(self, name, actor="maintainer"):
        self.labels.remove(name)
        self.label_events.append(LabelEvent("UnlabeledEvent", name, actor, time.time()))

    def comment(self, body, author="author"):
        self.comments.append(Comment(body, author))
        return self.comments[-1]

    def merge(self, how="squash"):
        """Merge as GitHub's three buttons do: squash, merge or rebase."""
        repo, author = self.project.repo, self.author or "author"
        repo.git("checkout", "-q", self.base_branch)
        self.base = repo.git("rev-parse", "HEAD")
        if how == "squash":
            repo.git("merge", "-q", "--squash", self.head)
            repo.git("commit", "-q", "-m", f"{self.title} (#{self.number})", author=author)
        elif how == "merge":
            message = f"Merge pull request #{self.number} from {author}/{self.branch}"
            arguments = ("--no-ff", "-m", message, "-m", self.title, self.head)
            repo.git("merge", "-q", *arguments, author="maintainer")
        else:
            repo.git("cherry-pick", f"{self.base}..{self.head}", author="maintainer")
        self.landed = repo.git("rev-list", f"{self.base}..HEAD").split()
        self.state, self.merge_commit = "MERGED", self.landed[0]


@dataclass(eq=False)
class Project:
    """A repository on the stand-in. `repo` is a `tests.repos.Repo` whose default branch is main."""

    name: str
    repo: object
    installation: int
    private: bool = False
    internal: bool = False  # of a private one: the whole enterprise can see it
    archived: bool = False
    fork: bool = False
    id: int = field(default_factory=lambda: next(_ids) % 2**31)
    pulls: dict = field(default_factory=dict)
    check_runs: list = field(default_factory=list)  # as they were sent
    labels: set = field(default_factory=set)
    issues: dict = field(default_factory=dict)  # number to (title, body)
    permissions: dict = field(default_factory=lambda: {"maintainer": "write"})

    @property
    def owner(self):
        return self.name.split("/")[0]

    @property
    def visibility(self):
        return ("INTERNAL" if self.internal else "PRIVATE") if self.private else "PUBLIC"

    @property
    def path(self):
        return self.repo.path

    def tip(self, branch="main"):
        loose = self.path / ".git/refs/heads" / branch
        return loose.read_text().strip() if loose.exists() else self.repo.git("rev-parse", branch)

    def open(self, title, commits, *, branch=None, author="author", base_branch="main", **details):
        """Open a pull request from `commits`, a list of (message, files), on a new branch."""
        branch = branch or f"change-{len(self.pulls) + 1}"
        self.repo.git("checkout", "-q", "-b", branch, base_branch)
        for message, files in commits:
            self.repo.commit(message, files, author=author or "author")
        self.repo.git("checkout", "-q", "main")
        pull = self.propose(title, branch, author=author, base_branch=base_branch, **details)
        self.repo.git("update-ref", f"refs/pull/{pull.number}/head", pull.head)
        return pull

    def add_merged(self, title, paths, **details):
        """A pull request that was open for a day. It has no commits, so hundreds cost nothing."""
        number = len(self.pulls) + 1
        created = 1_600_000_000 + 3600 * number
        details |= {"state": "MERGED", "paths": paths, "created": created}
        pull = Pull(self, number, "gone", "0" * 40, "0" * 40, title, **details)
        pull.merged = created + 86_400
        self.pulls[number] = pull
        return pull

    def propose(self, title, branch, **details):
        """Open a pull request from a branch that exists."""
        number = len(self.pulls) + 1
        base = self.tip(details.get("base_branch", "main"))
        self.pulls[number] = Pull(self, number, branch, self.tip(branch), base, title, **details)
        return self.pulls[number]
