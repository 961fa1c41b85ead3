"""The version that a change gives to the project itself."""

import re
from pathlib import PurePosixPath

from patchexplainer.model.records import Context, Edit

VERSION = r"\d+\.\d+(?:\.\d+)*(?:[-.]?(?:alpha|beta|rc|pre|post|a|b)[.-]?\d*)?"
_NAMES = frozenset(
    "version __version__ package.version project.version tool.poetry.version "
    "workspace.package.version".split()
)
# A value alone, or with the key that a reader without a grammar leaves on it.
_VALUE = re.compile(rf"(?P<key>version ?[=>] ?)?[\"']?v?(?P<version>{VERSION})[\"']?", re.I)
_FILES = ("version", "version.txt")


def set_version(edit: Edit) -> str:
    """Empty for any other edit, and for a version in development, such as `2.0-SNAPSHOT`."""
    value = edit.action == "changed" and edit.kind != "dependency" and _VALUE.fullmatch(edit.new)
    if not value:
        return ""
    is_named = edit.name.lower() in _NAMES or PurePosixPath(edit.path).name.lower() in _FILES
    # Maven spells a dependency's version as it does the project's, so a bare key is no proof.
    is_named = is_named or bool(value["key"] and edit.name == "setup")
    return value["version"] if is_named else ""


def new_version(context: Context) -> str:
    """That of the file nearest the root. Where packages get different ones, there is none."""
    own = {file.path for file in context.files if file.role in ("source", "config", "docs")}
    found = [
        (e.path.count("/"), v) for e in context.edits if e.path in own and (v := set_version(e))
    ]
    nearest = {version for depth, version in found if depth == min(found)[0]}
    return nearest.pop() if len(nearest) == 1 else ""


def only_sets(version: str, context: Context) -> bool:
    """Whether the change is that version and its paperwork, and nothing else."""
    paperwork = {file.path for file in context.files if file.role in ("changelog", "lock")}
    rest = [edit for edit in context.edits if edit.path not in paperwork]
    return all(edit.action == "changed" and _only_raises(edit, version) for edit in rest)


def _only_raises(edit: Edit, version: str) -> bool:
    return names_version(edit.new, version) and re.sub(VERSION, version, edit.old) == edit.new


def names_version(text: str, version: str) -> bool:
    return bool(re.search(rf"(?<![\d.]){re.escape(version)}(?![.-]?\d)", text))
