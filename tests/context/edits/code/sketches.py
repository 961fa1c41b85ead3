"""Changes to one function, drawn as diffs, and the edits that are read from them."""

from dataclasses import replace
from textwrap import dedent

from patchexplainer.model.records import Edit
from tests.changes import context_of, sketched

_FUNCTIONS = {
    "py": ("def fetch(n):", ""),
    "rb": ("def fetch(n)", "end"),
    "go": ("package a; func fetch(n int) {", "}"),
    "rs": ("fn fetch(n: i8) {", "}"),
    "js": ("function fetch(n) {", "}"),
    "ts": ("const fetch = (n: number) => {", "}"),
    "tsx": ("function fetch(n: number) {", "}"),
    "php": ("<?php function fetch($n) {", "}"),
    "c": ("void fetch(int n) {", "}"),
    "cpp": ("void fetch(int n) {", "}"),
    "java": ("void fetch(int n) {", "}"),
    "cs": ("void fetch(int n) {", "}"),
    "kt": ("fun fetch(n: Int) {", "}"),
    "swift": ("func fetch(n: Int) {", "}"),
    "scala": ("def fetch(n: Int) = {", "}"),
    "dart": ("void fetch(int n) {", "}"),
}


def in_fetch(suffix, sketch):
    """A change to the body of a function `fetch`, which starts on the file's second line."""
    opening, closing = _FUNCTIONS[suffix]
    body = [f"{line[:2]}    {line[2:]}" for line in dedent(sketch).strip("\n").split("\n")]
    return sketched(f"a.{suffix}", "\n".join([f". {opening}", *body, f". {closing}"]))


def edits_of(file):
    """In the order of the file."""
    return sorted(context_of(file).edits, key=lambda edit: edit.new_lines or edit.old_lines)


def told(file):
    """What each edit says, without its place in the file."""
    unsaid = {"path": "", "public": False, "old_lines": (), "new_lines": (), "size": 0, "weight": 0}
    return [replace(each, **unsaid) for each in edits_of(file)]


def edit(kind, action, owner="fetch", **fields):
    return Edit(kind, action, "", owner=owner, **fields)
