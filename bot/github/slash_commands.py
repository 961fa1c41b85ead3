"""Slash commands. They take no settings, so a comment can never steer the bot elsewhere."""

import re
from typing import Literal, cast, get_args

Command = Literal[
    "explain", "apply", "apply title", "apply description", "undo", "off", "on", "unknown"
]

USAGE = (
    "The commands are `/explain`, `/explain apply`, `/explain apply title`, "
    "`/explain apply description`, `/explain undo`, `/explain off` and `/explain on`."
)
# GitHub's "Quote reply" starts a comment so. Without the blank line, the quote would go on.
_OPENING_QUOTE = re.compile(r"\A[\r\n]*+(?:>[^\n]*+\n)++[ \t\r]*+\n")
_APPLYING: tuple[Command, ...] = ("apply", "apply title", "apply description")
_OPPOSITES: dict[Command, tuple[Command, ...]] = {
    "on": ("off",),
    "explain": ("off",),
    "off": ("on", "explain"),
    "undo": _APPLYING,
    **dict.fromkeys(_APPLYING, ("undo",)),
}


def read_command(comment: str) -> Command | None:
    """The command on a comment's first own line. One that is quoted or in code is only text."""
    line = _OPENING_QUOTE.sub("", comment).lstrip("\r\n")[:200].partition("\n")[0]
    words = line.lower().split()
    if words[:1] != ["/explain"] or line.startswith(("    ", "\t")):
        return None
    rest = " ".join(words[1:])
    if rest in get_args(Command):
        return cast(Command, rest)
    return "unknown" if rest else "explain"


def is_outdated(command: Command, comment: int, latest: dict[str, int]) -> bool:
    """Whether this comment was handled already, or a later one that arrived first overrules it."""
    rivals = (command, *_OPPOSITES.get(command, ()))
    return any(latest.get(rival, 0) >= comment for rival in rivals)
