"""One file's diff header to its path, status and kind of content."""

import codecs
import re

from patchexplainer.model.errors import InputError
from patchexplainer.model.records import Content, FileChange, Status

_NULL = "/dev/null"
_BINARY = {"Binary files", "GIT binary"}
_FIELD = re.compile(
    r"(---|\+\+\+|(?:rename|copy) (?:from|to)|(?:new|deleted) file mode|(?:old|new) mode|index"
    r"|(?:dis)?similarity index|Binary files|GIT binary) (.*)"
)
_QUOTED = re.compile(r'"((?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*+)"')
_SUBMODULE = re.compile(r"Submodule (.+) ([0-9a-f]{7,64})\.{2,3}([0-9a-f]{7,64})")
_EPOCH = re.compile(r"\t(?:1970-01-01|1969-12-31) ")  # how `diff -N` dates an absent file


def read_header(header: str, *, has_hunks: bool) -> FileChange:
    """The file that the lines before the first hunk describe."""
    first, *rest = header.split("\n")
    if first.startswith("diff --git "):
        names, fields = first.removeprefix("diff --git "), _fields(rest)
        if not _is_whole(fields, len(rest), has_hunks):
            raise InputError(f"the diff is truncated or damaged after {first[:200]!r}")
        return _git_file(names, fields)
    if first.startswith("--- "):
        return _plain_file(first[4:], rest[0][4:], "text")
    if first.startswith("Binary files "):
        old, _, new = first.removeprefix("Binary files ").removesuffix(" differ").partition(" and ")
        return _plain_file(old, new or old, "binary")
    match = _SUBMODULE.match(first)
    if not match:
        raise InputError("the diff is truncated or damaged at a submodule")
    status = _status(added=not match[2].strip("0"), deleted=not match[3].strip("0"))
    return FileChange(match[1], status, content="submodule")


def _fields(lines: list[str]) -> dict[str, str]:
    fields = {}
    for line in lines:
        match = _FIELD.match(line)
        if not match:
            break
        fields[match[1]] = match[2]
    return fields


def _is_whole(fields: dict[str, str], lines: int, has_hunks: bool) -> bool:
    """Whether every line was understood, or there is a reason for having no hunks."""
    if has_hunks:
        return len(fields) == lines
    if "---" in fields:
        return False
    if fields.keys() & {*_BINARY, "new file mode", "deleted file mode"}:
        return True
    return "index" not in fields and bool(fields.keys() & {"rename to", "copy to", "new mode"})


def _git_file(names: str, fields: dict[str, str]) -> FileChange:
    content: Content = "binary" if fields.keys() & _BINARY else "text"
    added, deleted = "new file mode" in fields, "deleted file mode" in fields
    moves: dict[str, Status] = {"rename": "renamed", "copy": "copied"}
    for verb, status in moves.items():
        if f"{verb} from" in fields and f"{verb} to" in fields:
            old, new = _unquote(fields[f"{verb} from"]), _unquote(fields[f"{verb} to"])
            return FileChange(new, status, old, content=content)
    old, new = _name(fields.get("---", "")), _name(fields.get("+++", ""))
    status = _status(added=added or old == _NULL, deleted=deleted or new == _NULL)
    if not old or not new or _NULL in (old, new):
        # A name that itself ends in a space does so on both sides.
        old, new = _split_names(names if "  " in names else names.rstrip(" "))
    return FileChange(_without_prefix(old, new), status, content=content)


def _plain_file(old_line: str, new_line: str, content: Content) -> FileChange:
    old, new = _name(old_line), _name(new_line)
    status = _status(
        added=old == _NULL or bool(_EPOCH.search(old_line)),
        deleted=new == _NULL or bool(_EPOCH.search(new_line)),
    )
    if _NULL in (old, new):
        path = new.removeprefix("b/") if old == _NULL else old.removeprefix("a/")
    else:
        path = _without_prefix(old, new)
    return FileChange(path.removeprefix("./"), status, content=content)


def _status(*, added: bool, deleted: bool) -> Status:
    if added == deleted:
        return "modified"
    return "added" if added else "deleted"


def _split_names(names: str) -> tuple[str, str]:
    """Without a rename both names are one path, so they usually meet in the middle."""
    middle = len(names) // 2
    old, new = _unquote(names[:middle]), _unquote(names[middle + 1 :])
    if names[middle : middle + 1] == " " and (old == new or _same_below_top(old, new)):
        return old, new
    at = next((at for mark in (' "', " b/", " ") if (at := names.find(mark)) > 0), 0)
    return _unquote(names[:at]), _unquote(names[at:].strip())


def _without_prefix(old: str, new: str) -> str:
    """Prefixes always differ between the two sides, so equal names have none."""
    if old != new and (_same_below_top(old, new) or (old[:2], new[:2]) == ("a/", "b/")):
        return new.partition("/")[2]
    return new


def _same_below_top(old: str, new: str) -> bool:
    return "/" in old and old.partition("/")[2] == new.partition("/")[2]


def _name(text: str) -> str:
    """Git ends a name that holds spaces with a tab, so others are padding from a terminal."""
    name, tab, _ = text.partition("\t")
    return _unquote(name if tab else name.rstrip(" "))


def _unquote(name: str) -> str:
    """Undo git's C-style quoting, whose octal escapes are bytes of UTF-8."""
    match = _QUOTED.fullmatch(name)
    if not match:
        return name
    raw = codecs.decode(match[1].encode(errors="replace"), "unicode_escape").encode("latin-1")
    return raw.decode(errors="replace")
