"""The emoji with which some repositories open each title: https://gitmoji.dev"""

import re

from patchexplainer.model.context.account.title_parts import TYPED
from patchexplainer.model.records import History

_EMOJI = re.compile(
    r"((?:[\u2190-\u2bff\U0001f300-\U0001faff][\ufe0f\u200d]*)+|:[a-z][a-z_]{1,30}:) ?"
)
_BY_TYPE = {
    "feat": ("✨", ":sparkles:"),
    "fix": ("🐛", ":bug:"),
    "docs": ("📝", ":memo:"),
    "style": ("🎨", ":art:"),
    "refactor": ("♻️", ":recycle:"),
    "perf": ("⚡️", ":zap:"),
    "test": ("✅", ":white_check_mark:"),
    "build": ("📦️", ":package:"),
    "ci": ("👷", ":construction_worker:"),
    "chore": ("🔧", ":wrench:"),
    "revert": ("⏪️", ":rewind:"),
    "upgrade": ("⬆️", ":arrow_up:"),
    "removal": ("🔥", ":fire:"),
}
KINDS = frozenset(_BY_TYPE)


def _found(title: str) -> re.Match[str] | None:
    typed = TYPED.match(title)
    return _EMOJI.match(title, typed.end() if typed else 0)


def emoji_of(title: str) -> str:
    """The one that opens a title, or follows its type."""
    return found[1] if (found := _found(title)) else ""


def without_emoji(title: str) -> str:
    found = _found(title)
    return (found and title[: found.start()] + title[found.end() :]) or title


def usual_emoji(kind: str, history: History) -> str:
    """For a type, "upgrade" or "removal": as a picture or by name, whichever history has."""
    used = [emoji for title in _titles(history) if (emoji := emoji_of(title))]
    emoji = _BY_TYPE.get(kind, _BY_TYPE["chore"])[2 * sum(e[0] == ":" for e in used) > len(used)]
    return next((each for each in used if each.rstrip("\ufe0f") == emoji.rstrip("\ufe0f")), emoji)


def with_emoji(title: str, emoji: str, history: History) -> str:
    """In the place where history has it: first, or after the type."""
    places = [found.start() for each in _titles(history) if (found := _found(each))]
    typed = TYPED.match(title)
    place = typed.end() if typed and 2 * places.count(0) < len(places) else 0
    return f"{title[:place]}{emoji} {title[place:]}"


def _titles(history: History) -> list[str]:
    return list(dict.fromkeys((*history.recent, *history.files)))
