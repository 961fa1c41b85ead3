from tests.context.edits.formats.reading import edit, edits


def test_keys_tables_and_items():
    found = edits(
        "app.toml",
        """
          [tool.lint]
        - width = 80
        + width = 100
        - rules = ["a"]
        + rules = ["a", "b"]
        + [tool.types]
        + strict = true
        + [[bin]]
        + name = "serve"
        """,
    )
    assert found == [
        edit("setting", "changed", "tool.lint.width", "setting", old="80", new="100"),
        edit("entry", "added", "tool.lint.rules", new='"b"'),
        edit("setting", "added", "tool.types", "setting", new="{strict = true}"),
        edit("entry", "added", "bin", new="serve"),
    ]
