"""The title rules of the Semantic PRs App, and of action-semantic-pull-request."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from patchexplainer.model.context.account.title_parts import TYPES
from patchexplainer.model.records import TitlePart, TitleRule

ACTION = "/action-semantic-pull-request"


def app_rules(settings: Any, source: str) -> Iterator[TitleRule]:
    """From `.github/semantic.yml`."""
    if not isinstance(settings, dict):
        return
    if settings.get("enabled") == "false" or settings.get("commitsOnly") == "true":
        return
    yield TitleRule(source, "type", "present")
    yield TitleRule(source, "type", "one_of", _strings(settings.get("types")) or TYPES)
    if scopes := _strings(settings.get("scopes")):
        yield TitleRule(source, "scope", "one_of", scopes)


def action_rules(workflow: Any, source: str) -> Iterator[TitleRule]:
    """From the inputs of the first step of a workflow that uses the action."""
    inputs = next(_inputs(workflow), None)
    if inputs is None or "headerPattern" in inputs:  # that cuts the title into other parts
        return
    yield TitleRule(source, "type", "present")
    if types := _words(inputs.get("types", "\n".join(TYPES))):
        yield _one_of(source, "type", types)
    if inputs.get("requireScope") == "true":
        yield TitleRule(source, "scope", "present")
    for name, never in (("scopes", False), ("disallowScopes", True)):
        if scopes := _words(inputs.get(name)):
            yield _one_of(source, "scope", scopes, never=never)
    if pattern := _plain(inputs.get("subjectPattern")):
        yield TitleRule(source, "subject", "pattern", patterns=(pattern,))


def _inputs(workflow: Any) -> Iterator[dict[str, Any]]:
    jobs = _field(workflow, "jobs")
    # An alias can repeat one long list of steps in every job.
    lists = {id(s): s for j in _items(jobs) if isinstance(s := _field(j, "steps"), list)}
    for step in (step for steps in lists.values() for step in steps):
        uses, inputs = _field(step, "uses"), _field(step, "with")
        if isinstance(uses, str) and uses.partition("@")[0].endswith(ACTION):
            yield inputs if isinstance(inputs, dict) else {}


def _one_of(source: str, part: TitlePart, names: Sequence[str], never: bool = False) -> TitleRule:
    """The action takes each name as a pattern."""
    plain = tuple(name for name in names if re.fullmatch(r"[\w/@ -]+", name))
    patterns = tuple(name for name in names if name not in plain)
    return TitleRule(source, part, "one_of", plain, patterns, never=never)


def _field(mapping: Any, name: str) -> Any:
    return mapping.get(name) if isinstance(mapping, dict) else None


def _items(mapping: Any) -> list[Any]:
    return list(mapping.values()) if isinstance(mapping, dict) else []


def _plain(value: Any) -> str:
    """Empty for an expression, whose value only the runner knows."""
    return value.strip() if isinstance(value, str) and "${{" not in value else ""


def _words(value: Any) -> list[str]:
    return [line.strip() for line in _plain(value).splitlines() if line.strip()]


def _strings(value: Any) -> tuple[str, ...]:
    return tuple(each for each in value if isinstance(each, str)) if isinstance(value, list) else ()
