from tests.changes import changed, context_of
from tests.context.edits.formats.reading import edit, edits


def test_a_new_section_takes_in_its_subsections():
    found = edits(
        "README.md",
        """
          # Tool
          It does things.
        + ## Proxies
        + Set `PROXY` to use one. Nothing else is needed.
        + ### Ports
        + ```sh
        + # not a heading
        + ```
        """,
    )
    assert found == [edit("section", "added", "Proxies", note="Set `PROXY` to use one.")]


def test_a_heading_is_renamed_and_a_section_removed():
    found = edits(
        "README.md",
        """
        - # Setup
        + # Installing
          Run the installer, and then restart.
        .
          More words follow here.
        - # History
        - It began small.
        """,
    )
    assert found == [
        edit("section", "renamed", "Installing", old="Setup"),
        edit("section", "removed", "History"),
    ]


def test_a_typo_a_link_and_an_example():
    found = edits(
        "README.md",
        """
          # Use
        - It is realy fast.
        + It is really fast.
        .
        - See [the guide](docs/old.md).
        + See [the guide](docs/new.md).
          ```sh
        - tool --slow
        + tool --fast
          ```
        """,
    )
    assert found == [
        edit("text", "changed", "", "text", owner="Use", old="realy", new="really"),
        edit("text", "changed", "", "link", owner="Use", old="docs/old.md", new="docs/new.md"),
        edit("text", "changed", "", "example", owner="Use", old="--slow", new="--fast"),
    ]


def test_rewrapping_is_layout():
    found = edits(
        "README.md",
        """
        - One two
        - three.
        + One two three.
        """,
    )
    assert found == [edit("upkeep", "changed", "", "layout")]


def test_restructured_text():
    found = edits(
        "docs/use.rst",
        """
          Use
          ===
          Call it.
        +
        + Limits
        + ------
        + It reads one file.
        """,
    )
    assert found == [edit("section", "added", "Limits", note="It reads one file.")]


def test_a_word_that_is_put_in_keeps_its_neighbour():
    found = edits("README.md", "- Run tool first.\n+ Run the tool first.")
    assert found == [edit("text", "changed", "", "text", old="Run", new="Run the")]


def test_a_passage_that_moves_is_not_new():
    found = edits("README.md", "- Build it.\n  One.\n  Two.\n+ Build it.")
    assert found == [edit("upkeep", "changed", "", "order")] * 2


def test_a_deleted_document_is_one_edit_and_not_its_sections():
    [found] = context_of(changed("NOTES.md", "# Plans\nNone yet.\n# Past\nLong.\n", None)).edits
    assert (found.kind, found.action, found.path, found.size) == ("file", "removed", "NOTES.md", 4)
