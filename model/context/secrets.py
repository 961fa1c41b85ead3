"""Replace credentials in text before it reaches a prompt, a comment, a log or a data set.

Every pattern starts at a word boundary or a literal and never backtracks over an unbounded run,
so the time is linear in the text.
"""

import re

REDACTED = "[REDACTED]"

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
_AUTHORIZATION = re.compile(r"\b(Bearer|Basic|[Tt]oken) ([\w+/.~=-]{16,}+)", re.ASCII)

_KEY_EDGE = re.compile(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]*+")
_KEY_LINE = re.compile(
    r"[-+ ]?[\s\"'#*>+]*+(?:[A-Za-z0-9+/=]++(?:\\[rn])*+)*+[\s\"',;+\\]*+"
    r"|[-+]?\s*+(?:Proc-Type|DEK-Info|Version|Comment):.*"
)
# A hunk can start in the middle of a key, so a full line of one is recognised without its header.
_BARE_KEY_LINE = re.compile(r"^([-+]?[ \t]*+)([A-Za-z0-9+/]{63,76}+={0,2})(?=\r?$)", re.MULTILINE)

_ASSIGNMENT = re.compile(
    # The first three letters of the words below, so that most places fail at once.
    r"(?=[sStTpPcCkKaA][eEoOaAwWrRuUiI][cCkKsSdDeEyYtTgG])"
    r"(?P<word>(?i:secret|token|pass(?:word|wd|phrase)?|pwd|credentials?|key|auth|sig))"
    r"(?i:_?base|_?value)?\d{0,2}"
    r"(?P<between>[\"']?\]?(?: ?: ?&?[A-Za-z]{3,9}| string)?[ \t]{0,40}+(?::=|=>|[=:](?!//|[:=]))"
    r"[ \t]{0,40}+"
    r"|>|(?P<loose>[\"'], ?| +(?=\")))"
    r"(?:[bru@]?(?P<quote>[\"'`]))?"
)
_BARE_VALUE = r"[^\s\"'`,;&<>(){}\[\]]"
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# People choose these, so any literal counts. The others must look generated.
_PASSWORD_NAME = re.compile(
    r"(?:passw(?:or)?d|passphrase|pwd|(?:db|user|admin|smtp) pass|secret(?: key)?|api ?key"
    r"|(?:api|auth|access) token)$"
)
_TOKEN_NAME = re.compile(
    r"(?:token|credentials?|\bauth|\bsig|(?:access|secret|private|auth|signing|encryption|master"
    r"|account|license|client|app|subscription|service) ?key)$"
)
_JUDGED = 120  # characters of a value that decide whether it is a secret
_PLACEHOLDER = re.compile(r"^[$%<{\[*#^~]|\$[{(]|\{\{|\{\w*\}|\.\.\.|^(?:\.{0,2}|~)/[a-z]+/|://")
_WORDS = re.compile(
    r"(?:[A-Z]?[a-z]{2,}+\d{0,3}+|I[dfns]|To|O[fnr]|By|[A-Z]{2,}+\d{0,3}+|[A-Za-z]\b|[-_.:/ ])++"
)
_EXPRESSION = re.compile(r"[-+*&!@:]*+[A-Za-z_][A-Za-z_.:?!*=>|]*+(?:8|16|32|64)?")
_VARIABLE = re.compile(r"(?:[A-Za-z_]++\d{0,2}+\.?)(?:[A-Za-z_]++\d{0,2}+\.?){0,2}")


def redact(text: str) -> str:
    """Return `text` with each secret replaced by a placeholder, on the same number of lines."""
    if "PRIVATE KEY" in text:
        text = _without_private_keys(text)
    text = _BARE_KEY_LINE.sub(_hide_if_random, text)
    text = _TOKEN.sub(REDACTED, text)
    text = _WEBHOOK.sub(rf"\1{REDACTED}", text)
    text = _URL_USER.sub(_hide_user, text)
    text = _AUTHORIZATION.sub(_hide_if_random, text)
    return _without_assigned(text)


def _without_private_keys(text: str) -> str:
    lines = text.split("\n")
    inside = False
    for number, line in enumerate(lines):
        edges = list(_KEY_EDGE.finditer(line))
        if edges:
            lines[number] = _between_edges(line, edges, inside)
            inside = edges[-1][1] == "BEGIN"
        elif inside and _KEY_LINE.fullmatch(line):
            lines[number] = _BASE64.sub(REDACTED, line)
        else:
            # Code that only names the header, such as a parser's, has no key after it.
            inside = False
    return "\n".join(lines)


