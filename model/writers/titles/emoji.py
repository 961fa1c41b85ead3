"""Gives a title its gitmoji, in a repository whose titles have one."""

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style import gitmoji
from patchexplainer.model.context.style.stated.rules import is_gits_own
from patchexplainer.model.context.style.types import type_of
from patchexplainer.model.records import Context
from patchexplainer.model.text.vocabulary import opening_verb
from patchexplainer.model.writers.titles.obeying import broken_but_for_length, obeying, split_lead
from patchexplainer.model.writers.titles.prefixes import likeliest_type


def with_gitmoji(title: str, proposed: str, context: Context) -> str:
    """The title's own, else a trusted model's, else the one for its type. Rules come first."""
    lead, rest = split_lead(title)
    if gitmoji.emoji_of(lead) or is_gits_own(rest) or not rest:
        return title
    bare, history = gitmoji.without_emoji(rest), context.history
    emoji = gitmoji.emoji_of(rest) or proposed or gitmoji.usual_emoji(_kind(bare, context), history)
    dressed = gitmoji.with_emoji(bare, emoji, history)
    if len(broken_but_for_length(dressed, context)) > len(broken_but_for_length(rest, context)):
        return title
    return obeying(lead + dressed, context)


def _kind(title: str, context: Context) -> str:
    prefix, text = split_title(title)
    main = context.edits[0] if context.edits else None
    if main and main.kind == "dependency" and opening_verb(text) in ("bump", "update", "upgrade"):
        return "upgrade"
    if type_of(prefix) in gitmoji.KINDS:
        return type_of(prefix)
    if main and main.action == "removed" and opening_verb(text) in ("remove", "delete", "drop"):
        return "removal"
    return likeliest_type(text, [], context)
