"""Read a pull request template, or a body made from one."""

import re
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from markdown_it import MarkdownIt
from markdown_it.token import Token

MAIN = ""  # in place of a section's name: wherever a description belongs

# The earlier a pattern, the better a heading that matches it suits a description.
_SUITABLE = (
    r"descri[pbçcz]|summary|overview|beschreibung|zusammenfassung|résumé|resum[eo]|описание|opis"
    r"|açıklama|mô tả|deskripsi|설명|요약|개요|概要|説明|描述|说明|說明|摘要|概述|简介",
    r"\bwhat\b|change|\bdetails|solution|änderung|cambios|modifi|alteraç|mudanç|изменени|zmiany"
    r"|변경|작업|내용|変更|内容|やったこと|变更|變更|改动|修改",
    r"\bwhy\b|motivation|purpose|context|background|problem|rationale|reason|goal|\babout\b"
    r"|목적|배경|目的|背景",
)
_UNSUITABLE = re.compile(
    r"check ?list|\btest|\btypes?\b|\bkind\b|breaking|change ?log|release|screenshot|user.facing"
    r"|behaviou?r for|related|\bissues?\b|disclos|licen[cs]e|reviewer|\bai\b|^(?:are|is|does) "
    r"|체크|테스트|유형|이슈|チェック|テスト|種類|检查|测试|类型|清单",
    re.IGNORECASE,
)
_ASKS_FOR_PROSE = re.compile(r"\b(?:describe|explain|summari[sz]e|tell us)\b", re.IGNORECASE)
_BOLD_LEVEL = 7  # a bold line ranks below every real heading
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+\1:?\s*(?:<!--.*)?")
_CHECKBOX = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+\[[ xX]?\]")

_TICKED = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+\[[xX]\]")


@dataclass(frozen=True, slots=True)
class _Section:
    name: str  # the heading's plain words
    level: int
    top: int  # the heading's first line
    start: int  # the first line after the heading
    end: int


