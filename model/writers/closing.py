"""The references that end a description, such as `Fixes #12` and `Updates #20`."""

from collections.abc import Iterable

from patchexplainer.model.context.account.blocks import is_unfinished
from patchexplainer.model.context.account.references import (
    Reference,
    closed_by_github,
    issue_of,
    linked_by_github,
    read_references,
)
from patchexplainer.model.context.account.subjects import standing_commits
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.text.body import without_ours
from patchexplainer.model.writers.backports import backport_line

_MOST = 20


def closing_paragraph(context: Context) -> str:
    """A change's reference lines, as Markdown: its source, what it closes, and trailers."""
    messages = list(map(_message, standing_commits(context)))
    body = without_ours(context.words.body)
    linked = linked_by_github(body) | _references(messages, closing=True).keys()
    pointers = _references(messages, closing=False)
    trailers, source = (
        _missing(pointers, linked),
        backport_line(context, linked | pointers.keys(), body),
    )
    return "\n".join(filter(None, [source, closing_line(messages, body), *trailers]))


def closing_line(messages: Iterable[str], body: str) -> str:
    """The closing references of the commit messages that are not live in the body yet."""
    missing = _missing(_references(messages, closing=True), closed_by_github(body))
    return " ".join(f"{text}." for text in missing)


def closing_references(texts: Iterable[str]) -> dict[str, str]:
    """Map each reference that the texts close to the keyword that they use for it."""
    return {each.target: each.keyword for each in _references(texts, closing=True).values()}


def _message(commit: Commit) -> str:
    """A subject that breaks off goes on in the body."""
    gap = "\n" if is_unfinished(commit.subject) else "\n\n"
    return f"{commit.subject}{gap}{commit.body}"


def _references(texts: Iterable[str], *, closing: bool) -> dict[str, Reference]:
    """The first reference to each issue."""
    found: dict[str, Reference] = {}
    for text in texts:
        for reference in read_references(text):
            if bool(reference.keyword) == closing:
                found.setdefault(issue_of(reference.target), reference)
    return found


def _missing(references: dict[str, Reference], present: set[str]) -> list[str]:
    return [each.text for issue, each in references.items() if issue not in present][:_MOST]
