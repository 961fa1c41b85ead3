"""Which earlier titles a change is shown, and how a merged message gives its title."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from patchexplainer.model.context.account.plain_title import LONGEST_TITLE, plain_title
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.merged_bodies import choose_descriptions
from patchexplainer.model.records import History, Past, PastChange, PathHistory

AUTHOR_TITLES = 10
FILE_TITLES = 6
RECENT_TITLES = 50
# Only so many usable titles of each list count, so any source that reads enough agrees with any
# other. One that cannot filter as it reads asks for these many commits.
AUTHOR_CANDIDATES = 40
PATH_CANDIDATES = 20
RECENT_CANDIDATES = 100

_NUMBER = r"(?P<number>\d{1,9})"
# Merges whose subject holds the title: Gitea, Azure DevOps, merge scripts, GitHub's squash.
_TITLED = [
    re.compile(rf"Merge pull request '(?P<title>.+)' \(#{_NUMBER}\) from .*"),
    re.compile(rf"Merged? (?:PR |pull request #|[\w./-]*#){_NUMBER}: (?P<title>.+)"),
    re.compile(rf"(?P<title>.+) \(#{_NUMBER}\)"),
]
# Merges whose title opens the body: GitHub, bors, Bitbucket.
_UNTITLED = [
    re.compile(rf"\w+ pull request #{_NUMBER} (?:from (?:[^/\s]+/)?(?P<branch>\S+)|in ).*"),
    re.compile(rf"(?:Auto|Rollup) merge of #{_NUMBER} - [^:\s]+:(?P<branch>[^,\s]+).*"),
    re.compile(rf"Merged in (?P<branch>\S+) \(pull request #{_NUMBER}\)"),
]
_GITLAB = re.compile(r"Merge branch '(?P<branch>[^']+)' into '[^']+'")
_GITLAB_TRAILER = re.compile(rf"^See merge request [\w./-]*!{_NUMBER}$", re.MULTILINE)

_BOT = re.compile(
    r"\[bot\]|(?:^|[\W_])(?:ro)?bot$|^bot[-_ ]|automation|autoroll|^github[- ]?actions?\b"
    r"|^(?:dependabot|renovate|greenkeeper|mergify|pre-commit-ci|(?:hosted )?weblate|transifex"
    r"|crowdin|pyup|imgbot|bors|semantic-release|release-please|(?:scala|clj)[ -]steward"
    r"|copybara|(?:open)?telemetrybot|pytorchbot|travis ci|jenkins(?! [a-z]))(?![a-z])",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"Merged? (?:branch(?:es)?|remote|tag|commit|pull request|in|[0-9a-f]{7,40}|\S+ into)\b"
    r"|Merge '|(?:fixup|squash|amend)! |wip\b|initial commit|Translated using Weblate"
    r"|Added translation using Weblate|Apply suggestions? from|Add files via upload"
    r"|[\w-]+-by: |(?:Update|Create|Delete) \S+\.\w+$"
    r"|(?:\w+(?:\(\w+\))?: )?(?:(?:release|version|bump version(?: to)?):? )?v?\d+\.\d+\S*$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Landing:
    """What the message of a merged commit says about the pull request behind it."""

    title: str
    body: str = ""
    number: int | None = None  # None: the message names no pull request
    branch: str = ""


def read_landing(message: str) -> Landing:
    subject, body = _first_line(message)
    if (match := _GITLAB.fullmatch(subject)) and (trailer := _GITLAB_TRAILER.search(body)):
        title, body = _first_line(body[: trailer.start()])
        return Landing(title, body, int(trailer["number"]), match["branch"])
    if "#" not in subject and not subject.startswith("Merge"):
        return Landing(subject, body)
    for pattern in _UNTITLED:
        if match := pattern.fullmatch(subject):
            title, body = _first_line(body)
            return Landing(title, body, int(match["number"]), match["branch"] or "")
    for pattern in _TITLED:
        if match := pattern.fullmatch(subject):
            return Landing(match["title"].strip(), body, int(match["number"]))
    return Landing(subject, body)


def is_bot(name: str) -> bool:
    """Whether an author's name or login is that of a program."""
    name = name[:LONGEST_TITLE].strip()
    return bool(_BOT.search(name)) or name.endswith("Bot")


def is_noise(title: str) -> bool:
    """Whether a title says nothing of how people here describe a change."""
    words = title.split()
    return not words or (len(words) == 1 and title.isascii()) or bool(_NOISE.match(title))


def usable_title(change: PastChange) -> str:
    """The title as history shows it, or nothing for a bot's change or noise."""
    if is_bot(change.author):
        return ""
    title = plain_title(change.title)
    return "" if is_noise(title) else title


def choose_history(past: Past, paths: Sequence[str] = ()) -> History:
    """`paths` are those that the lists in `past.by_path` were read for."""
    author = _titles(past.by_author, AUTHOR_TITLES)
    by_path = [_titles(changes, FILE_TITLES) for changes in past.by_path]
    files = _rank(by_path)
    return History(
        author=tuple(reversed(author)),
        files=tuple(reversed(files[:FILE_TITLES])),
        recent=tuple(reversed(_titles(past.recent, RECENT_TITLES))),
        descriptions=choose_descriptions(c.body for c in past.recent if usable_title(c)),
        paths=tuple(
            PathHistory(path, tuple(split_title(title)[0] for title in titles))
            for path, titles in zip(paths, by_path, strict=False)
            if titles
        ),
    )


def _titles(changes: Iterable[PastChange], limit: int) -> list[str]:
    titles: dict[str, None] = {}
    for change in changes:
        if title := usable_title(change):
            titles[title] = None
        if len(titles) == limit:
            break
    return list(titles)


def _rank(by_path: list[list[str]]) -> list[str]:
    """Best first: recent titles that touched several of the paths, above all the first ones."""
    scores: dict[str, float] = {}
    for place, titles in enumerate(by_path):
        for age, title in enumerate(titles):
            scores[title] = scores.get(title, 0.0) + 1 / ((2 + place) * (3 + age))
    return sorted(scores, key=lambda title: -scores[title])


def _first_line(text: str) -> tuple[str, str]:
    first, _, rest = text.strip().partition("\n")
    return first.strip()[: 2 * LONGEST_TITLE], rest.strip()
