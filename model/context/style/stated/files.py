"""Which files of the base state rules for titles, and the rules that they state."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from patchexplainer.model.context.style.stated.commitlint import commitlint_rules
from patchexplainer.model.context.style.stated.script import exported
from patchexplainer.model.context.style.stated.semantic import ACTION, action_rules, app_rules
from patchexplainer.model.records import BaseFile, TitleRule

_SCRIPTS = (".js", ".cjs", ".mjs", ".ts")
_COMMITLINT = (  # in the order in which it looks
    "package.json",
    *(f".commitlintrc{suffix}" for suffix in ("", ".json", ".yaml", ".yml", *_SCRIPTS)),
    *(f"commitlint.config{suffix}" for suffix in _SCRIPTS),
)
_SEMANTIC = (".github/semantic.yml", ".github/semantic.yaml")
PATHS = (*_COMMITLINT, *_SEMANTIC)
WORKFLOWS = ".github/workflows"
MAX_SETTINGS_BYTES = 100_000
_MOST_FILES = 8


def stating_rules(files: Iterable[BaseFile]) -> tuple[BaseFile, ...]:
    """Of those at `PATHS` and in `WORKFLOWS`, the ones that are worth parsing."""
    return tuple(sorted(filter(_may_state_rules, files), key=_place)[:_MOST_FILES])


def _may_state_rules(file: BaseFile) -> bool:
    if not 0 < len(file.text.encode(errors="replace")) <= MAX_SETTINGS_BYTES:
        return False
    if file.path == "package.json":
        return '"commitlint"' in file.text
    return file.path in PATHS or (file.path.endswith((".yml", ".yaml")) and ACTION in file.text)


def _place(file: BaseFile) -> tuple[int, str]:
    return PATHS.index(file.path) if file.path in PATHS else len(PATHS), file.path


@lru_cache(maxsize=16)
def title_rules(files: tuple[BaseFile, ...]) -> tuple[TitleRule, ...]:
    """A file that cannot be read states none."""
    rules: list[TitleRule] = []
    has_commitlint = False
    for file in files:
        data = _data(file)
        if file.path not in _COMMITLINT:
            rules += (app_rules if file.path in _SEMANTIC else action_rules)(data, file.path)
        elif data is not None and not has_commitlint:
            has_commitlint = True
            rules += commitlint_rules(data, file.path)
    return tuple(rules)


def _data(file: BaseFile) -> Any:
    import yaml  # most repositories have no such file

    text = file.text.removeprefix("\ufeff")
    try:
        if file.path.endswith(_SCRIPTS):
            return exported(text)
        if file.path == "package.json":
            return json.loads(text, parse_int=str).get("commitlint")
        if file.path.endswith(".json"):
            return json.loads(text, parse_int=str)
        # This loader builds only strings, lists and mappings. JSON may have tabs, and YAML not.
        return yaml.load(text.replace("\t", " "), yaml.BaseLoader)
    except (ValueError, AttributeError, RecursionError, OverflowError, yaml.YAMLError):
        return None
