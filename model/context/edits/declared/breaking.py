"""Whether a change to a definition breaks callers outside the repository. In doubt, it does not."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath

from patchexplainer.model.context.facts.definitions import WORD
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.comparison import named
from patchexplainer.model.context.syntax.definitions import Definition, header
from patchexplainer.model.context.syntax.parameters import Parameter
from patchexplainer.model.context.syntax.remarks import annotations_of, documentation
from patchexplainer.model.context.syntax.trees import marked
from patchexplainer.model.context.syntax.visibility import is_public

# Folders and modules whose code is not offered to others.
_PRIVATE = frozenset(
    """internal internals private impl detail details example examples sample samples demo demos
    bench benches benchmark benchmarks script scripts tools hack xtask build buildsrc cmd bin
    app apps front frontend back backend ui components pages views routes controllers migrations
    util utils helper helpers compat testing testutil testutils experimental unstable stories
    main cli setup bundled fuzz playground""".split()  # noqa: SIM905
)
_PRIVATE_MARKS = ("@internal", "@private", "@api private", ":nodoc:", "doc(hidden)", "@hidden")
_UNSTABLE_MARKS = ("experimental", "unstable", "internalapi", "visiblefortesting", "internal use")
# In these, a name must be public for the project's own files to use it.
_ONE_LEVEL = ("python", "javascript", "typescript", "ruby", "php", "c", "cpp", "dart")


class Callers:
    """What the whole change shows of who uses a definition."""

    def __init__(self, files: Sequence[Analysed]) -> None:
        self._sources = {
            path: file.change
            for file in files
            if file.role == "source"
            for path in (file.change.path, file.change.old_path or file.change.path)
        }

    def can_reach(self, definition: Definition) -> bool:
        """Whether it is public, and meant for others as far as the change shows."""
        version = definition.version
        if version.path not in self._sources or not is_public(definition):
            return False
        if not _is_offered(definition) or any(map(_is_marked_private, definition.chain())):
            return False
        if version.language.name not in _ONE_LEVEL and documentation(definition):
            return True
        name = definition.owners[-1] if definition.constructs else definition.name
        return self._users[name] <= {self._sources[version.path].path}

    def lose(self, definition: Definition) -> bool:
        """Whether its name, which is gone from its place, is gone for them."""
        if definition.constructs or definition.name in self._written:
            return False
        return not _may_be_inherited(definition) and self.can_reach(definition)

    def call(self, old: Definition, new: Definition) -> bool:
        """Whether their calls go to this very function, before and after."""
        return not _has_namesake(new) and not _overrides(old) and self.can_reach(old)

    @cached_property
    def _written(self) -> set[str]:
        """A name on any new line may have moved there, or be exported from there."""
        lines = (line for file in self._sources.values() for line in marked(file, "+").split("\n"))
        code = (line for line in lines if not line.lstrip().startswith(("//", "# ", "* ", "/*")))
        return set(WORD.findall("\n".join(code)))

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        """For each word, the files that have it on a changed line or next to one."""
        users = defaultdict(set)
        for file in self._sources.values():
            lines = (line for hunk in file.hunks for line in hunk.lines if not _is_export(line))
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
    # A name or `None` may stand for the very value that was written out before.
    return old.default != new.default and _is_literal(old.default) and _is_literal(new.default)


def _is_literal(value: str) -> bool:
    is_number = value.lstrip("-")[:1].isdigit()
    return is_number or value.startswith(("'", '"')) or value.lower() in ("true", "false")


def _is_offered(definition: Definition) -> bool:
    version = definition.version
    path = PurePosixPath(version.path.lower())
    # Java and its kin keep all their code under `src/main`.
    names = [*(part for part in path.parts[:-1] if part != "main"), path.name.partition(".")[0]]
    if any(name in _PRIVATE or (name[:1] in "_." and name != "__init__") for name in names):
        return False
    match version.language.name:
        case "go":
            return b"\npackage main" not in b"\n" + version.data
        case "c" | "cpp":
            return "include" in names
        case "python":
            listed = version.data.partition(b"\n__all__")[2].partition(b"\n\n")[0].decode()
            return not listed or definition.path[0] in WORD.findall(listed)
        case "dart":
            return "src" not in names
    return path.suffix not in (".jsx", ".tsx", ".vue", ".svelte", ".kts", ".rake")


def _is_marked_private(definition: Definition) -> bool:
    name_line = definition.version.line(definition.name_row)
    text = " ".join([documentation(definition), *annotations_of(definition), name_line]).lower()
    return any(mark in text for mark in (*_PRIVATE_MARKS, *_UNSTABLE_MARKS))


def _is_export(line: str) -> bool:
    return line[1:].lstrip().startswith(("pub use ", "export {", "export *", "export type {"))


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
