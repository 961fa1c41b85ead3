"""The title rules in commitlint's settings: https://commitlint.js.org/reference/rules.html"""

from collections.abc import Iterator
from typing import Any, get_args

from patchexplainer.model.context.account.title_parts import TYPES
from patchexplainer.model.context.style.stated.rules import CASES
from patchexplainer.model.records import TitlePart, TitleRule, TitleTest

_CONVENTIONAL = "@commitlint/config-conventional"
_PRESET: dict[str, list[Any]] = {
    "type-empty": ["2", "never"],
    "subject-empty": ["2", "never"],
    "type-enum": ["2", "always", list(TYPES)],
    "type-case": ["2", "always", "lower-case"],
    "subject-case": ["2", "never", ["sentence-case", "start-case", "pascal-case", "upper-case"]],
    "subject-full-stop": ["2", "never", "."],
    "header-max-length": ["2", "always", "100"],
}
_PARSERS = ("conventional-changelog-conventionalcommits", "conventional-changelog-angular")
_TESTS: dict[str, TitleTest] = {
    "empty": "present",
    "enum": "one_of",
    "case": "case",
    "full-stop": "ending",
    "max-length": "longest",
    "min-length": "shortest",
}
_PARTS: dict[str, TitlePart] = {part: part for part in get_args(TitlePart)} | {"header": "title"}
_ERRORS = ("2", "Error")  # a warning fails nothing


def commitlint_rules(settings: Any, source: str) -> Iterator[TitleRule]:
    """Every scalar of `settings` is a string, and what only code could tell is None."""
    if not isinstance(settings, dict) or not isinstance(own := settings.get("rules", {}), dict):
        return
    presets = [name for name in _listed(settings.get("extends", [])) if not _only_scopes(name)]
    # Another preset or parser may override any rule, and cut the title into other parts.
    is_known = all(name == _CONVENTIONAL for name in presets)
    has_usual_parts = is_known and settings.get("parserPreset", _PARSERS[0]) in _PARSERS
    for name, setting in ((_PRESET if presets and is_known else {}) | own).items():
        rule = _rule(str(name), setting, source)
        if rule and (has_usual_parts or rule.part == "title"):
            yield rule


def _only_scopes(preset: Any) -> bool:
    """As `config-lerna-scopes` does, which lists them by running code."""
    return isinstance(preset, str) and preset.endswith("-scopes")


def _rule(name: str, setting: Any, source: str) -> TitleRule | None:
    part, _, test = name.partition("-")
    if part not in _PARTS or test not in _TESTS or not isinstance(setting, list):
        return None
    level, when, value = [*setting, *["2", "always", []][len(setting) :]][:3]
    values = _listed(value)
    if not setting or level not in _ERRORS or not all(isinstance(v, str) for v in values):
        return None
    about = source, _PARTS[part], _TESTS[test]
    if test == "empty":
        return TitleRule(*about, never=when != "never")
    if test.endswith("length"):
        is_number = isinstance(value, str) and value.isdecimal() and len(value) < 6
        return TitleRule(*about, limit=int(str(value))) if is_number else None
    if test == "case":
        values = [f"{each.removesuffix('case').rstrip('-')}-case" for each in values]
        values = values if CASES.issuperset(values) else []
    if test == "full-stop":
        values = values or ["."]
    return TitleRule(*about, tuple(values), never=when == "never") if values else None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
