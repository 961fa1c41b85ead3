"""The Markdown of the bot's one comment."""

import re
from collections.abc import Iterable

from patchexplainer.model.description import safe
from patchexplainer.model.records import Suggestion

MARKER = "<!-- patchexplainer:comment -->"

# Together these keep a comment far below GitHub's 65,536 characters, escapes included.
_LONGEST_DESCRIPTION = 12_000
_LONGEST_LINE = 400
_MOST_SOURCES = 8
_MOST_LISTED = 100

_PERSON = re.compile(r"(?<!\w)@(?=[A-Za-z0-9-]++(?!/))")


def render(suggestion: Suggestion, *, title: bool, description: bool, commands: bool = True) -> str:
    """The comment that offers the chosen parts of a suggestion."""
    description = description and bool(suggestion.description.text.strip())
    if not (title or description):
        return render_note("Nothing to add to this title and description.")
    parts = [MARKER]
    if title:
        parts.append(_title(suggestion))
    if description:
        parts += ["**Suggested description**", _quote(suggestion.description.text)]
        if suggestion.description.lacks_reason:
            parts.append("Why is this change needed? A sentence from you would help reviewers.")
    if commands:
        parts.append(_commands(title, description))
    parts.append(_sources(suggestion, description))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_note(text: str) -> str:
    """A comment of one line."""
    return f"{MARKER}\n\n{_line(text, 1_000)}\n"


def render_list(heading: str, phrases: Iterable[str]) -> str:
    """A comment of one line and a list."""
    return "\n".join([render_note(heading), *_items(phrases, _MOST_LISTED), ""])


def _title(suggestion: Suggestion) -> str:
    heading = "**Suggested title**"
    if suggestion.title_source == "diff":
        heading += " (drafted from the diff alone, so please check it)"
    title = safe.defuse(safe.one_line(suggestion.title[:_LONGEST_LINE]))
    if title.startswith("/"):
        # Bots read a line that starts with a slash as a command, even inside a fence.
        return f"{heading}\n\n{safe.code(title)}"
    fence = "`" * max(3, safe.longest_ticks(title) + 1)
    return f"{heading}\n\n{fence}\n{title}\n{fence}"


def _quote(description: str) -> str:
    lines = description.strip().split("\n")
    if len(description) > _LONGEST_DESCRIPTION:
        # Whole lines only: a cut inside one could open a code span.
        lines = [*description[:_LONGEST_DESCRIPTION].split("\n")[:-1][:200], "", "…"]
    return "\n".join(f"> {_quiet(line)}".rstrip() for line in lines)


def _quiet(line: str) -> str:
    """Disarm the closing references, which are live only once the description is applied."""
    bullet = "- " if line.startswith("- ") else ""
    return bullet + _line(line.removeprefix(bullet), _LONGEST_DESCRIPTION)


def _line(text: str, longest: int = _LONGEST_LINE) -> str:
    # A reply by email quotes the comment without its code spans, which would revive a mention.
    return _PERSON.sub(f"@{safe.BREAK}", safe.prose(text[:longest]))


def _commands(title: bool, description: bool) -> str:
    if title and description:
        return (
            "Reply `/explain apply` to use both, "
            "or `/explain apply title` or `/explain apply description` for one."
        )
    return f"Reply `/explain apply {'title' if title else 'description'}` to use it."


def _sources(suggestion: Suggestion, description: bool) -> str:
    used = [*suggestion.based_on, *(suggestion.description.based_on if description else ())]
    lines = [*_items(used), *_items(f"Left out: {phrase}" for phrase in suggestion.left_out)]
    if not lines:
        return ""
    return "\n".join(["<details><summary>Based on</summary>", "", *lines, "", "</details>"])


def _items(phrases: Iterable[str], most: int = _MOST_SOURCES) -> list[str]:
    distinct = list(dict.fromkeys(phrases))
    items = [f"- {_line(phrase)}" for phrase in distinct[:most]]
    if len(distinct) > most:
        items.append(f"- and {len(distinct) - most} more")
    return items
