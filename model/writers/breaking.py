"""The author's notes on what a change breaks, which open its description."""

from patchexplainer.model.context.account.breaking import read_breaking
from patchexplainer.model.context.account.subjects import standing_commits
from patchexplainer.model.records import Context
from patchexplainer.model.text.body import without_ours
from patchexplainer.model.text.safe import prose

_LONGEST = 1000
_MOST = 10


def breaking_notes(context: Context) -> list[str]:
    """A paragraph of safe Markdown for each footer that the body does not have yet.

    Each keeps the token `BREAKING CHANGE:`, which release tools look for in a squash message.
    """
    present = read_breaking(without_ours(context.words.body))
    notes = (note for commit in standing_commits(context) for note in read_breaking(commit.body))
    missing = [note for note in dict.fromkeys(notes) if note and note not in present]
    cut = (note if len(note) <= _LONGEST else note[: _LONGEST - 1] + "…" for note in missing)
    return [prose(f"BREAKING CHANGE: {note}") for note in cut][:_MOST]
