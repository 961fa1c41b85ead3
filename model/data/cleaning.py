"""Takes out of a merged title or body what no model could know from the change."""

import re

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.context.secrets import redact
from patchexplainer.model.context.style.history import is_noise
from patchexplainer.model.records import Words

MIN_WORDS, MAX_WORDS = 3, 15
MAX_BODY = 65_536  # GitHub's limit

_URL = r"\b(?:https?://|www\.)[^\s)\]>]++"
_EMAIL = r"<?(?<![\w.+-])[\w.+-]++@[A-Za-z][\w-]*+(?:\.[\w-]++)++>?"
_COMMIT_ID = r"(?<![\w.-])(?!ed25519)(?=[a-f]*+\d)(?=\d*+[a-f])[0-9a-f]{7,64}(?![\w-])"
_BUG_ID = (
    r"\b(?i:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3}|(?:bug|issue|ticket|trac|bz|cid|pr) ?-?\d{2,}"
    r"|(?:bpo|bug|bz|rhbz|issue|ticket)[#-]\d+)\b"
)
_NAME = r"(?:@[\w-]+|[A-Z][\w'.-]*(?: [A-Z][\w'.-]*){0,3})"
_CREDIT = (
    r"[,;.]? ?\(?\b(?i:thanks?(?: to)?|(?:reported|found|spotted|noticed|suggested|patch) "
    rf"(?:by|from)|credits? to),? {_NAME}\)?| (?:by|from|via) @[a-z][\w-]*\.?$"
)
_UNKNOWABLE = re.compile(f"{_CREDIT}|{_URL}|{_EMAIL}|{_COMMIT_ID}|{_BUG_ID}")
_GAP = "\0"
# What only introduced or enclosed the thing that was removed goes with it.
_AROUND_GAP = re.compile(
    r" ?[(\[](?i:(?:fix(?:e[sd])?|see|closes?|refs?|commit):? )?\0(?:,? \0)*[)\]]"
    r"|(?:[,;]| -)?(?: (?i:in|by|from|see|of|for|since|after|fixes|closes|commit)){0,2} \0\.?$"
    r"|^\0 ?[-:,]? "
)
_TICKET = re.compile(r"(?<![\w-])([A-Z][A-Z0-9]{1,9})-\d+(?![\w.-]*\w)")
_TICKET_PLACES = re.compile(
    rf"(?:^|(?<=: ))[(\[]?{_TICKET.pattern}[)\]]?(?: ?[-:|,])? +| ?[(\[]{_TICKET.pattern}[)\]]"
)
_STANDARDS = frozenset(
    {"AES", "CRC", "ECMA", "ES", "HTTP", "ISO", "MPEG", "PEP", "RFC", "SHA", "UTF"}
)
_TRAILER = re.compile(
    r"(?i:[\w-]+-by|change-id|cc|original-merge|[\w-]*rev(?:ision)?-?id|reviewed-on|git-svn-id): "
    r"|\(cherry picked from commit |-{9}$|ACKs for top commit:|Tree-SHA512: "
)
_REFERENCE_LINE = re.compile(
    r"(?i:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|cc):? \S*[#/]\d+\.?"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ADDRESS = re.compile(_EMAIL)


def clean_title(title: str, words: Words | None = None) -> str:
    """Without commit ids, URLs, names, bug ids and addresses. A ticket in `words` stays."""
    texts = [words.branch, *(f"{c.subject} {c.body}" for c in words.commits)] if words else []
    supplied = " ".join(texts).upper()

    def ticket(match: re.Match[str]) -> str:
        found = _TICKET.search(match[0])
        known = found and (found[1] in _STANDARDS or re.search(rf"{found[0]}(?!\d)", supplied))
        return match[0] if known else ""

    title = _UNKNOWABLE.sub(_GAP, plain_title(redact(title)))
    title = _AROUND_GAP.sub("", title).replace(_GAP, "")
    return " ".join(_TICKET_PLACES.sub(ticket, title).split())


def is_worth_learning(title: str) -> bool:
    """Whether a cleaned title is of the paper's length and says something."""
    # Chinese, Japanese and Thai put no spaces between words, which take about two characters.
    unspaced = len(re.findall(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]", title))
    return MIN_WORDS <= len(title.split()) + unspaced // 2 <= MAX_WORDS and not is_noise(title)


def clean_body(body: str, words: Words, *, squashed: bool = False) -> str:
    """Without trailers, template comments, e-mail addresses or a squash's list of commits."""
    text = _COMMENT.sub("", redact(body[:MAX_BODY].replace("\r\n", "\n"))).strip()
    if squashed and _lists_commits(text, words):
        return ""
    lines = (
        _ADDRESS.sub("", line).rstrip()
        for line in text.split("\n")
        if not _TRAILER.match(line) and not _REFERENCE_LINE.fullmatch(line.strip())
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _lists_commits(text: str, words: Words) -> bool:
    """GitHub's default squash message: `* subject` and its body, for each commit."""
    first = text.partition("\n")[0]
    if words.commits:
        return any(first == f"* {commit.subject}" for commit in words.commits)
    return first.startswith("* ") and "\n\n* " in text
