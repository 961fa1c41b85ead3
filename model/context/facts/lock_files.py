"""Names and versions in lock files.

These are often too large to read whole, so each is
scanned with a pattern that works on one side of a hunk as well.
"""

import re
from collections.abc import Callable, Iterable

Scanner = Callable[[str], Iterable[tuple[str, str]]]


def _scanner(pattern: str, *, python: bool = False) -> Scanner:
    def scan(text: str) -> Iterable[tuple[str, str]]:
        found = re.findall(pattern, text.replace("\r\n", "\n"), re.MULTILINE)
        if not python:
            return found
        from packaging.utils import canonicalize_name  # slow to import

        return [(canonicalize_name(name), version) for name, version in found]

    return scan


_PACKAGE = r'^name = "([^"\n]+)"\nversion = "([^"\n]+)"'
_NPM_NAME = r"(?:@[\w.-]++/)?[\w.-]++"
# JSON is the same with any white space, or none.
_IS = r"\s*+:\s*+"
_NEXT = r"\s*+,\s*+"
_FIELDS = r'(?:[^{}"]|"[^"\n]*+")*?'
_VERSION = rf'"version"{_IS}"(v?\d[^"\n]*+)"'
# The project's own packages are listed too, but neither in `node_modules` nor with a source.
_NPM = _scanner(
    rf'(?:node_modules/|"(?={_NPM_NAME}"{_IS}\{{{_FIELDS}"(?:resolved|integrity)"))'
    rf'({_NPM_NAME})"{_IS}\{{{_FIELDS}{_VERSION}'
)
SCANNERS: dict[str, Scanner] = {
    "package-lock.json": _NPM,
    "npm-shrinkwrap.json": _NPM,
    "yarn.lock": _scanner(
        rf'^"?({_NPM_NAME})@(?!workspace:)[^\n]*:\n[ \t]*+version:? "?(\d[^"\n]*)"?$'
    ),
    "pnpm-lock.yaml": _scanner(rf"^  '?/?({_NPM_NAME})[@/](\d[\w.+-]*)(?:\(.*\))?'?:"),
    "bun.lock": _scanner(rf'"{_IS}\[\s*+"({_NPM_NAME})@(\d[^"\n]*+)"'),
    "Cargo.lock": _scanner(rf"{_PACKAGE}\nsource = "),
    "poetry.lock": _scanner(_PACKAGE, python=True),
    "pdm.lock": _scanner(_PACKAGE, python=True),
    "pylock.toml": _scanner(_PACKAGE, python=True),
    "uv.lock": _scanner(rf"{_PACKAGE}\n(?!source = \{{ (?:editable|virtual))", python=True),
    "Pipfile.lock": _scanner(
        rf'"([\w.-]++)"{_IS}\{{{_FIELDS}"version"{_IS}"==([^"\n]++)"', python=True
    ),
    "composer.lock": _scanner(rf'"name"{_IS}"([\w.-]++/[\w.-]++)"{_NEXT}{_VERSION}'),
    "packages.lock.json": _scanner(rf'"([\w.-]++)"{_IS}\{{{_FIELDS}"resolved"{_IS}"([^"\n]++)"'),
    "Gemfile.lock": _scanner(r"^ {4}([\w.-]++) \((\d[^)\n]*+)\)$"),
    "go.sum": _scanner(r"^(\S+) (v[^\s/]+) h1:"),
}
