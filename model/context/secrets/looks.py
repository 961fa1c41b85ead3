"""What a value looks like: words, a stand-in for a value, something generated or a possible key."""

import re
from itertools import pairwise

REDACTED = "[REDACTED]"
# On an added line that would otherwise read the same as the removed line that it replaces.
REDACTED_NEW = "[REDACTED_NEW]"

Span = tuple[int, int]
# What stands between spaces, quotes and the punctuation of code, if it is long enough for a key.
VALUE = re.compile(r"(?<![\w!#$%&*@^+/\\-])(?:[\w!#$%&*@^+/-]|\b\.\b){8,}+={0,2}", re.ASCII)

# Each letter, then those that commonly follow it. These make up 98% of the pairs in the words of
# Python's standard library, and 46% of the pairs in random letters.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxy b:aceijloprsuy c:acehiklmorstuy d:abdefilnorstuy "
    "e:abcdefgiklmnopqrstuvwxy f:aefilorstuy g:aeghilmnorsu h:aeiortu i:abcdefglmnoprstvxz j:eu "
    "k:eilsw l:acdeilopstuvy m:abdeilmopstu n:acdefghiklnopstuvy o:abcdefgiklmnoprstuvw "
    "p:adehiloprstuy q:u r:acdefgiklmnoprstuvwy s:acefhiklmnopstuwy t:acdefhilmoprstuwy "
    "u:abcdefgilmnoprst v:aeio w:aehinors x:ceipt y:eimnpst z:ei"
)
_COMMON = frozenset((row[0], letter) for row in _FOLLOWERS.split() for letter in row[2:])
_JUDGED = 200  # characters of a value that decide what it is