def split_lines(text: str) -> list[str]:
    """Split where Markdown does, which `str.splitlines` goes beyond."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def open_sections(template: str) -> list[str]:
    """The headings, as written but without comments, of the sections that ask for prose."""
    lines = split_lines(template.removeprefix("\ufeff").replace("\r\n", "\n"))
    sections = _sections(lines)
    return [
        without_comments("".join(lines[section.top : section.start])).strip()
        for section, following in zip_longest(sections, sections[1:])
        if section.name and _asks_for_prose(section, following, lines)
    ]


def _asks_for_prose(section: _Section, following: _Section | None, lines: list[str]) -> bool:
    content = "".join(lines[section.start : section.end])
    if not content.strip() and following and following.level > section.level:
        return False  # it only groups the sections below it
    if not any(map(_CHECKBOX.match, split_lines(without_comments(content)))):
        return not re.search(r"check ?list", section.name)
    guidance = "".join(takewhile(lambda line: not _CHECKBOX.match(line), split_lines(content)))
    is_summary = re.search(_SUITABLE[0], section.name) and not _UNSUITABLE.search(section.name)
    return bool(is_summary or _ASKS_FOR_PROSE.search(guidance))


def is_filled_in(heading: str, body: str, template: str) -> bool | None:
    """Whether the author wrote or ticked anything under a heading; None if the body lacks it."""
    lines, name = split_lines(body), _plain(heading.replace("_", " "))
    sections = _sections(lines)
    starting = [section for section in sections if f"{section.name} ".startswith(f"{name} ")]
    if not (named := [section for section in starting if section.name == name] or starting):
        return None
    section = named[0]
    later = (
        each.top for each in sections if each.top > section.top and each.level <= section.level
    )
    text = without_comments("".join(lines[section.start : next(later, len(lines))]))
    ticked = {line.strip() for line in text.splitlines() if _TICKED.match(line)}
    is_ticked = bool(ticked - set(map(str.strip, template.splitlines())))
    return is_ticked or any(map(str.isalnum, own_words(text, template)))


def html_blocks(lines: list[str]) -> list[int]:
    """The first line of each HTML block, such as a comment, that stands outside any other block."""
    return [token.map[0] for token in _blocks(lines) if token.type == "html_block" and token.map]


def divide(description: str, body: list[str], template: str) -> dict[str, str]:
    """A description's text for each of the body's sections, by name, after the `MAIN` text.

    What stands under a heading that the body lacks goes with the main text, and keeps its heading.
    """
    in_body = {section.name for section in _sections(body)} - {MAIN}
    in_template = {section.name for section in _sections(split_lines(template))}
    lines = split_lines(description.strip() + "\n")
    sections = _sections(lines)
    parts = {MAIN: lines[: sections[0].top if sections else len(lines)]}
    name, level = MAIN, 0
    for section in sections:
        start = section.top
        if not _is_folded(lines[:start]):
            if section.name in in_body:
                name, level, start = section.name, section.level, section.start
            elif section.name in in_template or section.level <= level:
                name = MAIN
        part = parts.setdefault(name, [])
        part += ["\n"] if part and part[-1].strip() else []
        part += lines[start : section.end]
    return {name: text for name, part in parts.items() if (text := "".join(part).strip())}


def _is_folded(before: list[str]) -> bool:
    """Whether these lines leave a `<details>` element open."""
    html = "".join(token.content for token in _blocks(before) if token.type == "html_block")
    return html.lower().count("<details") > html.lower().count("</details")


def section_at(lines: list[str], number: int) -> str | None:
    """The name of the section that holds a line."""
    return next((s.name for s in _sections(lines) if s.name and s.start <= number < s.end), None)


def place_for_description(lines: list[str], name: str = MAIN) -> int:
    """The line before which a description belongs, or its text for the named section."""
    sections = _sections(lines)
    opening = _Section("", 0, 0, 0, sections[0].top if sections else len(lines))
    named = next((section for section in sections if name and section.name == name), None)
    section = named or _best(sections, lines) or opening
    boxes = (n for n in range(section.start, section.end) if _CHECKBOX.match(lines[n]))
    place = next(boxes, section.end)
    # The line that introduces a list of boxes stays with it.
    if place < section.end:
        place = _before_introduction(lines, section.start, place)
    while place > section.start and not lines[place - 1].strip():
        place -= 1
    # After a fence or comment that was never closed, our text would be code or invisible.
    return next((line for line in (place, section.start) if _is_outside_blocks(lines, line)), 0)


def _is_outside_blocks(lines: list[str], place: int) -> bool:
    before = [line.rstrip("\r\n") + "\n" for line in lines[:place]]
    return place + 1 in html_blocks([*before, "\n", "<!-- -->\n"])


def own_words(body: str, template: str) -> str:
    """What the author typed into the body: no comments, headings, boxes or template lines."""
    given = {_plain(line) for line in template.splitlines()}
    kept = (
        line
        for line in without_comments(body).splitlines()
        if not line.strip()
        or not (
            _plain(line) in given
            or _CHECKBOX.match(line)
            or re.match(r"\s*#{1,6} ", line)
            or _BOLD_LINE.fullmatch(line.strip())
        )
    )
    return "\n".join(kept).strip()


def without_comments(text: str) -> str:
    return re.sub(r"<!--.*?(?:-->|\Z)", "", text, flags=re.DOTALL)


def _plain(line: str) -> str:
    return " ".join(re.findall(r"\w+", without_comments(line).lower()))


def _blocks(lines: list[str]) -> list[Token]:
    tokens = MarkdownIt("commonmark").disable("inline").parse("".join(lines))
    return [token for token in tokens if token.level == 0 and token.map]


def _sections(lines: list[str]) -> list[_Section]:
    headings: list[tuple[int, int, int]] = []
    lines = [line.removeprefix("\ufeff") for line in lines]
    for token in _blocks(lines):
        first, last = token.map or (0, 0)
        if token.type == "heading_open":
            headings.append((int(token.tag[1]), first, last))
        elif token.type == "paragraph_open" and _BOLD_LINE.fullmatch(lines[first].strip()):
            headings.append((_BOLD_LEVEL, first, first + 1))
    ends = [first for _, first, _ in headings[1:]] + [len(lines)]
    return [
        _Section(_plain(lines[first].replace("_", " ")), level, first, last, end)
        for (level, first, last), end in zip(headings, ends, strict=False)
    ]


def _best(sections: list[_Section], lines: list[str]) -> _Section | None:
    usable = [section for section in sections if not _UNSUITABLE.search(section.name)]
    for pattern in _SUITABLE:
        for section in usable:
            if re.search(pattern, section.name):
                return section
    # In a language that the patterns lack, a template still asks for the description first.
    for section in usable[:1]:
        if not any(map(_CHECKBOX.match, lines[section.start : section.end])):
            return section
    return None


def _before_introduction(lines: list[str], start: int, place: int) -> int:
    for number in range(place - 1, start - 1, -1):
        if lines[number].strip():
            return number if lines[number].rstrip().endswith(":") else place
    return place
