"""Which of the author's words describe this change, and say something."""

import re
from collections.abc import Iterable

from patchexplainer.model.context.account.marks import without_status
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.references import spelled_out
from patchexplainer.model.context.account.routine import is_about_reviews, is_routine
from patchexplainer.model.context.account.title_parts import TYPED, TYPES, split_title
from patchexplainer.model.context.account.vague import (
    is_tentative,
    is_too_short,
    named_in,
    opening_text,
)
from patchexplainer.model.records import Commit, Context, FileContext
from patchexplainer.model.text.vocabulary import content
from patchexplainer.model.text.words import stems

_LANDED = re.compile(r"\(#\d+\)$")
SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?: |$)")
_DEFINED = ("function", "method", "class")


def unmarked(title: str) -> str:
    """A title without its hold, backport and breaking marks, on one line."""
    title = " ".join(title[:512].partition("\\n\\n")[0].split())  # a message with typed-out breaks
    return without_status(title)


def plain_subject(title: str) -> str:
    """The author's words without marks of status, and with nothing that would close an issue."""
    return plain_title(spelled_out(unmarked(title)))


def subject_parts(title: str) -> tuple[str, str]:
    """The prefix and the text of a plain subject."""
    subject = plain_subject(title).removeprefix("* ").removeprefix("- ")
    is_quoted = subject.count('"') == 2 and subject[0] == subject[-1] == '"'
    return split_title(_with_a_space(subject[1:-1].strip() if is_quoted else subject))


def _with_a_space(line: str) -> str:
    """`fix(cache):evict` as `fix(cache): evict`, so that it does not get a second type."""
    head, _, rest = line.partition(":")
    is_typed = TYPED.fullmatch(f"{head}: ") and head.partition("(")[0] in TYPES
    return f"{head}: {rest}" if is_typed and rest[:1].isalpha() else line


def is_informative(title: str, context: Context | None = None) -> bool:
    """Whether a title names anything: `wip`, `fix tests` and `Update foo.py` do not.

    With the change at hand, "Add comments" does where it adds a `Comment` class.
    """
    prefix, text = subject_parts(title)
    if _is_routine(title, context) or is_tentative(text):
        return False
    if is_about_reviews(text, context) or _spells_a_name(text, context):
        return len(text.split()) >= 2 or bool(prefix)
    if not named_in(text):
        return "(" in prefix and len(text.split()) >= 2
    return not is_too_short(text, context, has_prefix=bool(prefix))


def _spells_a_name(text: str, context: Context | None) -> bool:
    """ "Add temp file cleanup" is all empty words, unless the change has `cleanup_temp_files`."""
    said = set(stems(text.partition(" ")[2]))
    names = (fact.name for fact in (context.facts if context else ()) if fact.what in _DEFINED)
    return len(said) >= 2 and any(said.issubset(stems(name)) for name in names)


def has_draft(context: Context) -> bool:
    """Whether the author wrote a title. One that ends in `…` is a subject that GitHub cut short."""
    draft = context.words.title
    return is_informative(draft, context) and not draft.endswith(("…", "..."))


def own_commits(context: Context) -> tuple[Commit, ...]:
    """The commits without merges, review rounds, undone work and those of other changes."""
    commits = [commit for commit in context.words.commits if not commit.merge]
    undone, told = _undone(commits), False
    kept = []
    for commit in commits:
        if commit.subject not in undone and not _is_routine(commit.subject, context, follows=told):
            kept.append(commit)
            told = told or is_informative(commit.subject, context)
    return tuple(kept if len(commits) == 1 else _not_landed(kept, context) or kept[-1:])


def _is_routine(subject: str, context: Context | None, *, follows: bool = False) -> bool:
    line = unmarked(subject)
    readings = {line, split_title(plain_title(line))[1]}
    return any(is_routine(text, context, follows=follows) for text in readings)


def standing_commits(context: Context) -> list[Commit]:
    """Those whose marks and footers count: the change's own, however little their subjects say."""
    every = [commit for commit in context.words.commits if not commit.merge]
    own, undone = set(own_commits(context)), _undone(every)
    routine = {c for c in every if _is_routine(c.subject, context, follows=True)}
    slight = {c for c in every if c in routine or not is_informative(c.subject)}
    own.update(commit for commit in slight if not _LANDED.search(commit.subject))
    kept = [commit for commit in every if commit in own and commit.subject not in undone]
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
    text = opening_text(context)
    about = content(split_title(plain_title(commit.subject))[1])
    return 2 * sum(each in text for each in about) > len(about)


def statements(context: Context) -> list[str]:
    """The author's informative one-line accounts of the change: the draft title, then subjects."""
    lines = (context.words.title, *(commit.subject for commit in own_commits(context)))
    return list(
        dict.fromkeys(plain_subject(line) for line in lines if is_informative(line, context))
    )


def _key(title: str) -> tuple[str, str]:
    """The stems of a title's scope and of its text."""
    prefix, text = split_title(plain_title(title))
    return " ".join(stems(prefix.partition("(")[2])), " ".join(stems(text))
