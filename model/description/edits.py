"""Say how one statement differs from its new version, quoting no more than a reader needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from patchexplainer.model.context.secrets.quoting import has_hidden_value, is_hidden
from patchexplainer.model.description.overlap import declares
from patchexplainer.model.description.replacements import (
    LONGEST_QUOTE,
    SHORT_QUOTE,
    assignment_of,
    common_ends,
    condition_of,
    differing_spans,
)
from patchexplainer.model.description.statements import TOKEN, Statement, depth_change, is_balanced
from patchexplainer.model.text.safe import code

_NOT_CALLEES = frozenset(
    ["if", "in", "return", "for", "while", "except", "catch", "func", "function"]
)
_CALLERS = ("raise", "throw", "assert", "with", "defer", "go", "for", "while", "elif")
_LITERAL = re.compile(r"-?\d[\w. *]*|\"[^\"]*\"|'[^']*'|[Tt]rue|[Ff]alse")
_BARE = re.compile(r"(?i)\W*+(?:\d[\d.]*+|true|false|nil|null|none|undefined|\w{0,2})\W*+")
_BRANCHES = ("if", "elif", "elsif", "else", "finally", "catch", "except", "try", "while", "for")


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
    if has_hidden_value(clause.text if clause else old.text + new.text):
        clause = _unquoted(old, new)
    return clause and replace(clause, line=new.line)


def _unquoted(old: Statement, new: Statement) -> Clause | None:
    """An edit to a key or a hash is told by the name that holds it."""
    before, after = assignment_of(old.text), assignment_of(new.text)
    if before and after and before[0] == after[0] and before[1] != after[1]:
        if is_hidden(before[1]) and not has_hidden_value(after[1]) and len(after[1]) <= 60:
            return Clause(
                f"replaces the fixed value of {code(after[0])} with {code(after[1])}", 0.85
            )
        if is_hidden(after[1]):
            return Clause(f"changes the value of {code(after[0])}", 0.85)
    head = common_ends(old.tokens, new.tokens)[0]
    opener = _enclosing(new.tokens, head) or 0
    callee = new.tokens[opener - 1] if opener and new.tokens[opener] == "(" else ""
    if callee.isidentifier() and callee not in _NOT_CALLEES and not declares(new, {callee}):
        return Clause(f"changes what is passed to {code(callee)}", 0.65)
    return None


def _replacement(old: Statement, new: Statement) -> Clause | None:
    spans = differing_spans(old.text, new.text)
    if spans and (extra := spans[1].removesuffix(spans[0])).endswith((" || ", " && ")):
        return Clause(f"adds {code(extra.strip())} to a condition", 0.9)
    if not spans or not _stand_alone(spans, old.text, new.text):
        if not (old.is_whole and max(len(old.text), len(new.text)) <= 90):
            return None
        if (old.tokens[0] in _BRANCHES) != (new.tokens[0] in _BRANCHES):
            return None  # the rest of the statement is in the block below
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
        is_cut = is_cut or f" -{span}" in line or (span[-1].isalnum() and f"{span} | " in line)
        if is_list or is_cut or is_bare or line.count(span) > 1:
            return False
    is_extended = spans[0].isalpha() and spans[1].startswith(f"{spans[0]} ")
    return not (is_extended or spans[0].startswith(spans[1] + " {"))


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
    spans = differing_spans(old, new) if len(whole) > SHORT_QUOTE else None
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
    head, tail = common_ends(tokens, shorter.tokens)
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


def _enclosing(tokens: Sequence[str], position: int) -> int | None:
    depth = 0
    for index in range(position - 1, -1, -1):
        depth += depth_change(tokens[index])
        if depth > 0:
            return index
    return None
