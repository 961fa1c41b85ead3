"""Judging a title against the house style, and putting one into it."""

import re
from collections.abc import Sequence

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.account.references import spelled_out
from patchexplainer.model.context.account.title_parts import (
    TICKET,
    TYPED,
    form_of,
    split_prefixes,
    split_title,
)
from patchexplainer.model.context.style.titles import HouseStyle, opening_case
from patchexplainer.model.records import Context
from patchexplainer.model.text.vocabulary import VERBS, opening_verb
from patchexplainer.model.writers.titles.prefixes import choose_prefix, due_ticket

MAX_TITLE_LENGTH = 256  # GitHub's limit
_MENTION = re.compile(r"(?<!\w)@\w(?:[\w/.-]*\w)?")


def is_in_style(title: str, context: Context, style: HouseStyle) -> bool:
    """Whether a title departs from nothing that nearly all merged titles do."""
    prefix, text = split_title(title)
    if style.form == "ticket":
        prefixed = style.accepts(prefix) or not due_ticket(context, style)
    else:
        prefixed = style.tolerates(prefix)
    fits = len(title) <= min(1.5 * style.longest, MAX_TITLE_LENGTH)
    is_doubled = style.form == "conventional" and split_prefixes(title) != (prefix, text)
    return prefixed and fits and not is_doubled and has_usual_case_and_ending(prefix, text, style)


def has_usual_case_and_ending(prefix: str, text: str, style: HouseStyle) -> bool:
    capital = opening_case(text)
    cased = capital is None or style.casing(prefix).allows(capital)
    return cased and style.full_stop.allows(text.endswith("."))


def restyle(
    text: str, own: Sequence[str], proposed: Sequence[str], context: Context, style: HouseStyle
) -> str:
    """`text` under the author's prefix or the best one, with the usual case and ending."""
    text = inert(text)
    prefix = choose_prefix(text, own, proposed, context, style)
    for ticket in TICKET.findall(prefix):
        for spelling in (f"({ticket})", f"[{ticket}]", f"for {ticket}", ticket):
            text = " ".join(text.replace(spelling, "").split()).strip(" :,") or text
    return finish(prefix, text, context, style)


def conformed(title: str, context: Context, style: HouseStyle) -> str:
    """A trusted title. Its prefix stays if the house style allows it, or a recent title has it."""
    prefix, text = split_title(title := inert(title))
    history = context.history
    latest = () if style.is_prescribed else (*history.recent[-10:], *history.files)
    is_seen = any(form_of(split_title(each)[0]) == form_of(prefix) for each in latest)
    if due_ticket(context, style) not in title or not (is_seen or style.accepts(prefix)):
        return restyle(text, [], [prefix], context, style)
    if not has_usual_case_and_ending(prefix, text, style):
        return finish(prefix, text, context, style)
    return title


def finish(prefix: str, text: str, context: Context, style: HouseStyle) -> str:
    """The title with the usual case and ending."""
    capital = style.casing(prefix).usual
    if capital is None and TYPED.match(prefix) and style.form == "conventional":
        capital = False
    is_name = text.split()[0] in Evidence(context).places.names and opening_verb(text) not in VERBS
    if capital is not None and opening_case(text) is not None and not is_name:
        text = (text[0].upper() if capital else text[0].lower()) + text[1:]
    text = text.removesuffix(".") + ("." if style.full_stop.usual else "")
    return printable(prefix + text)


def inert(text: str) -> str:
    """A title becomes a commit message, where references close issues and mentions notify."""
    return quote_mentions(plain_title(spelled_out(text)) or "Update")


def quote_mentions(text: str) -> str:
    parts = text.split("`")
    parts[::2] = [_MENTION.sub(r"`\g<0>`", part) for part in parts[::2]]
    return "`".join(parts)


def printable(title: str) -> str:
    """One line, with nothing that a terminal would act on."""
    kept = "".join(c if c.isprintable() else " " for c in title[: 2 * MAX_TITLE_LENGTH])
    return " ".join(kept.split())[:MAX_TITLE_LENGTH]
