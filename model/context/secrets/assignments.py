"""The ways in which code, settings and commands give a value to a name that suggests a secret."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits
from typing import Literal

from patchexplainer.model.context.secrets.looks import (
    Span,
    could_be_key,
    could_be_password,
    is_scrambled,
)
from patchexplainer.model.context.secrets.names import Name, read_name

# A word without quotes is a variable in code and a value in settings. Text may hold either.
Syntax = Literal["code", "settings", "text"]

_TELLING = re.compile(rb"pass|pw|psk|secret|sig|salt|key|token|cred|auth")
_IDENTIFIER = re.compile(r"[\w.-]{0,120}+", re.ASCII)
_NAME = f"{ascii_letters}{digits}_.-"
_GAP = r"[ \t]{0,40}+"
_BREAK = r"\s{0,120}+"
_QUOTE = r"""(?:b?r#{1,3}|[bruf]{1,2}|[@L]|u8)?(?:\\?["']|`)"""
_CLOSE = r"""(?:\\?["'`])?[\])]?"""
_TYPE = (
    rf"(?:\??{_GAP}:{_GAP}[\w&'.|?\[\]<>, ]{{1,60}}?(?= ?=)"
    r"| (?:string|\[\]byte)|\[\d*\]| \{ get;.{0,20}\})"
)
_EQUALS = r"(?:(?:[:?+]|\|\||\?\?|[=!]=?)?=>?|<-)[ \t(\\]{0,40}+"
_WRAPPER = (
    r"(?:(?:new )?[\w.:\[\]]{0,40}?(?:Secret\w*|Password|[Ss]tr(?:ing)?|[Bb]ytes?|Some|of|from|new"
    r"|(?:en|de)code|Ptr)\(){0,2}"
)
_OR = (
    r"(?:\|\||\?\?|\?:|\bor\b|\| ?default\(|(?:by lazy |get\(\) )?\{|get\(\) ="
    r"|\.(?:unwrap_or|or_?[Ee]lse|getOrElse)\w*\((?:\|_?\|)?)"
)

# What stands between a name and a quoted value. The first that matches counts.
_TO_QUOTED = re.compile(
    "(?:"
    + "|".join(
        (
            # `KEY: Optional[str] = "…"`, `"key" => Secret("…")`, `key == "…"`
            rf"{_CLOSE}{_TYPE}?{_GAP}{_EQUALS}{_BREAK}{_WRAPPER}",
            rf"{_CLOSE}{_GAP}:{_BREAK}{_WRAPPER}",
            # `env.KEY || "…"`, `key = given or "…"`
            rf"{_CLOSE}(?:{_GAP}[=:][^\n,;]{{1,80}}?)?{_GAP}{_OR}{_GAP}",
            # `name: KEY` and then `value: "…"`, also as attributes or among a call's arguments
            rf"""{_CLOSE}(?:,[^\n()]{{0,80}}?|{_GAP}\{{[^{{}}]{{0,200}}?)?{_BREAK}["']?"""
            rf"""\b(?:[Vv]alue|default)["']?{_GAP}[=:]{_GAP}""",
            rf"(?P<call>\({_BREAK}{_WRAPPER})",  # `setPassword("…")`
            rf"""(?P<pair>["'],{_BREAK}{_WRAPPER})""",  # `getenv("KEY", "…")`
            r"(?P<spaced>(?: is| was| to)?[ \t]{1,40}+)",  # `#define KEY "…"`
        )
    )
    + rf")(?={_QUOTE})"
)
_ANY_QUOTE = re.compile("[\"'`]")
_QUOTED = re.compile(
    r"""[bruf@L8#]{0,5}(?:\"\"\"(.+?)(?:\"\"\"|$)|\\"([^"\\\n]++)\\"|"((?:[^"\\\n]|\\.)++)"(?!\w)"""
    r"""|'((?:[^'\\\n]|\\.)++)'(?!\w)|`([^`\n]++)`)""",
    re.MULTILINE,
)
_TO_LIST = re.compile(rf"{_CLOSE}{_TYPE}?{_GAP}(?:=>?|:){_GAP}(?:\w{{0,20}}Of\(|&?[\[({{])")
_TO_ITEM = re.compile(rf"{_BREAK},?{_BREAK}(?={_QUOTE})")
# Hardware has pins too, but their numbers are shorter.
_PIN = re.compile(
    r"""(?:(?<![A-Za-z])(?:PIN|pin)|Pin)(?i:_?code)?["']? ?[=:] ?["']?(\d{4,12})\b(?![.-]\d)"""
)
_LONGEST_BARE = 1000
_TO_BARE = re.compile(
    rf"""(?P<element>["']?(?: [^<>\n]{{0,80}})?>(?:<!\[CDATA\[)?"""
    rf"""|</\w+>{_BREAK}<(?:string|value)>)"""
    rf"""|["']?(?:: [|>][-+]?\r?\n{_GAP}|\r?\n{_GAP}value: )(?P<below>)"""
    rf"""|["']?(?P<sign>{_GAP}(?:[:?]?=(?![=>~])|:-|:(?![:/])){_GAP})"""
    r"|[ \t]{1,40}+"
)
_BARE = re.compile(r"""[^\s"'`]++""")
_BARE_IN_LIST = re.compile(r"""[^\s"'`,;&<>(){}\[\]\\]++(?![(\[{])""")
_REST_OF_LINE = re.compile(r"\S++(?: (?!#|\\|//|\w+=)\S++)*+")
_CONTENT = re.compile(r"[^<\]\n]++(?=</|\]\]>)")
_LINE_START = re.compile(r"(?:^|\n)[-+]?[ \t]*+(?:[-#] |export |ENV |ARG |set )?$")
_DIRECTIVE = re.compile(r"(?:\b(?:ENV|setenv|SetEnv|setx|config set)|#define) +$")
# "Add --password option" is no command.
_SENTENCE = re.compile(
    r"(?:(?:^|\n)(?:[-*#] )?[A-Z][a-z]+|\b(?:the|a|an|for|add)) [^`$\n]*$"
    r"|^[a-z]+(?:\(\w+\))?: [a-z ]+$"
)
# A comment, or a string that is still open.
_IN_TEXT = re.compile(r"""(?:^|\n)(?:[ \t]*+(?:#|//) |[^"\n]*+"[^"\n]*+|[^'\n]*+'[^'\n]*+)\Z""")
_SETTER = re.compile(r"(?:^|\.)(?:set|with)|\.(?:password|secret|api_?[Kk]ey|client_?[Ss]ecret)$")
_STORE = re.compile(r"(?i)(?:env|set|put|get|define|fetch|config|property|add)\w*\( ?[\"']$")
_EXPRESSION = re.compile(r"[-+*&!@:]*+[A-Za-z_][\w:?!*>|-]*+(?:\.[A-Za-z_][\w?!]*+)*+")
_CODE = re.compile(r"[*&!][a-z_-]+\d?(?: .*)?|[|>][-+]?|[\[{(].*|[\w.:]++[(\[<].*|.*[,;({\[]")
# Passwords that are known by their place in a command or a call.
_PLACES = (
    r"curl [^\n]{0,200}?(?<= )(?:-u|--user) [\"']?[^\s:]{1,80}:",
    r"sshpass -p ?[\"']?",
    r"mysql\w{0,5} [^\n]{0,200}?(?<= )-p[\"']?",
    r"login [^\n]{0,200}?(?<= )-p [\"']?(?!\d+\s)",
    r"redis-cli [^\n]{0,200}?(?<= )-a [\"']?",
    r"IDENTIFIED (?:WITH \w+ )?BY '",
    r"identified (?:with \w+ )?by '",
    *(
        rf"{callee}\([^\n,()]{{1,80}}, ?[\"'](?=[^\s\"']{{1,200}}[\"']\))"
        for callee in ("BasicAuth", "DigestAuth", "Credentials?", "login", "auth ?= ?")
    ),
)
_PLACED = re.compile(rf"(?:{'|'.join(_PLACES)})([^\s\"'`]{{4,}}+)")


def assigned_spans(text: str, syntax: Syntax, *, cautious: bool = False) -> Iterator[Span]:
    """With `cautious`, also the values that only may be secret."""
    done = 0
    for found in _identifiers(text):
        name = read_name(found[0]) if found.start() >= done else None
        if not name:
            continue
        for (start, end), surely in _values(found, name, syntax):
            if name.holds_secret(text[start:end][:200], surely=surely, cautious=cautious):
                yield start, end
                done = end
    if "pin" in text.lower():  # far quicker than the pattern
        yield from (match.span(1) for match in _PIN.finditer(text))
    yield from (match.span(1) for match in _PLACED.finditer(text) if could_be_password(match[1]))


def _values(found: re.Match[str], name: Name, syntax: Syntax) -> list[tuple[Span, bool]]:
    if items := list(_listed(found)):
        return [(span, True) for span in items]
    value = _quoted(found) or _bare(found, name, syntax)
    return [value] if value else []


def _listed(found: re.Match[str]) -> Iterator[Span]:
    """The literals of `API_KEYS = ["…", "…"]`. Under a singular name, a list holds rules."""
    text = found.string
    last = _TO_LIST.match(text, found.end()) if found[0].endswith(("s", "S")) else None
    while last and (gap := _TO_ITEM.match(text, last.end())):
        last = _QUOTED.match(text, gap.end())
        if last and not text.startswith(":", last.end()):
            yield last.span(last.lastindex or 0)


def _identifiers(text: str) -> Iterator[re.Match[str]]:
    """Those that hold a telling word. Searching for the word is far quicker than reading all."""
    end = 0
    for word in _TELLING.finditer(text.encode("ascii", "replace").lower()):
        if word.start() >= end:
            lead = text[max(word.start() - 80, end) : word.start()]
            if found := _IDENTIFIER.match(text, word.start() - len(lead) + len(lead.rstrip(_NAME))):
                end = found.end()
                yield found


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 60, 0) : found.start()]


