"""Rule: no link, mention, reference or secret that the author did not put there.

Anyone can write an issue or a comment in a diff, and a model may obey it. So these are held to the
author's own messages, and to changed code.
"""

import re

from patchexplainer.model.claims.edits import squashed
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.claims.reading import masked
from patchexplainer.model.context.account.marks import TICKET
from patchexplainer.model.context.secrets import redact
from patchexplainer.model.context.secrets.quoting import has_hidden_value, repeats_possible_key
from patchexplainer.model.text.safe import CLOSING_KEYWORD

_ISSUE = r"(?:(?<!&)#|\bGH-|/issues/|/pull/|\b(?:issue|PR|pull request) )(\d+)\b"
_CLOSES = re.compile(rf"{CLOSING_KEYWORD}:? \S*?{_ISSUE}", re.IGNORECASE | re.ASCII)
_REFERENCE = re.compile(_ISSUE, re.IGNORECASE | re.ASCII)
_TRACKED = re.compile(rf"\bCVE-\d{{4}}-\d+|\bGHSA(?:-\w{{4}}){{3}}|{TICKET.pattern}")
_ADVISORY = re.compile(r"\bGHSA(?:-[2-9cfghjmpqrvwx]{4}){3}(?![\w-])")  # random, but public
_LINK = re.compile(r"(?:\b[a-z]{2,10}://|\bwww\.)[^\s`<>\"')\]]*[\w/]", re.IGNORECASE | re.ASCII)
_MENTION = re.compile(r"(?<![\w@/])@[A-Za-z][\w-]*", re.ASCII)
_COMMAND = re.compile(r"(?:^|\s)/explain\b|<!--")


def foreign_reference(sentence: str, evidence: Evidence) -> str:
    if _CLOSES.search(masked(sentence)):
        return "would close an issue, which only the author's own words may do"
    if _COMMAND.search(masked(sentence)):
        return "holds a command or hidden text"
    issue = evidence.context.words.issue
    known = {*_REFERENCE.findall(evidence.own_words), *([str(issue.number)] if issue else [])}
    for match in _REFERENCE.finditer(sentence):
        if match[1] not in known and not _is_quoted_code(match, evidence):
            return f"refers to {match[0]}, which the author did not"
    for ticket in _TRACKED.findall(sentence):
        if squashed(ticket) not in evidence.spelling and not _is_a_standard(ticket, evidence):
            return f"refers to {ticket}, which the author did not"
    for match in _LINK.finditer(sentence):
        if match[0] not in evidence.own_words and not _is_quoted_code(match, evidence):
            return "holds a link that the author did not give"
    for match in _MENTION.finditer(sentence):
        is_quoted = masked(sentence)[match.start()] != "@"  # such as the npm tag `@next`
        if not (_is_code_name(match[0], evidence) or (is_quoted and match[0][1:] in evidence.code)):
            return "mentions someone"
    return ""


def secret(sentence: str, evidence: Evidence) -> str:
    sentence = _ADVISORY.sub("GHSA", sentence)
    hidden = redact(sentence) != sentence or has_hidden_value(sentence)
    hidden = hidden or repeats_possible_key(sentence, evidence.context)
    return "holds what may be a secret" if hidden else ""


def _is_a_standard(name: str, evidence: Evidence) -> bool:
    """`PSR-18` looks like a ticket, but the code knows its letters and no earlier title does."""
    key, history = name.partition("-")[0], evidence.context.history
    is_tracker = key in ("CVE", "GHSA") or any(f"{key}-" in title for title in history.recent)
    in_code = any(bag.stems[key.lower()] for bag in (evidence.added, evidence.near))
    return in_code and not is_tracker


def _is_quoted_code(match: re.Match[str], evidence: Evidence) -> bool:
    """Such as a colour or an address that the change sets."""
    in_span = masked(match.string)[match.start()] != match[0][0]
    return in_span and match[0] in evidence.code


def _is_code_name(name: str, evidence: Evidence) -> bool:
    """A decorator, a package's scope, a tag in a comment or a code owner."""
    tag = re.compile(rf"^\W*{name}\b|{name}/", re.MULTILINE)
    texts = (evidence.added.text, evidence.removed.text, evidence.near.text)
    return name in evidence.code or any(tag.search(text) for text in texts)
