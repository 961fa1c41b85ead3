"""What the statements of one region show for certain.

A hunk is only a window on its function, so nothing here says "no longer" or "always".
"""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import takewhile

from patchexplainer.model.description.branches import branch_clause, is_telling, new_blocks_around
from patchexplainer.model.description.edits import Clause, describe_edit
from patchexplainer.model.description.points import names
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.replacements import (
    LONGEST_QUOTE,
    assignment_of,
    condition_of,
    differing_spans,
    is_negation,
    swapped_name,
)
from patchexplainer.model.description.settings import setting_clauses
from patchexplainer.model.description.statements import TOKEN, Statement
from patchexplainer.model.text.safe import code

_MOST = 60
_SAME_START = 20  # characters, after which one statement is a rewording of the other
# Lines that mean nothing alone: the rest of a chain, a loop's head, a bare keyword or value.
_PIECE = re.compile(
    r"[|.]|#\[(?:\w+::)?(?:test|cfg)|.*:$|_ \S+ = |(?:for|foreach|while) ?\(|template ?<"
)
_BARE = re.compile(r"(?i)(?:(?:return|break|continue|next|true|false|nil|null|none|\d++) ?)+")
_KEYWORD = re.compile(r"(?i)if|elif|elsif|else|true|false|nil|null|none")
_GO_TYPED = re.compile(r"((?:var |const )?+(?!(?:if|for|type) )\w++) ([\w.*\[\]]++)( = .+)")
_IMPORTED = re.compile(r"[A-Za-z_](?:[\w{}*]|::|, )*+")
_SCRIPT = re.compile(r"(?:\.(?:sh|bash|mk|am)|Makefile)$")
_EXIT = frozenset(["return", "raise", "throw", "continue", "next", "break"])
_NOT_CALLS = frozenset(
    re.findall(
        r"\S+",
        "if for while switch return catch func function def fn not and or in assert sizeof typeof "
        "nameof await async super len str int bool list dict set tuple isinstance getattr hasattr "
        "Some Ok Err make new append string get elif with using lock foreach except when match "
        "yield range lambda is as import type cast Any Where Select ToList ToArray map filter "
        "push Add add unwrap clone into mut let pub cfg allow derive this var throw raise "
        "int32 int64 uint32 uint64 float64 byte",
    )
)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the rest of the change shows."""

    moved: Set[tuple[str, ...]]  # the tokens of statements that only changed place
    defined: Set[str]  # new definitions
    gained: Set[str]  # the tokens that added and edited statements bring
    swaps: Set[tuple[str, str]]  # names exchanged in more than one statement
    unchecked: Set[str]  # the tokens of the checks that are removed
    split: Set[str]  # names that gave way to more than one other


def clauses_of(region: Region, around: Surroundings) -> list[Clause]:
    """Strongest first."""
    added, removed = (
        list({s.tokens: s for s in group if s.tokens not in around.moved}.values())
        for group in (region.added, region.removed)
    )
    is_config = region.file.role == "config"
    settings = list(setting_clauses(added, removed, region)) if is_config else []
    # A check that the change takes out of one function is often the same one, reworded.
    checks = [s for s in added[:_MOST] if not s.is_check or _is_foreign(s.text, around.unchecked)]
    branches = ((branch_clause(statement, region), statement) for statement in checks)
    found = [
        *(_edit(old, new, region, around) for old, new in region.edited[:_MOST]),
        *(replace(clause, line=statement.line) for clause, statement in branches if clause),
        *(_lost_check(statement, region, around) for statement in removed if region.size <= 8),
        *settings,
    ]
    clauses = [_narrowed(clause, region) for clause in found if clause]
    is_small = len(added + removed) <= 3 and len(region.edited) <= 3
    is_plain = not (settings or any(map(condition_of, added + removed)))
    if quotes := list(_quotes(added, removed, region, around)) if is_small and is_plain else []:
        clauses += quotes
    elif not is_config:
        said = " ".join(clause.text for clause in clauses)
        clauses += _calls(region, added, around, said)
    distinct = {clause.text: clause for clause in clauses}
    return sorted(distinct.values(), key=lambda clause: -clause.strength)


def _narrowed(clause: Clause, region: Region) -> Clause:
    """An untouched line may still have what an edit replaced."""
    if not clause.replaced:
        return clause
    edited = {new for _, new in region.edited}
    pattern = re.compile(rf"(?<!\w){re.escape(clause.replaced)}(?!\w)")
    if any(pattern.search(s.text) and s not in edited for s in region.after):
        return partly(clause)
    return clause


def partly(clause: Clause) -> Clause:
    return replace(clause, text=re.sub(r"^replaces (?=`)", "replaces a use of ", clause.text))


def _edit(old: Statement, new: Statement, region: Region, around: Surroundings) -> Clause | None:
    if _SCRIPT.search(region.file.path) and (old.last > old.line or new.last > new.line):
        return None  # lines of a script that read as one statement often are not
    swap = swapped_name(old, new)
    if swap and min(map(len, swap)) == 1 and "".join(swap).islower():
        return None  # a loop or error variable
    if swap and swap[0] in around.split:
        clause = describe_edit(old, new)
        return None if clause and clause.text.startswith("replaces") else clause
    if swap and swap in around.swaps and not any(map(_KEYWORD.fullmatch, swap)):
        return Clause(f"replaces {code(swap[0])} with {code(swap[1])}", 0.65, new.line, swap[0])
    target = (assignment_of(new.text) or ("",))[0]
    if region.file.role != "config" and not target.isupper():
        if region.size > 8:
            return None  # one line of a rewrite says little about the outcome
        if target and any(s.text.startswith(f"{target} ") for s in region.added):
            return None  # it is only the first of the values that are now given
    if swap and swap[0][0].islower() and region.size > 3 and f"{swap[0]}(" not in old.text:
        return None  # a local name, amid larger edits
    if not swap and _moves_through_local(old, new, region):
        return None
    # With two lines of one key, there is no telling which became which.
    if any(
        other.tokens[:2] == old.tokens[:2] for other in (*region.added, *region.removed)[:_MOST]
    ):
        return None
    if (condition_of(new) or old.is_check) and any(
        s.is_check for s in (*region.added, *region.removed)
    ):
        return None  # terms may only have moved from one check to another
    dropped = " ".join(token for token in old.tokens if token not in new.tokens)
    if (
        new.is_check
        and set(new.tokens) < set(old.tokens)
        and not _is_foreign(dropped, around.gained)
    ):
        return None  # the terms are tested somewhere else now
    if any(old.text in (f"{s.text} {new.text}", f"{new.text} {s.text}") for s in region.added):
        return None  # one line became two
    if region.file.path.endswith(".go"):
        old, new = _without_go_type(old, new)
    # Among other edits, a negated condition mostly comes with its branches exchanged.
    if region.size > 1 and is_negation(old, new):
        return None
    clause = describe_edit(old, new)
    # Where the lines around it come or go, what seems lost may only have moved into them.
    is_amid = any(s.run in (old.run, new.run) for s in (*region.added, *region.removed))
    return None if clause and is_amid and clause.text.startswith(("replaces", "drops")) else clause


def _without_go_type(old: Statement, new: Statement) -> tuple[Statement, Statement]:
    """Go puts the type where other languages have the name, as in `Limit int = 3`."""
    before, after = _GO_TYPED.fullmatch(old.text), _GO_TYPED.fullmatch(new.text)
    if not (before and after) or before[2] != after[2]:
        return old, new
    old, new = (
        replace(statement, text=text, tokens=tuple(TOKEN.findall(text)))
        for statement, text in ((old, before[1] + before[3]), (new, after[1] + after[3]))
    )
    return old, new


def _moves_through_local(old: Statement, new: Statement, region: Region) -> bool:
    """An expression gave way to a variable that the change sets elsewhere, or the reverse."""
    spans = differing_spans(old.text, new.text) or ()
    if spans and region.removed and spans[0].lower() in ("null", "nil", "none"):
        return True  # the placeholder that a removed line used to overwrite
    return any(
        (found := assignment_of(statement.text)) and found[0] == span
        for span, group in zip(spans, (region.removed, region.added), strict=False)
        for statement in group[:_MOST]
    )


def _is_foreign(text: str, tokens: Set[str]) -> bool:
    """Code that was reworded, inverted or moved keeps a distinctive name."""
    found = sorted(re.findall(r"[A-Za-z_]\w*", text), key=len)
    return tokens.isdisjoint([*found[-1:], *(name for name in found if len(name) > 9)])


def _lost_check(statement: Statement, region: Region, around: Surroundings) -> Clause | None:
    condition = condition_of(statement)
    if not is_telling(condition) or region.added:
        return None
    remaining = {token for _, new in region.edited for token in new.tokens}
    last_name = re.findall(r"[A-Za-z_]\w{2,}", condition)[-1:]
    if remaining.intersection(last_name) or not _is_foreign(condition, around.gained):
        return None
    if "if" in around.gained and len(re.findall(r"[A-Za-z_]\w*", condition)) == 1:
        return None  # a new check may be this one, with its one name changed
    if _lost_its_block(statement, condition, region, around):
        return None  # it would read as if the block now always ran
    return Clause(f"removes the check {code(condition)}", 0.7)


def _lost_its_block(check: Statement, condition: str, region: Region, around: Surroundings) -> bool:
    """Whether what a check guarded went with it, and was more than a way out."""
    later = (s for s in region.before if s.line > check.line and s.text != "{")
    block = list(takewhile(lambda s: s.indent > check.indent, later))
    if _EXIT.intersection(check.tokens) or (block and block[-1].tokens[0] in _EXIT):
        return False
    is_inline = bool(re.search(r"\w", check.text.partition(condition)[2]))
    return is_inline or any(s in region.removed and s.tokens not in around.moved for s in block)


def _is_quotable(statement: Statement, region: Region) -> bool:
    # Bare names outside any definition are items of a wrapped import.
    is_import = not region.scope and bool(_IMPORTED.fullmatch(statement.text))
    is_dotfile = region.file.role == "config" and statement.text.startswith(".")
    is_piece = not statement.is_whole or (_PIECE.match(statement.text) and not is_dotfile)
    # A line of a new handler would read as if it always ran.
    blocks = new_blocks_around(statement, region) if statement in region.added else ()
    is_fallback = any(re.match(r"(?:\} ?)?(?:except|rescue|catch|case)\b", s.text) for s in blocks)
    return len(statement.text) <= LONGEST_QUOTE and not (is_piece or is_import or is_fallback)


def _quotes(
    added: list[Statement], removed: list[Statement], region: Region, around: Surroundings
) -> Iterator[Clause]:
    gained, lost = ([s.text for s in side if _is_quotable(s, region)] for side in (added, removed))
    line = added[0].line if len(added) == 1 else 0  # a comment above one is not about the rest
    if any(len(statement.text) > LONGEST_QUOTE for statement in (*added, *removed)):
        return  # the short statement beside a long one is seldom the point
    if region.file.role == "config" and any(s.text.endswith(":") for s in (*added, *removed)):
        return  # entries can mean the opposite without their key, as under `exclude`
    known = {s.tokens for s in (*region.before, *(new for _, new in region.edited))}
    fresh = (statement for statement in region.after if statement.tokens not in known)
    if not all(statement.is_whole or statement.is_trivial for statement in (*fresh, *removed)):
        return  # the others may stand inside it
    if any(map(is_definition, (*added, *removed))):
        return  # the lines belong to a function that the parser did not see
    if len(gained) == len(lost) == 1 and region.size == 2:
        yield Clause(f"replaces {code(lost[0])} with {code(gained[0])}", 0.6, line)
        return
    gained, lost = ([text for text in side if not _BARE.fullmatch(text)] for side in (gained, lost))
    # What an old line held is not new because it now has a line of its own.
    old = " ".join(s.text for s in (*removed, *(pair[0] for pair in region.edited)))
    if region.file.role == "config" and any(f"{t.partition(': ')[0]}: " in old for t in gained):
        return
    if gained := [text for text in gained if text[:_SAME_START] not in old]:
        yield Clause(f"adds {names(gained)}", 0.42 if region.edited else 0.56, line)
    lost = [text for text in lost if all(text != s.text for s in region.after)]
    if lost := [text for text in lost if _is_foreign(text, around.gained) and not region.edited]:
        yield Clause(f"removes {names(lost)}", 0.5)


def _calls(
    region: Region, added: list[Statement], around: Surroundings, said: str
) -> Iterator[Clause]:
    news = [new for _, new in region.edited]
    gained = [name for name in called([*added, *news], region.before) if name not in said]
    if ours := [name for name in gained if name in around.defined and name not in region.scope]:
        yield Clause(f"calls the new {names(ours, 2)}", 0.62)
    elif 0 < len(gained) <= 3:
        yield Clause(f"adds {'a call' if len(gained) == 1 else 'calls'} to {names(gained)}", 0.4)


def called(statements: Iterable[Statement], other_side: Iterable[Statement]) -> list[str]:
    known = {token for statement in other_side for token in statement.tokens}
    callees = (
        name
        for statement in statements
        if statement.text[0] not in "@#[" and not is_definition(statement)
        for before, name, after in zip(
            ("", *statement.tokens), statement.tokens, statement.tokens[1:], strict=False
        )
        if after == "(" and name.isidentifier() and before != "new"
    )
    return [n for n in dict.fromkeys(callees) if len(n) > 3 and n not in known | _NOT_CALLS]


def is_definition(statement: Statement) -> bool:
    words = {"def", "fn", "func", "function", "fun", "class", "public", "private", "protected"}
    head = statement.tokens[: statement.tokens.index("(")] if "(" in statement.tokens else ()
    return bool(words.intersection(head)) and "=" not in head
