"""A title's prefix: the ticket, the author's own, or the likeliest type and scope."""

import re
from collections.abc import Sequence

from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.account.title_parts import TICKET, TYPED, Form, form_of
from patchexplainer.model.context.style.scopes import (
    likely_scopes,
    scope_key,
    scope_of,
    scoped_share,
)
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.context.style.types import as_spelled_here, likely_types, type_of
from patchexplainer.model.records import Context

# The least chance at which a scope is written. None is better than a wrong one.
_SURE = 0.5
_SURE_IF_BACKED = 0.25  # by a model's proposal, or by the paths
_MOST = 0.7  # of a change
_PROPOSED_TYPE_ODDS = 5  # how much likelier a type is when the model proposes it
_FIX_ODDS = 0.5  # `fix` also claims that there was a fault, so it needs better grounds


def choose_prefix(
    text: str, own: Sequence[str], proposed: Sequence[str], context: Context, style: HouseStyle
) -> str:
    """`own` are the author's prefixes. `proposed` are a model's, the best first."""
    if ticket := due_ticket(context, style):
        return style.ticket_layout.format(ticket)
    for prefix in own:
        if kept := _in_house_style(prefix, style):
            return kept
    hints = [*own, *proposed]
    usable = [p for p in proposed if style.form_of(p) != "ticket" and style.accepts(p)]
    form = style.form_of(usable[0]) if usable else "none" if "none" in style.forms else style.form
    if form == "conventional":
        kind = likeliest_type(text, hints, context)
        # Where areas are the rule, types are kept for work that belongs to no area.
        if style.form != "area" or kind not in ("feat", "fix", "refactor"):
            is_scoped = scope_of(usable[0]) if usable else scoped_share(context) >= 0.5
            scope = _scope(hints, context) if is_scoped and "conventional" in style.forms else ""
            scope = _authors_area(own, context) or scope
            return f"{as_spelled_here(kind, context)}{scope and f'({scope})'}: "
        form = "area"
    return _placed(form, hints, context, style)


def due_ticket(context: Context, style: HouseStyle) -> str:
    """Where titles carry tickets, the one that the draft, the branch or a commit names."""
    if style.form != "ticket" and not (style.ticket_keys and "ticket" in style.forms):
        return ""
    written = context.words
    keys = "|".join(sorted(style.ticket_keys))
    if keys and (
        match := re.search(rf"(?<![a-z0-9])({keys})[-_](\d{{1,7}})(?![\d.])", written.branch, re.I)
    ):
        branch = f"{match[1].upper()}-{match[2]}"
    else:
        branch = written.branch.replace("_", " ")
    sources = (written.title, branch, *(commit.subject for commit in reversed(written.commits)))
    found = [ticket for source in sources for ticket in TICKET.findall(source)]
    known = [ticket for ticket in found if ticket.partition("-")[0] in style.ticket_keys]
    return str(next(iter(known or found), ""))


def _in_house_style(prefix: str, style: HouseStyle) -> str:
    """The author's prefix, if the repository writes it so or only with a small letter."""
    form = style.form_of(prefix)
    if form == "conventional" and not style.accepts(prefix) and (typed := TYPED.match(prefix)):
        prefix = typed["type"].lower() + prefix[typed.end("type") :]
    return prefix if form != "ticket" and style.tolerates(prefix) else ""


def _authors_area(own: Sequence[str], context: Context) -> str:
    """`Gauge: add symbols` means little without its area, if the change is in such a place."""
    places = Evidence(context).places.names
    areas = (scope_of(prefix) for prefix in own if form_of(prefix) == "area")
    return next((area.lower() for area in areas if area in places), "")


def likeliest_type(text: str, hints: Sequence[str], context: Context) -> str:
    chances = likely_types(context, text)
    if "fix" in chances:
        chances["fix"] *= _FIX_ODDS
    if proposed := next(filter(chances.__contains__, map(type_of, hints)), ""):
        chances[proposed] *= _PROPOSED_TYPE_ODDS
    return max(chances, key=chances.__getitem__)


def _scope(hints: Sequence[str], context: Context) -> str:
    """The likeliest, if it is sure enough; or else a proposed one that the paths bear out."""
    proposed = {scope_key(scope_of(hint)) for hint in hints}
    scopes = likely_scopes(context)
    for scope in scopes[:1]:
        is_backed = scope_key(scope.name) in proposed or scope.named >= _MOST
        if scope.chance >= (_SURE_IF_BACKED if is_backed else _SURE):
            return scope.name
    return next((s.name for s in scopes if scope_key(s.name) in proposed and s.named >= _MOST), "")


def _placed(form: Form, hints: Sequence[str], context: Context, style: HouseStyle) -> str:
    """`cache: ` or `[cache] `, for those two forms."""
    if form not in ("area", "bracket"):
        return ""
    scope = _scope(hints, context)
    if not scope and style.is_prescribed:
        scope = next((each.name for each in likely_scopes(context)), "all")
    return scope and (f"[{scope}] " if form == "bracket" else f"{scope}: ")
