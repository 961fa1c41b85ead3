"""The diff as a chat model reads it: whole, or in parts that each fit its window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patchexplainer.model.backends.chat import estimate_tokens
from patchexplainer.model.excerpt import one_line
from patchexplainer.model.records import FileContext

MOST_PARTS = 12
MOST_TOKENS = 200_000  # of one change, over all its parts
_LONGEST_LINE = 2_000
_MACHINE_MADE = ("generated", "vendored", "lock")
_FEW_LINES = 20  # so few are shown even of a file that a machine made


@dataclass(frozen=True, slots=True)
class Parts:
    texts: tuple[str, ...]
    left_out: tuple[str, ...]


def split_diff(files: Sequence[FileContext], room: int) -> Parts:
    """`files` come most important first, so what does not fit matters least."""
    written = any(file.role not in _MACHINE_MADE for file in files)
    bulky = [f.path for f in files if f.role in _MACHINE_MADE and f.added + f.removed > _FEW_LINES]
    skipped = set(bulky if written else bulky[1:])
    most_parts = max(1, min(MOST_PARTS, MOST_TOKENS // room)) if written else 1
    texts: list[list[str]] = [[]]
    used, unread, cut = 0, [], []
    for file in files:
        pieces = [heading(file) + " not shown\n"] if file.path in skipped else _pieces(file, room)
        for piece in pieces:
            size = estimate_tokens(piece)
            if used + size > room and len(texts) == most_parts:
                unread.append(file.path)
                break
            if used + size > room:
                texts, used = [*texts, []], 0
            texts[-1].append(piece)
            used += size
        if file.path not in skipped and any(map(_is_long, _lines(file))):
            cut.append(file.path)
    left_out = (
        _named("the lines of {}, which a machine made", [p for p in bulky if p in skipped]),
        _named("some or all of {}, past what the model can read", unread),
        _named("the ends of very long lines in {}", cut),
    )
    return Parts(tuple("".join(text) for text in texts if text), tuple(filter(None, left_out)))


def heading(file: FileContext) -> str:
    state = {"modified": "", "added": "new"}.get(file.status, file.status)
    origin = f"{state} from {one_line(file.old_path, 300)}" if file.old_path else state
    size = f"+{file.added} -{file.removed}" if file.content == "text" else file.content
    return f"=== {one_line(file.path, 300)} ({', '.join(filter(None, (origin, size)))})"


def _pieces(file: FileContext, room: int) -> Iterator[str]:
    """The file under its heading, in as few pieces as fit."""
    piece = [heading(file)]
    used = estimate_tokens(piece[0])
    for line in _lines(file):
        line = line[: min(_LONGEST_LINE, room // 2)] + "…" if _is_long(line, room) else line
        if used + estimate_tokens(line) + 1 > room and len(piece) > 1:
            yield "\n".join(piece) + "\n"
            piece = [f"{heading(file)} continued"]
            used = estimate_tokens(piece[0])
        piece.append(line)
        used += estimate_tokens(line) + 1
    yield "\n".join(piece) + "\n"


def _lines(file: FileContext) -> Iterator[str]:
    for hunk in file.hunks:
        if file.status not in ("added", "deleted"):
            yield f"@@ {hunk.heading}".rstrip()
        yield from (line.rstrip("\r") for line in hunk.lines)


def _is_long(line: str, room: int = 2 * _LONGEST_LINE) -> bool:
    return len(line) > min(_LONGEST_LINE, room // 2)


def _named(phrase: str, paths: Sequence[str]) -> str:
    more = f" and {len(paths) - 3:,} more files" if len(paths) > 3 else ""
    return phrase.format(", ".join(paths[:3]) + more) if paths else ""
