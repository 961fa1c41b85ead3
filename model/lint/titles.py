"""`style`: the title breaks a rule that the repository states."""

from patchexplainer.model.context.account.marks import read_marks, without, without_status
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.gitmoji import without_emoji
from patchexplainer.model.context.style.stated.rules import (
    FORM,
    OPTIONS,
    broken_rules,
    demand,
    is_gits_own,
    name_of,
)
from patchexplainer.model.context.style.titles import FORM_EXAMPLES, HouseStyle
from patchexplainer.model.records import Context, Finding
from patchexplainer.model.writers.titles.marking import with_marks
from patchexplainer.model.writers.titles.obeying import obeying, stated_style
from patchexplainer.model.writers.titles.restyle import printable, restyle


def style_findings(context: Context, convention: str | None) -> list[Finding]:
    """One for each broken rule. The last holds the corrected title, if that keeps them all."""
    title = printable(context.words.title)
    if not title or is_gits_own(title):
        return []
    style = stated_style(context, convention)
    # A hold is not the title that will be merged.
    judged = without(title, [mark for mark in read_marks(title) if mark.kind == "hold"]) or title
    reasons = {name_of(r): (r.source, demand(r)) for r in broken_rules(judged, context.title_rules)}
    corrected = title
    if convention and not _has_form(title, style):
        reasons.setdefault(FORM, (OPTIONS, f"the title must have the form {_form(convention)}"))
        prefix, text = split_title(_bare(title))
        corrected = with_marks(
            restyle(text, [prefix] * bool(prefix), [], context, style), context, style
        )
    if not reasons:
        return []
    corrected = obeying(corrected, context)
    is_right = not broken_rules(without_status(corrected), context.title_rules)
    is_right = is_right and (not convention or _has_form(corrected, style)) and corrected != title
    last = [*reasons][-1]
    return [
        Finding("style", title, _reason(*reason), name, corrected * (is_right and name == last))
        for name, reason in reasons.items()
    ]


def _reason(source: str, asked: str) -> str:
    return f"According to {source if source == OPTIONS else f'`{source}`'}, {asked}."


def _form(convention: str) -> str:
    return f"`{FORM_EXAMPLES[convention]}`"


def _bare(title: str) -> str:
    return without_emoji(without_status(title)) or title


def _has_form(title: str, style: HouseStyle) -> bool:
    return style.accepts(split_title(_bare(title))[0])
