"""Readers of the dependencies in manifests, lock files and workflows.

Each takes a file's whole text or, where that was not read, one side of a hunk.
"""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from posixpath import basename
from typing import Any

from patchexplainer.model.context.diff.roles import is_requirements
from patchexplainer.model.context.facts import lock_files

ANY_VERSION = "*"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    version: str
    direct: bool = True
    listed: bool = True  # False where its coming or going would not show that of a dependency
    pin: str = ""  # an action's commit; its version is then only what a comment says
    group: str = ""  # the manifest's section, such as `devDependencies`


Reader = Callable[[str, bool], Iterable[Entry]]  # text, and whether it is the whole file

_WORKFLOW = re.compile(r"(?:^|/)(?:\.github/workflows/[^/]+|action)\.ya?ml$")
_USES = re.compile(
    r"""^[ -]*uses: +["']?([\w.-]+/[\w./-]+)@([\w./-]+)["']?(?: +# *(?:tag=)?(v?\d[\w.-]*))?""",
    re.M,
)
_GO_REQUIRE = re.compile(r"(?:require)?\s++(\S++) (v\d\S*+)( // indirect)?\s*+(?://.*)?")
_VERSION = re.compile(r"[\^~<>=]* ?\d+\.[\w.*+<>=|,^~ -]*|[\^~]\d+")
_SETTING = re.compile(
    r"""\s*"?([\w@/.-]+)"? ?[:=] (?:\{.*?\bversion = )?"([^"]*)\"|\s*"?([\w.-]+)"?: \{$|\[(.+)\]"""
)
_NOT_PACKAGES = re.compile(r"(?i).*version|node|npm|yarn|pnpm|bun|vscode|(?:requires-)?python|msrv")
_SECTION = re.compile(r"(?:.*[.-]|dev|peer|optional)?[dD]ependencies")
_QUOTED = re.compile(r"""^[ \t]*+(?:[\w-]+ = \[)?["']([\w.\[\],-]+ ?[<>=~!]=?[^"']+)["']""", re.M)


def reader_for(path: str) -> Reader | None:
    if _WORKFLOW.search(path):
        return actions
    if is_requirements(path):
        return _requirements
    name = basename(path)
    if scan := lock_files.SCANNERS.get(name):
        # go.sum also lists modules that are never built.
        return lambda text, whole: (
            Entry(package, version, direct=False, listed=whole and name != "go.sum")
            for package, version in scan(text)
        )
    return _MANIFESTS.get(name)


def actions(text: str, whole: bool) -> Iterator[Entry]:
    for name, reference, comment in _USES.findall(text):
        pinned = len(reference) == 40 and not reference.strip("0123456789abcdef")
        version = (comment or reference[:7]) if pinned else reference
        yield Entry(name, version, listed=False, pin=reference if pinned else "")


def _requirement(text: object, *, direct: bool = True, listed: bool = True) -> Iterator[Entry]:
    # Slow to import, and only Python's manifests need them.
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    try:
        requirement = Requirement(str(text))
    except InvalidRequirement:
        return  # an option, a path or a reference to another group
    version = ",".join(sorted(map(str, requirement.specifier), reverse=True)).removeprefix("==")
    yield Entry(canonicalize_name(requirement.name), version or ANY_VERSION, direct, listed)


def _requirements(text: str, whole: bool) -> Iterator[Entry]:
    for line in text.split("\n"):
        if line[:1].isalnum():
            yield from _requirement(line.split(" #")[0].split(" --")[0].rstrip(" \\\r"))


def _go_mod(text: str, whole: bool) -> Iterator[Entry]:
    block = ""
    for line in text.split("\n"):
        if line[:1].isalpha():
            block = line.split()[0]
        if block in ("", "require") and (match := _GO_REQUIRE.fullmatch(line)):
            yield Entry(match[1], match[2], direct=not match[3])


def _package_json(text: str, whole: bool) -> Iterator[Entry]:
    if not whole:
        yield from _settings(text)
        return
    root = json.loads(text.lstrip("\ufeff") or "{}")
    if not isinstance(root, dict):
        raise ValueError("not a manifest")
    for key, section in root.items():
        if _SECTION.fullmatch(key):
            yield from _versions(section, key)


def _cargo(text: str, whole: bool) -> Iterator[Entry]:
    if not whole:
        yield from _settings(text)
        return
    root = tomllib.loads(text)
    for holder in (root, root.get("workspace"), *_table(root.get("target")).values()):
        for key, section in _table(holder).items():
            if _SECTION.fullmatch(key):
                yield from _versions(section, key)


def _pyproject(text: str, whole: bool) -> Iterator[Entry]:
    if not whole:
        yield from _settings(text)
        for quoted in _QUOTED.findall(text):
            yield from _requirement(quoted, listed=False)
        return
    root = tomllib.loads(text)
    for requirements in (
        _table(root, "project").get("dependencies"),
        _table(root, "build-system").get("requires"),
        _table(root, "tool", "uv").get("dev-dependencies"),
        *_table(root, "project", "optional-dependencies").values(),
        *_table(root, "dependency-groups").values(),
    ):
        for requirement in requirements if isinstance(requirements, list) else ():
            yield from _requirement(requirement)
    poetry = _table(root, "tool", "poetry")
    for holder in (poetry, *_table(poetry, "group").values()):
        for key in ("dependencies", "dev-dependencies"):
            yield from (
                item for item in _versions(_table(holder, key), key) if item.name != "python"
            )


def _pipfile(text: str, whole: bool) -> Iterator[Entry]:
    root = tomllib.loads(text) if whole else {}
    for key in ("packages", "dev-packages"):
        yield from _versions(root.get(key), key)


def _python_setup(text: str, whole: bool) -> Iterator[Entry]:
    """`setup.py` and `setup.cfg` are read by line, so only a changed version is certain."""
    bare = re.findall(r"^[ \t]+([\w.\[\],-]+ ?(?:[<>]=?|[=~!]=) ?\d[^#\n]*)", text, re.MULTILINE)
    for requirement in (*_QUOTED.findall(text), *bare):
        yield from _requirement(requirement, listed=False)


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _versions(section: object, group: str = "") -> Iterator[Entry]:
    for name, value in _table(section).items():
        version = value if isinstance(value, str) else _table(value).get("version")
        yield Entry(name, str(version or ANY_VERSION).removeprefix("=="), group=group)


def _settings(fragment: str) -> Iterator[Entry]:
    """`name = "1.2"` lines of JSON or TOML, whose section may have opened before the fragment."""
    section = None
    for line in fragment.split("\n"):
        match = _SETTING.match(line.rstrip()[:500])
        if line.strip().startswith("}"):
            section = ""
        elif match and not match[1]:
            section = match[3] or match[4]
        elif match and not _NOT_PACKAGES.fullmatch(match[1]):
            if section and _SECTION.fullmatch(section):
                yield Entry(match[1], match[2])
            elif section is None and _VERSION.fullmatch(match[2]):
                yield Entry(match[1], match[2], listed=False)


_MANIFESTS: dict[str, Reader] = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "Pipfile": _pipfile,
    "setup.py": _python_setup,
    "setup.cfg": _python_setup,
    "go.mod": _go_mod,
    "Cargo.toml": _cargo,
}
