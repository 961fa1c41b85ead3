"""Suggest or apply the repository's own labels on one pull request."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from cachetools import TTLCache

from patchexplainer.bot.github.errors import GitHubError, RateLimited, Refused
from patchexplainer.bot.github.labels import (
    LabelHistory,
    read_automation,
    read_existing,
    read_label_history,
    read_standing,
)
from patchexplainer.bot.github.pull import repository_path
from patchexplainer.bot.logs import log, summarise
from patchexplainer.bot.pulls import policy
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.model.context.style.label_uses import may_apply
from patchexplainer.model.context.style.labels import HISTORY, Guess, guess_labels, traits_of
from patchexplainer.model.text import safe


class LabelCache:
    """One installation's histories, by repository."""

    def __init__(self) -> None:
        self.histories: TTLCache[str, LabelHistory] = TTLCache(
            maxsize=10 * HISTORY, ttl=6 * 3600, getsizeof=lambda each: len(each.merged) + 1
        )
        self.failed: TTLCache[str, bool] = TTLCache(maxsize=1000, ttl=600)
        self.reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True, slots=True)
class Labelling:
    suggested: tuple[Guess, ...] = ()
    applied: tuple[str, ...] = ()  # by us, now or earlier, and still there

    @property
    def worth_a_review(self) -> bool:
        """GitHub itself shows who added a label."""
        return bool(self.suggested)

    @property
    def line(self) -> str:
        """Markdown, or nothing. The names are in code spans, and all else is our own words."""
        records = (
            f"{safe.code(each.label)} (right on {each.right} of {each.tried} past pull requests)"
            for each in self.suggested
        )
        parts = (
            self.applied and f"**Added labels:** {', '.join(map(safe.code, self.applied))}.",
            self.suggested and f"**Suggested labels:** {', '.join(records)}.",
        )
        return " ".join(part for part in parts if part)


async def offer_labels(visit: Visit, cache: LabelCache, options: Options) -> Labelling:
    """Work out the labels and, with `labels: apply`, add those that may be added.

    Call it once a job, after the commands and before the review is composed, with one `LabelCache`
    for each installation. Where labels are off or the bot is silent, it sends no request.

    Nothing is stored: what we added and what was removed are read from GitHub's timeline. The
    review shows the result's `line` as a paragraph of its own, and `worth_a_review` says whether
    that alone is reason to post one:

        **Added labels:** `ui`. **Suggested labels:** `bug` (right on 41 of 44 past pull requests).

    A failure is logged and gives an empty result. Only `RateLimited` and `Overtaken` are raised,
    for the job to be put off as usual; after the first, the next try does without labels.
    """
    pull = visit.pull
    is_silent = policy.reason_for_silence(pull, options, visit.state) or not pull.writable
    if options.labels == "off" or is_silent or pull.ref.node in cache.failed:
        return Labelling()
    try:
        return await _label(visit, await _history(visit, cache), options)
    except RateLimited:
        cache.failed[pull.ref.node] = True
        raise
    except (GitHubError, TimeoutError, LookupError, TypeError) as error:  # also a partial answer
        log.warning("no labels", extra={"pull": str(pull.ref), "error": summarise(error)})
        if pull.ref.node not in cache.histories:
            cache.failed[pull.ref.node] = True  # or each review would wait for the same failure
        return Labelling()


async def _history(visit: Visit, cache: LabelCache) -> LabelHistory:
    ref = visit.pull.ref
    async with cache.reading.setdefault(ref.node, asyncio.Lock()):
        history = cache.histories.get(ref.node)
        if history is None and ref.node not in cache.failed:
            history = cache.histories[ref.node] = await read_label_history(visit.github, ref)
    return history or LabelHistory()


async def _label(visit: Visit, history: LabelHistory, options: Options) -> Labelling:
    github, pull = visit.github, visit.pull
    if not any(each.labels for each in history.merged):
        return Labelling()
    standing = await read_standing(github, pull.ref, history.login)
    applied = tuple(name for name in standing.ours if name in standing.present)
    if not (standing.is_whole and standing.paths):
        return Labelling(applied=applied)
    # One of `ignore.labels` would lift our own check.
    ignored = {name.lower() for name in options.ignore.labels}
    lifting = {name for each in history.merged for name in each.labels if name.lower() in ignored}
    traits, barred = traits_of(pull.title, standing.paths), standing.removed | lifting
    guesses = await asyncio.to_thread(
        guess_labels, history.merged, traits, standing.present | pull.labels, barred
    )
    if guesses:
        existing = await read_existing(github, pull.ref, [each.label for each in guesses])
        guesses = [each for each in guesses if each.label in existing]
    # Only once, so that editing the title cannot collect labels; and `/explain`, which any author
    # may say, does not bring them to a pull request that the options leave out.
    is_first = not standing.ours and not policy.reason_to_skip(pull, options)
    if guesses and options.labels == "apply" and is_first:
        applied = await _apply(visit, history, guesses)
    return Labelling(tuple(each for each in guesses if each.label not in applied), applied)


async def _apply(visit: Visit, history: LabelHistory, guesses: Sequence[Guess]) -> tuple[str, ...]:
    github, pull = visit.github, visit.pull
    uses = [each.uses for each in history.merged]
    automation = await read_automation(github, pull.ref)
    names = tuple(each.label for each in guesses if may_apply(each.label, uses, automation))
    if not names:
        return ()
    path = f"{repository_path(pull.ref)}/issues/{pull.ref.number}/labels"
    async with visit.turn():
        await visit.reread()
        if visit.pull != pull:
            raise Overtaken
        try:
            answer = await github.send("POST", path, {"labels": names})
        except Refused as error:  # they are suggested instead
            log.warning("labels refused", extra={"pull": str(pull.ref), "error": summarise(error)})
            return ()
    names = tuple(label["name"] for label in answer if label["name"] in names)
    visit.pull = replace(visit.pull, labels=pull.labels.union(names))
    return names
