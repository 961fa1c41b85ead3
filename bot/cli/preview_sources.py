"""Where the preview's pull requests come from: GitHub if it can be read, or else the clone."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Literal
from urllib.parse import urlsplit

import aiohttp

from patchexplainer.bot.cli.login import log_in
from patchexplainer.bot.cli.pull_request import Address, locate
from patchexplainer.bot.github.auth import App
from patchexplainer.bot.github.client import GitHub, web_url
from patchexplainer.bot.github.errors import Refused
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.history import HistoryCache
from patchexplainer.bot.github.merged import newest_merged
from patchexplainer.bot.github.pull import Pull, read_pull
from patchexplainer.bot.github.snapshot import read_snapshot
from patchexplainer.bot.pulls.options import PATHS
from patchexplainer.bot.settings.load import load_settings
from patchexplainer.model.context.style.history import is_bot
from patchexplainer.model.data.cleaning import clean_body
from patchexplainer.model.data.mine import original_commits
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.sources import MIN_CHANGES
from patchexplainer.model.git.base_files import read_base_files
from patchexplainer.model.git.checkout import settled_file
from patchexplainer.model.git.log import Landed, Logged, walk
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_logged, words_of
from patchexplainer.model.records import Commit, Snapshot, Words

_SEARCHED = 10  # commits of the clone, for each pull request that is wanted


@dataclass(frozen=True, slots=True)
class Merged:
    """A merged pull request, and how to read its change."""

    pull: Pull
    read: Callable[[Pull], Awaitable[Snapshot]]
    message: str | None = None  # set where the body is unknown: that of the merging commit
    lacks_commits: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    """Newest first. Each is read when it is called."""

    read_from: Literal["github", "git"]
    pulls: Sequence[Callable[[], Awaitable[Merged]]]


async def list_on_github(
    session: aiohttp.ClientSession, repository: Repository, count: int
) -> Listing:
    """Read as the App reads them. Raises a PatchExplainerError that says why they cannot be."""
    try:
        address = locate("1", repository.path)  # any number leads to the same repository
    except InputError:
        raise InputError("the clone has no remote on GitHub") from None
    github = await _as_app(session, address) or GitHub(session, *log_in(address.host))
    try:
        refs = await newest_merged(github, address.name, count)
    except Refused as error:
        if error.status != 404:
            raise
        raise InputError(f"your login cannot see {address.name}") from None
    if not refs:
        raise InputError(f"{address.name} has no merged pull requests")
    read = partial(read_snapshot, github, HistoryCache())

    async def merged(ref: PullRef) -> Merged:
        return Merged(await read_pull(github, ref), read)

    return Listing("github", [partial(merged, ref) for ref in refs])


def list_in_clone(repository: Repository, count: int) -> Listing:
    """Where hardly any message names a pull request, each commit stands for one."""
    newest = islice(walk(repository, repository.resolve("HEAD")), max(count * _SEARCHED, 100))
    changes = [landed for landed in newest if landed.commit.parents]
    named = [landed for landed in changes if landed.landing.number]
    chosen = named if len(named) >= MIN_CHANGES else changes
    options = settled_file(repository, PATHS)
    return Listing("git", [partial(_from_git, repository, e, options) for e in chosen[:count]])


async def _as_app(session: aiohttp.ClientSession, address: Address) -> GitHub | None:
    """The clone may name any host, so only one that is the App's own site counts."""
    settings = load_settings()
    site = urlsplit(web_url(settings.github_url))
    is_registered = settings.app_id and settings.private_key
    if not is_registered or address.host not in (site.netloc.lower(), site.hostname):
        return None
    app = App(settings, session)
    try:
        return app.installation((await app.github.get(f"/repos/{address.name}/installation"))["id"])
    except Refused as error:
        if error.status != 404:
            raise
        return None  # it is not installed there yet, which is the time for a preview


async def _from_git(repository: Repository, landed: Landed, options: str) -> Merged:
    commit, landing = landed.commit, landed.landing
    originals = original_commits(repository, landed)
    pull = Pull(
        ref=PullRef(0, "", repository.name, landing.number or 0),
        private=True,
        status="MERGED",
        writable=True,
        draft=False,
        title=landing.title,
        body="",
        author=landed.author.name,
        by_bot=is_bot(landed.author.name),
        labels=frozenset(),
        branch=landing.branch,
        head=(originals or [commit])[-1].id,  # so that fetching them makes a saved review stale
        base_branch="",
        options=options,
        template=read_base_files(repository, commit.parents[0])[0],
        base=commit.parents[0],
        issue=None,
        review=None,
    )
    read = partial(_read_landed, repository, landed, originals)
    message = clean_body(landing.body, Words())
    return Merged(pull, read, message, lacks_commits=bool(landing.number and not originals))


async def _read_landed(
    repository: Repository, landed: Landed, originals: list[Logged], pull: Pull
) -> Snapshot:
    words = words_of(repository, originals, pull.branch)
    body = clean_body(landed.landing.body, words, squashed=bool(pull.ref.number))
    commits = words.commits or (Commit(pull.title, body),)
    words = replace(words, commits=commits, title=pull.title)
    return read_logged(repository, landed.commit, landed.author, words)
