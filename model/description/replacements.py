"""Say how one statement differs from its new version, quoting no more than a reader needs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from patchexplainer.model.description.overlap import declares
from patchexplainer.model.description.points import series
from patchexplainer.model.description.safe import code
from patchexplainer.model.description.statements import (
    TOKEN,
    Statement,
    depth_change,
    is_balanced,
)

LONGEST_QUOTE = 100
_SHORT = 45
_MODIFIERS = frozenset(
    ["public", "private", "protected", "internal", "const", "let", "var", "final", "mut"]
)
_NOT_CALLEES = frozenset(
    ["if", "in", "return", "for", "while", "except", "catch", "func", "function"]
)
_CALLERS = ("raise", "throw", "assert", "with", "defer", "go", "for", "while", "elif")
_WORD_OPERATORS = ("as", "in", "is", "and", "or", "not", "new", "await", "range")
_LINKS = (".", "?.", "::", "->")
_ASSIGNMENT = re.compile(
    r"(?:- )?(?:[\w<>\[\]?*&]++ ){0,5}?[\"']?([@$]{0,2}[\w.\-\[\]\"'>]+?)[\"']?"
    r"(?:: [^=]{1,60}? (?==))?(?: ?:?= ?(?![=>~])|: )(.+)"
)
_LITERAL = re.compile(r"-?\d[\w. *]*|\"[^\"]*\"|'[^']*'|[Tt]rue|[Ff]alse")
_BARE = re.compile(r"(?i)\W*+(?:\d[\d.]*+|true|false|nil|null|none|undefined|\w{0,2})\W*+")
_BRANCHES = ("if", "elif", "elsif", "else", "finally", "catch", "except", "try", "while", "for")
_COMMAND = re.compile(r"""^(?:\w+ )?\w+=(?:"[^"]*"|'[^']*'|[^\s"'(]*) +[\w./$]""")
_DEFINE = re.compile(r"# ?define (\w+) (.+)")
_CONDITION = re.compile(r"(?:\} ?)?(?:else ?if|elif|elsif|if|unless|while)\b(?! let|:) ?(.+?):?")
_TRAILING_CONDITION = re.compile(r"(?:return|raise|next|break)\b.*? (?:if|unless) (.+)")


@dataclass(frozen=True, slots=True)
class Clause:
    """Something done within one place, starting with its verb."""

    text: str
    strength: float  # from 0 to 1: how much it tells a reviewer
    line: int = 0  # in the new file, where it is about one statement
    replaced: str = ""  # the text that it says gave way


def describe_edit(old: Statement, new: Statement) -> Clause | None:
    if old.is_prose or new.is_prose:
        return None  # its words may only have moved to the next line
    before, after = condition_of(old), condition_of(new)
    if guard := re.fullmatch(r" (if|unless) (.{1,80})", new.text.removeprefix(old.text)):
        if " else " in guard[2] or len(old.text) > 70:
            return None
        only = "only if" if guard[1] == "if" else "unless"
        return Clause(f"runs {code(old.text)} {only} {code(guard[2])}", 0.85, new.line)
    if sorted(old.tokens) == sorted(new.tokens) and before:
        return None  # the same terms in another order
    if before and after and (";" in old.tokens) != (";" in new.tokens) and before not in after:
        return None  # a value moved into or out of the `if` itself
    comparable = before and after and ("unless" in old.tokens) == ("unless" in new.tokens)
    clause = _condition(before, after) if comparable and before != after else None
    if not clause and old.is_whole == new.is_whole:
        value = _assignment(old.text, new.text) if new.is_whole else None
        clause = _insertion(old, new) or value or _replacement(old, new)
    return clause and replace(clause, line=new.line)


def _replacement(old: Statement, new: Statement) -> Clause | None:
    spans = differing_spans(old.text, new.text)
    if spans and (extra := spans[1].removesuffix(spans[0])).endswith((" || ", " && ")):
        return Clause(f"adds {code(extra.strip())} to a condition", 0.9)
    if not spans or not _stand_alone(spans, old.text, new.text):
        if not (old.is_whole and max(len(old.text), len(new.text)) <= 90):
            return None
        spans = old.text, new.text
    return Clause(f"replaces {code(spans[0])} with {code(spans[1])}", 0.55, replaced=spans[0])


def _stand_alone(spans: tuple[str, str], *lines: str) -> bool:
    """Whether the parts mean something without their lines: no bare value, keyword or list."""
    for span, line in zip(spans, lines, strict=True):
        tokens = TOKEN.findall(span)
        depths = accumulate(map(depth_change, tokens))
        is_list = any(t == "," and not depth for t, depth in zip(tokens, depths, strict=True))
        is_cut = len(re.findall(r"\w<", span)) != len(re.findall(r"(?<![ =-])>(?!=)", span))
        is_bare = _BARE.fullmatch(span) or tokens[0] in _BRANCHES
        if is_list or is_cut or is_bare or f" -{span}" in line or line.count(span) > 1:
            return False
    return not spans[0].startswith(spans[1] + " {")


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
    head, tail = _common_ends(a, b)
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
    if max(map(len, spans)) > _SHORT and (words := differing_words(*spans)):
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
    head, tail = _common_ends(a, b)
    if head + tail < 2:
        return None
    lost, gained = a[head : len(a) - tail], b[head : len(b) - tail]
    if lost and gained and max(len(lost), len(gained)) <= 3:
        pair = " ".join(lost), " ".join(gained)
        if len("".join(pair)) > 2 * _SHORT:
            pair = _differing_segments(*pair)
        readable = (
            len(text) <= LONGEST_QUOTE and is_balanced(TOKEN.findall(text)) for text in pair
        )
        return pair if all(readable) else None
    return None


