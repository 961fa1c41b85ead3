"""Which of the author's marks a title must keep, and where they go on it."""

import re
from dataclasses import replace

from patchexplainer.model.context.account.breaking import read_breaking
from patchexplainer.model.context.account.marks import PROGRESS, Mark, read_marks, without
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.references import linked_by_github, spelled_out
from patchexplainer.model.context.account.subjects import (
    has_draft,
    is_informative,
    standing_commits,
)
from patchexplainer.model.context.account.title_parts import TYPED, TYPES, split_title
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.titles.restyle import MAX_TITLE_LENGTH, printable, quote_mentions

# A tag of these words is a type in another style, and the house style has its own.
_KINDS_OF_WORK = frozenset(
    stems(" ".join(TYPES))
    + stems("feature bug bugfix enh enhancement improvement maint doc tst bld cleanup add update")
)


def with_marks(title: str, context: Context, style: HouseStyle) -> str:
    """A finished title with the author's marks and `!`, each of them once.

    Holds and backports lead, where people and merge checks look for them. Other marks follow the
    prefix, so that `feat!: ABC-12 add retries` is still a valid Conventional Commit.
    """
    title = printable(title)
    present = read_marks(title)
    missing = [mark for mark in authors_marks(context) if not _has(title, present, mark)]
    lead, prefix, text = _taken_apart(title, present)
    typed = TYPED.match(prefix) if style.form_of(prefix) == "conventional" else None
    if typed and not typed["breaking"] and is_breaking(context):
        prefix = f"{prefix[: typed.end() - 2]}!{prefix[typed.end() - 2 :]}"
    elif not typed and _loses_its_bang(context, [*present, *missing]):
        missing.append(Mark("breaking", "BREAKING: ", "start", 0))
    first = middle = last = ""
    for mark in map(_inert, missing):
        if mark.place != "start":
            last += mark.text if mark.place == "end" else f" ({mark.text})"
        elif mark.kind in ("hold", "backport") or not prefix:
            first += f"{mark.text.strip()} "
        else:
            middle += f"{mark.text.rstrip(' :/-–—|' if mark.kind == 'ticket' else ' ')} "
    head = first + lead + prefix + middle
    text = text.removesuffix(".") if last.startswith((",", ";", ".")) else text
    return printable(head + text[: max(MAX_TITLE_LENGTH - len(head + last), 0)] + last)


def authors_marks(context: Context) -> list[Mark]:
    """Those of the title. The commits' count too, unless the title is the author's last word."""
    marks = marks_to_keep(printable(context.words.title), context)
    if not has_draft(context):
        kinds = {mark.kind for mark in marks}
        marks += [mark for mark in _commit_marks(context) if mark.kind not in kinds]
    first = {_key(mark.label): mark for mark in reversed(marks)}
    return [mark for mark in marks if first[_key(mark.label)] is mark]


def marks_to_keep(title: str, context: Context) -> list[Mark]:
    """Without the tags that only name a type, a changed place or an issue."""
    known = _KINDS_OF_WORK.union(stems(" ".join(file.path for file in context.files[:50])))

    def is_kept(mark: Mark) -> bool:
        if mark.kind != "tag":
            return True
        words = stems(mark.label)
        is_pointer = linked_by_github(mark.label) and not plain_title(f"[{mark.label}]")
        return not is_pointer and not (words and known.issuperset(words))

    return list(filter(is_kept, read_marks(title)))


def without_kept_marks(title: str, context: Context) -> str:
    """The title without the marks that `with_marks` puts back."""
    return without(title, marks_to_keep(title, context)) or title


def is_breaking(context: Context) -> bool:
    """Whether the author marked a break anywhere: by `!`, by a mark or by a footer."""
    words, commits = context.words, standing_commits(context)
    titles = [printable(line) for line in (words.title, *(commit.subject for commit in commits))]
    return (
        any(map(_has_bang, titles))
        or any(mark.kind == "breaking" for title in titles for mark in read_marks(title))
        or any(read_breaking(commit.body) for commit in commits)
        or bool(set(read_breaking(words.body)) - {"", *read_breaking(context.template)})
    )


def _commit_marks(context: Context) -> list[Mark]:
    """For each kind, the marks of the first commit that has any which speak for the change."""
    subjects = [printable(commit.subject) for commit in standing_commits(context)]
    telling = list(filter(is_informative, subjects)) or subjects[-1:]
    found: list[Mark] = []
    for subject in subjects:
        kinds = {mark.kind for mark in found}
        for mark in marks_to_keep(subject, context):
            if mark.kind == "tag":  # on some commits only, or a switch for CI, it is theirs alone
                counts = bool(plain_title(mark.text)) and all(mark.label in s for s in telling)
            elif re.fullmatch(PROGRESS, mark.label, re.IGNORECASE):  # a later commit finished it
                counts = subject == telling[-1]
            else:
                counts = mark.place != "within"
            found += [mark] if counts and mark.kind not in kinds else []
    return found


def _taken_apart(title: str, marks: list[Mark]) -> tuple[str, str, str]:
    """The marks before the prefix, the prefix and the text."""
    end = 0
    for mark in marks:
        if mark.start == end and mark.place == "start":
            end += len(mark.text)
    prefix, text = split_title(title[end:])
    return title[:end], prefix, text


def _inert(mark: Mark) -> Mark:
    """`[hold until we fix #12]` must not close the issue, nor `[for @name]` notify anyone."""
    return replace(mark, text=quote_mentions(spelled_out(mark.text, every=True)))


def _has(title: str, present: list[Mark], mark: Mark) -> bool:
    if mark.kind in ("ticket", "tag"):
        return f" {_key(mark.label)} " in f" {_key(title)} " or mark.text.strip() in title.split()
    alike = [other for other in present if other.kind == mark.kind]
    return any(mark.kind == "breaking" or _key(o.label) == _key(mark.label) for o in alike)


def _key(text: str) -> str:
    return " ".join(re.findall(r"\w+", spelled_out(text, every=True).lower())) or text


def _has_bang(title: str) -> bool:
    title = printable(title)
    typed = TYPED.match(without(title, read_marks(title)))
    return bool(typed and typed["breaking"])


def _loses_its_bang(context: Context, marks: list[Mark]) -> bool:
    """Where titles have no type to carry the author's `!`, a word has to."""
    commits = () if has_draft(context) else standing_commits(context)
    lines = (context.words.title, *(commit.subject for commit in commits))
    return all(mark.kind != "breaking" for mark in marks) and any(map(_has_bang, lines))
