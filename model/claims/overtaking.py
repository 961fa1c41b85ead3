"""Finds the commit that made a claim untrue."""

from patchexplainer.model.claims.names import FILE
from patchexplainer.model.context.account.survival import NAME
from patchexplainer.model.records import Commit, CommitFile, Context
from patchexplainer.model.text.vocabulary import REMOVES, RENAMES, REPLACES, opening_verb
from patchexplainer.model.text.words import stems

_UNDOES = REMOVES | RENAMES | REPLACES | {opening_verb("revert")}


def overtaken_by(subject: str, context: Context) -> str:
    """The subject of the commit that took back a name or value; empty where that is not clear."""
    bare = subject.partition("(")[0]
    names = NAME.findall(bare.rpartition(".")[0] if FILE.fullmatch(bare) else bare)[-1:]
    commits = [commit for commit in context.words.commits if not commit.merge]
    if not names:
        return ""
    if undoing := [commit for commit in commits if names[0] in commit.undoes]:
        return undoing[-1].subject
    # Not every commit's lines are read, so the rest goes by messages and files.
    origin = next((n for n, commit in enumerate(commits) if names[0] in commit.lost), None)
    later = commits[(origin or 0) + 1 :]
    telling = [
        commit
        for commit in later
        if names[0] in NAME.findall(commit.subject) and _UNDOES.intersection(stems(commit.subject))
    ]
    if not telling and origin is not None:
        undone = {file.path for file in commits[origin].files if _is_partly_undone(file)}
        telling = [commit for commit in later if _undoes(commit, undone)]
    return telling[0].subject if len(telling) == 1 else ""


def _is_partly_undone(file: CommitFile) -> bool:
    """Some of its lines are not in the final diff: they undo others, or were undone."""
    return file.kept is not None and file.kept < file.added + file.removed


def _undoes(commit: Commit, paths: set[str]) -> bool:
    """One whose files were not read may be the one."""
    return not commit.files or any(f.path in paths and _is_partly_undone(f) for f in commit.files)
