"""Holds a title to the rules that a repository states, as its own linter would."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from patchexplainer.model.records import Context, Preferences, TitleRule
from patchexplainer.model.text.patterns import search

OPTIONS = "the options"
FORM, TICKET = "title-form", "title-ticket"
_NAMES = {
    "longest": "title-length",
    "shortest": "title-length",
    "case": "title-case",
    "ending": "title-ending",
    "pattern": "title-pattern",
    "ticket": TICKET,
}
RULE_NAMES = (FORM, "title-type", "title-scope", *dict.fromkeys(_NAMES.values()))

HEADER = re.compile(r"(?P<type>\w*)(?:\((?P<scope>.*?)\))?(?P<breaking>!)?: (?P<subject>.*)")
_GITS_OWN = re.compile(
    r'Revert "|Reapply "|(?:fixup|squash|amend)! '
    r"|Merge (?:branch|tag|pull request|remote-tracking branch|\S+ into) "
)
_QUOTED = re.compile(r"`.*?`|\".*?\"|'.*?'")
_CASES: dict[str, Callable[[str], object]] = {
    "lower-case": lambda text: text == text.lower(),
    "upper-case": lambda text: text == text.upper(),
    "sentence-case": lambda text: text[0] == text[0].upper(),
    "start-case": lambda text: all(w.isalnum() and not w[0].islower() for w in text.split()),
    "pascal-case": lambda text: text.isalnum() and not text[0].islower(),
    "camel-case": lambda text: text.isalnum() and not text[0].isupper(),
    "kebab-case": lambda text: text == text.lower() and text.replace("-", "").isalnum(),
    "snake-case": lambda text: text == text.lower() and text.replace("_", "").isalnum(),
}
CASES = frozenset(_CASES)
_LISTED = 15


def with_options(context: Context, preferences: Preferences) -> Context:
    """With the title rules of the options, and without those that they switch off."""
    rules, off = list(context.title_rules), set(preferences.disabled)
    if preferences.longest_title:
        rules.append(TitleRule(OPTIONS, "title", "longest", limit=preferences.longest_title))
    if preferences.ticket_pattern:
        rules.append(TitleRule(OPTIONS, "title", "ticket", patterns=(preferences.ticket_pattern,)))
    kept = (rule for rule in dict.fromkeys(rules) if off.isdisjoint((name_of(rule), "style")))
    return replace(context, title_rules=tuple(kept))


def name_of(rule: TitleRule) -> str:
    return _NAMES.get(rule.test) or (f"title-{rule.part}" if _is_of_a_label(rule) else FORM)


def _is_of_a_label(rule: TitleRule) -> bool:
    return rule.part == "scope" or (rule.part == "type" and rule.test != "present")


def is_gits_own(title: str) -> bool:
    """Whether git wrote it, as for a revert. No rule applies to such a title."""
    return bool(_GITS_OWN.match(title))


def broken_rules(title: str, rules: Iterable[TitleRule]) -> list[TitleRule]:
    if is_gits_own(title):
        return []
    header = HEADER.fullmatch(title)
    parts = {"title": title, **(header.groupdict("") if header else {})}
    return [rule for rule in rules if not _holds(rule, parts.get(rule.part, ""))]


def _holds(rule: TitleRule, text: str) -> bool:
    if rule.test == "present":
        return bool(text) != rule.never
    if not text or (rule.test == "case" and not _has_a_case(rule, text)):
        return True
    pieces = re.split(r"[/\\]|, ?", text) if rule.part == "scope" else [text]
    try:
        if rule.test in ("longest", "shortest", "pattern") or len(pieces) == 1:
            return _passes(rule, text) != rule.never
        is_listed = rule.test == "one_of" and _passes(rule, text)
        return (is_listed or all(_passes(rule, piece) for piece in pieces)) != rule.never
    except ValueError:  # a pattern that cannot be run is no evidence against a title
        return True


def _has_a_case(rule: TitleRule, text: str) -> bool:
    return rule.part == "scope" or text[0].lower() != text[0].upper()


def _passes(rule: TitleRule, text: str) -> bool:
    match rule.test:
        case "longest":
            return len(text) <= rule.limit
        case "shortest":
            return len(text) >= rule.limit
        case "ending":
            return text.endswith(rule.values) and not text.endswith("...")
        case "case":
            bare = _QUOTED.sub("", text).strip()
            return not bare or any(_CASES[case](bare) for case in rule.values)
        case "one_of" if text in rule.values or not rule.patterns:
            return text in rule.values
    either = "|".join(rule.patterns)
    return search(either if rule.test == "ticket" else f"^(?:{either})$", text) is not None


def demand(rule: TitleRule) -> str:
    """What a rule asks, as in "the subject must not end with `.`"."""
    listed = [f"`{value}`" for value in (*rule.values, *rule.patterns)]
    values = ", ".join(listed[:_LISTED]) + ", …" * (len(listed) > _LISTED)
    must = "must not" if rule.never else "must"
    if name_of(rule) == FORM and not rule.never:
        return "the title must have the form `type: subject` or `type(scope): subject`"
    if rule.test == "present":
        return f"the title {must} have a {rule.part}"
    asked = {
        "longest": f"have at most {rule.limit} characters",
        "shortest": f"have at least {rule.limit} characters",
        "ending": f"end with {values}",
        "case": f"be in {' or '.join(rule.values)}",
        "one_of": f"be {'one of ' * (len(listed) > 1)}{values}",
        "pattern": f"match {values}",
        "ticket": f"name a ticket that matches {values}",
    }
    return f"the {rule.part} {must} {asked[rule.test]}"
