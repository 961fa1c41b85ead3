"""Rule: every number in a sentence is one of the change's, or follows from one."""

import math
import re
from http import HTTPStatus

from patchexplainer.model.claims.evidence import Bag, Evidence
from patchexplainer.model.claims.reading import CODE_SPAN
from patchexplainer.model.text.words import stem

NUMBER = re.compile(r"(?<![0-9.A-Za-uw-z_#])(?<![A-Za-z]v)(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)*)")
# Seconds and minutes, bytes and kilobytes, shares and percentages.
_FACTORS = (60, 100, 1000, 1024, 3600, 60_000, 86_400, 10**6, 2**20, 3_600_000, 10**9, 2**30)
UNIT = re.compile(
    r"[ -]?(?:%|percent|[mnµu]?s\b|[kmg]i?b\b|[kmg]\b|(?:milli|micro)?se[ckg]|min|hour|h\b|day|week"
    r"|byte|bit|char|times|attempts|px|stund|heure|hora|tag|jour|d[ií]a|秒|分|時|小时|天|日|초|분|시간|сек|мин|час|дн)",
    re.IGNORECASE,
)
_COUNTED = re.compile(r" (?:[\w`.-]+ ){0,2}?(?P<noun>[^\W\d]{3,}(?:s|en))\b| ?[^\x00-\u2fff]")


def unknown_number(sentence: str, evidence: Evidence) -> str:
    sentence = CODE_SPAN.sub(
        lambda span: " " if _is_quoted(span[2], evidence) else span[0], sentence
    )
    for match in NUMBER.finditer(sentence):
        number, rest = match[1].replace(",", ""), sentence[match.end() :]
        if not (
            any(holds(bag, number, rest) for bag in evidence.bags)
            or _is_count(number, rest, evidence)
            or _is_a_release(number, sentence[: match.start()], evidence)
            or re.match("[ -]?bit", rest)
            or _is_named_by_the_code(number, sentence, evidence)
        ):
            return f"gives {match[1]}, which the change lacks"
    return ""


def holds(bag: Bag, number: str, rest: str = "") -> bool:
    """Whether the text has that number, in any unit if `rest` starts with one."""
    if bag.has_number(number) or bag.has_number(re.sub(r"(?<=\d\.\d)\.0$", "", number)):
        return True
    if (value := value_of(number)) is None:
        return False
    values = {each for each in map(value_of, bag.numbers) if each}
    factors = _FACTORS if UNIT.match(rest) else ()
    wanted = (value, *(value * f for f in factors), *(value / f for f in factors))
    return any(math.isclose(each, known) for each in wanted for known in values)


def value_of(number: str) -> float | None:
    """None for a version such as `1.2.3`."""
    return float(number) if number.count(".") <= 1 else None


def _is_quoted(code: str, evidence: Evidence) -> bool:
    """Whether it is more than a number, and stands in the change as it is."""
    return not NUMBER.fullmatch(code) and any(code in bag.text for bag in evidence.bags)


def _is_count(number: str, rest: str, evidence: Evidence) -> bool:
    """Things that the writer counted, if the change is large enough to hold so many."""
    files, counted = evidence.context.files, _COUNTED.match(rest)
    if not (counted and number.isdigit()) or UNIT.match(rest):
        return False
    lines = sum(max(file.added, file.removed, 1) for file in files)
    # "5 retries" is no count where a line sets `retries` to a number.
    noun = stem(counted["noun"] or "\0")
    is_set = re.search(rf"{noun}\w*\W{{1,6}}\d", evidence.added.text, re.IGNORECASE)
    return not is_set and float(number) <= (len(files) if noun == "fil" else lines)


def _is_a_release(number: str, before: str, evidence: Evidence) -> bool:
    """Build files spell Python 3.8 as `py38`, and Xcode 13 as `1300`."""
    if not re.search(r"[A-Z]\w+ $", before):
        return False
    spelling = re.compile(number.replace(".", "") + r"(?:\d0)?")
    return any(spelling.fullmatch(each) for bag in evidence.bags for each in bag.numbers)


def _is_named_by_the_code(number: str, sentence: str, evidence: Evidence) -> bool:
    """Code says `NotFound`, `empty` and a cron line where people say 404, 0 and 06:30."""
    statuses = {str(status.value): status.name for status in HTTPStatus}
    if name := statuses.get(number):
        return name.lower().replace("_", "") in evidence.spelling
    if re.search(rf"\b\d\d:{number}\b|\b{number}:\d\d\b", sentence):
        return "cron" in evidence.spelling
    return number in ("0", "1") and not re.search(rf"\b(?:to|from) `?{number}\b", sentence)
