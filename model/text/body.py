"""Put our description into a pull request's body, and take it out again.

It stands in blocks between two markers. Each block's seal is a digest of the text that we wrote, so
the body alone shows whether a person has edited the block. If so it is theirs, and stays as it is.
"""

import hashlib
import re
from dataclasses import dataclass

from patchexplainer.model.text.template import (
    MAIN,
    divide,
    html_blocks,
    place_for_description,
    section_at,
    split_lines,
)

START = "<!-- patchexplainer:description -->"
END = "<!-- /patchexplainer:description -->"
_SEAL = re.compile(r"<!-- patchexplainer:(main|section) ([0-9a-f]{12}) -->")


@dataclass(frozen=True, slots=True)
class _Block:
    start: int
    end: int  # the first line after it
    is_main: bool  # otherwise it answers the heading above it
    seal: str  # empty if it has none
    digest: str  # of the text that it holds now

    @property
    def is_ours(self) -> bool:
        return self.seal == self.digest


def has_ours(body: str) -> bool:
    """Whether a description was applied to it, even if a person has edited that since."""
    return bool(_blocks(split_lines(body)))


def unedited(body: str) -> set[str]:
    """The seals of the blocks that are still as we wrote them."""
    return {block.seal for block in _blocks(split_lines(body)) if block.is_ours}


def edited(body: str) -> set[str]:
    """The seals of the blocks that a person has made their own."""
    return {block.seal for block in _blocks(split_lines(body)) if not block.is_ours}


def is_marker(line: str) -> bool:
    return line.strip() in (START, END) or bool(_SEAL.fullmatch(line.strip()))


def with_seals(body: str, applied: str) -> str:
    """Seal the blocks that hold exactly `applied`. The first release wrote them without a seal."""
    lines = split_lines(body)
    for block in _blocks(lines):
        if not block.seal and block.digest == _digest(applied):
            lines[block.start] += f"{_seal(MAIN, applied)}\n"
    return "".join(lines)


def without_ours(body: str) -> str:
    """All that people wrote: the body without the blocks that are still as we wrote them."""
    lines = split_lines(body)
    for block in reversed(_blocks(lines)):
        if block.is_ours:
            _remove(lines, block)
    return "".join(lines)


def their_words(body: str) -> str:
    """The same for reading: without the markers that are left around an edited block."""
    return "".join(line for line in split_lines(without_ours(body)) if not is_marker(line))


def is_applied(body: str, description: str, template: str) -> bool:
    """Whether the body already says this, and holds no other text of ours."""
    parts = _parts(split_lines(body if body.strip() else template), description, template).values()
    if ours := unedited(body):
        return ours == set(map(_digest, parts))
    return all(part in body.replace("\r\n", "\n") for part in parts)


def apply_description(body: str, description: str, template: str) -> str:
    """The new body: all that the author wrote, or else the template, with our text in place."""
    lines = split_lines(body if body.strip() else template if template.strip() else "")
    parts, outline = _parts(lines, description, template), _outline(lines)
    replacements = {}
    for block in filter(lambda block: block.is_ours, _blocks(lines)):
        name = MAIN if block.is_main else section_at(outline, block.start)
        replacements[block] = _marked(name, parts.pop(name)) if name in parts else ""
    for block, text in reversed(replacements.items()):
        if text:
            last = lines[block.end - 1]
            lines[block.start : block.end] = split_lines(text + last[len(last.rstrip("\r\n")) :])
        else:
            _remove(lines, block)
    for name, part in parts.items():
        lines = _inserted(lines, place_for_description(_outline(lines), name), _marked(name, part))
    return "".join(lines)


def filled(body: str, description: str, template: str) -> str:
    """A body that a person is about to accept as their own, so it has no markers."""
    if not description.strip():
        return (body if body.strip() else template).strip()
    lines = split_lines(apply_description(body, description.strip(), template))
    for block in reversed(_blocks(lines)):
        if block.is_ours:
            is_spaced_twice = lines[block.end : block.end + 2] == ["\n", "\n"]
            lines[block.start : block.end + is_spaced_twice] = lines[
                block.start + 3 : block.end - 2
            ]
    return "".join(lines).strip()


def _parts(lines: list[str], description: str, template: str) -> dict[str, str]:
    """The text for each section, less what a person has already reworded."""
    reworded = {block.seal for block in _blocks(lines) if not block.is_ours}
    parts = divide(description, _outline(lines), template)
    return {name: part for name, part in parts.items() if _digest(part) not in reworded}


def _outline(lines: list[str]) -> list[str]:
    """The lines with every block left blank, as a heading in one starts no section of the body."""
    inside = {n for block in _blocks(lines) for n in range(block.start + 1, block.end - 1)}
    return ["\n" if number in inside else line for number, line in enumerate(lines)]


def _marked(name: str, text: str) -> str:
    return f"{START}\n{_seal(name, text)}\n\n{text}\n\n{END}"


def _seal(name: str, text: str) -> str:
    return f"<!-- patchexplainer:{'main' if name == MAIN else 'section'} {_digest(text)} -->"


def _digest(text: str) -> str:
    """Line ends do not count, as GitHub's editor changes them on every save."""
    plain = "\n".join(line.rstrip() for line in split_lines(text.strip()))
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:12]


def _inserted(lines: list[str], place: int, block: str) -> list[str]:
    before, after = "".join(lines[:place]), "".join(lines[place:])
    if not before:
        return split_lines(f"{block}\n\n{after}" if after else block)
    if not before.endswith("\n") and not after:
        return split_lines(f"{before}\n\n{block}")
    return split_lines(f"{before}\n{block}\n\n{after}" if after else f"{before}\n{block}\n")


def _remove(lines: list[str], block: _Block) -> None:
    """Delete a block, with the line breaks that inserting it added."""
    start, end = block.start, block.end
    if start and not lines[start - 1].strip():
        start -= 1
    if end < len(lines) and not lines[end].strip():
        end += 1
    elif end == len(lines) and start and not lines[-1].endswith("\n"):
        lines[start - 1] = lines[start - 1].rstrip("\r\n")
    del lines[start:end]


def _blocks(lines: list[str]) -> list[_Block]:
    """A marker that is quoted, or has lost its partner, marks none."""
    if not any(START in line for line in lines):
        return []
    blocks, start = [], None
    for number in html_blocks(lines):
        marker = lines[number].strip()
        if marker == START:
            start = number
        elif marker == END and start is not None:
            seal = _SEAL.fullmatch(lines[start + 1].strip())
            kind, digest = seal.groups() if seal else ("main", "")
            text = "".join(lines[start + (2 if seal else 1) : number])
            blocks.append(_Block(start, number + 1, kind == "main", digest, _digest(text)))
            start = None
    return blocks