def _quoted(found: re.Match[str]) -> tuple[Span, bool] | None:
    """The literal that follows a name, and whether it is surely that name's value."""
    is_near = _ANY_QUOTE.search(found.string, found.end(), found.end() + 400)
    link = is_near and _TO_QUOTED.match(found.string, found.end())
    literal = link and _QUOTED.match(found.string, link.end())
    if not link or not literal:
        return None
    span, before = literal.span(literal.lastindex or 0), _before(found)
    # In `"password: " + x + "!"`, the quote after the name closes a string.
    start = found.string[span[0] : span[1]][:40]
    if re.match(r"[ ,)+;]|\.\w+\(", start) and not is_scrambled(start):
        return None
    if link["call"]:
        return span, bool(_SETTER.search(found[0]))
    if link["pair"] and found.string.startswith("-", span[0]):
        return None  # the next option, or this one's short form
    if link["pair"]:
        return span, found[0].startswith("--") or bool(_STORE.search(before))
    if link["spaced"]:
        is_statement = found[0] == "PASSWORD" or _LINE_START.search(before)
        return span, bool(found[0].startswith("--") or is_statement or _DIRECTIVE.search(before))
    return span, not re.search(r"""(?:\? |\bcase )["']?$""", before)


def _bare(found: re.Match[str], name: Name, syntax: Syntax) -> tuple[Span, bool] | None:
    """The same for a value without quotes."""
    text, before = found.string, _before(found)
    link = _TO_BARE.match(text, found.end())
    if not link:
        return None
    reach = link.end() + _LONGEST_BARE
    if link["element"]:
        is_tag = before.endswith(("<", ":", ">", '="'))
        content = _CONTENT.match(text, link.end(), reach) if is_tag else None
        return content and (content.span(), True)
    if syntax == "code" and _IN_TEXT.search(before):
        syntax = "text"
    opens_line = link["below"] is not None or bool(_LINE_START.search(before))
    if not link["sign"] and link["below"] is None:
        word = _BARE.match(text, link.end(), reach)
        if not word or not _takes_argument(found, word, opens_line and syntax == "settings"):
            return None
        return word.span(), not (word[0].rstrip(".,").isalpha() and _SENTENCE.search(before))
    line = _REST_OF_LINE.match(text, link.end()) if opens_line and syntax != "code" else None
    if line and not _CODE.fullmatch(line[0][:200]) and line[0][0] not in "\"'":
        if syntax == "settings":
            return line.span(), True
        if " " not in line[0]:
            is_setting = link["sign"] == "=" and (found[0].isupper() or before[-1:] in "\n")
            return line.span(), is_setting or not _is_variable(line[0], link["sign"] or "")
    return _within_line(found, link, name, syntax)


