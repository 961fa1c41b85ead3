"""The first part of `evaluate`: what the App would have said on the last pull requests."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from patchexplainer.bot.cli.evaluate_progress import Pace
from patchexplainer.bot.cli.preview_review import rehearse
from patchexplainer.bot.cli.preview_sources import Listing, Merged, list_in_clone, list_on_github
from patchexplainer.bot.github.client import open_session
from patchexplainer.bot.github.errors import GitHubError, RateLimited
from patchexplainer.bot.logs import log
from patchexplainer.bot.pulls.explain import options_of
from patchexplainer.bot.pulls.options import Options, located
from patchexplainer.bot.store.state import STATE, State
from patchexplainer.model.context.secrets import redact
from patchexplainer.model.data.contents import write_whole
from patchexplainer.model.errors import InputError, PatchExplainerError
from patchexplainer.model.evaluation.preview import Preview, Previewed, tally
from patchexplainer.model.evaluation.replay import Writer
from patchexplainer.model.git.repository import Repository

STATES = "reviews"  # the folder from which a later run resumes
_AT_ONCE = 4
_NOT_SHOWN = ("fill_empty_body", "labels")  # they act on the pull request itself
_AS_MERGED = (
    "Each is judged as it was merged, under its final title. Reviewers may have improved its text "
    "by then, so on newly opened ones the bot may speak more often."
)
_NO_BODIES = (
    "No description was checked, and a review that depends on one is counted apart. Ignore rules "
    "could not see labels, logins or most branch names, and the organisation's options are unread."
)


@dataclass(frozen=True, slots=True)
class Request:
    repo: Path
    count: int
    writers: Sequence[Writer]
    folder: Path
    options: str | None = None  # to try in place of the repository's file
    github: bool = True
    restart: bool = False


@dataclass(frozen=True, slots=True)
class _Done:
    merged: Merged
    previewed: Previewed


def preview(request: Request, pace: Pace) -> Preview:
    states = request.folder / STATES
    if request.restart:
        for file in states.glob("*.state"):
            file.unlink()
    states.mkdir(exist_ok=True)
    # The App would log a mistake in the options for each pull request. The notes tell it once.
    log.disabled = True
    try:
        with Repository(request.repo) as repository:
            return asyncio.run(_preview(request, repository, pace))
    finally:
        log.disabled = False


async def _preview(request: Request, repository: Repository, pace: Pace) -> Preview:
    why_not = "--no-github was given"
    if request.github:
        async with open_session() as session:
            try:
                listing = await list_on_github(session, repository, request.count)
            except PatchExplainerError as error:
                why_not = str(error)
            else:
                done, failures = await _go_through(listing, request, pace)
                if done:
                    return _sum_up(
                        listing,
                        done,
                        ["Titles and descriptions were read from GitHub."],
                        failures,
                        pace,
                    )
                why_not = failures[0]
    listing = list_in_clone(repository, request.count)
    done, failures = await _go_through(listing, request, pace)
    if not done:
        reason = failures[0] if failures else "it has one commit"
        raise InputError(f"no change of {repository.name} can be previewed; {reason}")
    opening = [f"GitHub was not read: {why_not.rstrip('.')}.", *_git_notes(done)]
    return _sum_up(listing, done, opening, failures, pace)


async def _go_through(
    listing: Listing, request: Request, pace: Pace
) -> tuple[list[_Done], list[str]]:
    """Those that could be read, and why each other could not."""
    done: list[_Done] = []
    failures: list[str] = []
    with pace.running("Previewing", len(listing.pulls)):
        for start in range(0, len(listing.pulls), _AT_ONCE):
            batch = listing.pulls[start : start + _AT_ONCE]
            work = (_one(each, listing.read_from, request) for each in batch)
            results = await asyncio.gather(*work, return_exceptions=True)
            for result in results:
                if isinstance(result, _Done):
                    done.append(result)
                elif isinstance(result, GitHubError | InputError):
                    failures.append(str(result))
                else:
                    raise result
            is_down = all(isinstance(each, GitHubError) for each in results)
            is_limited = any(isinstance(each, RateLimited) for each in results)
            if is_down or is_limited or not pace.advance(len(batch)):
                break
    return done, failures


async def _one(read: Callable[[], Awaitable[Merged]], source: str, request: Request) -> _Done:
    merged = await read()
    if request.options is not None:
        merged = replace(merged, pull=replace(merged.pull, options=request.options))
    pull = merged.pull
    name = f"{source}-{pull.ref.number}-{pull.head[:12]}"
    files = [request.folder / STATES / f"{w.digest}-{name}.state" for w in request.writers]
    states = list(map(_saved_state, files))
    suggesters = (writer.suggester for writer in request.writers)
    verdicts = await rehearse(merged, list(zip(suggesters, states, strict=True)))
    for file, state in zip(files, states, strict=True):
        write_whole(file, STATE.dump_json(state))
    previewed = Previewed(
        number=pull.ref.number or None,
        commit=pull.head,
        url=pull.url if pull.url.startswith(("https://", "http://")) else "",
        title=redact(pull.title),
        body=redact(pull.body) if merged.message is None else None,
        message=merged.message or "",
        verdicts=tuple(verdicts),
    )
    return _Done(merged, previewed)


def _saved_state(file: Path) -> State:
    try:
        return STATE.validate_json(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return State()


def _git_notes(done: Sequence[_Done]) -> list[str]:
    notes = [_NO_BODIES]
    if not all(each.previewed.number for each in done):
        notes.append("Hardly any commit names a pull request, so each commit stands for one.")
    if squashed := sum(each.merged.lacks_commits for each in done):
        notes.append(
            f"For {squashed}, the merged message stands in for commits that the clone lacks. "
            "Fetch them with: git fetch origin '+refs/pull/*/head:refs/pull/*/head'"
        )
    return notes


def _sum_up(
    listing: Listing,
    done: Sequence[_Done],
    opening: Sequence[str],
    failures: Sequence[str],
    pace: Pace,
) -> Preview:
    notes = [*opening, _AS_MERGED, *_options_notes(done[0].merged), *pace.notes]
    if failures:
        unread = len(failures) if pace.notes else len(listing.pulls) - len(done)
        notes.append(f"Left out {unread} that could not be read: {failures[0]}")
    pulls = tuple(each.previewed for each in done)
    by_writer = zip(*(pull.verdicts for pull in pulls), strict=True)
    return Preview(listing.read_from, tuple(map(tally, by_writer)), tuple(notes), pulls)


def _options_notes(merged: Merged) -> list[str]:
    options, mistakes = options_of(merged.pull)
    if mistakes:
        return [f"The options need mending: {'; '.join(map(located, mistakes))}."]
    changed = [name for name, default in Options() if getattr(options, name) != default]
    if not changed:
        return ["The options are the defaults; --options FILE tries others."]
    unshown = [name for name in changed if name in _NOT_SHOWN]
    return [
        f"These options differ from the defaults: {', '.join(changed)}.",
        *(f"The preview does not show what {name} would do." for name in unshown),
    ]
