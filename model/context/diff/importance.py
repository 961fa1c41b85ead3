"""The order of a change's files: what a reader should see first."""

import re
from collections.abc import Sequence

from patchexplainer.model.context.diff.roles import role_of
from patchexplainer.model.records import FileChange, Role

_ORDER: tuple[Role, ...] = ("source", "config", "test", "docs", "generated", "vendored", "lock")
_MINOR_LINE = re.compile(
    r"[\W_]*$|//|/\*|\*(?:\s|/)|#(?:\s|include\b)|(?:import|package|require|use)\s"
    r"|from\s\S+\simport\s|using\s[\w.]+;"
)
_ASIDE = re.compile(r"(?:^|/)(?:_?examples?|samples?|demos?|bench(?:es|marks?)?|scripts|locales?)/")
_DECLARATIONS = (".h", ".hpp", ".d.ts", ".pyi")
_SIDE_WEIGHT = 0.3


def ranked(files: Sequence[FileChange], attributes: str) -> list[tuple[FileChange, Role]]:
    """Each file with its role, most important first, whatever order the files came in."""
    pairs = [(file, role_of(file, attributes)) for file in files]
    rank: dict[Role, float] = {role: place for place, role in enumerate(_ORDER)}
    # A changelog entry says why, so it follows the leading group, but is never the change itself.
    leading = min((rank[role] for _, role in pairs if role != "changelog"), default=0)
    rank["changelog"] = min(max(leading, rank["config"]), rank["docs"]) + 0.5
    return sorted(pairs, key=lambda pair: (rank[pair[1]], -_weight(pair[0]), pair[0].path))


def _weight(file: FileChange) -> float:
    """Distinct lines of real change, so that one edit repeated fifty times counts once."""
    changed: dict[str, set[str]] = {"+": set(), "-": set()}
    for hunk in file.hunks:
        for line in hunk.lines:
            if line[:1] in changed:
                changed[line[0]].add(line[1:].strip())
    # Lines that were only moved or indented are on both sides.
    weight = sum(
        0.05 if _MINOR_LINE.match(text) else 1.0 if text in changed["+"] else 0.6
        for text in sorted(changed["+"] ^ changed["-"])
    )
    if file.status == "deleted" or _ASIDE.search(file.path) or file.path.endswith(_DECLARATIONS):
        weight *= _SIDE_WEIGHT
    return weight
