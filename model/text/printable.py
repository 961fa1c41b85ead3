"""Other people's text, made safe to show."""

import re

# Control characters but tab and line feed; direction embeddings, overrides and isolates; and the
# surrogates that stand for a file name's stray bytes.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Without the characters that drive a terminal or reorder the text around them."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def printable_line(text: str) -> str:
    """For a name, in which a line break would pass for the start of a line of ours."""
    return printable(text).replace("\n", "\ufffd")
