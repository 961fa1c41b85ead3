"""A pull request that is named on the command line, read and edited by the App's own code."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from patchexplainer.bot.cli.login import log_in
from patchexplainer.bot.github.client import FixedToken, GitHub, open_session
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.pull import Pull, plain, read_pull
from patchexplainer.bot.github.revisions import read_revisions
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.bot.store.state import State
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.checkout import pull_remote
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import Snapshot

_Result = TypeVar("_Result")
_NUMBER = r"#?(?P<number>[1-9][0-9]{0,8})"
_NAME = r"/(?P<name>[\w-][\w.-]*/[\w.-]+?)"
_PULL_PATH = re.compile(rf"{_NAME}/pull/{_NUMBER}(?:/.*)?", re.ASCII)
_CLONE_PATH = re.compile(rf"{_NAME}(?:\.git)?/?", re.ASCII)
_ALIASES = {"www.github.com": "github.com", "ssh.github.com": "github.com"}


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    name: str  # owner/name
    number: int


@dataclass(frozen=True, slots=True)
class RemotePull:
    api: str
    token: FixedToken
    pull: Pull
    snapshot: Snapshot

    def edit(self, fields: dict[str, str]) -> list[str]:
        """Write the title, the body or both. Gives those in which it overwrote someone's edit."""
        try:
            return _call(self.api, self.token, lambda github: _edit(github, self.pull, fields))
        except Overtaken:
            raise InputError(f"not applied: {self.pull.ref} changed meanwhile; try again") from None


def fetch_pull(wanted: str, repo: str | Path | None) -> RemotePull:
    address = locate(wanted, repo)
    api, token = log_in(address.host)
    return RemotePull(api, token, *_call(api, token, lambda github: _read(github, address)))


def locate(wanted: str, repo: str | Path | None) -> Address:
    """A number is looked for where the clone at `repo` sends its pull requests."""
    if number := re.fullmatch(_NUMBER, wanted):
        with Repository(repo or ".") as repository:
            host, path = _split(pull_remote(repository))
        if not (host and (clone := _CLONE_PATH.fullmatch(path))):
            raise InputError("this clone has no remote on GitHub; give the pull request's URL")
        return Address(host, clone["name"], int(number["number"]))
    host, path = _split(wanted)
    if not (host and (link := _PULL_PATH.fullmatch(path))):
        raise InputError("--pr takes a number, or a URL such as https://HOST/OWNER/NAME/pull/7")
    return Address(host, link["name"], int(link["number"]))


def _split(url: str) -> tuple[str, str]:
    """The site and the path of a link or a git address. An SSH port is not the site's."""
    if "://" not in url and ":" in url:
        url = "ssh://" + url.replace(":/", ":", 1).replace(":", "/", 1)
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return "", ""
    has_port = parts.scheme in ("http", "https") and port not in (None, 443)
    return f"{host}:{port}" if has_port else _ALIASES.get(host, host), parts.path


def _call(api: str, token: FixedToken, work: Callable[[GitHub], Awaitable[_Result]]) -> _Result:
    async def connected() -> _Result:
        async with open_session() as session:
            return await work(GitHub(session, api, token))

    return asyncio.run(connected())


async def _read(github: GitHub, address: Address) -> tuple[Pull, Snapshot]:
    try:
        found = await github.get(f"/repos/{address.name}")
        ref = PullRef(found["id"], found["node_id"], found["full_name"], address.number)
        pull = await read_pull(github, ref)
    except Refused as error:
        if error.status != 404:
            raise
        named = f"{address.name}#{address.number}"
        raise InputError(f"{named} is no pull request that your login can see") from None
    snapshot = await read_snapshot(github, HistoryCache(), pull)
    if not snapshot.files:
        raise InputError(f"{pull.ref} is empty: it changes no files")
    read = f"{pull.ref} at {pull.head[:10]} ({pull.branch} against {pull.base_branch})"
    return pull, replace(snapshot, range=read)


async def _edit(github: GitHub, pull: Pull, fields: dict[str, str]) -> list[str]:
    visit = Visit(github, pull, State(), lambda: asyncio.sleep(0), nullcontext)
    await visit.edit(fields)
    # GitHub has no conditional write, so only its history shows an edit that came just before ours.
    revisions = await read_revisions(github, pull.ref)
    return [
        write.field
        for write in visit.state.writes
        for each in revisions
        if each.field == write.field
        and each.id not in write.known
        and plain(each.after or "") == plain(write.after)
        and plain(each.before or write.before) != plain(write.before)
    ]
