from tests.context.edits.formats.reading import edit, edits, new_file


def test_a_migrations_statements_are_its_edits():
    found = new_file(
        "db/002.sql",
        """
        CREATE TABLE IF NOT EXISTS app."Tag" (id int NOT NULL);
        CREATE UNIQUE INDEX tag_id ON "Tag" (id);
        ALTER TABLE users
          ADD COLUMN age numeric(3, 0) DEFAULT 0 NOT NULL,
          ADD team int NOT NULL,
          DROP COLUMN nick,
          ALTER COLUMN bio TYPE text;
        ALTER TABLE users RENAME COLUMN mail TO email;
        DROP TABLE sessions;
        """,
    )
    assert found == [
        edit("schema", "added", "Tag", "table"),
        edit("schema", "added", "tag_id", "index", owner="Tag"),
        edit("schema", "added", "age", "column", owner="users", new="numeric(3, 0)"),
        edit("schema", "added", "team", "column", owner="users", new="int", breaking=True),
        edit("schema", "removed", "nick", "column", owner="users", breaking=True),
        edit("schema", "changed", "bio", "column", owner="users", new="text"),
        edit("schema", "renamed", "email", "column", owner="users", old="mail", breaking=True),
        edit("schema", "removed", "sessions", "table", breaking=True),
    ]


def test_the_down_half_is_not_the_change():
    found = new_file(
        "db/003.sql",
        """
        -- +goose Up
        CREATE TABLE tags (id int);
        -- +goose Down
        DROP TABLE tags;
        """,
    )
    assert found == [
        edit("schema", "added", "tags", "table"),
        edit("statement", "added", "", "rollback"),
    ]


def test_a_down_file_is_not_the_change():
    found = new_file(
        "db/003_tags.down.sql",
        """
        DROP TABLE tags;
        """,
    )
    assert found == [edit("statement", "added", "", "rollback")]


def test_a_table_that_is_rebuilt_is_not_dropped():
    found = new_file(
        "db/004.sql",
        """
        CREATE TABLE new_tags (id int);
        DROP TABLE tags;
        ALTER TABLE new_tags RENAME TO tags;
        """,
    )
    assert found == [
        edit("statement", "added", "", "statement", new="CREATE TABLE new_tags (id int)"),
        edit("statement", "added", "", "statement", new="DROP TABLE tags"),
        edit("schema", "changed", "tags", "table"),
    ]


def test_an_edited_schema():
    found = edits(
        "db/schema.sql",
        """
          CREATE TABLE users (
        -   id int,
        +   id bigint,
        -   nick text,
            name text
          );
        + CREATE INDEX by_name ON users (name);
        """,
    )
    assert found == [
        edit("schema", "changed", "id", "column", owner="users", old="int", new="bigint"),
        edit("schema", "removed", "nick", "column", owner="users", old="text", breaking=True),
        edit("schema", "added", "by_name", "index"),
    ]


def test_an_alteration_without_an_action_is_a_plain_statement():
    found = new_file("db/005.sql", "ALTER TABLE tags ,;\n")
    assert found == [edit("statement", "added", "", "statement", new="ALTER TABLE tags ,")]
