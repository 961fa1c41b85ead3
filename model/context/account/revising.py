"""What can be saved of a subject after a later commit renamed or dropped a part of its work."""

from collections.abc import Sequence, Set

from patchexplainer.model.context.account.final_diff import FinalDiff, code_names
from patchexplainer.model.context.account.survival import NAME
from patchexplainer.model.text.vocabulary import REMOVES, RENAMES, opening_verb


def revised(text: str, lost: Set[str], later: Sequence[str], diff: FinalDiff) -> str:
    """`later` are the texts of later subjects. Only what one of them announces is acted on."""
    for other in later:
        if opening_verb(other) in RENAMES:
            text = _renamed(text, lost, other, diff)
        elif opening_verb(other) in REMOVES:
            gone = set(NAME.findall(other)) & lost
            first, _, last = text.rpartition(" and ")
            is_in_last = gone.intersection(NAME.findall(last)) - set(NAME.findall(first))
            text = first if is_in_last and len(first.split()) >= 3 else text
    return text


def _renamed(text: str, lost: Set[str], renaming: str, diff: FinalDiff) -> str:
    """`Add drop_keys`, then `Rename it to evict_keys`, as `Add evict_keys`."""
    before, _, after = renaming.partition(" to ")
    stale = [name for name in code_names(text) if name in lost]
    olds = [name for name in stale if name in code_names(before) or not code_names(before)]
    news = [name for name in code_names(after) if diff.added[name] and not diff.removed[name]]
    if len(olds) != 1 or len(news) != 1:
        return text
    return NAME.sub(lambda name: news[0] if name[0] == olds[0] else name[0], text)
