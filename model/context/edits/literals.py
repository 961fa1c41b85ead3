"""Whether two literals are one value in different spellings."""

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def are_one_number(old: str, new: str) -> bool:
    """Such as `1000` and `1_000`, or `16` and `0x10`."""
    return (number := _number(old)) is not None and number == _number(new)


def are_one_truth(old: str, new: str) -> bool:
    """Such as `no` and `false`, as settings files spell them."""
    return (truth := truth_of(old)) is not None and truth == truth_of(new)


def truth_of(literal: str) -> bool | None:
    return _TRUTHS.get(literal.lower())


def _number(text: str) -> float | None:
    if text[:1] == "0" and text[1:2].isdigit():
        return None  # `0644` is octal in some languages
    try:
        return float(text) if "." in text or "e" in text.lower()[:2] else int(text, 0)
    except ValueError:
        return None
