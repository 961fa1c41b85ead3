"""Replace credentials in text before it reaches a prompt, a comment, a log or a data set.

Every pattern starts at a word boundary or a literal and never backtracks over an unbounded run,
so the time is linear in the text.
"""

from collections.abc import Iterable

from patchexplainer.model.context.secrets.assignments import Syntax, assigned_spans
from patchexplainer.model.context.secrets.looks import REDACTED, Span
from patchexplainer.model.context.secrets.private_keys import without_private_keys
from patchexplainer.model.context.secrets.shapes import shaped_spans

__all__ = ["REDACTED", "hide", "redact", "secret_spans"]


def redact(text: str, syntax: Syntax = "text") -> str:
    """Return `text` with each secret replaced by a placeholder, on the same number of lines."""
    if "PRIVATE KEY" in text:
        text = without_private_keys(text)
    return hide(text, secret_spans(text, syntax))


def secret_spans(text: str, syntax: Syntax) -> list[Span]:
    return [*shaped_spans(text), *assigned_spans(text, syntax)]


def hide(text: str, spans: Iterable[Span]) -> str:
    """One placeholder for each span, or for each group of spans that overlap."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join([*parts, text[done:]])
