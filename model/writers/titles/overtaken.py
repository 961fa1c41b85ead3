"""No title is suggested on the strength of a draft that the diff does not bear out."""

from dataclasses import replace

from patchexplainer.model.claims.findings import find
from patchexplainer.model.context.account.subjects import has_draft, plain_subject
from patchexplainer.model.records import Context, Finding


def title_fault(title: str, context: Context) -> Finding | None:
    alone = replace(context, words=replace(context.words, title=title, body=""))
    return next((finding for finding in find(alone) if finding.kind == "unsupported"), None)


def with_true_draft(context: Context) -> Context:
    """The same context if the draft title stands. Otherwise with it corrected, or without it."""
    words = context.words
    if not (has_draft(context) and (fault := title_fault(words.title, context))):
        return context
    title = words.title.replace(fault.quote, fault.correction) if fault.correction else ""
    if title and title_fault(title, context):
        title = ""
    # GitHub fills in a title from the first commit, which is then just as untrue.
    same = plain_subject(words.title).lower()
    commits = (
        replace(commit, subject="") if plain_subject(commit.subject).lower() == same else commit
        for commit in words.commits
    )
    return replace(context, words=replace(words, title=title, commits=tuple(commits)))
