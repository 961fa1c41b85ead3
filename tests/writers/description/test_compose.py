"""Whole descriptions, from a before and an after."""

from patchexplainer.model.records import Commit, Issue, Words
from patchexplainer.model.writers.builtin.description.compose import describe
from tests.changes import changed, context_of, sketched

TIMEOUT = changed("net.py", "TIMEOUT = 15\n", "TIMEOUT = 30\n")
TOLD = "Changes `TIMEOUT` from `15` to `30` in `net.py`."
REWRITE = sketched(
    "net.py",
    """
    . def fetch(urls):
    -     while urls:
    -         with open_link(urls.pop()) as link:
    -             for part in link:
    -                 keep(part, part.size + 1)
    +     try:
    +         pool = [spawn(url, lambda: wake(url)) for url in urls]
    +         for worker in sorted(pool, key=age):
    +             while not worker.done:
    +                 yield from worker.parts(limit=urls.room)
    +     finally:
    +         del urls[:]
    """,
)


def described(*files, title="Tidy up", commits=(), **words):
    own = tuple(Commit(*message.split("\n\n", 1)) for message in commits)
    return describe(context_of(*files, words=Words(own, **words)), title)


def test_a_small_change_is_told_whole_and_the_reason_is_asked_for():
    description = described(TIMEOUT)
    assert (description.text, description.lacks_reason) == (TOLD, True)


def test_a_rewrite_that_nobody_explains_gets_no_description():
    assert described(REWRITE).text == ""


def test_a_detail_does_not_stand_for_a_rewrite():
    assert described(REWRITE, changed("limits.py", "WAIT = 1\n", "WAIT = 2\n")).text == ""


def test_the_title_alone_is_no_description():
    subject = "Fetch links side by side"
    assert described(REWRITE, title=subject, commits=[subject]).text == ""


def test_a_commit_body_is_kept_whole():
    body = (
        "Links came one by one. That took minutes. Mirrors timed out. Nightly builds broke.\n\n"
        "Each link now has a worker of its own."
    )
    description = described(REWRITE, commits=[f"Add parallel downloads\n\n{body}"])
    assert description.text == f"Adds parallel downloads.\n\n{body}"
    assert (description.lacks_reason, description.based_on) == (False, ("commit messages",))


def test_the_authors_reason_comes_before_the_edit():
    entry = changed("CHANGES.md", "# Next\n", "# Next\n\n- Slow mirrors get longer to answer.\n")
    assert described(TIMEOUT, entry).text == f"Slow mirrors get longer to answer.\n\n{TOLD}"


def test_the_linked_issue_is_a_reason():
    description = described(TIMEOUT, issue=Issue(7, "Downloads from slow mirrors fail"))
    assert description.text == f"The linked issue: Downloads from slow mirrors fail.\n\n{TOLD}"
    assert not description.lacks_reason


def test_what_breaks_comes_first():
    migration = "ALTER TABLE users ADD COLUMN bio text;\nDROP TABLE sessions;\n"
    assert described(changed("db/002.sql", None, migration)).text.split("\n\n") == [
        "**Breaking:** Removes the table `sessions` in `db/002.sql`.",
        "Adds the column `bio: text` to `users`.",
    ]


def test_new_tests_come_last():
    test = changed("tests/test_net.py", "", "def test_slow_mirror():\n    assert wait() == 30\n")
    assert described(TIMEOUT, test).text == f"{TOLD} Adds the test `test_slow_mirror`."


def test_formatting_is_said_to_be_all_only_where_it_is():
    wrapped = changed("a.py", "run(a, b)\n", "run(\n    a,\n    b,\n)\n")
    assert described(wrapped).text == "Changes only the formatting of `a.py`."
    assert described(wrapped, TIMEOUT).text == TOLD


def test_a_body_that_says_something_is_not_improved_on():
    body = "Slow mirrors need more than fifteen seconds, so downloads failed."
    assert described(TIMEOUT).improves
    assert not described(TIMEOUT, body=body).improves


def test_a_revert_says_what_it_takes_back():
    description = described(TIMEOUT, commits=['Revert "Give up on mirrors early (#4)"'])
    assert description.text == f"Reverts “Give up on mirrors early”.\n\n{TOLD}"


def test_a_charts_changelog_is_the_authors_word_and_no_edit():
    form = (
        "apiVersion: v2\nappVersion: {}\nannotations:\n  artifacthub.io/changes: |\n"
        "    - kind: fixed\n      description: {}\n"
    )
    sides = form.format(1, "Old news of probes"), form.format(2, "Workers wait for the database")
    assert described(changed("Chart.yaml", *sides)).text.split("\n\n") == [
        "Workers wait for the database.",
        "Changes `appVersion` from `1` to `2` in `Chart.yaml`.",
    ]


def test_an_inventory_of_names_is_no_description():
    def helpers(count):
        return changed("net.py", "", "".join(f"def step{n}():\n    pass\n" for n in range(count)))

    assert described(helpers(2)).text == "Adds the functions `step0` and `step1` to `net.py`."
    assert described(helpers(9)).text == ""


def test_a_function_with_many_edits_is_not_told_line_by_line():
    def calls(count):
        added = "".join(f"    step{n}()\n" for n in range(count))
        return changed("net.py", "def run():\n    go()\n", f"def run():\n    go()\n{added}")

    assert described(calls(2)).text == "`run` now calls `step0()` and `step1()`."
    assert described(calls(4)).text == ""
