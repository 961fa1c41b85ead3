"""Rule: every name in a sentence is one that the change or its author uses."""

import re

from patchexplainer.model.claims.edits import squashed
from patchexplainer.model.claims.evidence import Evidence, identifiers
from patchexplainer.model.claims.reading import CODE_SPAN, is_english, masked
from patchexplainer.model.text.words import stem, stems

_BARE_CODE = re.compile(
    r"(?<![\w-])(?:--[a-z][\w-]+|[\w/.-]*\w\w\.[A-Za-z]\w+|\w+(?:(?:::|#)[A-Za-z_]\w+)+|\w+(?=\(\))"
    r"|\w*(?:_|[a-z]{2}[A-Z][a-z])\w*)",
    re.ASCII,
)
FILE = re.compile(
    r"[\w./-]*\w\.(?:[a-z]{1,2}|md|rst|txt|yml|yaml|json|toml|java|tsx|jsx|cpp|sql|nix|php|xml|html|css|lock|cfg|ini)"
)
_HYPHENATED = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)+")
_PLACEHOLDER = re.compile(r"<[\w -]+>|\{\w+\}|\bv[\dX]+\b")
_DATE_FORMAT = re.compile(r"YYYY\W?MM|HH:MM")
# The runtime threw it, so the old code does not spell it.
_EARLIER_FAILURE = re.compile(r"(?:instead of|rather than) (?:\w+ ){0,2}`?\w+(?:Error|Exception)`?")
_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}[A-Za-z]*\b")
# A reader knows these from a file's kind or from common words, without the diff spelling them.
_COMMON_NAMES = frozenset(
    "python javascript typescript java kotlin rust ruby swift scala dart bash powershell node js"
    " nodejs markdown makefile make cmake gradle maven cargo docker dockerfile compose helm"
    " kubernetes terraform ansible nix jinja github gitlab git actions linux windows unix android"
    " unicode english chinese japanese korean german french spanish portuguese russian italian"
    " monday tuesday wednesday thursday friday saturday sunday simplified traditional"
    " true false null none nil undefined self this".split()
)


def unknown_name(sentence: str, evidence: Evidence) -> str:
    told = _EARLIER_FAILURE.sub("", sentence)
    lacking = (name for name in code_spans(told) if not _is_known(name, evidence))
    if name := next(lacking, "") or _unknown_proper_noun(told, evidence):
        return f"names {name}, which the change lacks"
    return ""


def code_spans(text: str) -> list[str]:
    """What a text quotes or spells as code."""
    quoted = [span[2].strip() for span in CODE_SPAN.finditer(text)]
    return [*quoted, *_BARE_CODE.findall(CODE_SPAN.sub(" ", text))]


def _is_known(span: str, evidence: Evidence) -> bool:
    if span.lower() in _COMMON_NAMES or any(span in bag.text for bag in evidence.bags):
        return True
    if _DATE_FORMAT.search(span):
        return True  # code spells it as `%Y%m%d`
    # Names are put together from parts in the code, but a file, flag or package is spelt out whole.
    if span.startswith("--") and " " not in span:
        return squashed(span.partition("=")[0]) in evidence.spelling
    if FILE.fullmatch(span) and span.rpartition("/")[2].lower() not in evidence.statements.lower():
        return span.lower().replace(".", "") in _COMMON_NAMES
    if _HYPHENATED.fullmatch(span):
        return squashed(span) in evidence.spelling
    parts = identifiers(_PLACEHOLDER.sub(" ", span))
    if " " in span:  # a command or a format, whose plain words are the reader's own
        parts = [part for part in parts if _BARE_CODE.fullmatch(part)]
    return all(_is_known_part(part, evidence) for part in parts if len(part) > 1)


def _is_known_part(part: str, evidence: Evidence) -> bool:
    if evidence.has_name(part) or part[0].isdigit() or part.lower() in _COMMON_NAMES:
        return True
    if part[0].isupper() and part.endswith("s") and len(stems(part)) > 1:
        return squashed(part[:-1]) in evidence.spelling  # several of a type, as in `ConfigMaps`
    # `_test` and `DB_` stand for the names that end or start so.
    edge = ("" if part[0] == "_" else "(?<![a-z])", "" if part[-1] == "_" else "s?(?![a-z])")
    words = "[_-]?".join(map(re.escape, re.findall(r"[^_]+", part)))
    pattern = re.compile(words.join(edge), re.IGNORECASE)
    return squashed(part) in evidence.spelling and (
        len(stems(part)) > 1 or any(pattern.search(bag.text) for bag in evidence.bags)
    )


def _unknown_proper_noun(sentence: str, evidence: Evidence) -> str:
    """Such as a product that the change does not use. Other languages capitalise other words."""
    plain = masked(sentence)
    is_title_case = not re.search(r"\b[a-z]{5}", plain) and len(_PROPER_NOUN.findall(plain)) > 1
    nouns = _PROPER_NOUN.findall(plain) if is_english(sentence) and not is_title_case else []
    known = " ".join(evidence.context.history.recent).lower()
    for noun in nouns:
        spelt = noun.lower() in _COMMON_NAMES or noun.lower() in known
        if not (spelt or stem(noun)[:5] in evidence.spelling):
            return str(noun)
    return ""
