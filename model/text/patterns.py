"""Regular expressions that other people wrote, run within bounds of time and memory."""

import re
import warnings
from functools import lru_cache
from math import prod

LONGEST_PATTERN = 400
_SECONDS = 0.1  # a title takes microseconds
_MOST_COPIES = 20_000


def pattern_fault(pattern: str) -> str:
    """Why a pattern is not run; empty if it is."""
    if len(pattern) > LONGEST_PATTERN:
        return f"is longer than {LONGEST_PATTERN} characters"
    # Compiling has no time limit, and writes a repeated group out once for each required repeat.
    repeats = [int(count) + 1 for count in re.findall(r"\{(\d+)", pattern)]
    if prod(repeats) * 2 ** pattern.count(")+") > _MOST_COPIES:
        return "has too many repeats"
    if re.search(r"\(\?[a-zA-Z-]*x", pattern):  # its spaces and comments would hide repeats
        return "uses the flag x"
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)  # which knows no recursion, unlike the engine that runs it
    except (re.error, OverflowError, RecursionError):
        return "is not a regular expression"
    return ""


@lru_cache(maxsize=256)
def search(pattern: str, text: str) -> str | None:
    """The first match, or None. Raises ValueError if the pattern is faulty or takes too long."""
    import regex  # unlike `re`, it can be stopped; most repositories state no pattern

    if fault := pattern_fault(pattern):
        raise ValueError(fault)
    try:
        found = regex.search(pattern, text, timeout=_SECONDS)
    except (TimeoutError, regex.error) as error:
        raise ValueError(str(error)) from None
    return str(found[0]) if found else None