def _differing_segments(old: str, new: str) -> tuple[str, str]:
    """The parts of two long paths or addresses that differ, with a shared part on each side."""
    a, b = old.split("/"), new.split("/")
    head, tail = (max(common - 1, 0) for common in _common_ends(a, b))
    return "/".join(a[head : len(a) - tail]), "/".join(b[head : len(b) - tail])


def assignment_of(text: str) -> tuple[str, str] | None:
    match = _DEFINE.fullmatch(text) or _ASSIGNMENT.fullmatch(text[:300])
    if not match or text.startswith(("if ", "for ", "return ", "case ", "while ", "else", "def ")):
        return None
    if _COMMAND.search(text):
        return None
    whole = is_balanced(TOKEN.findall(match[2])) and "[" not in match[1] and len(text) <= 300
    return (match[1], match[2]) if whole else None


def _assignment(old: str, new: str) -> Clause | None:
    before, after = assignment_of(old), assignment_of(new)
    if not (before and after) or before[0] != after[0] or before[1] == after[1]:
        return None
    if old.removesuffix(before[1]).endswith(": ") != new.removesuffix(after[1]).endswith(": "):
        return None  # one of the two is a type, not a value
    is_constant = before[0].isupper()
    is_setting = is_constant or _LITERAL.fullmatch(after[1]) or _LITERAL.fullmatch(before[1])
    if any(re.search(r" (?:if|unless) ", value) for value in (before[1], after[1])):
        return None  # the condition may be the statement's, not the value's
    if max(len(before[1]), len(after[1])) > (60 if is_setting else 40):
        return None
    text = f"changes {code(before[0])} from {code(before[1])} to {code(after[1])}"
    return Clause(text, 0.85 if is_constant else 0.75 if is_setting else 0.6)


def _condition(old: str, new: str) -> Clause | None:
    whole, part = (new, old) if len(new) > len(old) else (old, new)
    for joint in (" && ", " and ", " || ", " or "):
        extra = whole.removeprefix(part + joint).removesuffix(joint + part)
        if extra != whole and len(extra) <= LONGEST_QUOTE:
            term = code(joint.lstrip() + extra if whole.startswith(part) else extra + joint)
            change = f"adds {term} to" if whole is new else f"drops {term} from"
            rest = "the condition" if whole is new else "the check on"
            rest = f"{rest} {code(part)}" if len(part) <= 60 else "a condition"
            return Clause(f"{change} {rest}", 0.9)
    spans = differing_spans(old, new) if len(whole) > _SHORT else None
    if spans and len("".join(spans)) < len(whole) / 2 and _stand_alone(spans, old, new):
        text = f"replaces {code(spans[0])} with {code(spans[1])} in a condition"
        return Clause(text, 0.65, replaced=spans[0])
    if len(whole) <= LONGEST_QUOTE and not re.fullmatch(r"(?:!|not )?[a-z]*", new):
        return Clause(f"checks {code(new)} instead of {code(old)}", 0.69)
    return None


def _insertion(old: Statement, new: Statement) -> Clause | None:
    """A statement gained or lost one run of tokens: an argument, an item or an operand."""
    longer, shorter = (new, old) if len(new.tokens) > len(old.tokens) else (old, new)
    tokens = longer.tokens
    head, tail = _common_ends(tokens, shorter.tokens)
    end = len(tokens) - tail
    if head + tail != len(shorter.tokens) or not head or not is_balanced(tokens[head:end]):
        return None
    found = list(TOKEN.finditer(longer.text))[head:end]
    text = longer.text[found[0].start() : found[-1].end()].strip(", ") if found else ""
    if not text or len(text) > LONGEST_QUOTE:
        return None
    opener = _enclosing(tokens, head) or 0
    callee = tokens[opener - 1] if opener and tokens[opener] == "(" else ""
    starts = tokens[head - 1] in ("(", "[", "{", ",") or tokens[head] == ","
    is_item = starts and (tokens[end - 1] == "," or "".join(tokens[end : end + 1]) in ")]},")
    if is_item and callee.isidentifier() and callee not in _NOT_CALLEES:
        if tokens[0] == "def" or (tokens[0] not in _CALLERS and declares(longer, {callee})):
            return None
        callee = "".join(tokens[opener - 3 : opener]) if callee == "new" else callee
        if longer is new:
            return Clause(f"passes {code(text)} to {code(callee)}", 0.65)
        return Clause(f"drops the argument {code(text)} from a call to {code(callee)}", 0.6)
    if callee.isidentifier() or callee in (">", ")", "]", "!"):
        return None  # inside a call, so not a part of the value that is assigned
    target = assignment_of(longer.text)
    if target and (is_item or tokens[head] in ("??", "||", "&&", "or", "and")):
        change = f"adds {code(text)} to" if longer is new else f"removes {code(text)} from"
        return Clause(f"{change} {code(target[0])}", 0.75)
    return None


def _common_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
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


def _enclosing(tokens: Sequence[str], position: int) -> int | None:
    depth = 0
    for index in range(position - 1, -1, -1):
        depth += depth_change(tokens[index])
        if depth > 0:
            return index
    return None


def _closing(text: str) -> int:
    depth = 0
    for token in TOKEN.finditer(text):
        depth += depth_change(token[0])
        if depth == 0:
            return token.start()
    return 0
