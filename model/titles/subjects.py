"""Which of the author's words describe this change, and say something."""

import re
from collections.abc import Iterable

from patchexplainer.model.context.account.marks import without_status
from patchexplainer.model.context.history import plain_title
from patchexplainer.model.description.changelog import changelog_entries
from patchexplainer.model.records import Commit, Context, FileContext
from patchexplainer.model.titles.parts import split_title, stems
from patchexplainer.model.titles.vocabulary import content

_LANDED = re.compile(r"\(#\d+\)$")
_RELEASE_HEADING = re.compile(r"\+(?:#+ |=+ )?(?:[A-Za-z-]{1,30} )?\[?v?\d+\.\d+\b.{0,40}$")
SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?: |$)")
_HOUSEKEEPING = re.compile(
    r"(?:fixup|squash|amend)! |merged? (?:branch|remote|pull request|tag|upstream|origin|main"
    r"|master|\S+ into|with (?:main|master))|rebased?\b(?: on| onto|$)|\[pre-commit\.ci\]"
    r"|(?:address|apply|applie|resolv|incorporat|implement|respond|fix|handl|updat|chang|add)\w*"
    r"(?: \S+){0,3} (?:(?:review(?:er'?s?)?|pr|cr|copilot) (?:\w+ )?"
    r"(?:comments?|feedback|suggestions?|findings?|changes|notes)|code review|reviews?$|feedback$)"
    r"|(?:address|apply|applie)\w*(?: \w+)? (?:comments?|suggestions?|nits?|automated fixes)\b"
    r"|(?:address\w* feedback|resolv\w* comments)\.?$"
    r"|(?:code |pr )?review(?: (?:comments?|feedback|fix\w*|changes|suggestions?)\b|:|$)"
    r"|(?:fix|resolv)\w* (?:merge |rebase )?conflicts?$|(?:re)?-?(?:trigger|run) ci"
    r"|initial (?:commit|plan)$|self mutation|(?:run )?go mod tidy$"
    r"|potential fix for (?:pull request|code scanning)"
    r"|(?:update|create|delete|rename) \S+\.[a-z]\w*(?: to \S+\.[a-z]\w*)?$|add files via upload",
    re.I,
)
_EMPTY = frozenset(
    stems(
        "wip fix fixes fixup bugfix hotfix update change edit tweak stuff thing misc minor small "
        "few tmp temp try attempt again another oops work progress cleanup clean test bug issue "
        "code patch commit add added remove refactor improve improvement done final finish new "
        "file draft todo foo asdf save checkpoint nit lint linter format formatting fmt style "
        "typo ci build error feedback comment make pass happy please now better it one quick "
        "little bit various further other first initial version last minute main master dev "
        "develop feature branch pr simplify tidy"
    )
)


def unmarked(title: str) -> str:
    """A title without its hold, backport and breaking marks, on one line."""
    title = " ".join(title[:512].partition("\\n\\n")[0].split())  # a message with typed-out breaks
    return without_status(title)


def is_informative(title: str) -> bool:
    """Whether a title names anything: `wip`, `fix tests` and `Update foo.py` do not."""
    prefix, text = split_title(plain_title(unmarked(title)))
    if _HOUSEKEEPING.match(text) or _HOUSEKEEPING.match(title):
        return False
    named = [word for word in stems(text) if word not in _EMPTY and not word.isdigit()]
    if not text.isascii() and named:
        return len(text) >= 4  # some scripts put no spaces between words
    words = len(text.split())
    if not named:
        return bool(prefix) and "(" in prefix and words >= 2
    return words >= 2 or bool(prefix)


def own_commits(context: Context) -> tuple[Commit, ...]:
    """The commits without merges, review rounds, undone work and those of other changes."""
    commits = [commit for commit in context.words.commits if not commit.merge]
    if len(commits) <= 1:
        return tuple(commit for commit in commits if not _HOUSEKEEPING.match(commit.subject))
    undone = _undone(commits)
    commits = [
        commit
        for commit in commits
        if commit.subject not in undone
        and not _HOUSEKEEPING.match(commit.subject)
        and not _HOUSEKEEPING.match(split_title(commit.subject)[1])
    ]
    return tuple(_not_landed(commits, context) or commits[-1:])


def standing_commits(context: Context) -> list[Commit]:
    """Those whose marks and footers count: the change's own, however little their subjects say."""
    every = [commit for commit in context.words.commits if not commit.merge]
    own, undone = set(own_commits(context)), _undone(every)
    slight = {c for c in every if not is_informative(c.subject) and not _LANDED.search(c.subject)}
    kept = [c for c in every if (c in own or c in slight) and c.subject not in undone]
    return every if len(every) == 1 else kept


def _undone(commits: Iterable[Commit]) -> set[str]:
    """The subjects of commits that were reverted, and of their reverts."""
    subjects = {commit.subject for commit in commits}
    undone = {subject for subject in subjects if f'Revert "{subject}"' in subjects}
    return undone | {f'Revert "{subject}"' for subject in undone}


def _not_landed(commits: list[Commit], context: Context) -> list[Commit]:
    """A stacked branch still carries the commits of pull requests that were squashed in."""
    history = context.history
    merged = {_key(title) for title in (*history.author, *history.files, *history.recent)}
    merged |= {("", text) for _, text in merged}
    numbered = [commit for commit in commits if _LANDED.search(commit.subject)]
    # Some authors put their issue's number there, on a commit that is this change's own.
    numbers = {commit.subject.rpartition("#")[2] for commit in numbered}
    if len(numbers) == 1 and (_adds_up(numbered, context) or _is_in_diff(numbered[0], context)):
        numbered = []
    return [c for c in commits if c not in numbered and _key(c.subject) not in merged]


def _adds_up(some: list[Commit], context: Context) -> bool:
    """Whether the diff's net lines are those of all the commits, and so hold these commits'."""

    def net(parts: Iterable[Commit | FileContext]) -> int:
        return sum((part.added or 0) - (part.removed or 0) for part in parts)

    return net(some) != 0 and net(context.words.commits) == net(context.files)


def _is_in_diff(commit: Commit, context: Context) -> bool:
    files = context.files[:8]
    lines = (line for file in files for hunk in file.hunks[:20] for line in hunk.lines[:100])
    text = "\n".join((*(file.path for file in files), *lines)).lower()
    about = content(split_title(plain_title(commit.subject))[1])
    return 2 * sum(each in text for each in about) > len(about)


def statements(context: Context) -> list[str]:
    """The author's informative one-line accounts of the change: the draft title, then subjects."""
    lines = (context.words.title, *(commit.subject for commit in own_commits(context)))
    return list(
        dict.fromkeys(plain_title(unmarked(line)) for line in lines if is_informative(line))
    )


def changelog_statements(context: Context) -> list[str]:
    """The opening sentence of each entry that the change adds to a changelog."""
    logs = [file for file in context.files if file.role == "changelog"]
    lines = (line for file in logs for hunk in file.hunks for line in hunk.lines)
    if any(map(_RELEASE_HEADING.match, lines)):
        return []  # a release lists other changes
    entries = changelog_entries(context.files)
    return [plain_title(SENTENCE_END.split(entry, maxsplit=1)[0]) for entry in entries]


def _key(title: str) -> tuple[str, str]:
    """The stems of a title's scope and of its text."""
    prefix, text = split_title(plain_title(title))
    return " ".join(stems(prefix.partition("(")[2])), " ".join(stems(text))
