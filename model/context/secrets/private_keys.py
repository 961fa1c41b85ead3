"""The lines between the header and the footer of a private key."""

import re

from patchexplainer.model.context.secrets.looks import REDACTED, is_random

_KEY_EDGE = re.compile(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]*+")
_KEY_LINE = re.compile(
    r"[-+ ]?[\s\"'#*>+]*+(?:[A-Za-z0-9+/=]++(?:\\[rn])*+)*+[\s\"',;+\\]*+"
    r"|[-+]?\s*+(?:Proc-Type|DEK-Info|Version|Comment):.*"
)


def without_private_keys(text: str) -> str:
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
        if inside and any(len(run) >= 16 and is_random(run) for run in _BASE64.findall(part)):
            part = REDACTED if start else _BASE64.sub(REDACTED, part)
        parts.append(part)
        if edge:
            parts.append(edge[0])
            start, inside = edge.end(), edge[1] == "BEGIN"
    return "".join(parts)
