"""Rule: an edit that breaks users or callers is mentioned in the title or the body."""

from collections.abc import Iterator

from patchexplainer.model.claims.edits import squashed
from patchexplainer.model.claims.evidence import identifiers
from patchexplainer.model.records import Context, Finding, Lines
from patchexplainer.model.text.safe import code

UNTOLD_BREAK = "untold-break"
_MOST = 3


def untold(context: Context) -> Iterator[Finding]:
    told = squashed(f"{context.words.title}\n{context.words.body}")
    gone = [e for e in context.edits if e.breaking and e.action == "removed" and e.old_lines]
    for edit in gone[:_MOST] if "breaking" not in told else ():
        if not any(squashed(name) in told for name in identifiers(edit.name)):
            reason = f"The change removes {code(edit.name)}, and the text does not say so."
            lines = (Lines(edit.path, *edit.old_lines[0], old=True),)
            yield Finding("untold", "", reason, UNTOLD_BREAK, lines=lines)
