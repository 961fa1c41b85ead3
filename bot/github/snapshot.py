"""A pull request as a Snapshot, in four requests for up to 300 files, and ten more for commits."""

import asyncio
import re
from dataclasses import replace
from typing import Any

from patchexplainer.bot.github.blobs import Blobs
from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.commits import size_selection, with_files, with_sizes
from patchexplainer.bot.github.comparison import Comparison, compare
from patchexplainer.bot.github.errors import Unavailable
from patchexplainer.bot.github.files import Sides, listed_files, rebuild, to_rebuild
from patchexplainer.bot.github.history import HistoryCache, read_past
from patchexplainer.bot.github.lint_settings import lint_selection, lint_settings
from patchexplainer.bot.github.pull import Pull
from patchexplainer.model.context.diff.mail import read_message
from patchexplainer.model.context.needs import content_paths, history_paths
from patchexplainer.model.records import BaseFile, FileChange, Issue, Snapshot, Words
from patchexplainer.model.text.body import without_ours
from patchexplainer.model.writers.closing import closing_references

LISTED_FILES = 3_000
_OWN_ISSUE = re.compile(r"(?:#|GH-)([1-9]\d{0,8})", re.IGNORECASE)


async def read_snapshot(github: GitHub, cache: HistoryCache, pull: Pull) -> Snapshot:
    compared = await compare(github, pull)
    files = await asyncio.to_thread(listed_files, compared.files)
    words = _words(pull, compared.commits)
    if not files:
        return Snapshot((), words)
    # Without a merge base there is no old version of any file, and the listed patches must do.
    sides = Sides(compared.merge_base, pull.head)
    blobs, unread = Blobs(github, pull.ref.node), to_rebuild(files) if sides.old else []
    names = [f"{pull.base}:.gitattributes", *(name for file in unread for name in sides.of(file))]
    ids = [commit["sha"] for commit in compared.commits]
    words, lint = await _complete(words, ids, blobs, names, pull.base)
    words = replace(words, commits=await with_files(github, pull.ref, words.commits, ids))
    attributes = blobs.text(names[0]) or ""
    files = _merge(files, [await asyncio.to_thread(rebuild, f, sides, blobs) for f in unread])
    if sides.old:
        files = await _with_text(files, attributes, sides, blobs)
    paths = await asyncio.to_thread(history_paths, files, attributes)
    past, no_history = await read_past(github, cache, pull, _author(compared.commits), paths)
    left_out = (*_left_out(files, compared), *no_history)
    return Snapshot(
        tuple(files),
        words,
        past,
        pull.template,
        attributes,
        left_out,
        lint_settings=lint,
        lacks_files=len(files) >= LISTED_FILES,
    )


async def _complete(
    words: Words, ids: list[str], blobs: Blobs, names: list[str], base: str
) -> tuple[Words, tuple[BaseFile, ...]]:
    """The linked issue, the commits' sizes and the lint settings, in the named files' query."""
    linked = f"{_issue_selection(words)} {lint_selection(base)}"
    sizes = size_selection(words.commits, ids)
    try:
        answer = await blobs.read(names, f"{linked} {sizes}".strip())
    except Unavailable:
        if not sizes:
            raise
        # GitHub may never manage to count a huge commit's lines, and we can do without them.
        answer = await blobs.read(names, linked)
    if issue := answer.get("issue"):
        words = replace(words, issue=Issue(issue["number"], issue["title"], issue["body"]))
    return replace(words, commits=with_sizes(words.commits, answer)), lint_settings(answer)


async def _with_text(
    files: list[FileChange], attributes: str, sides: Sides, blobs: Blobs
) -> list[FileChange]:
    wanted = await asyncio.to_thread(content_paths, files, attributes)
    await blobs.read(name for file in wanted for name in sides.of(file))
    read = []
    for file in wanted:
        before, after = map(blobs.text, sides.of(file))
        read.append(replace(file, before=before, after=after))
    return _merge(files, read)


def _merge(files: list[FileChange], newer: list[FileChange]) -> list[FileChange]:
    return list({file.path: file for file in [*files, *newer]}.values())


def _words(pull: Pull, commits: list[Any]) -> Words:
    messages = (read_message(c["commit"]["message"], merge=len(c["parents"]) > 1) for c in commits)
    branch = "" if pull.branch == pull.base_branch else pull.branch  # a fork's default branch
    words = Words(tuple(messages), pull.title, without_ours(pull.body), branch, pull.issue)
    return replace(words, head=pull.branch, base=pull.base_branch)


def _issue_selection(words: Words) -> str:
    """GitHub links no issue that only a commit closes, nor any for a branch but the default."""
    if words.issue:
        return ""
    texts = [words.body, *(f"{commit.subject}\n\n{commit.body}" for commit in words.commits)]
    for reference in closing_references(texts):
        if match := _OWN_ISSUE.fullmatch(reference):
            return f"issue(number: {int(match[1])}) {{ number title body }}"
    return ""


def _author(commits: list[Any]) -> dict[str, Any] | None:
    """Whoever wrote the newest commit, passing over merges, as for a local change."""
    written = [commit for commit in commits if len(commit["parents"]) < 2] or commits
    if not written:
        return None
    account = written[-1]["author"] or {}
    if account.get("node_id") and account.get("type") != "Bot":  # the id must be a User's
        return {"id": account["node_id"]}
    email = (written[-1]["commit"]["author"] or {}).get("email")
    return {"emails": [email]} if email else None


def _left_out(files: list[FileChange], compared: Comparison) -> list[str]:
    phrases = []
    if unread := [file.path for file in files if file.content == "unread"]:
        named = unread[0] if len(unread) == 1 else f"{len(unread):,} files"
        phrases.append(f"the lines of {named} (past GitHub's limits)")
    if len(files) >= LISTED_FILES:
        phrases.append(f"any files after the first {LISTED_FILES:,} (GitHub lists no more)")
    total, listed = compared.total_commits, len(compared.commits)
    if total is None:
        phrases.append(f"the messages of any commits after the first {listed:,}")
    elif total > listed:
        phrases.append(f"the messages of {total - listed:,} of {total:,} commits")
    return phrases
