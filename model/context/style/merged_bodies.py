"""Which merged descriptions show a chat model how people write in a repository."""

import re
from collections.abc import Iterable
from itertools import islice

DESCRIPTIONS = 2
CANDIDATES = 15  # the latest changes
LONGEST_BODY = 1_500  # characters that a source need keep of each
_LENGTH = 400
_FEWEST_CHARACTERS = 60
_OURS = re.compile(r"<!-- patchexplainer:")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", re.DOTALL)
# Trailers, checkboxes, links, and the commit subjects that a squash lists.
_NOT_PROSE = re.compile(r"[\w-]+-(?:by|id): |[-*] \[.?\]|\* |-{3}|.*(?:://|#\d|@\w)", re.IGNORECASE)


def choose_descriptions(bodies: Iterable[str]) -> tuple[str, ...]:
    """The openings of the newest bodies that people wrote. `bodies` come newest first."""
    theirs = (body[:LONGEST_BODY] for body in islice(bodies, CANDIDATES) if not _OURS.search(body))
    return tuple(islice(dict.fromkeys(filter(None, map(_opening, theirs))), DESCRIPTIONS))


def _opening(body: str) -> str:
    """As many whole paragraphs of prose as fit."""
    text = ""
    for paragraph in re.split(r"\n\s*\n", _HIDDEN.sub("", body.replace("\r\n", "\n"))):
        if any(_NOT_PROSE.match(line.strip()) for line in paragraph.split("\n")):
            continue
        if len(text) + len(paragraph) > _LENGTH:
            break
        text += f"{paragraph.strip()}\n"
    prose = (line for line in text.split("\n") if not line.startswith("#"))
    return text.strip() if sum(map(len, prose)) >= _FEWEST_CHARACTERS else ""
