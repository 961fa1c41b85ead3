"""Whether a change to a definition breaks callers outside the repository. In doubt, it does not."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from posixpath import basename

from patchexplainer.model.context.edits.declared.audience import is_surely_offered, may_be_offered
from patchexplainer.model.context.edits.literals import are_one_number
from patchexplainer.model.context.facts.definitions import WORD
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.comparison import named
from patchexplainer.model.context.syntax.definitions import Definition, header
from patchexplainer.model.context.syntax.parameters import Parameter
from patchexplainer.model.context.syntax.remarks import annotations_of, is_deprecated
from patchexplainer.model.context.syntax.trees import Version, marked

_COMMENTS = ("//", "# ", "* ", "/*")
_EXPORTS = (
    "pub use ",
    "export {",
    "export *",
    "export type {",
    "export default ",
    "module.exports",
)


class Callers:
    """What the whole change shows of who uses a definition."""

    def __init__(self, files: Sequence[Analysed]) -> None:
        self._sources = {
            path: file.change
            for file in files
            if file.role == "source"
            for path in (file.change.path, file.change.old_path or file.change.path)
        }
        self._renamed = defaultdict(set)
        for file in self._sources.values():
            if file.status == "renamed":
                self._renamed[basename(file.path)].add(file.old_path)

    def can_reach(self, definition: Definition) -> bool:
        """Whether it is public, and meant for others as far as the change shows."""
        path = definition.version.path
        if path not in self._sources or not may_be_offered(definition):
            return False
        # Nobody announces the end of a name that only they use.
        if is_surely_offered(definition) or is_deprecated(definition):
            return True
        # A name whose callers change with it may be public for their use alone.
        used = definition.parent if definition.constructs and definition.parent else definition
        rows = _mentions(definition.version)[used.name]
        changed = set(definition.version.changed)
        is_used_here = any(row in changed and row not in used.rows for row in rows)
        return not is_used_here and self._users[used.name] <= {self._sources[path].path}

    def lose(self, definition: Definition) -> bool:
        """Whether its name, which is gone from its place, is gone for them."""
        if definition.constructs or definition.name in self._written:
            return False
        path = definition.version.path
        # Copies of a file for several platforms may have been merged, and a rename shows no lines.
        if self._renamed[basename(path)] - {path}:
            return False
        return not _may_be_inherited(definition) and self.can_reach(definition)

    def call(self, old: Definition, new: Definition) -> bool:
        """Whether their calls go to this very function, before and after."""
        return not _has_namesake(new) and not _overrides(old) and self.can_reach(old)

    @cached_property
    def _written(self) -> set[str]:
        """A name on any new line may have moved there, or be exported from there."""
        lines = (line for file in self._sources.values() for line in marked(file, "+").split("\n"))
        code = (line for line in lines if not line.lstrip().startswith(_COMMENTS))
        return set(WORD.findall("\n".join(code)))

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        """For each word, the files that have it on a changed line or next to one."""
        users = defaultdict(set)
        for file in self._sources.values():
            lines = (line for hunk in file.hunks for line in hunk.lines if _may_use(line[1:]))
            for word in set(WORD.findall("\n".join(lines))):
                users[word].add(file.path)
        return users


def breaks_calls(old: Parameter | None, new: Parameter | None, now: Sequence[Parameter]) -> bool:
    """Whether a call that gave `old`, or left it out, fails or does something else with `new`."""
    if old is None:
        return new is not None and not new.optional
    if old.destructured or old.name.startswith("_"):
        return False
    takes_anything = any(parameter.variadic for parameter in now)
    if new is None:
        return not takes_anything and not old.variadic
    if old.label and old.label != new.label:
        return not takes_anything
    if old.optional and not new.optional:
        return True
    if are_one_number(old.default, new.default):
        return False
    # A name or `None` may stand for the very value that was written out before.
    return old.default != new.default and _is_literal(old.default) and _is_literal(new.default)


def _is_literal(value: str) -> bool:
    is_number = value.lstrip("-")[:1].isdigit()
    return is_number or value.startswith(("'", '"')) or value.lower() in ("true", "false")


@lru_cache(maxsize=2)
def _mentions(version: Version) -> dict[str, list[int]]:
    """For each word, the rows of code that have it."""
    rows = defaultdict(list)
    for row, line in enumerate(version.data.decode().split("\n")):
        for word in WORD.findall(line) if _may_use(line) else ():
            rows[word].append(row)
    return rows


def _may_use(line: str) -> bool:
    return not line.lstrip().startswith(_COMMENTS + _EXPORTS)


def _overrides(definition: Definition) -> bool:
    parent = definition.parent
    words = {definition.version.text(token) for token in header(definition)}
    marks = " ".join(annotations_of(definition)).lower()
    implements = parent is not None and parent.node.child_by_field_name("trait") is not None
    return implements or "override" in words or "override" in marks


def _may_be_inherited(definition: Definition) -> bool:
    if _overrides(definition) or definition.name.startswith("__"):
        return True
    parent = definition.parent
    if parent is None or parent.what not in ("class", "interface") or definition.what == "member":
        return False
    words = [parent.version.text(token) for token in header(parent)]
    marks = {"python": "(", "ruby": "<", "cpp": ":"}
    return marks.get(parent.version.language.name, "extends") in words


def _has_namesake(definition: Definition) -> bool:
    """An overload may still take the old arguments."""
    return len(named(definition.version, {definition.name})[definition.owners, definition.name]) > 1
