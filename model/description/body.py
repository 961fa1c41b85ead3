"""Put our description into a pull request's body, and take it out again."""

from patchexplainer.model.description.template import (
    html_blocks,
    place_for_description,
    split_lines,
)

START = "<!-- patchexplainer:description -->"
END = "<!-- /patchexplainer:description -->"


def has_ours(body: str) -> bool:
    return bool(_our_spans(split_lines(body)))


def without_ours(body: str) -> str:
    """The body as it was before a description was applied, with the author's later edits."""
    lines = split_lines(body)
    for start, end in reversed(_our_spans(lines)):
        if start and not lines[start - 1].strip():
            start -= 1
        if end < len(lines) and not lines[end].strip():
            end += 1
        elif end == len(lines) and start and not lines[-1].endswith("\n"):
            lines[start - 1] = lines[start - 1].rstrip("\r\n")
        del lines[start:end]
    return "".join(lines)


def apply_description(body: str, description: str, template: str) -> str:
    """The new body: all that the author wrote, or else the template, with our text in place."""
    block = f"{START}\n\n{description.strip()}\n\n{END}"
    lines = split_lines(body)
    if spans := _our_spans(lines):
        for start, end in reversed(spans):
            ending = lines[end - 1][len(lines[end - 1].rstrip("\r\n")) :]
            lines[start:end] = [block + ending] if start == spans[0][0] else []
        return "".join(lines)
    text = body if body.strip() else template
    if not text.strip():
        return block
    lines = split_lines(text)
    place = place_for_description(lines)
    before, after = "".join(lines[:place]), "".join(lines[place:])
    if not before:
        return f"{block}\n\n{after}"
    if not before.endswith("\n"):
        return f"{before}\n\n{block}"
    return f"{before}\n{block}\n\n{after}" if after else f"{before}\n{block}\n"


def _our_spans(lines: list[str]) -> list[tuple[int, int]]:
    """Line ranges of our blocks. A marker that is quoted, or has lost its partner, marks none."""
    if not any(START in line for line in lines):
        return []
    spans, start = [], None
    for number in html_blocks(lines):
        marker = lines[number].strip()
        if marker == START:
            start = number
        elif marker == END and start is not None:
            spans.append((start, number + 1))
            start = None
    return spans
