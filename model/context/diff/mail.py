"""Splits `git format-patch`, `git show` and `git log -p` output into messages and diffs."""

import re
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.parser import HeaderParser
from email.utils import mktime_tz, parsedate_tz

from patchexplainer.model.errors import InputError
from patchexplainer.model.records import Commit

Patch = tuple[Commit | None, str]

_MAX_SUBJECT = 4_000  # while still encoded; decoding takes quadratic time
_MAIL = re.compile(r"^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001 *\n", re.MULTILINE)
_MAIL_HEADERS = re.compile(r"\s*+(?:From .*\n)?((?:[A-Z][\w-]*: .*\n(?:[ \t].*\n)*+)++)\n")
_LOG = re.compile(r"^commit [0-9a-f]{7,64}\b.*\n(?=(?:Author|Merge): |tree |gpg)", re.MULTILINE)
_LOG_DATE = re.compile(r"^(?:Author)?Date: +(.+)", re.MULTILINE)
_LOG_MESSAGE = re.compile(r"(?: {4}.*\n|\n)*+")
_DIFF = re.compile(r"^diff --(?:git|cc|combined) ", re.MULTILINE)
_DIFFSTAT = re.compile(r"^ \d+ files? changed", re.MULTILINE)
_PATCH_TAG = re.compile(r"\[(?:[\w-]+ )*(?:PATCH|RFC)\b[^\]]*\] *")
_WRAPPED = re.compile(r"([a-z][^\n]{0,80})(?:\n\n|\Z)")
_COVER_LETTER = re.compile(r"\[[^\]]* 0+/\d+\]")


def split_patches(text: str) -> list[Patch]:
    """Each message with its diff, oldest first. A bare diff has no message."""
    lead, *mails = _MAIL.split(text)
    if mails and not _DIFF.search(lead):
        return [_read_mail(mail) for mail in mails]
    headers = _MAIL_HEADERS.match(text)
    if headers and "\nSubject: " in f"\n{headers[1]}":
        return [_read_mail(text[headers.start(1) :])]
    lead, *entries = _LOG.split(text)
    if entries and not _DIFF.search(lead):
        if not 0 < _date(entries[0]) < _date(entries[-1]):
            entries.reverse()  # `git log` prints the newest first, unless told otherwise
        return [_read_log_entry(entry) for entry in entries]
    return [(None, text)]


def read_message(message: str, *, merge: bool = False) -> Commit:
    """A commit message as its subject, which may be wrapped onto a second line, and the rest."""
    subject, _, body = message.replace("\r\n", "\n").strip().partition("\n")
    if len(subject) > 60 and (wrapped := _WRAPPED.match(body)):
        subject, body = f"{subject.strip()} {wrapped[1]}", body[wrapped.end() :]
    return Commit(subject.strip(), body.strip(), merge)


def _read_mail(mail: str) -> Patch:
    headers, _, rest = mail.partition("\n\n")
    subject = " ".join(HeaderParser().parsestr(headers).get("Subject", "")[:_MAX_SUBJECT].split())
    try:
        subject = str(make_header(decode_header(subject)))
    except (HeaderParseError, LookupError, UnicodeError) as error:
        raise InputError(f"the patch's Subject line is damaged ({error})") from error
    if _COVER_LETTER.match(subject):
        return None, ""
    tag = _PATCH_TAG.match(subject)
    body, diff = _split_mail(f"\n{rest}")
    return read_message(f"{subject[tag.end() if tag else 0 :]}\n\n{body}"), diff


def _split_mail(text: str) -> tuple[str, str]:
    """The message may quote a diff or hold a `---` line, so the diffstat is the surest border."""
    stats = list(_DIFFSTAT.finditer(text))
    for stat in reversed(stats[-2:]):
        rule = text.rfind("\n---\n", 0, stat.start())
        if rule >= 0 and _DIFF.search(text, stat.end()):
            return text[:rule], text[stat.end() :]
    diff = _DIFF.search(text)
    start = diff.start() if diff else max(text.find("\n--- "), 0)
    return text[:start].partition("\n---\n")[0], text[start:]


def _read_log_entry(entry: str) -> Patch:
    headers, _, rest = entry.partition("\n\n")
    match = _LOG_MESSAGE.match(rest)
    end = match.end() if match else 0
    message = "\n".join(line[4:] for line in rest[:end].split("\n"))
    merge = headers.startswith("Merge: ")
    return read_message(message, merge=merge), rest[end:]


def _date(entry: str) -> int:
    match = _LOG_DATE.search(entry)
    parsed = parsedate_tz(match[1]) if match else None
    return mktime_tz(parsed) if parsed and 1970 <= parsed[0] < 9999 else 0
