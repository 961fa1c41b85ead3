"""Edits in, English out."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchexplainer.model.records import Edit, EditKind
from patchexplainer.model.writers.builtin.description.points import gather
from patchexplainer.model.writers.builtin.description.wording import can_tell, tell
from tests.descriptions import LIVE, rendered


def edit(kind, action, name="", what="", owner="", path="net.py", **fields):
    return Edit(kind, action, path, name, what, owner, **fields)


def told(*edits):
    return tell(filter(can_tell, gather(edits)))


@pytest.mark.parametrize(
    ("one", "text"),
    [
        (
            edit("definition", "added", "close", "method", "Pool", note="Frees every socket."),
            "Adds the method `close` to `Pool`, which frees every socket.",
        ),
        (
            edit("definition", "added", "Size", "function", note="Size counts the queued bytes."),
            "Adds the function `Size` to `net.py`, which counts the queued bytes.",
        ),
        (
            edit("definition", "renamed", "fetch", "function", old="get"),
            "Renames the function `get` to `fetch` in `net.py`.",
        ),
        (
            edit("definition", "changed", "get", "function", new="deprecated"),
            "Marks the function `get` in `net.py` as `deprecated`.",
        ),
        (
            edit("parameter", "added", "retries", owner="fetch", new="0"),
            "Adds the parameter `retries` (default `0`) to `fetch`.",
        ),
        (
            edit("parameter", "changed", "wait", "default", "fetch", old="1", new="5"),
            "Changes the default of `wait` in `fetch` from `1` to `5`.",
        ),
        (
            edit("guard", "added", "", "raises", "fetch", new="ValueError", condition="wait < 0"),
            "`fetch` now raises `ValueError` when `wait < 0`.",
        ),
        (
            edit("guard", "removed", "", "returns", "fetch", condition="offline"),
            "`fetch` no longer returns early when `offline`.",
        ),
        (
            edit("condition", "changed", "", "narrowed", "fetch", old="ready", condition="open"),
            "The check `ready` in `fetch` now also requires `open`.",
        ),
        (
            edit("argument", "changed", "connect", owner="fetch", old="80", new="443"),
            "`fetch` now passes `443` to `connect` instead of `80`.",
        ),
        (
            edit("value", "changed", "KEY", old="[REDACTED]", new="[REDACTED]"),
            "Changes the value of `KEY` in `net.py`.",
        ),
        (
            edit("setting", "added", "server.workers", "setting", path="app.yml", new="4"),
            "Adds the setting `server.workers: 4` to `app.yml`.",
        ),
        (
            edit("schema", "removed", "nickname", "column", "users", path="2.sql"),
            "Removes the column `nickname` from `users`.",
        ),
        (
            edit("dependency", "changed", "httpx", "dependency", old="0.26", new="0.27"),
            "Updates `httpx` from `0.26` to `0.27`.",
        ),
        (
            edit("text", "changed", "", "text", "Mail", "guide.md", old="recieve", new="receive"),
            "Replaces “recieve” with “receive” in `guide.md`.",
        ),
        (
            edit("file", "renamed", path="new/a.py", old="old/a.py"),
            "Moves `old/a.py` to `new/a.py`.",
        ),
    ],
)
def test_one_edit_is_one_sentence(one, text):
    assert told(one) == [text]


def test_things_of_a_kind_are_listed_and_one_edit_in_several_places_is_told_once():
    methods = [
        edit("definition", "added", name, "method", owner)
        for owner in ("Pool", "Cache")
        for name in ("open", "close")
    ]
    assert told(*methods) == ["Adds the methods `open` and `close` to `Pool` and `Cache`."]


def test_what_one_function_does_is_one_sentence():
    assert told(
        edit("call", "added", "flush", owner="stop", new="flush()"),
        edit("value", "added", "done", owner="stop", new="True"),
        edit("call", "removed", "sleep", owner="stop", old="sleep(1)"),
    ) == ["`stop` now calls `flush()` and sets `done` to `True`, and no longer calls `sleep(1)`."]


def test_namesakes_in_two_files_are_not_one_place():
    calls = [edit("call", "added", n, owner="run", path=f"{n}.py", new=f"{n}()") for n in "ab"]
    assert told(*calls) == ["`run` now calls `a()`.", "`run` now calls `b()`."]


def test_a_note_is_not_given_to_places_that_lack_it():
    note = "Scans would clash with loading."
    guards = [
        edit("guard", "added", "", "returns", owner, condition="busy", note=own)
        for owner, own in (("load", note), ("save", ""))
    ]
    assert told(*guards) == ["The code in `load` and `save` now returns early when `busy`."]


HOSTILE = st.sampled_from(
    ["", "x", "@admin", "fixes #1", "`", "``a`", "<b>", "[a](http://b.c)", "a\n# b", "*a* www.a.b"]
)


@given(
    st.sampled_from(get_args(EditKind)),
    st.sampled_from(["added", "removed"]),
    st.lists(HOSTILE, min_size=7, max_size=7),
)
def test_any_edit_is_only_text(kind, action, texts):
    fields = dict(zip(("name", "owner", "old", "new", "condition", "note"), texts, strict=False))
    anchor = edit("value", "changed", "limit", path="other.py", old="1", new="2")
    passages = told(anchor, Edit(kind, action, f"a/{texts[6]}", **fields))
    assert passages[0].startswith("Changes `limit`")
    text, html, markup = rendered("\n\n".join(passages))
    assert (LIVE.findall(text), html, markup) == ([], [], set())
