"""Make mined examples look like what the model meets: parts missing, useless or badly worded."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from random import Random

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.records import Commit, Context, History, Words

_USELESS = ("wip", "WIP", "fix", "fixes", "update", "changes", "test", "tmp", "cleanup", "draft")
_CHORES = ("address review comments", "fix tests", "lint", "typo", "format", "oops", *_USELESS)
_USELESS_BRANCHES = ("patch-1", "main", "master", "dev", "fix", "wip", "tmp")

# The past tense, -s form and -ing form of the verbs that titles start with.
_REGULAR = (
    "add adjust allow avoid bump change check clean convert correct create delete deprecate "
    "disable document enable ensure expose extract handle implement improve increase introduce "
    "merge move optimize prevent reduce refactor release remove rename replace restore return "
    "revert support update upgrade use validate"
)
_FORMS = {
    verb: (f"{verb.removesuffix('e')}ed", f"{verb}s", f"{verb.removesuffix('e')}ing")
    for verb in _REGULAR.split()
} | {
    "drop": ("dropped", "drops", "dropping"),
    "fix": ("fixed", "fixes", "fixing"),
    "make": ("made", "makes", "making"),
    "set": ("sets", "setting"),
    "simplify": ("simplified", "simplifies", "simplifying"),
    "skip": ("skipped", "skips", "skipping"),
    "switch": ("switched", "switches", "switching"),
}
_VERBS = {form: verb for verb, forms in _FORMS.items() for form in (verb, *forms)}


def vary(context: Context, title: str, chance: Random) -> Context:
    """The context as it might have arrived. `title` is the answer, from which drafts are made."""
    history = context.history
    return replace(
        context,
        words=_vary_words(context, title, chance),
        facts=() if chance.random() < 0.08 else context.facts,
        history=History(
            author=() if chance.random() < 0.12 else history.author,
            files=() if chance.random() < 0.12 else history.files,
            recent=() if chance.random() < 0.05 else history.recent,
        ),
    )


def degrade(title: str, chance: Random) -> str:
    """A draft that says what the title says, or less, but not in house style."""
    words = (split_title(title)[1] if chance.random() < 0.9 else title).split() or [title]
    if chance.random() < 0.4 and (verb := _VERBS.get(words[0].lower())):
        words[0] = chance.choice((verb, *_FORMS[verb]))
    # Only a little is cut: restoring more would teach the model to make things up.
    if chance.random() < 0.15 and len(words) > 5:
        words = words[: -chance.randint(1, len(words) // 3)]
    if re.fullmatch("[A-Za-z][a-z]*", words[0]):
        words[0] = chance.choice((str.lower, str.capitalize))(words[0])
    draft = " ".join(words).removesuffix(".") + ("." if chance.random() < 0.1 else "")
    return draft.lower() if chance.random() < 0.1 else draft


def _vary_words(context: Context, title: str, chance: Random) -> Words:
    words = context.words
    commits = _vary_commits(words.commits, chance)
    draft, branch = words.title, words.branch
    # Most examples get no made-up words, since a title from the diff alone is the hard part.
    kind = chance.random()
    if kind < 0.25:
        draft = degrade(title, chance)
    elif kind < 0.35 and not words.commits:
        commits = (Commit(degrade(title, chance)),)
    elif kind > 0.92:
        draft = _useless_title(context, chance)
    if chance.random() < 0.3:
        branch = chance.choice(_USELESS_BRANCHES) if chance.random() < 0.2 else ""
    return Words(
        commits=commits,
        title=draft,
        body="" if chance.random() < 0.3 else words.body,
        branch=branch,
        issue=None if chance.random() < 0.3 else words.issue,
    )


def _vary_commits(commits: tuple[Commit, ...], chance: Random) -> tuple[Commit, ...]:
    kind = chance.random()
    if kind < 0.1:
        return ()
    if kind < 0.14:
        return tuple(map(Commit, chance.sample(_USELESS, chance.randint(1, 3))))
    if kind < 0.24 and commits:
        return (*commits, Commit(chance.choice(_CHORES)))
    if kind < 0.4:
        return tuple(replace(commit, body="") for commit in commits)
    return commits


def _useless_title(context: Context, chance: Random) -> str:
    if context.files and chance.random() < 0.3:
        return f"Update {PurePosixPath(context.files[0].path).name}"
    return chance.choice(_USELESS)
