import re

import pytest

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.pulls.comment import render, render_note
from patchexplainer.model.records import Description, Suggestion
from tests.descriptions import rendered


def suggestion(source="words", text="Why.\n\n- What.\n\nFixes #4.", **details):
    description = Description(text, based_on=("commit messages",), **details)
    return Suggestion("fix: wait", source, description, ("14 titles",), ("2 large files",))


@pytest.mark.parametrize(
    ("title", "description", "commands"),
    [
        (True, True, ["apply", "apply title", "apply description"]),
        (True, False, ["apply title"]),
        (False, True, ["apply description"]),
        (False, False, []),
    ],
)
def test_parts_are_independent_and_only_their_commands_are_offered(title, description, commands):
    comment = render(suggestion(), title=title, description=description)
    assert comment.startswith(MARKER)
    assert ("```\nfix: wait\n```" in comment) is title
    assert ("> Why.\n>\n> - What.\n>\n> Fixes `#4`." in comment) is description
    assert ("commit messages" in comment) is description
    assert re.findall("`/explain (.*?)`", comment) == commands


def test_commands_can_be_left_out():
    assert "/explain" not in render(suggestion(), title=True, description=True, commands=False)


def test_sources_and_gaps_are_listed():
    comment = render(suggestion(), title=True, description=True)
    assert "- 14 titles\n- commit messages\n- Left out: 2 large files\n" in comment


@pytest.mark.parametrize("source", ["words", "diff", "facts"])
def test_a_title_from_the_diff_alone_says_so(source):
    comment = render(suggestion(source), title=True, description=False)
    assert ("from the diff alone" in comment) is (source == "diff")


@pytest.mark.parametrize("lacks_reason", [True, False])
def test_a_missing_reason_is_asked_for_outside_the_quote(lacks_reason):
    comment = render(suggestion(lacks_reason=lacks_reason), title=False, description=True)
    assert ("\nWhy is this change needed?" in comment) is lacks_reason


@pytest.mark.parametrize("piece", ["word ", "@a ", "* \n", "`", "<!--", "😀"])
def test_the_comment_fits_githubs_limit(piece):
    huge = piece * 70_000
    phrases = tuple(f"{n} {huge[:2000]}" for n in range(500))
    offered = Suggestion(huge, "diff", Description(huge, based_on=phrases), phrases, phrases)
    assert len(render(offered, title=True, description=True)) < 65_536


def test_a_note_is_one_visible_line():
    text, html, markup = rendered(render_note("Unknown key\n# titel"))
    assert (text, html, markup) == ("Unknown key # titel", [MARKER], set())


@pytest.mark.parametrize("text", ["**Breaking:** Drops `a`.", "**Breaking:**\n\n- Drops `a`."])
def test_a_bold_lead_stays_bold(text):
    assert "\n> **Breaking:**" in render(suggestion(text=text), title=False, description=True)
