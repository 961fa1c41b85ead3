"""The titles that need no model: the author's own if it is in house style, and a revert's."""

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.subjects import has_draft, unmarked
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context
from patchexplainer.model.writers.titles.marking import without_kept_marks
from patchexplainer.model.writers.titles.restyle import is_in_style, printable
from patchexplainer.model.writers.titles.title import Title


def authors_title(context: Context, style: HouseStyle) -> Title | None:
    written = printable(context.words.title)
    # A ticket or tag may be the repository's prefix, or stand beside it.
    readings = (unmarked(context.words.title), without_kept_marks(written, context))
    if has_draft(context) and any(is_in_style(each, context, style) for each in readings):
        return Title(written, "author")
    return None


def revert_title(context: Context, style: HouseStyle) -> Title | None:
    fact = next((fact for fact in context.facts if fact.kind == "revert"), None)
    if fact is None:
        return None
    undone, based_on = plain_title(fact.name), ("the revert's message",)
    if style.forms == {"conventional"}:
        return Title(printable(f"revert: {undone}"), "words", based_on)
    if context.words.title.startswith('Revert "'):
        return Title(printable(context.words.title), "author")
    return Title(printable(f'Revert "{undone}"'), "words", based_on)
