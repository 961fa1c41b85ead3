"""What a name says of its value, and whether a value under that name is a secret."""

import re
from dataclasses import dataclass
from functools import lru_cache

from patchexplainer.model.context.secrets.looks import could_be_key, is_random, is_stand_in

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# People choose these, so any literal counts.
_CHOSEN = re.compile(
    r"(?:pass ?(?:w(?:or)?d|phrase|code)s?|pwd|psk|secret(?: key)?|api ?keys?"
    r"|(?:api|auth|access) tokens?"
    r"|(?:(?<=\w )|(?<=db)|(?<=key)|(?<=store)|(?<=require))(?:pass|pw))\b"
)
# These also name lookup keys, parts of a grammar and the like, so the value must look the part.
_ISSUED = re.compile(r"(?:keys?|tokens?|secrets|credentials?|\b(?:creds|auth|sig|salt|pass|pw))\b")
# `FIRST_PASS` is a step.
_STEP = re.compile(
    r"\b(?:first|second|third|last|next|final|one|two|single|multi|each|per|should|must|will|can"
    r"|to|not|no|all|by|low|high|band|render|shadow|compiler|test|tests|check|proxy|fastcgi|uwsgi"
    r"|grpc|lint|on|is) pass\b"
)
# `PASSWORD_FIELD` and `SHOW_PASSWORD` are about a secret, and `PASSWORD_PROD` is one.
_ABOUT_AFTER = re.compile(
    r"\b(?:name|field|file|path|dir|url|uri|endpoint|route|page|label|prompt|hint|text|title|message"
    r"|msg|error|placeholder|description|help|type|kind|id|ref|arn|header|param(?:eter)?|attr"
    r"(?:ibute)?|prop(?:erty)?|column|key|env|var(?:iable)?|option|flag|pattern|regexp?|format"
    r"|prefix|suffix|policy|length|len|size|min|max|count|timeout|ttl|algorithm|alg|method|mode"
    r"|scheme|class|encoder|hasher|validator|provider|manager|store|backend|source|command|cmd|query"
    r"|sql|template|form|input|reset|version|char|stdin|location|authentication|[a-z]{3,}ed)s?\b"
)
_ABOUT_BEFORE = re.compile(
    r"\b(?:is|has|use|uses|show|hide|forgot|reset|change|confirm|enter|invalid|wrong|missing"
    r"|incorrect|existing|require|allow|ask|error|err|label|msg|no|check|validate|etc) "
)
_KEYWORD = re.compile(
    r"(?i)true|false|yes|none|null|nil|undefined|required|optional|string|secretstr|bytes|boolean"
    r"|bool|number|object|text|unknown|inherit|include|omit|same-origin|hidden|(?:en|dis)abled?"
    r"|default|auto|read|write|never|always|empty|unset|stdin"
)
_VARIABLE = re.compile(r"[A-Z]++(?:_[A-Z]++\d?)++")
_MESSAGE = re.compile(r"[A-Z][a-z']*+,? [a-z(].*|.*[^\d\W][.:?!] ?|.*[^\x00-\x7f].*| .*|.* ")
_ESCAPED_LETTER = re.compile(r"\\u[0-9A-Fa-f]{4}")  # a translation in a `.properties` file
_ONE_WORD = re.compile(r"[A-Za-z][a-z]{7,}\d*")
_MIXED = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[A-Za-z\d]{6,}")


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    is_password: bool  # any value is secret, whatever it looks like
    is_open: bool  # words of unknown meaning follow the telling one

    def holds_secret(self, value: str, *, surely: bool = True, cautious: bool = False) -> bool:
        """`surely`: the value is this name's. `cautious`: in doubt, it is a secret."""
        if len(value) < 4 or is_stand_in(value) or _KEYWORD.fullmatch(value):
            return False
        if self._is_named_by(value) or _ESCAPED_LETTER.search(value):
            return False
        if not (self.is_password and surely):
            is_word = cautious and surely and len(value) >= 12 and _ONE_WORD.fullmatch(value)
            is_mixed = cautious and self.is_password and _MIXED.fullmatch(value)
            return not re.search("[ ;]", value) and bool(
                is_word or is_mixed or could_be_key(value) or self._fits(value)
            )
        if " " in value:
            return not self.is_open and not self._is_message(value, cautious=cautious)
        return not self.is_open or bool(_ONE_WORD.fullmatch(value)) or is_random(value)

    def _fits(self, value: str) -> bool:
        """Long and with a digit, under a name that seldom means anything but a credential."""
        is_plain = self.is_open or self.words[-1] in ("key", "keys", "pass", "sig")
        has_digit = bool(re.fullmatch(r"(?=.*[A-Za-z])(?=.*\d)[\w+=-]{12,}", value))
        return has_digit and (not is_plain or bool(re.search(r"[a-z]\d{3}", value)))

    def _is_named_by(self, value: str) -> bool:
        """`PASSWORD = "password"` names a field, and `secret: "NPM_TOKEN"` names a variable."""
        if _VARIABLE.fullmatch(value):
            return True
        words, own = set(_words(value)), set(self.words)
        if not words or re.search(r"[^\w .:/-]|\d", value):
            return False
        return words <= own or (len(own) > 1 and own <= words)

    def _is_message(self, value: str, *, cautious: bool) -> bool:
        if "passphrase" in self.words and "passphrase" not in value.lower():
            return False
        is_worded = not re.search(r"\d", value)
        mentions = is_worded and bool(_CHOSEN.search(value.lower())) and "secret" not in value
        return mentions or (is_worded and not cautious and bool(_MESSAGE.fullmatch(value)))


@lru_cache(maxsize=4096)
def read_name(identifier: str) -> Name | None:
    """None unless the name suggests a secret. Of `a.b.c`, only the last two parts count."""
    words = _words(".".join(identifier.split(".")[-2:]))
    text = " ".join(words)
    own = len(text) - len(" ".join(_words(identifier.rpartition(".")[2])))
    chosen = [match for match in _CHOSEN.finditer(text) if match.end() > own]
    if text in ("pass", "pw"):
        return Name(words, is_password=True, is_open=not identifier.isupper())
    if chosen and not _STEP.search(text):
        before, after = text[own : chosen[-1].start()], text[chosen[-1].end() :]
        is_about = _ABOUT_AFTER.search(after) or _ABOUT_BEFORE.search(before)
        return Name(words, is_password=not is_about, is_open=bool(after or is_about))
    if issued := [match for match in _ISSUED.finditer(text) if match.end() > own]:
        return Name(words, is_password=False, is_open=issued[-1].end() < len(text))
    return None


def _words(identifier: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(identifier))
