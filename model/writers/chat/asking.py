"""Puts one change to a chat model: in one request, or part by part if it is too long."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from patchexplainer.model.backends.chat import (
    ChatError,
    ChatModel,
    Request,
    TooLongError,
    estimate_tokens,
    reply_tokens,
)
from patchexplainer.model.context.secrets.quoting import without_possible_keys
from patchexplainer.model.records import Context, Preferences
from patchexplainer.model.writers.chat import prompt
from patchexplainer.model.writers.chat.diff import Parts, split_diff

# A draft is a title from a model that cannot follow a long diff, and so reads only its start.
Task = Literal["both", "title", "draft"]

SIDE_BY_SIDE = 4
_DRAFT_WINDOW = 2_500
_SHRINKS = 4
_LEAST_ROOM = 200  # tokens of diff in a request
_MOST_BACKGROUND = 40_000  # characters


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    parts: int
    left_out: tuple[str, ...]


def ask(model: ChatModel, context: Context, preferences: Preferences, task: Task) -> Answer:
    context = without_possible_keys(context)  # what may not be quoted need not be sent
    for _ in range(_SHRINKS):
        with suppress(TooLongError):
            return _ask(model, context, preferences, task)
    return _ask(model, context, preferences, task)


def _ask(model: ChatModel, context: Context, preferences: Preferences, task: Task) -> Answer:
    window = min(model.window(), _DRAFT_WINDOW) if task == "draft" else model.window()
    describe = task == "both"
    rules = prompt.instructions(context, preferences, describe=describe)
    room = window - reply_tokens(window) - estimate_tokens(rules)
    # As many characters as there are tokens: a third of the room, or more in other scripts.
    background = prompt.background(context, min(room, _MOST_BACKGROUND), describe=describe)
    room -= estimate_tokens(background)
    if room < _LEAST_ROOM:
        raise ChatError(f"the model's window of {window:,} tokens is too small")
    parts = split_diff(context.files, room)
    if task == "draft":
        parts = Parts(parts.texts[:1], ())
    if len(parts.texts) > 1:
        notes = _notes(model, parts.texts, room // len(parts.texts))
        change = prompt.section("notes_on_each_part_of_the_diff", "\n\n".join(notes))
    else:
        change = prompt.section("diff", "".join(parts.texts))
    unseen = prompt.section("not_shown", "\n".join((*context.left_out, *parts.left_out))[:600])
    text = model.ask(Request(rules, background + change + unseen))
    return Answer(text, len(parts.texts), parts.left_out)


def _notes(model: ChatModel, parts: tuple[str, ...], tokens: int) -> list[str]:
    """The model's account of each part, in at most so many tokens."""
    requests = [prompt.part_request(part, min(tokens // 3, 200)) for part in parts]
    # The first goes alone: if the window is still too small, only one request is lost.
    notes = [model.ask(requests[0])]
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        notes += pool.map(model.ask, requests[1:])
    return [note.encode()[: 3 * tokens].decode(errors="ignore") for note in notes]
