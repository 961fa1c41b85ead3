"""Titles from merged messages, and which earlier ones a change is shown."""

import pytest

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.style.history import (
    choose_history,
    is_bot,
    is_noise,
    read_landing,
)
from patchexplainer.model.git import log, timeline
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_change
from patchexplainer.model.records import History, Past, PastChange


@pytest.mark.parametrize(
    "message",
    [
        "Add a cache\n\nWhy.",
        "Add a cache (#12)\n\n* wip",
        "Merge pull request #12 from author/cache\n\nAdd a cache",
        "Merge pull request #12 from author/cache\r\n\r\nAdd a cache\r\n\r\nWhy.",
        "Merge pull request #12 in TEAM/app from cache to main\n\nAdd a cache",
        "Auto merge of #12 - author:cache, r=maintainer\n\nAdd a cache\n\nWhy.",
        "Merge acme/app#12: Add a cache",
        "Merged PR 12: Add a cache",
        "Merged in cache (pull request #12)\n\nAdd a cache",
        "Merge pull request 'Add a cache' (#12) from cache into main",
        "Merge branch 'cache' into 'main'\n\nAdd a cache\n\nSee merge request acme/app!12",
    ],
)
def test_a_merged_message_gives_its_title(message):
    assert read_landing(message).title == "Add a cache"


@pytest.mark.parametrize(
    ("title", "plain"),
    [
        ("Close the socket (#1, #2)", "Close the socket"),
        ("Close the socket (fixes acme/app#1)", "Close the socket"),
        ("Close the socket, closes #1 and #2", "Close the socket"),
        ("Fixes #12: Close the socket", "Close the socket"),
        ("gh-12: Close the socket [ci skip]", "Close the socket"),
        ("Fix #12 crash on exit", "Fix crash on exit"),
        ("Support C#9 and Pool#size", "Support C#9 and Pool#size"),
        ("ABC-12: Close the socket.", "ABC-12: Close the socket."),
    ],
)
def test_issue_numbers_are_removed(title, plain):
    assert plain_title(title) == plain


def test_bots_and_noise():
    assert all(map(is_bot, ["renovate[bot]", "dependabot", "acme-bot", "ReleaseBot", "Weblate"]))
    assert not any(map(is_bot, ["author", "abbot", "talbot", "botanist", "author jenkins", ""]))
    noise = ["wip", "WIP: cache", "v1.2.0", "Update README.md", "Merge branch 'x'", "fixup! Add"]
    assert all(map(is_noise, noise))
    assert not any(map(is_noise, ["Merge the two parsers", "Wipe the key", "修复缓存", "Fix typo"]))


def changes(*titles):
    return tuple(PastChange(title, "author") for title in titles)


def test_lists_are_capped_and_end_with_the_newest():
    many = changes(*(f"Change number {number}" for number in range(99, 0, -1)))
    history = choose_history(Past(many, (many,), many))
    assert [len(titles) for titles in (history.author, history.files, history.recent)] == [
        10,
        6,
        50,
    ]
    assert history.author[-1] == history.files[-1] == history.recent[-1] == "Change number 99"


def test_a_title_on_several_of_the_files_is_the_most_relevant():
    by_path = (changes("On the first", "On both"), changes("On the second", "On both"))
    assert choose_history(Past(by_path=by_path)).files == (
        "On the second",
        "On the first",
        "On both",
    )


def history_of(repo, change="HEAD"):
    with Repository(repo.path) as repository:
        return choose_history(read_change(repository, change).past)


def merge(repo, message, commits):
    repo.git("checkout", "-qB", "side")
    for subject, files, author in commits:
        repo.commit(subject, files, author)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", message, "side", author="maintainer")


@pytest.mark.parametrize("chunk", [1, 500])
def test_history_of_a_real_repository(repo, monkeypatch, chunk):
    monkeypatch.setattr(timeline, "_FIRST_CHUNK", chunk)
    monkeypatch.setattr(timeline, "CHUNK", chunk)
    repo.commit("Lay out the project", {"src/a.py": "0\n", "b.py": "0\n"}, "maintainer")
    steps = [("try this", {"src/a.py": "1\n"}, "author"), ("try that", {"c.py": "1\n"}, "author")]
    merge(repo, "Merge pull request #1 from author/side\n\nAdd a cache", steps)
    merge(repo, "Merge branch 'side'", [("Tune the pool", {"b.py": "2\n"}, "author")])
    bump = [("Bump a dependency", {"src/a.py": "3\n"}, "renovate[bot]")]
    merge(repo, "Merge pull request #2 from acme/side\n\nBump a dependency", bump)
    repo.commit("Close the socket (#3)", {"src/a.py": "4\n"}, "stranger")
    change = repo.commit("The change itself", {"src/a.py": "5\n"})
    repo.commit("A later change", {"src/a.py": "6\n"})
    assert history_of(repo, change) == History(
        author=("Add a cache", "Tune the pool"),
        files=("Lay out the project", "Add a cache", "Close the socket"),
        recent=("Lay out the project", "Add a cache", "Tune the pool", "Close the socket"),
    )
    repo.commit("Add a module", {"src/new.py": "1\n"}, "maintainer")
    history = history_of(repo)
    assert history.author == ("Lay out the project",)
    assert history.files[-1] == "A later change"


def test_a_newcomer_and_a_first_commit(repo):
    repo.commit("Lay out the project", {"a.py": "0\n"})
    assert history_of(repo) == History()
    repo.commit("Fix a slip", {"a.py": "1\n"}, "stranger")
    assert history_of(repo) == History((), ("Lay out the project",), ("Lay out the project",))


def test_a_warm_and_a_cold_cache_agree(repo, monkeypatch):
    for name, value in {"WINDOW": 4, "_CACHED_COMMITS": 5, "CHUNK": 2, "_FIRST_CHUNK": 1}.items():
        monkeypatch.setattr(timeline, name, value)
    ids = [repo.commit(f"Change number {n}", {f"{n % 2}.py": f"{n}\n"}) for n in range(14)]
    author = log.Person("Author", "other@example.com")
    with Repository(repo.path) as repository:
        for n in [*range(13, 3, -1), 13, 6]:
            past = repository.timeline.past(ids[n], author, [f"{n % 2}.py"])
            assert past.by_author == changes(*(f"Change number {n - k}" for k in range(4)))
            assert past.by_path == (changes(f"Change number {n}", f"Change number {n - 2}"),)
            assert len(repository.timeline._links) <= 7
