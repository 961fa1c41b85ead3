"""A title for a change whose messages do not say what it does."""

from collections.abc import Sequence

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.references import foreign_reference, secret
from patchexplainer.model.context.account.account import Statement
from patchexplainer.model.context.account.subjects import is_informative
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context, Role, TitleSource
from patchexplainer.model.text.mood import imperative
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.titles.faults import garbled
from patchexplainer.model.writers.titles.ranking import best_draft
from patchexplainer.model.writers.titles.restyle import restyle
from patchexplainer.model.writers.titles.title import Title, credits
from patchexplainer.model.writers.titles.wording import shortened

# The words by which a title shows that it is about such files.
_SIGNS: dict[Role, list[str]] = {
    "docs": stems(
        "doc documentation document readme guide md rst typo example link note clarify mention "
        "section"
    ),
    "test": stems("test spec benchmark bench fixture coverage"),
}


def title_from_diff(
    entry: Statement | None, candidates: Sequence[Candidate], context: Context, style: HouseStyle
) -> Title:
    """The changelog's `entry` if it can be a title, or else the best draft."""
    proposed = [split_title(candidate.text)[0] for candidate in candidates]

    def finished(text: str, source: TitleSource, origin: str) -> Title:
        text = text.replace("``", "`")  # as reStructuredText quotes code
        title = restyle(imperative(text), [], proposed, context, style)
        return Title(title, source, credits(origin, style))

    evidence = Evidence(context)
    if entry and (text := _as_title(entry.text, evidence, style)):
        return finished(text, "diff", "the changelog entry")
    draft = best_draft(candidates, evidence)
    if draft.origin in ("edits", "place"):
        text = draft.text if style.backticks else draft.text.replace("`", "")
        return finished(text, "facts", "parsed facts")
    title = finished(draft.text, "diff", "the diff")
    if aside := _unsaid_role(title.text, context):
        return finished(f"{draft.text.removesuffix('.')} ({aside})", "diff", "the diff")
    return title


def _as_title(entry: str, evidence: Evidence, style: HouseStyle) -> str:
    text = shortened(entry, style.longest)
    fits = len(text) <= 1.25 * style.longest and is_informative(text) and not garbled(text)
    # An entry is a line of the diff, which may hold a key or a link.
    is_unsafe = secret(text, evidence) or foreign_reference(text, evidence)
    return text if fits and not is_unsafe else ""


def _unsaid_role(title: str, context: Context) -> str:
    """`docs` or `tests`, if the title of a change to those alone reads like one to the product."""
    roles = {file.role for file in context.files} - {"changelog"}
    role = roles.pop() if len(roles) == 1 else "source"
    if role not in _SIGNS or not set(_SIGNS[role]).isdisjoint(stems(title)):
        return ""
    return "docs" if role == "docs" else "tests"
