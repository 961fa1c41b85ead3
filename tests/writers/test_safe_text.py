"""Whatever a diff or message holds is only text in the comment and in the applied body."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.pulls.comment import render
from patchexplainer.model.context.build import build_context
from patchexplainer.model.records import (
    Commit,
    FileChange,
    Hunk,
    Issue,
    Snapshot,
    Suggestion,
    Words,
)
from patchexplainer.model.text.body import (
    END,
    START,
    apply_description,
    is_marker,
    without_ours,
)
from patchexplainer.model.text.safe import code, prose
from patchexplainer.model.writers.builtin.description.compose import describe
from tests.descriptions import LIVE, MARKDOWN, rendered

PIECES = [
    *("@stranger", "@org/team", "&#64;stranger", "&commat;x", "\\@x", "a@example.com", "@", "1"),
    *("#1", "GH-1", "owner/repo#1", "https://example.com/o/r/issues/1", "www.example.com", "#"),
    *("![x](//example.com/i)", "[x](y)", "[x]: y", "<img src=x>", "<b", ">", "</details>", "<"),
    *(MARKER, START, END, "<!--", "-->", "/explain apply", "`", "``", "```", "~~~", "\\", "&"),
    *("*", "**", "_", "__", "~~", "|", "- ", "1. ", "---", "===", "[ ]", "[", "]", "(", ")", "!"),
    *("\n", "\n\n", "\r", "\t", "\x1b[31m", "\x00", "\x07", "\u202e", "\u2028", "\u200b", "“", "”"),
    *(" ", " ", " ", "word", ".", ":", '"', "'", "{}", "fixes #2"),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
CLOSING = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+[\w/:.-]*(?:#|GH-|issues/)\d", re.I
)


def assert_inert(markdown, html=(), markup=()):
    text, found_html, found_markup = rendered(markdown)
    assert not LIVE.search(text)
    assert found_html == list(html)
    assert found_markup <= set(markup)
    assert markdown.count("<!--") == sum(block.startswith("<!--") for block in html)
    assert not CLOSING.search(markdown)
    assert not re.search(r"^[>\s-]*/explain", markdown, re.MULTILINE)
    controls = {char for char in markdown if unicodedata.category(char) in ("Cc", "Cf", "Zl")}
    assert controls <= {"\n", "\u200b"}


@settings(max_examples=400)
@given(hostile)
def test_prose_and_code_are_inert(text):
    assert_inert(prose(text))
    assert_inert(code(text))
    assert [block.type for block in MARKDOWN.parse(prose(text))][:1] in ([], ["paragraph_open"])


@pytest.mark.parametrize(
    "text",
    [
        "Use `a<b>` in max_size (twice), if x < 3 and y > 4; it's 50% faster & costs $5.",
        "Read /etc/hosts on C# and C++ [sic], 2 * 3 times.",
        "한국어와 日本語。",
    ],
)
def test_ordinary_prose_needs_no_escapes(text):
    assert prose(text) == text


def edited(path, before, after):
    old, new = before.split("\n"), after.split("\n")
    hunk = Hunk(1, 1, "", (*(f"-{line}" for line in old), *(f"+{line}" for line in new)))
    return FileChange(path, "modified", hunks=(hunk,), before=before + "\n", after=after + "\n")


def changes(text):
    """Each way by which the text of a diff can reach a description."""
    line = text.replace("\n", " ")
    return [
        edited("a.py", "LIMIT = 1", f"LIMIT = '{line}'"),
        edited("a.py", "go()", f"# Wait here because {line} would fail\nwait()\ngo()"),
        edited("a.py", "go()", f'go()\ndef run():\n    """Start the {line} engine."""'),
        edited("a.py", "# Some words about it here", f"# Some words about {line} here"),
        edited("a.js", "go()", f"if (a.b === {line}) {{\n  return {line}\n}}\ngo()"),
        edited("a.test.js", "", f"it('{line}', () => {{}})"),
        edited("guide.md", "Old.", f"## {line}\n\nThis page now tells you all about {text} too."),
        edited("CHANGELOG.md", "", f"- Stop losing {line} on restart {text}"),
        edited(".github/workflows/a.yml", "", f"- name: {line}\n  run: x"),
        edited(
            "package.json", '{"dependencies": {}}', f'{{"dependencies": {{"{line}": "{line}"}}}}'
        ),
        FileChange(f"new/{text}", "renamed", old_path=f"old {text}"),
    ]


@settings(max_examples=30)
@given(hostile)
def test_nothing_from_a_change_acts_in_the_comment_or_the_applied_body(text):
    said = text.replace("fixes #2", "#2")  # in a commit message that one is the author's to make
    words = Words(
        commits=(Commit(f"Keep {said}", f"{said} broke loading because {said} was lost {said}"),),
        issue=Issue(1, f"Loading {text} hangs forever"),
    )
    snapshots = [Snapshot((file,)) for file in changes(text)]
    snapshots += [Snapshot((), Words(words.commits)), Snapshot((), Words(issue=words.issue))]
    for snapshot in snapshots:
        description = describe(build_context(snapshot), "Change things")
        applied = apply_description("Mine", description.text, "")
        assert_inert(applied, html=list(filter(is_marker, applied.split("\n"))))
        assert without_ours(applied) == "Mine"
        offered = Suggestion(text, "diff", description, (text,), (text,))
        assert_inert(
            render(offered, title=True, description=True),
            html=[MARKER, "<details><summary>Based on</summary>", "</details>"],
            markup=["strong_open", "strong_close"],
        )


def test_the_authors_closing_reference_is_live_only_once_applied():
    words = Words((Commit("wip", "Ask @maintainer about it, since #7 broke it.\n\nFixes #12"),))
    description = describe(build_context(Snapshot((), words)), "Change things")
    assert LIVE.findall(rendered(apply_description("", description.text, ""))[0]) == ["#1"]
    assert description.text.endswith("\n\nFixes #12.")
    comment = render(Suggestion("t", "words", description), title=False, description=True)
    assert not LIVE.search(rendered(comment)[0])
    assert "@maintainer" not in comment  # a reply by email would lose the code span
