"""Whether a public definition is offered to other projects, by its place and its marks."""

from functools import lru_cache
from pathlib import PurePosixPath

from patchexplainer.model.context.facts.definitions import WORD
from patchexplainer.model.context.syntax.comparison import named
from patchexplainer.model.context.syntax.definitions import Definition
from patchexplainer.model.context.syntax.remarks import annotations_of, documentation
from patchexplainer.model.context.syntax.trees import Version
from patchexplainer.model.context.syntax.visibility import is_public

# Names of folders and modules: private by convention, around the product, or of an application.
_NOT_OFFERED = (
    "internal internals private impl detail details util utils helper helpers compat bundled",
    "example examples sample samples demo demos bench benches benchmark benchmarks playground",
    "script scripts tools hack xtask build buildsrc setup testing testutil testutils fuzz stories",
    "experimental unstable main cmd bin cli app apps front frontend back backend ui components",
    "pages views routes controllers migrations",
)
_PRIVATE_NAMES = frozenset(" ".join(_NOT_OFFERED).split())
_PRIVATE_SUFFIXES = (".jsx", ".tsx", ".vue", ".svelte", ".kts", ".rake")
_PRIVATE_MARKS = (
    *("@internal", "@private", "@api private", ":nodoc:", "doc(hidden)", "@hidden", "internal use"),
    *("experimental", "unstable", "internalapi", "visiblefortesting"),
    *("internal constructor", "private constructor"),
)
_ENTRY_FILES = ("__init__.py", "lib.rs", "index.ts", "index.js", "index.mjs", "mod.ts")


def may_be_offered(definition: Definition) -> bool:
    """False if anything speaks against it."""
    if not is_public(definition) or not _is_library(definition.version):
        return False
    listed = _listed_names(definition.version)
    if listed and definition.path[0] not in listed:
        return False
    return not any(map(_is_marked_private, definition.chain())) and not _has_private_type(
        definition
    )


def is_surely_offered(definition: Definition) -> bool:
    """Whether something speaks for one that `may_be_offered`, even if the project uses it too."""
    version = definition.version
    path = PurePosixPath(version.path)
    is_entry = path.name in _ENTRY_FILES and path.parent.name in ("", "src", "lib", path.parts[0])
    if is_entry or path.name.endswith(".d.ts") or _listed_names(version):
        return True
    comment = documentation(definition)
    match version.language.name:
        case "go" | "java" | "c_sharp" | "kotlin" | "scala" | "swift":
            return bool(comment)  # these have a narrower access for the project's own use
        case "rust":
            return "```" in comment
    return "@public" in comment or "@api public" in comment


@lru_cache(maxsize=2)
def _is_library(version: Version) -> bool:
    path = PurePosixPath(version.path.lower())
    # Java and its kin keep all their code under `src/main`.
    names = [*(part for part in path.parts[:-1] if part != "main"), path.name.partition(".")[0]]
    if any(name in _PRIVATE_NAMES or (name[:1] in "_." and name != "__init__") for name in names):
        return False
    match version.language.name:
        case "go":
            return b"\npackage main" not in b"\n" + version.data
        case "c" | "cpp":
            return "include" in names
        case "dart":
            return "src" not in names
    return path.suffix not in _PRIVATE_SUFFIXES


@lru_cache(maxsize=2)
def _listed_names(version: Version) -> set[str]:
    """Those in Python's `__all__`."""
    nodes = version.tree.root_node.children if version.language.name == "python" else []
    lists = (node for node in nodes if version.data.startswith(b"__all__", node.start_byte))
    return {word for node in lists for word in WORD.findall(version.text(node))}


def _is_marked_private(definition: Definition) -> bool:
    name_line = definition.version.line(definition.name_row)
    text = " ".join([documentation(definition), *annotations_of(definition)]).lower()
    return any(
        mark in text or (not mark.isalpha() and mark in name_line) for mark in _PRIVATE_MARKS
    )


def _has_private_type(definition: Definition) -> bool:
    """Rust's `pub fn` reaches no further than the type that it belongs to."""
    if (
        definition.version.language.name != "rust"
        or not definition.parent
        or definition.parent.what != "impl"
    ):
        return False
    name = definition.parent.name
    types = (item for found in named(definition.version, {name}).values() for item in found)
    return not all(map(is_public, types))
