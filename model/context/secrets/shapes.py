"""Secrets that show what they are without a name: known tokens, addresses and generated text."""

import re
from collections.abc import Iterator

from patchexplainer.model.context.secrets.looks import (
    Span,
    could_be_key,
    could_be_password,
    is_generated,
    is_random,
    is_stand_in,
)

_SHAPES = (
    r"gh[pousr]_[A-Za-z0-9]{20,}+(?:[_.-][A-Za-z0-9]++)*+",
    r"github_pat_\w{20,}+",
    r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}+(?:\.[\w-]++)*+",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{30,}+",
    r"GOCSPX-[\w-]{20,}+",
    r"ya29\.[\w.-]{20,}+",
    r"(?:xox[abeoprs]|xapp)-[\w-]{10,}+",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{12,}+",
    r"whsec_[A-Za-z0-9+/=]{20,}+",
    r"sk-(?:(?:proj|ant|svcacct|admin|or|live|test)-[\w-]{20}|[A-Za-z0-9]{20})[\w-]*+",
    r"(?:hf|npm|gsk|r8|dop_v1|doo_v1|shpat|shpss|shpca|lin_api|rubygems)_[A-Za-z0-9]{30,}+",
    r"(?:dckr_pat|sntrys|sntryu|glsa)_[\w+/=-]{24,}+",
    r"pypi-Ag[\w-]{30,}+",
    r"hv[sb]\.[\w-]{24,}+",
    r"SG\.[\w-]{16,40}+\.[\w-]{16,}+",
    r"AGE-SECRET-KEY-1[A-Z0-9]{20,}+",
    r"eyJ[\w-]{8,1000}+\.[\w-]{8,}+(?:\.[\w-]*+)?",
    r"\d{8,10}:AA[\w-]{30,}+",
)
_TOKEN = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt]))(?:{'|'.join(_SHAPES)})", re.ASCII)
_WEBHOOK = re.compile(
    r"(hooks\.slack\.com/(?:services|workflows)/|discord(?:app)?\.com/api/webhooks/)[\w/-]{20,}+"
)
_URL_USER = re.compile(r"://([^\s/:@'\"<>]{0,200}+)(?::([^\s/'\"<>]{1,400}))?@")
_SCHEMES = ("Bearer ", "Basic ", "Token ", "token ")
_AUTHORIZATION = re.compile(
    rf"(Authorization\W{{1,6}})?\b(?:{'|'.join(_SCHEMES)})([\w+/.~=-]{{16,}}+)", re.ASCII
)

_RUN = re.compile(r"(?<![\\\w+/-])(?:[-+]|//)?+([\w+/-]{16,}+={0,2})", re.ASCII)
_PIECE = re.compile(r"[^-_/]++")
_WORD = re.compile(r"[A-Z]{3,}|[A-Za-z][a-z]{2,}")
_DIGEST = re.compile(r"(?:sha\d+|md5)-|(?<=h1:)|(?<=;base64,)")


def shaped_spans(text: str) -> Iterator[Span]:
    tokens = dict(match.span() for match in _TOKEN.finditer(text))
    yield from tokens.items()
    yield from ((match.end(1), match.end()) for match in _WEBHOOK.finditer(text))
    # A pattern with no fixed start is tried at every character, which most texts can be spared.
    has_scheme = any(word in text for word in _SCHEMES)
    for match in _AUTHORIZATION.finditer(text) if has_scheme else ():
        # Outside a header, the word after "Basic" or "token" is mostly a name from the code.
        if could_be_key(match[2]) or (match[1] and is_random(match[2])):
            yield match.span(2)
    for match in _URL_USER.finditer(text):
        user, password = match[1], match[2]
        if len(user) >= 16 and is_random(user) and not is_stand_in(user):
            yield match.start(1), match.end() - 1
        elif password and could_be_password(password):
            yield match.span(2)
    for match in _RUN.finditer(text):
        has_token = tokens and any(place in tokens for place in range(*match.span()))
        if not has_token and not _DIGEST.match(text, match.start(1)):
            yield from _generated(text, *match.span(1))


def _generated(text: str, start: int, end: int) -> Iterator[Span]:
    """The generated part of a run, without the words of a path or a prefix around it."""
    if not is_random(text[start:end]):
        return
    odd = [piece for piece in _PIECE.finditer(text, start, end) if not _WORD.fullmatch(piece[0])]
    if odd and is_generated(text[odd[0].start() : odd[-1].end()]):
        is_whole = odd[0].start() - start < 4
        yield start if is_whole else odd[0].start(), odd[-1].end()
    else:
        yield from (piece.span() for piece in odd if is_generated(piece[0]))
