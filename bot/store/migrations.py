"""The schema, as numbered steps in SQL that SQLite and PostgreSQL both read. Only ever append."""

MIGRATIONS: dict[int, tuple[str, ...]] = {
    1: (
        """CREATE TABLE deliveries (
            id TEXT PRIMARY KEY,
            installation BIGINT NOT NULL,
            subject TEXT NOT NULL,
            event TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'waiting',
            received DOUBLE PRECISION NOT NULL,
            due DOUBLE PRECISION NOT NULL,
            retry_at DOUBLE PRECISION NOT NULL DEFAULT 0,
            tries INTEGER NOT NULL DEFAULT 0,
            failures INTEGER NOT NULL DEFAULT 0,
            finished DOUBLE PRECISION,
            error TEXT
        )""",
        "CREATE INDEX deliveries_by_subject ON deliveries (state, subject)",
        "CREATE INDEX deliveries_by_end ON deliveries (finished)",
        """CREATE TABLE pulls (
            installation BIGINT NOT NULL,
            repository BIGINT NOT NULL,
            number BIGINT NOT NULL,
            state TEXT NOT NULL,
            status TEXT NOT NULL,
            offered INTEGER NOT NULL,
            title_offered INTEGER NOT NULL,
            applied INTEGER NOT NULL,
            our_title TEXT,
            updated DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (installation, repository, number)
        )""",
        """CREATE TABLE installations (
            id BIGINT PRIMARY KEY,
            paused_until DOUBLE PRECISION NOT NULL DEFAULT 0,
            removed INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE TABLE workers (id TEXT PRIMARY KEY, seen DOUBLE PRECISION NOT NULL)",
        "CREATE TABLE marks (name TEXT PRIMARY KEY, time DOUBLE PRECISION NOT NULL)",
    ),
    2: (
        """CREATE TABLE outcomes (
            installation BIGINT NOT NULL,
            repository BIGINT NOT NULL,
            number BIGINT NOT NULL,
            writer TEXT NOT NULL,
            subject TEXT NOT NULL,
            shown INTEGER NOT NULL,
            taken INTEGER NOT NULL,
            undone INTEGER NOT NULL,
            PRIMARY KEY (installation, repository, number, writer, subject),
            FOREIGN KEY (installation, repository, number) REFERENCES pulls ON DELETE CASCADE
        )""",
        """CREATE TABLE tokens (
            purpose TEXT PRIMARY KEY,
            prompt BIGINT NOT NULL,
            reply BIGINT NOT NULL,
            estimated BIGINT NOT NULL
        )""",
        """CREATE TABLE token_days (
            day TEXT PRIMARY KEY,
            spent BIGINT NOT NULL,
            held BIGINT NOT NULL
        )""",
        "CREATE TABLE token_cap (tokens BIGINT)",
        "INSERT INTO token_cap VALUES (NULL)",
    ),
}