_CHUNK = re.compile(r"[A-Za-z0-9]+")
_SYLLABLES = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_WORDS = re.compile(
    r"(?:[A-Z]?[a-z]{2,}+\d{0,3}+|I[dfns]|To|O[fnr]|By|[A-Z]{2,}+\d{0,3}+|[A-Z]\d\d?+(?![a-z])"
    r"|[A-Za-z]\b|[-_.:/ ])++"
)
_NUMBERED = re.compile(r"\d[A-Za-z]++\d++[A-Za-z]++\d")
# White space, an escape, a pattern, a format, a version, a time or a word in a path or name.
_NOTATION = re.compile(
    r"[\s\\]|a-[fz]|A-[FZ]|0-9|%\w\W?%\w|\d[.:]\d+\b|(?:^|[-_./{])(?:[a-z]{3,}|[A-Z]{3,})[-_./}]"
    r"|^[a-z\d_./-]++$"
)
_HEX = re.compile(r"(?=\d*+[a-f])(?=[a-f]*+\d)[0-9a-f]{16}|\d{16}", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TECHNICAL = re.compile(
    r"v?\d+(?:\.\d+)++(?:[-+.~]?[A-Za-z][\w.+-]*)?|\d{4}-?\d\d-?\d\d(?:T[\d:.]+Z?)?|0x[0-9a-fA-F]+"
    r"|[0-9a-f]{7,15}|[0-9A-F]{7,15}"
)
_ALPHABET = re.compile(r"abcdef|ABCDEF|0123456789")
# `Summer2024!`, `P@ssw0rd` and `s3cr3tpass`, but neither `%02d` nor `user1@example.com`.
_DECORATED = re.compile(
    r"(?=.*\d)(?=.*[A-Za-z]{3})(?=.*(?:[!#*^&]|\w[$%]\D|@[^.]*$))[\w!#$%&*@^-]+"
)
_DISGUISED = re.compile(r"[A-Za-z][013457][a-z]+[013457][a-z]|[a-z]{2}[03][a-z]{2}")
_STAND_IN = re.compile(
    r"""
      \$[{(] | \{\{ | \{[\w.\[\]:!]*\} | \#\{ | <% | %\(\w+\) | \.\.\. | … | REDACTED
    | ^(?: \$(?:[A-Z_][A-Z_\d]*|[a-z]+(?:[A-Z_][a-z]+)+|env:\w+|\d)(?:[.\[/]|$)
         | \$(?:[a-z]{1,6}|(?:db|new|old|user)?(?:pass|secret|token|api)[a-z]*\d?)(?:[.\[-]|$)
         | %\w+%$ | %[-\d.]*[a-z]$ | <.*>$ | \[[A-Za-z _-]*\]$ | \{[^}]*\}?$ | @\w+@$ | __\w+__$
         | [\^~<>=]+\ ?\d+\.[\d.x*]+ | (?:\.{0,2}|~)/[\w.-]+/ | [a-z+]+:// | (.)\1*$ | \W*$ )
    """,
    re.VERBOSE,
)


def is_stand_in(value: str) -> bool:
    """A variable, a template, a mask, a version range, a path or an address: no secret itself."""
    return bool(_STAND_IN.search(value[:_JUDGED])) and not is_scrambled(value)


def could_be_password(value: str) -> bool:
    """For what stands in a password's place: `user:password@host` only shows the form."""
    return not is_stand_in(value) and value.lower() not in ("pass", "password")


def is_scrambled(value: str) -> bool:
    """Whether it is what a password generator makes of letters, digits and punctuation."""
    value = value[:_JUDGED]
    kept = "".join(_CHUNK.findall(value))
    if len(value) < 10 or len(kept) < 0.6 * len(value) or _NOTATION.search(value):
        return False
    return is_random(kept) and not _TECHNICAL.fullmatch(kept) and _roughness(value) >= 0.5


def is_random(value: str) -> bool:
    """Whether a value mixes its characters, as opposed to being made of words."""
    if _WORDS.fullmatch(value) and not _NUMBERED.search(value[:_JUDGED]):
        return False
    letters = any(char.isalpha() for char in value)
    mixed = value not in (value.lower(), value.upper())
    return letters and (mixed or any(char.isdigit() for char in value))


def is_generated(value: str) -> bool:
    """Whether it is surely machine-made, and no hash: enough to hide it wherever it stands."""
    value = value[:_JUDGED]
    chunks = _CHUNK.findall(value)
    if sum(map(len, chunks)) < 16 or max(map(len, chunks)) < 12 or _ALPHABET.search(value):
        return False
    is_hash = any(re.fullmatch(r"(?i)(?:0x|[a-z])?[0-9a-f]{12,}", chunk) for chunk in chunks)
    return not is_hash and is_random(value) and _roughness(value) >= 0.45


def could_be_key(word: str) -> bool:
    """Whether it could be a key, a password or a hash: enough not to quote it."""
    word = word[:_JUDGED]
    if _HEX.search(word) or _UUID.search(word):
        return True
    if len(word) < 8 or _TECHNICAL.fullmatch(word) or _ALPHABET.search(word):
        return False
    if _DECORATED.fullmatch(word) or _DISGUISED.search(word):
        return True
    chunks = _CHUNK.findall(word)
    if any(len(chunk) >= (12 if chunk.isalpha() else 8) and _is_rough(chunk) for chunk in chunks):
        return True
    # Licence keys and application passwords come in short groups of one length.
    return len(chunks) >= 4 and len(set(map(len, chunks))) == 1 and _is_rough("".join(chunks))


def _is_rough(chunk: str) -> bool:
    least = 0.34 if len(chunk) >= 16 else 0.45
    return not _TECHNICAL.fullmatch(chunk) and _roughness(chunk) >= least


def _roughness(value: str) -> float:
    """The share of neighbouring characters that would not follow each other within a word.

    It is 0.14 for `AuthenticationV2Handler` and about 0.7 for random letters and digits.
    """
    breaks = pairs = 0
    for chunk in _CHUNK.findall(value):
        parts = _SYLLABLES.findall(chunk)
        pairs += len(chunk) - 1
        breaks += len(parts) - 1
        words = (part.lower() for part in parts if not part.isdigit())
        breaks += sum(pair not in _COMMON for word in words for pair in pairwise(word))
    return breaks / max(pairs, 1)
