"""How a composed title names things and places. Names from the code are in backticks."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from patchexplainer.model.records import Edit
from patchexplainer.model.writers.grammar import plural

VERBS = {"added": "Add", "removed": "Remove", "changed": "Update", "moved": "Move"}

_MOST_LISTED = 3
_LONGEST_KEY = 45
_ANONYMOUS = ("index", "mod", "lib", "main", "__init__")  # only their folder tells them apart
_CONSTRUCTORS = ("__init__", "constructor", "initialize", "__construct", "new", "init")


def code(text: str) -> str:
    return "`{}`".format(text.replace("`", "'"))


def value(text: str) -> str:
    """A value without its quotes. One with a digit, such as `utf-8`, needs no backticks."""
    bare = text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" else text
    return bare if _is_plain(bare) and any(map(str.isdigit, bare)) else code(bare)


def is_quotable(text: str) -> bool:
    """Whether a piece of code is short enough to read as a name."""
    return 0 < len(text) <= 40 and text.count(" ") <= 4


def is_version(text: str) -> bool:
    return text.removeprefix("v")[:1].isdigit() and _is_plain(text)


def _is_plain(text: str) -> bool:
    return all(each.isalnum() or each in ".-+" for each in text)


def listings(names: Iterable[str]) -> Iterator[str]:
    """All the names, or nothing where they are many: a few of them would misstate the change."""
    quoted = [code(name) for name in dict.fromkeys(names) if name]
    if len(quoted) == 1:
        yield quoted[0]
    elif 1 < len(quoted) <= _MOST_LISTED:
        yield f"{', '.join(quoted[:-1])} and {quoted[-1]}"


def with_noun(names: Sequence[str], noun: str) -> Iterator[str]:
    """Such as "`a` and `b` settings"."""
    several = len(set(names)) > 1
    return (f"{listed} {plural(noun) if several else noun}" for listed in listings(names))


def noun_of(edit: Edit) -> str:
    """Without a tool's name, which its own repository does not need: "Terraform variable"."""
    first, _, rest = edit.what.partition(" ")
    return rest if rest and first.istitle() else edit.what or edit.kind


def short_key(path: str) -> str:
    """A key's path from its last list item on, and without as much of its start as is too long."""
    keys = path.rpartition("].")[2].split(".")
    while len(keys) > 2 and len(".".join(keys)) > _LONGEST_KEY:
        del keys[0]
    return ".".join(keys)


def last_key(path: str) -> str:
    """The last key of a path. A label such as `helm.sh/hook` keeps the end of its domain."""
    keys = path.split(".")
    return ".".join(keys[-2:] if "/" in keys[-1] else keys[-1:])


def file_name(path: str) -> str:
    folder, name = posixpath.split(path)
    is_anonymous = folder and name.partition(".")[0] in _ANONYMOUS
    return f"{posixpath.basename(folder)}/{name}" if is_anonymous else name


def files(paths: Iterable[str]) -> str:
    """Up to two files by name, and more by their folder or number."""
    distinct = list(dict.fromkeys(paths))
    names = list(dict.fromkeys(map(file_name, distinct)))
    if names == ["README.md"]:
        return "README" if len(distinct) == 1 else "READMEs"
    if len(names) <= 2:
        return " and ".join(map(code, names))
    folder = posixpath.commonpath([posixpath.dirname(path.lstrip("/")) for path in distinct])
    return code("/".join(folder.split("/")[-2:])) if folder else f"{len(distinct)} files"


def owners(edits: Sequence[Edit]) -> Iterator[str]:
    """Ways to name the one or two definitions that hold the edits, the fullest first."""
    full = list(dict.fromkeys(_without_constructor(edit.owner) for edit in edits))
    if all(full) and not any(" " in name for name in full):  # headings and steps are no names
        qualified = [".".join(name.split(".")[-2:]) for name in full]
        for names in (qualified, [name.rpartition(".")[2] for name in full]):
            if len(distinct := dict.fromkeys(names)) <= 2 and "this" not in distinct:
                yield " and ".join(map(code, distinct))


def places(edits: Sequence[Edit], joint: str = "in") -> Iterator[str]:
    """Endings such as " in `fetch`", the fullest first and the last one empty."""
    yield from (f" {joint} {owner}" for owner in owners(edits))
    if len({edit.path for edit in edits}) == 1:
        yield f" {joint} {files([edits[0].path])}"
    yield ""


def _without_constructor(owner: str) -> str:
    holder, _, name = owner.rpartition(".")
    return holder if holder and name in (*_CONSTRUCTORS, holder.rpartition(".")[2]) else owner
