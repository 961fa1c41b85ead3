"""Descriptions of real commits, and what GitHub would make of a piece of Markdown."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from patchexplainer.model.context.build import build_context
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.records import Commit, Words
from patchexplainer.model.writers.builtin.description.compose import describe

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LIVE = re.compile(r"(?<!\w)@\w|\w@\w|#\d|GH-\d|://|www\.", re.IGNORECASE)
_PLAIN_BLOCKS = re.compile(
    r"(paragraph|bullet_list|list_item|blockquote)_(open|close)|inline|fence"
)


def described(repo, before, after, title="Change things", messages=(), **words):
    """Commit `before`, then `after`, and describe the second as having these commit messages."""
    repo.commit("Start", {"README": "start\n", **before})
    repo.commit("wip", after)
    with Repository(repo.path) as repository:
        snapshot = read_change(repository, "HEAD")
    commits = tuple(Commit(*message.split("\n\n", 1)) for message in messages)
    return describe(build_context(replace(snapshot, words=Words(commits, **words))), title)


def rendered(markdown):
    """The text outside code, the HTML blocks, and every other kind of markup that was found."""
    text, html, markup = [], [], set()
    for block in MARKDOWN.parse(markdown):
        if block.type == "html_block":
            html.append(block.content.strip())
        elif not _PLAIN_BLOCKS.fullmatch(block.type):
            markup.add(block.type)
        for token in block.children or ():
            if token.type == "text":
                text.append(token.content)
            elif token.type != "code_inline":
                markup.add(token.type)
    return "\n".join(text), html, markup
