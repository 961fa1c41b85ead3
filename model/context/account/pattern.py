"""One line for subjects that do the same thing in several places, or that each tell a half."""

from collections.abc import Sequence
from os.path import commonprefix

from patchexplainer.model.context.account.steps import Step
from patchexplainer.model.text.vocabulary import content
from patchexplainer.model.text.words import overlap

_LONGEST_SLOT = 3  # words
_LONGEST = 80
_MOST_OF_THE_CHANGE = 0.7


def joined(best: Step, steps: Sequence[Step]) -> tuple[str, str, list[Step]] | None:
    """`Use X in a` and `Use X in b` as `Use X in a and b`: the prefix, the text and its steps."""
    alike = [
        step for step in steps if step is best or (step.share >= 0.05 and _is_like(best, step))
    ]
    if len(alike) == 1 and (text := _paired(steps)):
        return best.prefix, text, list(steps)
    if len(alike) < 2 or sum(step.share for step in alike) < _MOST_OF_THE_CHANGE:
        return None
    if min(step.kept or 0 for step in alike) < _MOST_OF_THE_CHANGE:
        return None  # one replaced another
    # `fix(io): ` and `fix(db): ` have only their type in common.
    prefixes = {step.prefix for step in alike}
    kinds = {f"{prefix.partition('(')[0]}: " if "(" in prefix else "" for prefix in prefixes}
    prefix = best.prefix if len(prefixes) == 1 else kinds.pop() if len(kinds) == 1 else ""
    texts = list(dict.fromkeys(step.text for step in alike))
    text = texts[0] if len(texts) == 1 else _listed(texts)
    return (prefix, text, alike) if text else None


def _paired(steps: Sequence[Step]) -> str:
    """Two equal halves that were each written as a title."""
    halves = [s for s in steps if s.share >= 0.35 and (s.kept or 0) >= 0.9 and not s.rework]
    if len(steps) != 2 or len(halves) != 2:
        return ""
    first, second = (step.text.removesuffix(".") for step in steps)
    are_titles = steps[0].prefix and steps[0].prefix == steps[1].prefix
    if not are_titles or " and " in f"{first} {second}" or overlap(first, second) >= 0.3:
        return ""
    word = second.partition(" ")[0]
    is_a_name = not (word.isalpha() and word.istitle())
    text = f"{first} and {second if is_a_name else second[0].lower() + second[1:]}"
    return text if len(text) <= _LONGEST else ""


def _is_like(first: Step, second: Step) -> bool:
    return first.text == second.text or _slots([first.text, second.text]) is not None


def _slots(texts: Sequence[str]) -> tuple[list[str], list[str], list[str]] | None:
    """The words before and after, and the few in which texts of one pattern differ."""
    rows = [text.removesuffix(".").split() for text in texts]
    head = list(commonprefix(rows))
    tail = list(commonprefix([row[len(head) :][::-1] for row in rows]))[::-1]
    slots = [" ".join(row[len(head) : len(row) - len(tail)]) for row in rows]
    fit = all(
        content(slot)
        and len(slot.split()) <= _LONGEST_SLOT
        and slot.count("`") % 2 == 0
        and slot.count("(") == slot.count(")")
        for slot in slots
    )
    return (head, slots, tail) if fit and len(head + tail) >= 2 else None


def _listed(texts: Sequence[str]) -> str:
    if not (found := _slots(texts)):
        return ""
    head, slots, tail = found
    if not head and tail[0] == "-":  # `a.rb - use X`
        return " ".join(tail[1:])
    lists = (f"{', '.join(slots[:-1])} and {slots[-1]}", f"{slots[0]} and {len(slots) - 1} more")
    options = (" ".join([*head, listed, *tail]) for listed in lists[: len(slots) - 1])
    return next((text for text in options if len(text) <= _LONGEST), "")
