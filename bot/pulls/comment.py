"""The Markdown of the bot's one comment."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from posixpath import basename

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.model.records import Description, Finding, Lines, Suggestion
from patchexplainer.model.text import safe
from patchexplainer.model.writers.offered import offered_text

ASK_FOR_DESCRIPTION = (
    "No description to suggest. Could you add a sentence or two on what this changes, and why?"
)
FINDINGS_MARKER = "<!-- patchexplainer:findings -->"

_HEADINGS = {
    "unsupported": "The diff does not bear this out",
    "untold": "Neither title nor description mentions this",
    "style": "The title breaks a rule",
    "template": "A required section is not filled in",
}

# Together these keep a comment far below GitHub's 65,536 characters, escapes included.
_LONGEST_DESCRIPTION = 12_000
_LONGEST_LINE = 400
_MOST_SOURCES = 8
_MOST_LISTED = 100
_LONGEST_FINDINGS = 12_000
_LONGEST_CORRECTION = 1_000
_MOST_FINDINGS = 10
_MOST_PLACES = 3

# The markup that a description's writers put around inert text.
_LAYOUT = re.compile(
    r"#{1,6} |<details><summary>[\w '/-]+</summary>$|</details>$"
    r"|(?:(?:  )?- )?(?:\*\*[\w '/-]+:\*\*(?: |$))?"
)
_PERSON = re.compile(r"(?<!\w)@(?=[A-Za-z0-9-]++(?!/))")


def render(
    suggestion: Suggestion,
    *,
    title: bool,
    description: bool,
    commands: bool = True,
    files_url: str = "",
    remark: str = "",
    is_filled_in: bool = False,
) -> str:
    """The comment that offers the chosen parts of a suggestion, with links into `files_url`.

    `remark` stands in the place of a description that is not offered. One that `is_filled_in`
    stands in the body, and only its sources are named.
    """
    if description and not offered_text(suggestion.description):
        description, remark = False, remark or ASK_FOR_DESCRIPTION
    if not (title or description):
        return render_note(remark or "Nothing to add to this title and description.")
    parts = [MARKER]
    if title:
        parts.append(_title(suggestion))
    if description:
        parts += ["**Suggested description**", _quote(suggestion.description, files_url)]
        if suggestion.description.lacks_reason:
            parts.append("Why is this change needed? A sentence from you would help reviewers.")
    else:
        parts.append(remark)
    if commands:
        parts.append(_commands(title, description))
    parts.append(render_sources(suggestion, description=description or is_filled_in))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_note(text: str) -> str:
    """A comment of one line."""
    return f"{MARKER}\n\n{_line(text, 1_000)}\n"


def render_list(heading: str, phrases: Iterable[str]) -> str:
    """A comment of one line and a list."""
    return "\n".join([render_note(heading), *_items(phrases, _MOST_LISTED), ""])


def render_findings(findings: Sequence[Finding], files_url: str) -> str:
    """Each with its quote, its reason, links into `files_url` and the corrected text."""
    parts, room, last = [], _LONGEST_FINDINGS, None
    for finding in findings[:_MOST_FINDINGS]:
        text = _finding(finding, files_url)
        if last != (last := (finding.kind, finding.quote)):
            quote = f"> {_line(finding.quote)}\n\n" if finding.quote else ""
            text = f"**{_HEADINGS[finding.kind]}**\n\n{quote}{text}"
        if (room := room - len(text)) < 0:
            break
        parts.append(text)
    rest = len(findings) - len(parts)
    return "\n\n".join([*parts, *[f"And {rest} more."] * (rest > 0)])


def render_left_out(phrases: Iterable[str]) -> str:
    return "\n".join(_items(f"Left out: {phrase}" for phrase in phrases))


def led_by(findings: str, notes: Iterable[str], comment: str) -> str:
    """A comment that opens with the rendered findings and some lines of ours."""
    opening = [f"{FINDINGS_MARKER}\n\n{findings}"] * bool(findings)
    parts = [MARKER, *opening, *(_line(note) for note in notes)]
    rest = comment.removeprefix(MARKER).strip()
    return "\n\n".join([*parts, *["---", rest] * bool(rest)]) + "\n"


def _finding(finding: Finding, files_url: str) -> str:
    text = _line(finding.reason)
    if finding.overtaken_by:
        text += f" Overtaken by the commit {_line(safe.code(finding.overtaken_by[:200]))}."
    text += (
        f"{_links(finding.lines[:_MOST_PLACES], files_url)} <sub>{safe.code(finding.rule)}</sub>"
    )
    if 0 < len(finding.correction) <= _LONGEST_CORRECTION:  # a part of one would mislead
        verb = "write instead" if finding.quote else "add"
        text += f"\n\nYou could {verb}:\n\n{_to_copy(finding.correction)}"
    return text


def _title(suggestion: Suggestion) -> str:
    heading = "**Suggested title**"
    if suggestion.title_source == "diff":
        heading += " (drafted from the diff alone, so please check it)"
    return f"{heading}\n\n{_to_copy(suggestion.title[:_LONGEST_LINE])}"


def _to_copy(text: str) -> str:
    line = safe.defuse(safe.one_line(text))
    if line.startswith("/"):
        # Bots read a line that starts with a slash as a command, even inside a fence.
        return safe.code(line)
    fence = "`" * max(3, safe.longest_ticks(line) + 1)
    return f"{fence}\n{line}\n{fence}"


def _quote(description: Description, files_url: str) -> str:
    rows = zip_longest(description.text.strip().split("\n")[:200], description.rests_on[:200])
    quoted, room = [], _LONGEST_DESCRIPTION
    for line, places in rows:
        links = _links(places or (), files_url)
        # Whole lines only: a cut inside one could open a code span.
        if (room := room - len(line or "") - len(links)) < 0:
            break
        quoted.append(quiet(line or "") + links)
    if len(quoted) <= description.text.strip().count("\n"):
        is_open = sum(line.startswith("<details>") - (line == safe.DETAILS_END) for line in quoted)
        quoted += ["", *[safe.DETAILS_END, ""] * is_open, "…"]
    return "\n".join(f"> {line}".rstrip() for line in quoted)


def quiet(line: str) -> str:
    """Disarm the closing references, which are live only once the description is applied."""
    layout = found[0] if (found := _LAYOUT.match(line)) else ""
    return layout + _line(line.removeprefix(layout), _LONGEST_DESCRIPTION)


def _links(places: Iterable[Lines], files_url: str) -> str:
    """To the lines in the pull request's own diff, where GitHub names a file by its path's hash."""
    links = []
    for place in places if files_url else ():
        side, digest = "L" if place.old else "R", hashlib.sha256(place.path.encode()).hexdigest()
        rows = f"{side}{place.first}" + f"-{side}{place.last}" * (place.last > place.first)
        name = safe.code(f"{basename(place.path)[:60]}:{place.first}")
        links.append(f"[{name}]({files_url}#diff-{digest}{rows})")
    return f" <sub>{' '.join(links)}</sub>" if links else ""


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


def render_sources(suggestion: Suggestion, *, description: bool) -> str:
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
