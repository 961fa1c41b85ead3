"""What a new check or handler does, and when."""

import re
from collections.abc import Iterator

from patchexplainer.model.description.edits import Clause
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.replacements import (
    LONGEST_QUOTE,
    assignment_of,
    condition_of,
)
from patchexplainer.model.description.statements import Statement
from patchexplainer.model.text.safe import code

_CASE = re.compile(r"case (\"[^\"]{1,40}\"|'[^']{1,40}'|[A-Z][\w.]{1,60}):")
_RAISE = re.compile(r"(raise|throw)(?: new)? ([A-Z][\w.:]*+)")
_ERROR = re.compile(r"return (?:.{0,40}, )?(?:Err\(|[\w.]*Err(?:or)?f?\(|errors\.New\(|err$)")
_CONDITIONAL = re.compile(
    r"^(?:\} ?)?(?:if|else|elsif|elif|unless|case|when|except|catch|rescue)\b|^\w+\(\w*\) =>$"
)
_CATCH = re.compile(
    r"(?:\} ?)?(?:except|rescue|catch) ?\(?(?:final )?"
    r"\\?([A-Z]\w*+(?:(?:\.|::)\w++)*+)(?:$|[ ):](?!\|))"
)


def branch_clause(statement: Statement, region: Region) -> Clause | None:
    if caught := _CATCH.match(statement.text):
        known = any(caught[1] in old.tokens for old in region.before)
        return None if known else Clause(f"catches {code(caught[1])}", 0.85)
    if (case := _CASE.fullmatch(statement.text)) and not any(
        statement.tokens[-2] in old.tokens for old in region.before
    ):
        is_nested = any(new_blocks_around(statement, region))
        return None if is_nested else Clause(f"handles the case {code(case[1])}", 0.75)
    condition = condition_of(statement)
    if not is_telling(condition) or statement.tokens[0] == "while":
        return None
    if region.file.path.endswith(".py") and ":" not in statement.tokens:
        return None  # another language, in a string
    if any(condition in old.text for old in region.before):
        return None
    undone = (old for old, new in region.edited if not new.is_check)
    if any(old.is_check for old in (*region.removed, *undone)):
        return None  # it takes the place of another check, and may do the same
    is_else = statement.text.lstrip("} ").startswith("el")
    if is_else and any(s.line < statement.line and condition_of(s) for s in region.added[:60]):
        return None  # it holds only where a new check before it fails
    # A condition is misleading without the new ones around it, and more than two are unreadable.
    outer = list(new_blocks_around(statement, region))
    is_first = len(outer) == 1 and statement.line <= outer[0].last + 2
    if outer and not (is_first and _can_join(outer[0], statement)):
        return None
    block = _block(statement, condition, region.after)
    is_inverted = "unless" in statement.tokens
    tests = " and ".join(code(condition_of(each)) for each in (*outer, statement))
    when = f"{'unless' if is_inverted else 'if'} {tests}"
    # Within an old condition, the function as a whole does not do so.
    around = (each for each in _blocks_around(statement, region) if each not in outer)
    branch = "adds a branch that " * any(_CONDITIONAL.search(each.text) for each in around)
    if outcome := _outcome(block, condition):
        return Clause(f"{branch}{outcome} {when}", 1.0)
    if len(block) == 1 and len(block[0]) <= 70 and not block[0].startswith(("if", "for")):
        was, now = (sum(s.text == block[0] for s in side) for side in (region.before, region.after))
        if not (is_inverted or outer) and was >= max(now, 1):
            return Clause(f"puts {code(block[0])} under the condition {code(condition)}", 0.85)
        action = block[0].removeprefix("_ = ")
        if (target := assignment_of(action)) and action.startswith(f"{target[0]} = "):
            return Clause(f"{branch}sets {code(target[0])} to {code(target[1])} {when}", 0.7)
        if re.match(r"(?:await )?[\w.]+\(", action):
            return Clause(f"{branch}calls {code(action)} {when}", 0.7)
    return None if outer else Clause(f"adds a check for {code(condition)}", 0.6)


def _can_join(*checks: Statement) -> bool:
    return all(
        check.tokens[0] == "if" and is_telling(condition_of(check)) and ";" not in check.tokens
        for check in checks
    )


def is_telling(condition: str) -> bool:
    """Not a bare local name, whose meaning is elsewhere, nor the passing on of a result."""
    routine = re.fullmatch(r"!?(?:ok|found|exists)|[a-z]*|.*err != nil|.* :?= .*", condition)
    return len(condition) <= LONGEST_QUOTE and not routine


def _block(opener: Statement, condition: str, statements: list[Statement]) -> list[str]:
    """The statements that a condition governs; empty where they are not plain or not all seen."""
    before, _, after = opener.text.partition(condition)
    if inline := after.strip("):{}; ") and after.lstrip("):{ ").rstrip("}; "):
        return [inline]
    if before.endswith((" if ", " unless ")) and "else" not in before:
        return [before.rsplit(maxsplit=1)[0]]
    block: list[Statement] = []
    start = next(index for index, found in enumerate(statements) if found is opener) + 1
    for statement in statements[start : start + 6]:
        if statement.line - (block[-1] if block else opener).line > 12:
            return []
        if statement.indent <= opener.indent and statement.text != "{":
            break
        if not block and statement.text == "return" and not statement.is_whole:
            return ["return"]  # of a literal that spans lines
        if statement.text != "{":
            block.append(statement)
    plain = len(block) <= 3 and len({statement.indent for statement in block}) == 1
    whole = all(statement.is_whole for statement in block)
    return [statement.text for statement in block] if plain and whole else []


def _outcome(block: list[str], condition: str) -> str:
    last = block[-1] if block else ""
    if last.endswith(" err") and not re.search(r"\berr\b", condition):
        return ""  # it passes on the result of a call, which may be no error
    if raised := _RAISE.match(last):
        return f"{raised[1]}s {code(raised[2])}"
    if _ERROR.match(last):
        return "returns an error"
    if last in ("continue", "next"):
        return "skips to the next iteration"
    if last in ("raise", "throw"):
        return "raises the error again"
    if last == "return":
        return "returns early"
    if last.startswith("return ") and len(last) <= 50:
        return f"returns {code(last.removeprefix('return '))}"
    return ""


def new_blocks_around(statement: Statement, region: Region) -> Iterator[Statement]:
    """The added or edited statements that open the blocks in which this one stands."""
    for earlier in _blocks_around(statement, region):
        is_edited = condition_of(earlier) and any(new == earlier for _, new in region.edited)
        if (is_edited or earlier in region.added) and earlier.text[0] != "#":
            yield earlier


def _blocks_around(statement: Statement, region: Region) -> Iterator[Statement]:
    indent = statement.indent
    for earlier in reversed(region.after):
        if earlier.line < statement.line and earlier.indent < indent and earlier.text != "{":
            indent = earlier.indent
            yield earlier
