"""Choose as many points as a change deserves, and set them out."""

import re
from collections.abc import Iterable, Sequence

from patchexplainer.model.context.secrets.quoting import has_hidden_value
from patchexplainer.model.description.points import (
    DETAIL,
    FILLER,
    FROM_COMMITS,
    INTERFACE,
    MINOR,
    Point,
)
from patchexplainer.model.records import FileContext
from patchexplainer.model.text.sentences import news, repeats

MOST_BULLETS = 6
_MOST_DETAILS = 3  # edits within single functions; more would be the diff again
_TINY = 4  # changed lines
_LONGEST_POINT = 600
_LONGEST_PARAGRAPH = 240
# Storing a value or handing it on goes without saying, once the value has been named.
_PLUMBING = re.compile(r"passes (`[^`]+`) to `[^`]+`|adds (`[\w.@]+ ?[=:] ?\w+`)")
_CODE = re.compile(r"(`+).+?\1")


def arrange(
    opening: str, candidates: Iterable[Point], title: str, files: Sequence[FileContext]
) -> tuple[str, list[Point]]:
    """The text, and the points that are in it."""
    lines = _size(files)
    room = 2 if lines <= 20 else 3 if lines <= 60 else 4 if lines <= 150 else MOST_BULLETS
    room -= bool(opening) and lines <= _TINY
    readable = (
        point
        for point in candidates
        if len(point.text) <= _LONGEST_POINT and not has_hidden_value(point.text)
    )
    ranked = sorted(readable, key=lambda point: -point.weight)
    points = _select(ranked, f"{title} {opening}", room, has_opening=bool(opening))
    if not (points or opening):
        points = ranked[:1]
    elif not opening and points[0].trails and any(file.role == "source" for file in files):
        # Alone, the tests would read as the whole change.
        points = [point for point in ranked if not point.trails][:1] + points
    return "\n\n".join(_paragraphs(opening, points, tiny=lines <= _TINY)), points


def _size(files: Sequence[FileContext]) -> int:
    """Changed lines, without the tests and notes that go with them."""
    sizes = [(file.role, max(file.added + file.removed, 3 * (not file.hunks))) for file in files]
    main = sum(size for role, size in sizes if role not in ("test", "changelog"))
    return main or sum(size for _, size in sizes) // 2


def _select(ranked: list[Point], said: str, room: int, *, has_opening: bool) -> list[Point]:
    """A point that trails, such as the tests, has a place of its own."""
    tail = [p for p in ranked if p.trails and p.weight >= MINOR and _tells_more(p, said)][:1]
    chosen: list[Point] = []
    for point in ranked:
        count = len(chosen) + has_opening
        floor = FILLER if not count else MINOR if count < 3 else DETAIL
        if len(chosen) == min(room, MOST_BULLETS - len(tail)) or point.weight < floor:
            break
        details = sum(bool(other.edit) for other in (*chosen, point))
        if not point.trails and details <= _MOST_DETAILS and _tells_more(point, said):
            chosen.append(point)
            said += f" {point.text}"
    return chosen + tail


def _tells_more(point: Point, said: str) -> bool:
    """Our own wording does not count: only the names and the words that a point quotes."""
    if remarks := re.findall("“[^”]*”", point.text):
        return point.weight >= INTERFACE or not all(repeats(remark, said) for remark in remarks)
    gist = point.edit or point.text
    quotes = [match[0] for match in _CODE.finditer(gist)]
    if point.source or not quotes:
        return not repeats(gist, said) if point.source else bool(news(point.text, said))
    if plumbing := _PLUMBING.fullmatch(gist):
        return bool(news(re.sub(r"\b(?:self|this)\b", "", plumbing[1] or plumbing[2]), said))
    if point.text.startswith("Adds the parameter ") and not news(" ".join(quotes[1:]), said):
        return not set(re.findall(r"\w{3,}", quotes[0])) & set(re.findall(r"`(\w+)", said))
    return any(
        not _is_named(quote.strip("`"), said, exactly=point.weight >= MINOR) for quote in quotes
    )


def _is_named(quote: str, said: str, *, exactly: bool) -> bool:
    if not re.fullmatch(r"[A-Za-z_.]+", quote):
        return f"`{quote}`" in said
    name = quote.rpartition(".")[2]
    return name.lower() in said.lower() if exactly else not news(quote, said)


def _paragraphs(opening: str, points: list[Point], *, tiny: bool) -> list[str]:
    texts = [point.text for point in points]
    joined = " ".join(texts)
    if not opening and len(joined) <= _LONGEST_PARAGRAPH and len(texts) <= 2:
        return [joined]
    if not opening:
        # A commit's subject is about one step, so it cannot speak for the whole change.
        first = next((p for p in points if p.source != FROM_COMMITS and not p.trails), points[0])
        opening, texts = first.text, [point.text for point in points if point is not first]
    rest = " ".join(texts) if tiny or len(texts) < 2 else "\n".join(f"- {text}" for text in texts)
    return [opening, rest] if rest else [opening]