def _between_edges(line: str, edges: list[re.Match[str]], inside: bool) -> str:
    """Hide the key material that shares a line with its header or footer, as in JSON."""
    parts, start = [], 0
    for edge in (*edges, None):
        part = line[start : edge.start() if edge else len(line)]
        if inside and any(len(run) >= 16 and _is_random(run) for run in _BASE64.findall(part)):
            part = REDACTED if start else _BASE64.sub(REDACTED, part)
        parts.append(part)
        if edge:
            parts.append(edge[0])
            start, inside = edge.end(), edge[1] == "BEGIN"
    return "".join(parts)


def _is_random(value: str) -> bool:
    """Whether a value looks generated, as opposed to being made of words."""
    if _WORDS.fullmatch(value):
        return False
    letters = any(char.isalpha() for char in value)
    mixed = value not in (value.lower(), value.upper())
    return letters and (mixed or any(char.isdigit() for char in value))


def _hide_if_random(match: re.Match[str]) -> str:
    value = match[2]
    is_digest = match.re is _BARE_KEY_LINE and value in (value.lower(), value.upper())
    if is_digest or not _is_random(value):
        return match[0]
    return match[0].removesuffix(value) + REDACTED


def _hide_user(match: re.Match[str]) -> str:
    user, password = match[1], match[2]
    if len(user) >= 16 and _is_random(user) and not _PLACEHOLDER.search(user):
        return f"://{REDACTED}@"
    if password and not _PLACEHOLDER.search(password):
        return f"://{user}:{REDACTED}@"
    return match[0]


def _without_assigned(text: str) -> str:
    parts, done = [], 0
    for match in _ASSIGNMENT.finditer(text):
        if match.start() < done or not _assigns_secret(match):
            continue
        within = rf"[^\n{match['quote']}]" if match["quote"] else _BARE_VALUE
        if value := re.compile(f"{within}+").match(text, match.end()):
            parts += [text[done : match.end()], REDACTED]
            done = value.end()
    return "".join([*parts, text[done:]])


def _assigns_secret(match: re.Match[str]) -> bool:
    lead = re.split(r"[^\w-]", match.string[max(0, match.start() - 40) : match.end("word")])[-1]
    name = _words(lead)
    password = bool(_PASSWORD_NAME.search(" ".join(name)))
    if not (password or _TOKEN_NAME.search(" ".join(name))):
        return False
    password = password and not match["loose"]
    value = _value(match)
    if len(value) < 4 or _PLACEHOLDER.search(value) or _is_a_name(value, name):
        return False
    if " " in value:
        return name[-1] == "passphrase"
    if match["quote"]:
        has_digit = bool(re.search(r"\d", value)) and "/" not in value
        return password or (len(value) >= 12 and (has_digit or _is_random(value)))
    if _EXPRESSION.fullmatch(value):
        in_env_file = lead.isupper() and match["between"] == "=" and not re.search("[_.]", value)
        return (password and in_env_file) or (
            len(value) >= 24 and value.isalpha() and _is_random(value)
        )
    if _VARIABLE.fullmatch(value) and not (len(value) >= 16 and _is_random(value)):
        is_variable = re.search("pass|pwd|secret|key|token", value.lower()) and not lead.isupper()
        return password and not is_variable and match["between"] != " = "
    return len(value) >= (6 if password else 12)


def _value(match: re.Match[str]) -> str:
    """The start of the assigned literal; empty where what follows is no literal."""
    rest = match.string[match.end() : match.end() + _JUDGED].partition("\n")[0]
    if match["quote"]:
        value, closed, _ = rest.partition(match["quote"])
        # `"password: " + x + "!"` has a quote after the name, but that quote closes a string.
        return value if (closed or len(rest) == _JUDGED) and value[:1] not in " ,)+" else ""
    bare = re.match(rf"{_BARE_VALUE}++(?![(\[{{])", rest)
    return bare[0] if bare and not match["loose"] else ""


def _is_a_name(value: str, name: list[str]) -> bool:
    """`PASSWORD = "password"` names a field, and `secret: "NPM_TOKEN"` names a variable."""
    if re.fullmatch(r"[A-Z]++(?:_[A-Z]++)++", value):
        return True
    words = _words(value)
    if not words or re.search(r"\d", value):
        return False
    return set(words) <= set(name) or (len(name) > 1 and set(name) <= set(words))


def _words(identifier: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(identifier)]
