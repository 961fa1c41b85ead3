"""Files of titles, one a line, as editors and shells save them."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from patchexplainer.model.context.diff.parse import decode_text
from patchexplainer.model.errors import InputError

MAX_BYTES = 200_000_000
MAX_LINE = 20_000  # characters; edit distance takes time in the square of the length
_ROW_NUMBER = re.compile(r"\d+\t")


def read_lines(path: Path) -> list[str]:
    """Only CR and LF end a line: a form feed inside a title must not shift the rows after it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1_000_000} MB; split it")
    lines = [line.removesuffix("\n") for line in io.StringIO(decode_text(data), newline=None)]
    for number, line in enumerate(lines, start=1):
        if "\0" in line:
            raise InputError(f"{path} is not a text file; save it as UTF-8 text")
        if len(line) > MAX_LINE:
            raise InputError(f"line {number} of {path} is over {MAX_LINE:,} characters")
    return lines


def read_pairs(references: Path, predictions: Path) -> tuple[list[str], list[str]]:
    """An empty line is an empty title, unless both files have only empty lines left."""
    wanted, given = ([line.strip() for line in read_lines(p)] for p in (references, predictions))
    if not any(wanted):
        raise InputError(f"{references} has no titles")
    count = max(_last_title(wanted), _last_title(given))
    wanted, given = wanted[:count], given[:count]
    if len(wanted) != len(given):
        raise InputError(
            f"the files differ in length: {references} has {len(wanted)} lines and {predictions} "
            f"has {len(given)}; give one prediction for each reference"
        )
    return wanted, given


def has_row_numbers(lines: Sequence[str]) -> bool:
    return any(lines) and all(_ROW_NUMBER.match(f"{line}\t") for line in lines)


def _last_title(lines: Sequence[str]) -> int:
    return max((number for number, line in enumerate(lines, start=1) if line), default=0)
