"""From a Context to the findings on its author's title and body. It needs no model."""

from collections.abc import Iterable
from dataclasses import replace

from patchexplainer.model.claims import findings as claims
from patchexplainer.model.context.account.subjects import own_commits
from patchexplainer.model.context.style.stated import rules as titles
from patchexplainer.model.errors import InputError
from patchexplainer.model.lint.sections import REQUIRED_SECTION, template_findings
from patchexplainer.model.lint.titles import style_findings
from patchexplainer.model.records import Context, Finding, Preferences, Snapshot
from patchexplainer.model.text.body import is_marker
from patchexplainer.model.text.template import split_lines

RULE_NAMES = (*claims.RULE_NAMES, *titles.RULE_NAMES, REQUIRED_SECTION)


def check(context: Context, preferences: Preferences) -> list[Finding]:
    """By every rule that the options leave on."""
    convention = None if titles.FORM in preferences.disabled else preferences.convention
    found = enabled(claims.find(context), preferences)
    style = style_findings(titles.with_options(context, preferences), convention)
    if any(finding.quote and finding.quote in context.words.title for finding in found):
        style = [replace(finding, correction="") for finding in style]  # it would be untrue too
    sections = template_findings(context, preferences.required_sections)
    return [*found, *enabled((*style, *sections), preferences)]


def enabled(findings: Iterable[Finding], preferences: Preferences) -> list[Finding]:
    off = set(preferences.disabled)
    return [finding for finding in findings if off.isdisjoint((finding.kind, finding.rule))]


def as_shown(snapshot: Snapshot, title: str, body: str) -> Snapshot:
    """With a pull request's text as people read it, in which what we applied counts too."""
    body = "".join(line for line in split_lines(body) if not is_marker(line))
    words = replace(snapshot.words, title=title, body=body)
    return snapshot if words == snapshot.words else replace(snapshot, words=words)


def with_message(context: Context) -> Context:
    """With the first commit's message as the title and body.

    A later one may rightly speak of the commits before it, which the final diff does not show.
    """
    commits = own_commits(context) or [c for c in context.words.commits if not c.merge]
    if not commits:
        raise InputError("this change has no commit message to check; give --title or --body")
    first = commits[0]
    return replace(context, words=replace(context.words, title=first.subject, body=first.body))


def check_message(context: Context, preferences: Preferences) -> list[Finding]:
    """For a context from `with_message`. Any commit may tell of a break, and none has sections."""
    found = check(context, replace(preferences, required_sections=()))
    commits = context.words.commits
    if len(commits) == 1 or all(finding.kind != "untold" for finding in found):
        return found
    told = "\n\n".join(f"{commit.subject}\n\n{commit.body}" for commit in commits)
    still = claims.find(replace(context, words=replace(context.words, body=told)))
    return [finding for finding in found if finding.kind != "untold" or finding in still]
