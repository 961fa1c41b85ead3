"""A list of changes to replay: a table with a repository and a commit in each row."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.baselines import BASELINES, OURS
from patchexplainer.model.evaluation.cases import Kind
from patchexplainer.model.evaluation.text_files import read_lines

_KINDS: dict[str, Kind] = {"": "diff", "diff": "diff", "commit": "diff", "pull": "pull"}
_REQUIRED = {"repository", "commit"}
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_REPOSITORY = re.compile(r"[\w.-]+(/[\w.-]+)*")
_HEADER_LINES = 20
# Tab-separated lists mostly come from scripts, which quote nothing: a title may begin with a
# quotation mark that never closes. Only a cell that is quoted as a whole is unquoted.
_TAB_CELL = re.compile(r'"((?:[^"]|"")*)"')
# A quoted cell may span lines, but holds no tab, so that a stray mark cannot swallow the next row.
_ANY_CELL = r'(?>"(?:[^"\t]|"")*+"(?=[\t\n])|[^\t\n]*)'
_TAB_ROW = re.compile(rf"({_ANY_CELL}(?:\t{_ANY_CELL})*)\n")


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # for messages
    repository: str
    commit: str
    kind: Kind
    reference: str  # empty: the merged title
    columns: Mapping[str, str]

    def clone(self, pattern: str) -> Path:
        owner, _, name = self.repository.rpartition("/")
        if "{name}" not in pattern:
            pattern += "/{owner}/{name}"
        return Path(pattern.replace("{owner}", owner).replace("{name}", name)).expanduser()


def read_rows(path: Path, columns: Sequence[str] = ()) -> list[Row]:
    """`columns` name further cells to keep. A change that is listed twice counts once."""
    records = _records(path)
    header = [_name(cell) for cell in next(records)[1]]
    for column in columns:
        if _name(column) not in header:
            raise InputError(f"{path} has no column {column!r}; it has: {', '.join(header)}")
        if column in (OURS, *BASELINES):
            raise InputError(f"the column {column!r} has the name of a built-in system; rename it")
    rows: dict[tuple[str, str, Kind], Row] = {}
    for number, cells in records:
        place = f"line {number} of {path}"
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
        named = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
        if any(named.values()):
            row = _row(place, named, columns)
            rows.setdefault((row.repository, row.commit, row.kind), row)
    if not rows:
        raise InputError(f"{path} lists no changes")
    return list(rows.values())


def _row(place: str, cells: Mapping[str, str], columns: Sequence[str]) -> Row:
    repository, commit = cells.get("repository", ""), cells.get("commit", "").lower()
    kind = cells.get("kind", "").lower()
    if not _REPOSITORY.fullmatch(repository) or ".." in repository.split("/"):
        raise InputError(f"{place}: the repository {repository!r} should be OWNER/NAME")
    if not _COMMIT.fullmatch(commit):
        raise InputError(f"{place}: {commit!r} is not a commit id of at least 7 digits")
    if kind not in _KINDS:
        raise InputError(f"{place}: the kind {kind!r} should be 'diff' or 'pull'")
    kept = {column: cells.get(_name(column), "") for column in columns}
    return Row(place, repository, commit, _KINDS[kind], cells.get("reference", ""), kept)


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows of cells, from the header on. The header shows which separator is in use."""
    lines = read_lines(path)
    try:
        for start in range(min(len(lines), _HEADER_LINES)):
            for separator in "\t,;":
                _, first = next(_split(lines[start : start + _HEADER_LINES], separator))
                if _REQUIRED.issubset(map(_name, first)):
                    for number, cells in _split(lines[start:], separator):
                        yield start + number, cells
                    return
    except csv.Error as error:
        raise InputError(f"{path} is not a readable table: {error}") from error
    raise InputError(f"{path} needs a header line with the columns 'repository' and 'commit'")


def _split(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A line break inside a quoted cell reads as a space."""
    ended = (f"{line}\n" for line in lines)
    if separator == "\t":
        number = 0
        for row in _TAB_ROW.findall("".join(ended)):
            number += row.count("\n") + 1
            yield number, [_unbreak(_unquote(cell)) for cell in row.split("\t")]
    else:
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
        for cells in reader:
            yield reader.line_num, list(map(_unbreak, cells))


def _unbreak(cell: str) -> str:
    return " ".join(filter(None, map(str.strip, cell.split("\n"))))


def _unquote(cell: str) -> str:
    match = _TAB_CELL.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _name(cell: str) -> str:
    return "_".join(cell.lower().split())
