"""One title from subjects that each tell an equal part of a change."""

from collections.abc import Sequence
from os.path import commonprefix

from patchexplainer.model.context.account.title_parts import TYPED
from patchexplainer.model.context.style.titles import opening_case
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import overlap
from patchexplainer.model.titles.accounts import Account, Size

_LONGEST_SLOT = 3  # words
_QUALIFIERS = ("with", "when", "as", "in", "on", "if")


def joined(main: Account, others: Sequence[Account], final: Size, room: int) -> str:
    """`main` with its equals among the later subjects; empty if it has none, or they do not fit."""
    if main.size is None or main.size.lines > 0.6 * final.lines:
        return ""
    typed = TYPED.match(main.prefix)
    twins = [o for o in others if o.text == main.text and o.kind == main.kind and o.size]
    if typed and typed["scope"] and len(twins) >= 2:
        return f"{typed['type']}{typed['breaking'] or ''}: {main.text}"  # the same, in many places
    # Parts that rewrite one another hold more lines than the diff that they end in.
    parts = [
        (other, other.size.lines)
        for other in others
        if other.size and other.stands_alone and other.prefix in (main.prefix, "")
    ]
    parts = [(other, lines) for other, lines in parts if 3 * lines >= main.size.lines]
    alike = [(other, lines) for other, lines in parts if _slots([main.text, other.text])]
    total = main.size.lines + sum(lines for _, lines in alike or parts)
    if not 0.7 * final.lines <= total <= 1.3 * final.lines:
        return ""
    if alike:
        options = _listings([main.text, *(other.text for other, _ in alike)])
    elif shared := _shared_opening([main.text, *(other.text for other, _ in parts)]):
        options = [shared]
    else:
        halves = len(others) == 1 and len(parts) == 1 and parts[0][1] >= max(main.size.lines, 10)
        options = _paired(main, parts[0][0]) if halves else []
    return next((main.prefix + text for text in options if len(main.prefix + text) <= room), "")


def _slots(texts: Sequence[str]) -> tuple[list[str], list[str], list[str]] | None:
    """The words before and after, and the few in which texts of one pattern differ."""
    rows = [text.removesuffix(".").split() for text in texts]
    head = list(commonprefix(rows))
    tail = list(commonprefix([row[len(head) :][::-1] for row in rows]))[::-1]
    slots = [row[len(head) : len(row) - len(tail)] for row in rows]
    if not head or len(head + tail) < 2 or not all(0 < len(s) <= _LONGEST_SLOT for s in slots):
        return None
    phrases = [" ".join(slot) for slot in slots]
    whole = all(p.count("`") % 2 == 0 and p.count("(") == p.count(")") for p in phrases)
    return (head, phrases, tail) if whole and all(map(words.content, phrases)) else None


def _listings(texts: Sequence[str]) -> list[str]:
    """`Use X in a` and `Use X in b` as `Use X in a and b`; then shorter ways to say it."""
    if not (found := _slots(texts)):
        return []
    head, phrases, tail = found
    lists = [f"{', '.join(phrases[:-1])} and {phrases[-1]}"]
    lists += [
        f"{', '.join(phrases[:shown])} and {len(phrases) - shown} more"
        for shown in (2, 1)
        if len(phrases) - shown >= 2
    ]
    return [" ".join([*head, listed, *tail]) for listed in lists]


def _shared_opening(texts: Sequence[str]) -> str:
    """`Fix X with a` and `Fix X when b` as `Fix X`."""
    rows = [text.split() for text in texts]
    head = list(commonprefix(rows))
    if head and head[-1] in _QUALIFIERS:
        head.pop()
    qualified = all(len(row) > len(head) and row[len(head)] in _QUALIFIERS for row in rows)
    opening = " ".join(head)
    telling = len(words.content(opening)) >= 3 and opening.count("`") % 2 == 0
    return opening if len(rows) > 1 and qualified and telling else ""


def _paired(first: Account, second: Account) -> list[str]:
    as_a_title = first.prefix == second.prefix and (first.prefix or first.verb == second.verb)
    both = f"{first.text} {second.text}"
    if not as_a_title or " and " in both or overlap(first.text, second.text) >= 0.3:
        return []
    rest = second.text[0].lower() + second.text[1:] if opening_case(second.text) else second.text
    return [f"{first.text.removesuffix('.')} and {rest}"]
