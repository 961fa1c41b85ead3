"""Edits that only go with a change, and so say nothing of it."""

from collections.abc import Sequence

from patchexplainer.model.records import Edit

_OWN_VERSION = ("version", "package.version", "project.version")
_SHOWCASES = {
    **dict.fromkeys(("example", "examples", "_examples", "samples", "demos"), "example"),
    **dict.fromkeys(("bench", "benches", "benchmark", "benchmarks"), "benchmark"),
}


def without_companions(edits: Sequence[Edit]) -> list[Edit]:
    """All of them, if there is nothing else."""
    added = (edit for edit in edits if edit.action == "added")
    new_values = {f".Values.{edit.name}" for edit in added if edit.what == "Helm value"}
    kept = [e for e in edits if not is_own_version(e) and not _passes_on(e, new_values)]
    product = [edit for edit in kept if not showcase(edit.path)]
    # An example that shows a new option is not a second change.
    has_product = any(edit.public and edit.action == "added" for edit in product)
    if has_product and 2 * _weight(product) >= _weight(kept):
        kept = product
    return kept if any(edit.kind != "upkeep" for edit in kept) else list(edits)


def is_own_version(edit: Edit) -> bool:
    """Many packages raise their version with every change, so that says nothing of this one."""
    return (edit.kind, edit.action) == ("setting", "changed") and edit.name in _OWN_VERSION


def showcase(path: str) -> str:
    """`example` or `benchmark` for a file in such a folder, and otherwise empty."""
    folders = path.lower().split("/")[:-1]
    # Below a source root it is a package's name, as in `src/main/java/com/example`.
    roots = [place for place, name in enumerate(folders) if name in ("src", "com", "org")]
    above = folders[: roots[0]] if roots else folders
    return next((_SHOWCASES[name] for name in above if name in _SHOWCASES), "")


def _passes_on(edit: Edit, new_values: set[str]) -> bool:
    """Whether it is a template's key that only holds a new Helm value of the same name."""
    if (edit.kind, edit.action) != ("setting", "added") or "{{" not in edit.new:
        return False
    key = f".{edit.name.rpartition('.')[2]}"
    read = new_values.intersection(f"{edit.condition} {edit.new}".split())
    return any(value.endswith(key) for value in read)


def _weight(edits: Sequence[Edit]) -> float:
    return sum(edit.weight for edit in edits)
