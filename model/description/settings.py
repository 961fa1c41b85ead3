"""What the added and removed lines of a settings file show."""

import re
from collections.abc import Iterator

from patchexplainer.model.description.edits import Clause
from patchexplainer.model.description.points import names, plural, quoted, series, shorten
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.statements import Statement
from patchexplainer.model.text.safe import code

_STEP = re.compile(r"- name: [\"']?([^>|].*?)[\"']?")
_SECTION = re.compile(r"[\"']?([\w./@-]+)[\"']?(?::| = \[|: \[|: \{)|\[+([\w.\"'-]+)\]+")
_KEY = re.compile(r"[\"']?([\w./@-]+)[\"']?(?::(?: |$)| = )")


def setting_clauses(
    added: list[Statement], removed: list[Statement], region: Region
) -> Iterator[Clause]:
    is_workflow = "workflows/" in region.file.path or region.file.path.endswith("action.yml")
    # A step that was renamed or split is neither new nor gone.
    olds = (*region.removed, *(old for old, _ in region.edited))
    if all(any(_STEP.fullmatch(s.text) for s in each) for each in (olds, added)):
        return
    for verb, group, side in (("adds", added, region.after), ("removes", removed, region.before)):
        # A key that is on both sides only has a new value.
        if not group or _keys(added) & _keys(removed) & _keys(group[:1]):
            continue
        line = group[0].line if group is added else 0
        least = min(statement.indent for statement in group)
        outer = [statement for statement in group if statement.indent == least]
        steps = [match[1] for s in outer if is_workflow and (match := _STEP.fullmatch(s.text))]
        keys = [match[1] for statement in outer if (match := _KEY.match(statement.text))]
        parents = {_parent(statement, side) for statement in outer[:10]}
        under = f" under {code(parent)}" if len(parents) == 1 and (parent := min(parents)) else ""
        if steps:
            titles = series(quoted(shorten(step, 80)) for step in steps)
            yield Clause(f"{verb} the {plural('step', len(set(steps)))} {titles}", 0.85, line)
        elif len(group) <= 3 and under and all(s.is_whole and len(s.text) <= 80 for s in group):
            items = (statement.text.removeprefix("- ") for statement in outer)
            yield Clause(f"{verb} {names(items)}{under}", 0.7, line)
        elif len(group) > 3 and keys and len(keys) == len(outer):
            yield Clause(f"{verb} {names(keys)}{under}", 0.65, line)


def _keys(statements: list[Statement]) -> set[str]:
    return {match[1] for statement in statements if (match := _KEY.match(statement.text))}


def _parent(statement: Statement, side: list[Statement]) -> str:
    """The key or table that holds a line, if the hunk shows it."""
    reach = statement.line
    for earlier in reversed([other for other in side if other.line < statement.line]):
        if reach - earlier.last > 2:
            break
        reach = earlier.line
        section = _SECTION.fullmatch(earlier.text)
        if earlier.indent < statement.indent or (section and section[2]):
            return (section[1] or section[2]) if section else ""
    return ""
