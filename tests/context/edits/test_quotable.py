"""Every secret here is made up."""

from tests.changes import changed, context_of

SHA = "9f2c41d7be03a85c6e17f4b29d08a3c5e6b17d40"


def forms(path, before, after):
    edits = context_of(changed(path, before, after)).edits
    return sorted((edit.name, edit.old, edit.new) for edit in edits)


def test_a_password_is_hidden_though_another_line_shows_the_word():
    before, after = "user: a\npassword: sunshine\n", "user: postgres\npassword: postgres\n"
    assert forms("db.yml", before, after) == [
        ("password", "[REDACTED]", "[REDACTED]"),
        ("user", "a", "postgres"),
    ]


def test_a_hidden_pin_leaves_its_name_and_the_old_version():
    form = "jobs:\n  a:\n    steps:\n      - uses: acme/setup@{}\n"
    assert forms(".github/workflows/ci.yml", form.format("v4"), form.format(SHA)) == [
        ("acme/setup", "v4", "[REDACTED]")
    ]
