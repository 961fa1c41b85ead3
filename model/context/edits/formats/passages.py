"""The parts that differ in a value of several lines, such as a script or an embedded file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from textwrap import dedent

from rapidfuzz.distance import LCSseq

from patchexplainer.model.context.edits.formats.texts import Text, action_of, differing, short
from patchexplainer.model.context.edits.formats.tree import Difference
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.records import Edit, Span

MAX_LINES = 3_000  # aligning two passages takes the product of their lengths
SCRIPTS = ("run", "script", "shell", "command", "cmd", "ansible.builtin.shell")  # keys


def is_passage(difference: Difference) -> bool:
    old, new = difference.old, difference.new
    if not (old and new and old.shape == new.shape == "scalar"):
        return False
    is_long = not (short(old.value) and short(new.value)) or new.key in SCRIPTS
    return is_long and all(0 < each.last - each.first < MAX_LINES for each in (old, new))


def passage(edit: Edit, old: Text, new: Text, *, spaces_matter: bool) -> Iterator[Edit]:
    """Divides an edit that spans both values into a statement for each run of changed lines."""
    was, now = edit.old_lines[0], edit.new_lines[0]
    before, after = _lines(old, was, spaces_matter), _lines(new, now, spaces_matter)
    for is_equal, group in groupby(LCSseq.opcodes(before, after), lambda step: step.tag == "equal"):
        run = [*group]
        gone = range(run[0].src_start, run[-1].src_end)
        come = range(run[0].dest_start, run[-1].dest_end)
        sides = before[gone.start : gone.stop], after[come.start : come.stop]
        if not is_equal and any(map(_is_code, sides[0] + sides[1])):
            yield replace(
                statement(edit, *("\n".join(filter(_is_code, side)) for side in sides)),
                old_lines=spans(was[0] + place for place in gone),
                new_lines=spans(now[0] + place for place in come),
            )


def statement(edit: Edit, old: str, new: str) -> Edit:
    """A changed statement is quoted whole if it is short, and else by the words that differ."""
    forms = short(old), short(new)
    if old and new and (not all(forms) or forms[0] == forms[1]):
        was, now = differing(old, new)
        forms = (short(was), short(now)) if short(was) and short(now) else ("", "")
    return replace(edit, kind="statement", action=action_of(old, new), old=forms[0], new=forms[1])


def _lines(text: Text, span: Span, spaces_matter: bool) -> list[str]:
    head, *rest = text.lines[span[0] - 1 : span[1]]
    lines = [head.strip(), *dedent("\n".join(rest)).split("\n")]
    lines = [line.rstrip().removesuffix(" \\") for line in lines]
    return lines if spaces_matter else [" ".join(line.split()) for line in lines]


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#") or line.lstrip().startswith("#!")