def _takes_argument(found: re.Match[str], word: re.Match[str], opens_setting: bool) -> bool:
    """`--password value`, `ENV PASSWORD value` or `requirepass value`, as opposed to a sentence."""
    if word[0].startswith(("-", "=")) or word[0].isupper() and word[0].isalpha():
        return False
    ends_line = found.string[word.end() : word.end() + 1] in "\r\n"
    before = _before(found)
    is_option = found[0].startswith(("--", "-store", "-key"))
    is_netrc = found[0] == "password" and re.search(r"\bmachine \S+\s+login \S+\s+$", before)
    return is_option or bool(is_netrc or _DIRECTIVE.search(before)) or (opens_setting and ends_line)


def _within_line(
    found: re.Match[str], link: re.Match[str], name: Name, syntax: Syntax
) -> tuple[Span, bool] | None:
    """One among other things on a line: in a command, an address, a connection string or code."""
    word = _BARE_IN_LIST.match(found.string, link.end(), link.end() + _LONGEST_BARE)
    if not word:
        return None
    before, sign, value = _before(found), link["sign"] or "", word[0][:200]
    is_default = before.endswith("${") and sign in (":", ":-", ":=")
    is_joined = sign == "=" and (found[0][0] == "-" or before.endswith((";", "?", "&", '"', "'")))
    is_argument = syntax == "code" or found.string.startswith((",", ")"), word.end())
    is_exported = sign == "=" and (found[0].isupper() or not _is_variable(value, sign))
    if is_default or is_joined or (is_exported and not is_argument):
        return word.span(), True
    if _EXPRESSION.fullmatch(value) and (syntax == "code" or _is_variable(value, sign)):
        return None
    is_odd = could_be_key(value) or bool(re.search(r"[A-Za-z]\d", value))
    return (word.span(), name.is_password and syntax != "code") if is_odd else None


def _is_variable(value: str, sign: str) -> bool:
    """In text that may be code: `password = given`, `password: user.secret`, `token: newToken`."""
    if not _EXPRESSION.fullmatch(value[:200]) or could_be_key(value):
        return False
    is_plain = value.isalpha() and (sign == " = " or len(value) < 10)
    return is_plain or bool(re.search(r"(?i:pass|pwd|secret|key|token)|[._]|[a-z][A-Z]", value))
