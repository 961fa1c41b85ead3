"""Subjects that later commits overtook, and what can be saved of them."""

import re
from dataclasses import replace

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import overlap, stems
from patchexplainer.model.titles.accounts import Account, Size
from patchexplainer.model.titles.checks import code_names, is_reversed
from patchexplainer.model.titles.evidence import Evidence

_TAKES_BACK = re.compile(r"(?:remov|drop|revert|renam|replac)\w* (?:the )?(\S+)", re.IGNORECASE)
_PUTS_BACK = re.compile(r"re-?(?:add|introduc|stor|vert)", re.IGNORECASE)
_NAMES = 5_000


def brought_up_to_date(account: Account, evidence: Evidence) -> Account | None:
    """The account under its final names and without what was dropped; None if it is stale."""
    text = account.text
    later = [split_title(commit.subject)[1] for commit in account.later]
    # The author knows better than the parser, as long as the diff is still much as they wrote it.
    intact = account.size and account.size.likeness(Size.of(evidence.context.files)) >= 0.5
    doubted = not intact or any(_PUTS_BACK.match(s) and overlap(s, text) >= 0.3 for s in later)
    # A later step may be true of its own commit, and false of the whole.
    is_step = not account.opens and not (intact and account.prefix)
    if (is_step or (account.undone and doubted)) and is_reversed(text, evidence):
        return None
    edited = any(commit.removed != 0 for commit in account.later)
    for name in code_names(text)[:3] if edited else ():
        if new := _successor(name, evidence):
            if not any(new.strip("_") in line for line in later):
                return None
            text = text.replace(name, new)
    for match in filter(None, map(_TAKES_BACK.match, later)):
        gone = {each for each in words.content(match[1]) if not _has(each, evidence)}
        if gone.intersection(stems(text)):
            text = text.rpartition(" and ")[0]
            if len(text.split()) < 3 or gone.intersection(stems(text)):
                return None
    return replace(account, subject=account.prefix + text)


def restates(later: Account, earlier: Account, evidence: Evidence) -> bool:
    """Whether a later commit redoes an earlier one's work, and words the same topic anew."""
    alike = overlap(later.text, earlier.text)
    if later.size is None or earlier.size is None:
        better = alike >= 0.6 and later.support > earlier.support
        return better and _lacks_a_name(earlier.text, evidence)
    if not (earlier.undone and later.stands_alone) or later.verb in words.REMOVES:
        return False
    written, kept = earlier.size.added, Size.of(evidence.context.files).added
    if later.size.removed >= 0.9 * written > 2 * kept and later.kind != "chore":
        return True
    return (
        alike >= 0.45
        and later.support >= earlier.support - (0.25 if alike >= 0.65 else 0.1)
        and later.verb != earlier.verb
        and len(later.text.split()) >= 4
        and 2 * later.size.removed >= written
    )


def _successor(name: str, evidence: Evidence) -> str:
    """The new identifier that took the place of one that the final change lacks."""
    old = stems(name)
    bags = (evidence.added, evidence.removed, evidence.places, evidence.near)
    if "_" not in name or len(old) < 2 or any(name in n for bag in bags for n in bag.names):
        return ""
    fresh = [
        new
        for new in list(evidence.added.names)[:_NAMES]
        if "_" in new
        and new.isupper() == name.isupper()
        and all(new not in bag.names for bag in (evidence.removed, evidence.near))
        and abs(len(stems(new)) - len(old)) <= 1
        and overlap(new, name) >= 0.4
    ]
    return max(fresh, key=lambda new: (overlap(new, name), evidence.added.names[new]), default="")


def _lacks_a_name(text: str, evidence: Evidence) -> bool:
    bags = (evidence.added, evidence.removed, evidence.places)
    return any(all(name not in bag.names for bag in bags) for name in code_names(text))


def _has(stem: str, evidence: Evidence) -> bool:
    return evidence.is_changed(stem) or stem in evidence.places.stems or stem in evidence.near.stems
