"""The conventions that a repository's merged titles follow."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from patchexplainer.model.context.account.marks import without_status
from patchexplainer.model.context.account.title_parts import (
    TICKET,
    TYPED,
    TYPES,
    Form,
    form_of,
    split_title,
)
from patchexplainer.model.context.style.gitmoji import emoji_of, without_emoji
from patchexplainer.model.records import History

CONVENTIONS: tuple[Form, ...] = get_args(Form)
FORM_EXAMPLES = {
    "conventional": "type(scope): text",
    "area": "area: text",
    "bracket": "[Area] text",
    "ticket": "TICKET-1: text",
    "none": "text",
}

_FEWEST = 3  # titles, before anything counts as a convention
_TOLERATED = 0.15  # a form or habit with this share of the titles is not worth correcting
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*(?:-[a-z]+)*(?=[ ,]|$)")


@dataclass(frozen=True, slots=True)
class Habit:
    """How many titles do something, out of those that could."""

    yes: int = 0
    total: int = 0

    @property
    def usual(self) -> bool | None:
        return 2 * self.yes > self.total if self.total >= _FEWEST else None

    def allows(self, value: bool) -> bool:
        count = self.yes if value else self.total - self.yes
        return self.total < _FEWEST or count >= _TOLERATED * self.total


@dataclass(frozen=True, slots=True)
class HouseStyle:
    form: Form = "none"  # the commonest
    forms: frozenset[Form] = frozenset(CONVENTIONS)  # those in regular use
    types: frozenset[str] = frozenset(TYPES)
    ticket_layout: str = "{}: "
    ticket_keys: frozenset[str] = frozenset()
    repeated: frozenset[str] = frozenset()  # prefixes that were merged more than once
    capital: Habit = Habit()
    capital_after_prefix: Habit = Habit()
    full_stop: Habit = Habit()
    emoji: Habit = Habit()
    backticks: bool = False
    longest: int = 100
    learned_from: int = 0
    is_prescribed: bool = False  # the form comes from the repository's options

    def form_of(self, prefix: str) -> Form:
        """Like `title_parts.form_of`, but it knows the repository's own types, such as `ref:`."""
        form, typed = form_of(prefix), TYPED.match(prefix)
        if form == "area" and typed and typed["type"] in self.types:
            return "conventional"
        return form

    def accepts(self, prefix: str) -> bool:
        form = self.form_of(prefix)
        if form == "conventional" and self.forms == {"conventional"}:
            typed = TYPED.match(prefix)
            return bool(typed and typed["type"] in self.types)
        return form in self.forms or (
            form == "conventional" and "area" in self.forms and "(" not in prefix
        )

    def tolerates(self, prefix: str) -> bool:
        """For an author's own. A rare one, as `[chore] `, is meant if it has been merged before."""
        is_strict = self.is_prescribed or self.forms == {"conventional"}
        return self.accepts(prefix) or (prefix in self.repeated and not is_strict)

    def casing(self, prefix: str) -> Habit:
        return self.capital_after_prefix if prefix else self.capital


def learn_style(history: History, convention: str | None = None) -> HouseStyle:
    """`convention` overrides the prefix form that the history shows."""
    titles = dict.fromkeys((*history.recent, *history.files))
    if len(titles) < 10:
        titles |= dict.fromkeys(history.author)
    own = [title for title in titles if not title.startswith("Revert ")]
    parts = [split_title(without_emoji(without_status(title))) for title in own]
    style = _with_forms(_habits(parts), [prefix for prefix, _ in parts])
    style = replace(style, emoji=Habit(sum(bool(emoji_of(title)) for title in own), len(own)))
    for form in CONVENTIONS:
        if form == convention:
            return replace(style, form=form, forms=frozenset({form}), is_prescribed=True)
    return style


def opening_case(text: str) -> bool | None:
    """Whether a text opens with a capital; None if it opens with a name that keeps its own."""
    return text[0].isupper() if _PLAIN_WORD.match(text) else None


def _habits(parts: Sequence[tuple[str, str]]) -> HouseStyle:
    def casing(prefixed: bool) -> Habit:
        cases = [opening_case(text) for prefix, text in parts if bool(prefix) == prefixed]
        return Habit(cases.count(True), len(cases) - cases.count(None))

    lengths = [len(prefix + text) for prefix, text in parts]
    return HouseStyle(
        capital=casing(False),
        capital_after_prefix=casing(True),
        full_stop=Habit(sum(text.endswith(".") for _, text in parts), len(parts)),
        backticks=sum("`" in text for _, text in parts) > 0.08 * len(parts),
        longest=max(80, *lengths) if len(parts) >= _FEWEST else 100,
        learned_from=len(parts),
    )


def _with_forms(style: HouseStyle, prefixes: Sequence[str]) -> HouseStyle:
    if len(prefixes) < _FEWEST:
        return style
    typed = [match for prefix in prefixes if (match := TYPED.match(prefix))]
    types = {match["type"] for match in typed if match["scope"] and match["type"].islower()}
    if sum(form_of(prefix) == "conventional" for prefix in prefixes) > len(prefixes) / 2:
        bare = Counter(match["type"] for match in typed if match["type"].islower())
        types |= {name for name, count in bare.items() if count > 1}
    style = replace(style, types=style.types | types)
    counts = Counter(map(style.form_of, prefixes))
    form = counts.most_common(1)[0][0]
    forms = {each for each, count in counts.items() if count >= _TOLERATED * len(prefixes)}
    if counts["conventional"] >= 0.75 * len(prefixes):
        forms = {"conventional"}
    tickets = [
        (p, match[0]) for p in prefixes if form_of(p) == "ticket" and (match := TICKET.search(p))
    ]
    layouts = Counter(re.match(r"\[?\{}\]?(?::| -)? ?", p.replace(t, "{}"))[0] for p, t in tickets)  # type: ignore[index]
    return replace(
        style,
        form=form,
        forms=frozenset(forms),
        repeated=frozenset(p for p, count in Counter(prefixes).items() if p and count > 1),
        ticket_layout=layouts.most_common(1)[0][0] if layouts else style.ticket_layout,
        ticket_keys=frozenset(ticket.partition("-")[0] for _, ticket in tickets),
    )
