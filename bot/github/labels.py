"""Read how a repository labels its pull requests, and where one of them stands."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from patchexplainer.bot.github.blobs import query_repository
from patchexplainer.bot.github.client import GitHub
from patchexplainer.bot.github.errors import Unavailable
from patchexplainer.bot.github.events import PullRef
from patchexplainer.bot.github.pull import nodes, our_login
from patchexplainer.model.context.style.history import is_bot
from patchexplainer.model.context.style.label_uses import LabelUses
from patchexplainer.model.context.style.labels import HISTORY, MOST_PATHS, Labelled, traits_of

PATIENCE_SECONDS = 20.0  # for the whole history; the pages that came by then are used

_PAGE, _SMALL_PAGE = 50, 15
_LABELLING = f"""
  files(first: {MOST_PATHS}) {{ nodes {{ path }} }}
  labels(first: 100) {{ nodes {{ name }} }}
  timelineItems(first: 100, itemTypes: [LABELED_EVENT, UNLABELED_EVENT]) {{
    pageInfo {{ hasNextPage }}
    nodes {{
      __typename
      ... on LabeledEvent {{ createdAt label {{ name }} actor {{ __typename login }} }}
      ... on UnlabeledEvent {{ label {{ name }} }}
    }}
  }}
"""
_MERGED = f"""
pullRequests(
  states: MERGED, first: $size, after: $after, orderBy: {{field: CREATED_AT, direction: DESC}}
) {{
  pageInfo {{ hasNextPage endCursor }}
  nodes {{ title createdAt mergedAt author {{ __typename login }} {_LABELLING} }}
}}
"""
_TEXT = "... on Blob { text }"
_MERGE_BOTS = (
    ".mergify.yml",
    ".mergify/config.yml",
    ".github/mergify.yml",
    ".kodiak.toml",
    ".github/.kodiak.toml",
    ".bulldozer.yml",
    ".policy.yml",
)
_AUTOMATION = " ".join(
    [
        'workflows: object(expression: "HEAD:.github/workflows")',
        f"{{ ... on Tree {{ entries {{ object {{ {_TEXT} }} }} }} }}",
        *(f'b{n}: object(expression: "HEAD:{p}") {{ {_TEXT} }}' for n, p in enumerate(_MERGE_BOTS)),
    ]
)


@dataclass(frozen=True, slots=True)
class LabelHistory:
    merged: tuple[Labelled, ...] = ()  # people's pull requests, oldest first
    login: str = ""  # ours


@dataclass(frozen=True, slots=True)
class Standing:
    """An open pull request's paths and labels."""

    paths: tuple[str, ...]
    present: frozenset[str]
    removed: frozenset[str]  # at any time, by anyone
    ours: tuple[str, ...]  # all that we ever added
    is_whole: bool  # False: it has more label events than were read


async def read_label_history(github: GitHub, ref: PullRef) -> LabelHistory:
    login, found = await our_login(github), []
    after, size, left = None, _PAGE, HISTORY
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while left > 0:
                variables = {"size": ("Int!", min(size, left)), "after": ("String", after)}
                try:
                    data = await query_repository(github, ref.node, _MERGED, variables)
                except Unavailable:
                    if size == _SMALL_PAGE:
                        raise
                    size = _SMALL_PAGE  # GitHub ends a query after ten seconds
                    continue
                page = data["pullRequests"]
                by_people = (pull for pull in nodes(page) if not _is_bot(pull["author"]))
                found += [(pull["mergedAt"], _labelled(pull, login)) for pull in by_people]
                after = page["pageInfo"]["endCursor"]
                left = left - size if page["pageInfo"]["hasNextPage"] else 0
    except (TimeoutError, Unavailable):
        if not found:
            raise
    oldest_first = sorted(found, key=lambda pair: pair[0])
    return LabelHistory(tuple(each for _, each in oldest_first), login)


async def read_standing(github: GitHub, ref: PullRef, login: str) -> Standing:
    selection = f"pullRequest(number: $number) {{ {_LABELLING} }}"
    data = await query_repository(github, ref.node, selection, {"number": ("Int!", ref.number)})
    pull = data["pullRequest"]
    ours = (each for each in _events(pull, "LabeledEvent") if _is_us(each["actor"], login))
    return Standing(
        tuple(_paths(pull)),
        _present(pull),
        _removed(pull),
        tuple(dict.fromkeys(each["label"]["name"] for each in ours)),
        is_whole=not pull["timelineItems"]["pageInfo"]["hasNextPage"],
    )


async def read_existing(github: GitHub, ref: PullRef, names: Sequence[str]) -> set[str]:
    """Those that the repository has now. Adding any other to a pull request would create it."""
    variables = {f"l{place}": ("String!", name) for place, name in enumerate(names)}
    selection = " ".join(f"{alias}: label(name: ${alias}) {{ name }}" for alias in variables)
    found = await query_repository(github, ref.node, selection, variables)
    return {label["name"] for label in found.values() if label}


async def read_automation(github: GitHub, ref: PullRef) -> list[str]:
    """The default branch's workflows and merge bots' settings, where they speak of labels."""
    found = await query_repository(github, ref.node, _AUTOMATION, {})
    workflows = (found.pop("workflows") or {}).get("entries") or ()
    blobs = [*found.values(), *(entry["object"] for entry in workflows)]
    texts = ((blob or {}).get("text") or "" for blob in blobs)
    return [text for text in texts if "label" in text.lower()]


def _labelled(pull: Any, login: str) -> Labelled:
    opened, merged = (datetime.fromisoformat(pull[key]) for key in ("createdAt", "mergedAt"))
    early, late, automated = set(), set(), set()
    for event in _events(pull, "LabeledEvent"):
        name, time = event["label"]["name"], datetime.fromisoformat(event["createdAt"])
        if _is_us(event["actor"], login):
            continue
        if _is_bot(event["actor"]):
            automated.add(name)
        elif time - opened < merged - time:
            early.add(name)
        else:
            late.add(name)
    labels = _present(pull)
    lists = (tuple(sorted(each)) for each in (early, late, automated, _removed(pull) - labels))
    return Labelled(traits_of(pull["title"], _paths(pull)), labels, LabelUses(*lists))


def _paths(pull: Any) -> list[str]:
    return [file["path"] for file in nodes(pull["files"])]


def _present(pull: Any) -> frozenset[str]:
    return frozenset(label["name"] for label in nodes(pull["labels"]))


def _removed(pull: Any) -> frozenset[str]:
    return frozenset(event["label"]["name"] for event in _events(pull, "UnlabeledEvent"))


def _events(pull: Any, kind: str) -> list[Any]:
    return [event for event in nodes(pull["timelineItems"]) if event["__typename"] == kind]


def _is_bot(actor: Any) -> bool:
    return bool(actor) and (actor["__typename"] == "Bot" or is_bot(actor["login"]))


def _is_us(actor: Any, login: str) -> bool:
    return bool(actor) and actor["login"].removesuffix("[bot]") == login
