"""The parts of a statement, and those that differ between two versions of it."""

import re
from collections import Counter
from collections.abc import Sequence

from patchexplainer.model.description.points import series
from patchexplainer.model.description.statements import (
    TOKEN,
    Statement,
    depth_change,
    is_balanced,
)
from patchexplainer.model.text.safe import code

LONGEST_QUOTE = 100
SHORT_QUOTE = 45
_MODIFIERS = frozenset(
    ["public", "private", "protected", "internal", "const", "let", "var", "final", "mut"]
)
_WORD_OPERATORS = ("as", "in", "is", "and", "or", "not", "new", "await", "range")
_LINKS = (".", "?.", "::", "->")
_ASSIGNMENT = re.compile(
    r"(?:- )?(?:[\w<>\[\]?*&]++ ){0,5}?[\"']?([@$]{0,2}[\w.\-\[\]\"'>]+?)[\"']?"
    r"(?:: [^=]{1,60}? (?==))?(?: ?:?= ?(?![=>~])|: )(.+)"
)
_COMMAND = re.compile(r"""^(?:\w+ )?\w+=(?:"[^"]*"|'[^']*'|[^\s"'(]*) +[\w./$]""")
_DEFINE = re.compile(r"# ?define (\w+) (.+)")
_CONDITION = re.compile(r"(?:\} ?)?(?:else ?if|elif|elsif|if|unless|while)\b(?! let|:) ?(.+?):?")
_TRAILING_CONDITION = re.compile(r"(?:return|raise|next|break)\b.*? (?:if|unless) (.+)")


def swapped_name(old: Statement, new: Statement) -> tuple[str, str] | None:
    """The one name that was exchanged for another, if the statements differ in nothing else."""
    if len(old.tokens) != len(new.tokens):
        return None
    pairs = {pair for pair in zip(old.tokens, new.tokens, strict=True) if pair[0] != pair[1]}
    if len(pairs) != 1 or not all(name.lstrip("@$").isidentifier() for name in min(pairs)):
        return None
    # A package's name means little without what follows its dot.
    is_qualifier = min(pairs)[0].isalpha() and f"{min(pairs)[0]}." in old.text
    return None if is_qualifier else min(pairs)


def is_negation(old: Statement, new: Statement) -> bool:
    plain = [
        [{"!=": "==", "!==": "==="}.get(t, t) for t in s.tokens if t not in ("!", "not", "(", ")")]
        for s in (old, new)
    ]
    return plain[0] == plain[1]


def condition_of(statement: Statement) -> str:
    """The condition of an `if` or `while`; empty if it is none, or cannot be read whole."""
    match = _CONDITION.fullmatch(statement.text) or _TRAILING_CONDITION.fullmatch(statement.text)
    if not match or not is_balanced(TOKEN.findall(match[1])):
        return ""
    text = match[1]
    if text.startswith("(") and (end := _closing(text)):
        rest = text[end + 1 :].strip()
        if not rest or re.match(r"\{|(?!and\b|or\b|in\b|is\b|not\b)\w", rest):
            text = text[1:end]
    return "" if text.endswith(("&&", "||", " and", " or")) else text.strip()


def differing_spans(old: str, new: str) -> tuple[str, str] | None:
    """The smallest whole expressions that hold every difference between two lines."""
    olds, news = list(TOKEN.finditer(old)), list(TOKEN.finditer(new))
    a, b = [m[0] for m in olds], [m[0] for m in news]
    head, tail = common_ends(a, b)
    if head + tail == len(a) == len(b):
        return None
    head, tail = _widen(a, b, head, tail)
    spans = [
        text[found[head].start() : found[-tail - 1].end()] if head + tail < len(found) else ""
        for text, found in ((old, olds), (new, news))
    ]
    says_little = any(not re.search(r"[A-Za-z]{2}", span) or span in _MODIFIERS for span in spans)
    if says_little and len(old + new) <= 140:
        spans = [old, new]
    if not all(is_balanced(TOKEN.findall(span)) for span in spans):
        return None
    if max(map(len, spans)) > SHORT_QUOTE and (words := differing_words(*spans)):
        spans = list(words)
    if not all(spans) or max(map(len, spans)) > LONGEST_QUOTE:
        return None
    return spans[0], spans[1]


