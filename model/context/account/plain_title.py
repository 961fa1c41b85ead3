"""`Retry uploads (#12) [skip ci]` as `Retry uploads`."""

import re

from patchexplainer.model.context.account.references import ISSUE_ADDRESS

LONGEST_TITLE = 256  # GitHub's limit; it also bounds the work of every pattern on a title
_REFERENCE = r"(?:(?:[\w.-]+/[\w.-]+)?(?<![\w&])#|[\w.-]+/[\w.-]+#|\b(?i:gh)-|\bPR ?#)\d+\b"
_REFERENCES = rf"{_REFERENCE}(?:(?:,? and | ?[,&/] ?| ){_REFERENCE})*+"
_KEYWORD = r"(?i:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|for|issues?|bug|pr):? ){0,2}"
_ISSUE_NUMBERS = [
    re.compile(rf" ?[(\[] ?{_KEYWORD}{_REFERENCES} ?[)\]]"),
    re.compile(rf"^{_KEYWORD}{_REFERENCES}(?: ?[-:,.] | (?=[A-Z]))"),
    re.compile(rf"(?:[,;.]| -)? {_KEYWORD}{_REFERENCES}\.?$"),
    re.compile(rf" ?{_REFERENCES}"),
]
_ADDRESS = re.compile(rf"{ISSUE_ADDRESS}(?=\d)", re.IGNORECASE)
_CI_SWITCH = re.compile(r" ?\[(?:ci[ -]skip|skip[ -]ci|no ci)\]", re.IGNORECASE)


def plain_title(title: str) -> str:
    """A title without issue numbers and CI switches, which a model could only invent."""
    title = " ".join(title[:LONGEST_TITLE].split())
    if "://" in title:
        title = _ADDRESS.sub("#", title)
    if "#" in title or "gh-" in title.lower():
        for pattern in _ISSUE_NUMBERS:
            title = pattern.sub("", title)
        title = title.strip(" :,")
    return (_CI_SWITCH.sub("", title) if "[" in title else title).strip()
