from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.context.edits.formats import markdown_blocks
from patchexplainer.model.context.edits.formats.markdown_blocks import Block, BlockReader
from patchexplainer.model.context.syntax.budget import Budget

PIECES = (
    *("# A", "## B", "#### C", "#", "text", "", "", "===", "---", "```", "~~~", "  ```", "    x"),
    *("- item", "- ```", "> ```", "> # D", "<!--", "-->", "<div>", "<pre>", "</pre>", '[a]: b "'),
)


def test_a_comment_in_code_is_no_section():
    lines = ["# Use", "```sh", "# install", "make", "```", "## More"]
    found = list(BlockReader(Budget()).blocks(lines))
    assert found == [Block(0, 1, 1, "Use"), Block(1, 5), Block(5, 6, 2, "More")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_sections_read_as_the_whole_does(lines):
    whole = list(markdown_blocks._blocks("\n".join(lines), Budget()))
    assert list(BlockReader(Budget()).blocks(lines)) == whole


def test_a_second_version_parses_only_what_differs(monkeypatch):
    reader, parsed, parse = BlockReader(Budget()), [], markdown_blocks._blocks
    list(reader.blocks(["# A", "one", "# B", "two", "# C"]))
    monkeypatch.setattr(markdown_blocks, "_blocks", lambda t, b: parsed.append(t) or parse(t, b))
    found = reader.blocks(["# A", "one", "more", "# B", "two", "# C"])
    assert [(block.start, block.title) for block in found] == [(0, "A"), (3, "B"), (5, "C")]
    assert parsed == ["# A\none\nmore\n#"]