def corrections(old: Sequence[str], new: Sequence[str]) -> str:
    """`changes a to b`, where most of the lines only had a few words exchanged."""
    if len(old) != len(new):
        return ""
    found = [differing_words(a[:1_000], b[:1_000]) for a, b in zip(old, new, strict=True)]
    before, after = (Counter(" ".join(lines).split()) for lines in (old, new))
    # Words that only moved to another line are neither lost nor gained.
    moved = {word for word in before if before[word] == after[word]}
    real = (pair for pair in found if pair and not any(moved >= set(t.split()) for t in pair))
    pairs = [(a.rstrip(".,"), b.rstrip(".,")) for a, b in real]
    pairs = [
        (a.strip("`"), b.strip("`")) if a.strip("`") != b.strip("`") else (a, b) for a, b in pairs
    ]
    told = [f"{code(a)} to {code(b)}" for a, b in pairs if a and b and a != b]
    most = 1 if len("".join(told[:2])) > 140 else 3
    return f"changes {series(told, most, 'more')}" if told and 2 * len(told) >= len(old) else ""


def differing_words(old: str, new: str) -> tuple[str, str] | None:
    """The few words that differ between two long texts, such as two messages."""
    a, b = old.split(), new.split()
    head, tail = common_ends(a, b)
    if head + tail < 2:
        return None
    lost, gained = a[head : len(a) - tail], b[head : len(b) - tail]
    if lost and gained and max(len(lost), len(gained)) <= 3:
        pair = " ".join(lost), " ".join(gained)
        if len("".join(pair)) > 2 * SHORT_QUOTE:
            pair = _differing_segments(*pair)
        readable = (
            len(text) <= LONGEST_QUOTE and is_balanced(TOKEN.findall(text)) for text in pair
        )
        return pair if all(readable) else None
    return None


def _differing_segments(old: str, new: str) -> tuple[str, str]:
    """The parts of two long paths or addresses that differ, with a shared part on each side."""
    a, b = old.split("/"), new.split("/")
    head, tail = (max(common - 1, 0) for common in common_ends(a, b))
    return "/".join(a[head : len(a) - tail]), "/".join(b[head : len(b) - tail])


def assignment_of(text: str) -> tuple[str, str] | None:
    match = _DEFINE.fullmatch(text) or _ASSIGNMENT.fullmatch(text[:300])
    if not match or text.startswith(
        ("if ", "for ", "return ", "case ", "while ", "else", "def ", "<")
    ):
        return None
    if _COMMAND.search(text):
        return None
    whole = is_balanced(TOKEN.findall(match[2])) and "[" not in match[1] and len(text) <= 300
    return (match[1], match[2]) if whole else None


def common_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
    room = min(len(a), len(b))
    head = next((i for i in range(room) if a[i] != b[i]), room)
    return head, next((i for i in range(room - head) if a[-1 - i] != b[-1 - i]), room - head)


def _widen(a: list[str], b: list[str], head: int, tail: int) -> tuple[int, int]:
    """Give up common tokens until both middles are whole expressions."""
    for _ in range(min(len(a), 80)):
        middles = [tokens[head : len(tokens) - tail] for tokens in (a, b)]
        broken = not all(middle and is_balanced(middle) for middle in middles)
        if tail and any(_ends_early(middle, a[-tail]) for middle in middles):
            tail -= 1
        elif head and (broken or any(_starts_late(middle, a[:head]) for middle in middles)):
            head -= 1
        elif tail and broken:
            tail -= 1
        else:
            break
    return head, tail


def _ends_early(middle: list[str], following: str) -> bool:
    if not middle:
        return False
    unclosed = sum(map(depth_change, middle)) > 0
    unclosed |= following == ">" and middle.count("<") > middle.count(">")
    is_qualifier = following in (*_LINKS, "[") and middle[-1].isidentifier()
    is_operator = middle[-1] in _WORD_OPERATORS or not re.search(r"[\w\"'`)\]}>]$", middle[-1])
    return unclosed or is_qualifier or is_operator


def _starts_late(middle: list[str], before: list[str]) -> bool:
    if not middle:
        return False
    is_member = before[-1] in _LINKS and len(before) > 1 and before[-2].isidentifier()
    is_index = middle[0] in ("[", "(") and (before[-1].isidentifier() or before[-1] in (")", "]"))
    is_operator = middle[0] in _WORD_OPERATORS[:5] or not re.match(r"[\w$@\"'`!\[(]", middle[0])
    return is_member or is_index or is_operator


def _closing(text: str) -> int:
    depth = 0
    for token in TOKEN.finditer(text):
        depth += depth_change(token[0])
        if depth == 0:
            return token.start()
    return 0
