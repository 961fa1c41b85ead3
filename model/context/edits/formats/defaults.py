"""Whether a changed default is one that users have to know of."""

from patchexplainer.model.context.edits.formats.texts import unquoted
from patchexplainer.model.context.edits.formats.tree import Entry
from patchexplainer.model.context.edits.literals import are_one_number, are_one_truth

_RELEASE_KEYS = tuple(
    "version versions tag digest sha sha256 checksum image repository registry".split()
)
_NOTHING = ("", "~", "null")


def changes_default(name: str, old: Entry | None, new: Entry | None) -> bool:
    """Not for a new release of something, nor for a default where there was none."""
    if old is None or new is None or name.lower().endswith(_RELEASE_KEYS):
        return False
    if old.children or new.children or "\n" in old.value + new.value:
        return False
    before, after = unquoted(old.value), unquoted(new.value)
    if before.lower() == after.lower() or before in _NOTHING:
        return False
    if are_one_truth(before, after) or are_one_number(before, after):
        return False
    is_computed = "{{" in before + after
    return not is_computed and not (_has_release(before) and _has_release(after))


def _has_release(value: str) -> bool:
    """Such as `v1.2`, `redis:7.2.4` or a digest."""
    pieces = value.split(".")
    dots = sum(
        a[-1:].isdigit() and b[:1].isdigit() for a, b in zip(pieces, pieces[1:], strict=False)
    )
    return "sha256:" in value or dots == 2 or (dots == 1 and not value.replace(".", "").isdigit())
