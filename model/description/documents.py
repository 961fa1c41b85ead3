"""Points about prose files: sections that come and go, corrected words and new statements."""

import re
from collections.abc import Iterator, Sequence

from patchexplainer.model.context.account.messages import stands_alone
from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.description.points import (
    BEHAVIOUR,
    MINOR,
    Point,
    plural,
    quoted,
    series,
    short_path,
    shorten,
)
from patchexplainer.model.description.regions import changed_lines, side
from patchexplainer.model.description.replacements import corrections
from patchexplainer.model.records import FileContext
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.safe import code
from patchexplainer.model.text.sentences import leans_back, repeats, sentences

_MOST_FILES = 8
_MOST_LINES = 2_000
_MARKER = r"(?:[-*+]|\d{1,3}[.)]|#\.) "
_CREDITS = re.compile(r"CONTRIBUTORS|AUTHORS|THANKS")
_TARGET = re.compile(r"(?<=\]\()[^()\s]{1,150}(?=\))")
_UNDERLINE = re.compile(r"([=~^\"*+-])\1{3,}")


def document_points(files: Sequence[FileContext], *, main: bool) -> Iterator[Point]:
    """`main`: the change holds nothing more important than its documents."""
    readable = [f for f in files if is_prose(f.path) and f.added + f.removed <= _MOST_LINES]
    for rank, file in enumerate(readable[:_MOST_FILES]):
        weight = (BEHAVIOUR if main else MINOR + 2) - rank
        if file.status != "deleted" and not _CREDITS.search(file.path):
            yield from _points(file, weight, main=main)


def _points(file: FileContext, weight: float, *, main: bool) -> Iterator[Point]:
    place = code(short_path(file.path))
    old, new = headings(file, "-"), headings(file, "+")
    # A heading that only changes its level is on both sides.
    before, after = ({line.strip("# ") for line in changed_lines(file, sign)} for sign in "-+")
    gained = [heading for heading in new if heading not in old and heading not in before]
    lost = [heading for heading in old if heading not in new and heading not in after]
    if gained and file.status == "added":
        yield Point(f"Adds {code(file.path)}, with {_sections(gained)}.", weight)
        return
    if gained and lost and len(gained + lost) > 4:
        yield Point(f"Reworks {place}, which now includes {_sections(gained)}.", weight)
        return
    if gained and lost:  # which may be the same section under a new heading
        yield Point(f"In {place}, replaces {_sections(lost)} with {_sections(gained)}.", weight)
        return
    if gained:
        yield Point(f"Adds {_sections(gained)} to {place}.", weight)
        return
    if lost:
        yield Point(f"Removes {_sections(lost)} from {place}.", weight)
    corrected = corrections(list(changed_lines(file, "-")), list(changed_lines(file, "+")))
    if corrected and not re.search(r"`` \w[^` ]*`[^` ]* ``", corrected):  # cut inside a code span
        yield Point(f"In {place}, {corrected}.", weight - 1)
    elif main and (links := _links(file)):
        yield Point(f"In {place}, {links}.", weight - 1)
    elif main and (statement := _new_statement(file)):
        yield Point(f"{place} now says: {quoted(statement)}", weight - 3)
    elif main and not lost and (line := _lone_line(file)):
        yield Point(line.format(place), weight - 5)


def _links(file: FileContext) -> str:
    """Where a link's target is all that changes."""
    old, new = ("\n".join(changed_lines(file, sign)) for sign in "-+")
    pairs = {
        (a, b) for a, b in zip(_TARGET.findall(old), _TARGET.findall(new), strict=False) if a != b
    }
    if len(pairs) != 1 or _TARGET.sub("", old) != _TARGET.sub("", new):
        return ""
    return f"points a link to {code(min(pairs)[1])} instead of {code(min(pairs)[0])}"


def _sections(named: list[str]) -> str:
    titles = series(quoted(shorten(_unbulleted(heading), 80)) for heading in named)
    return f"the {plural('section', len(set(named)))} {titles}"


def headings(file: FileContext, sign: str) -> list[str]:
    """The highest level of heading among the changed lines."""
    found: list[tuple[int, str]] = []
    for hunk in file.hunks:
        fenced = hunk.new_start > 1 and _starts_in_fence(side(hunk, sign))
        lines = [line for line in hunk.lines if line[:1] in (" ", sign)]
        for line, following in zip(lines, [*lines[1:], " x"], strict=False):
            text, below = line[1:].rstrip(), following[1:].rstrip()
            fenced ^= text.lstrip().startswith("```")
            if line[0] != sign or fenced:
                continue
            # A lone `#` may be a shell comment in a fence that opened above the hunk.
            least = 1 if hunk.new_start <= 1 else 2
            marked = re.fullmatch(rf"(#{{{least},6}}) +(.+)", text)
            if marked and not file.path.endswith(".rst"):
                found.append((len(marked[1]), plain(marked[2])))
            elif _UNDERLINE.fullmatch(below) and re.match(r"\w", text) and len(below) >= len(text):
                found.append((2, plain(text)))
    top = min((level for level, _ in found if level > 1), default=1)
    return [heading for level, heading in found if level == top and heading]


def _starts_in_fence(lines: list[str]) -> bool:
    """A closing fence names no language, and is followed by a blank line."""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if line.lstrip().startswith("```"):
            return line.strip() == "```" and not following.strip()
    return False


def _new_statement(file: FileContext) -> str:
    for hunk in file.hunks[:20]:
        before = " ".join(side(hunk, "-"))
        lines = [line.removeprefix(">") for line in side(hunk, "+")]
        text = "\n".join(["```", *lines] if _starts_in_fence(lines) else lines)
        text = re.sub(r"```.*?(?:```|\Z)", "\n\n", text, flags=re.DOTALL)
        text = re.sub(r"(?m)^[ \t]*(?:::|!!! |\[![A-Z]+\]).*", "", text)  # what opens a callout
        for paragraph in re.split(rf"\n\s*\n|\n\s*{_MARKER}", text)[:20]:
            if paragraph.lstrip().startswith("**"):
                break  # a bold label, and the fragments that it introduces
            if re.search(r"^\s*(?:[|#<]|\.\. |:\w)|!\[", paragraph, re.MULTILINE):
                continue
            for written in sentences(plain(_unbulleted(paragraph))):
                # The example that a colon announces is seldom needed to follow the sentence.
                sentence = re.sub(r":$", ".", written) if _is_whole(written[:-1]) else written
                whole = (
                    re.match(r"[A-Z`]", sentence)
                    and not leans_back(sentence)
                    and sentence.endswith(".")
                )
                if whole and 40 <= len(sentence) <= 220 and not repeats(sentence, before):
                    return sentence
    return ""


def _is_whole(sentence: str) -> bool:
    announces = re.search(
        r"(?i)\b(?:example|like|such|this|these|so|run|use|using)\b", sentence[-25:]
    )
    return stands_alone(sentence) and not announces


def _unbulleted(text: str) -> str:
    return re.sub(rf"^{_MARKER}(?:\[[ xX]\] )?", "", text.strip())


def _lone_line(file: FileContext) -> str:
    old, new = ([t.strip() for t in changed_lines(file, sign) if t.strip()] for sign in "-+")
    if len(old + new) != 1 or len(text := plain(_unbulleted((old + new)[0]))) > 160 or not text:
        return ""
    if re.search(r"!\[|<img", (old + new)[0]):
        return ""  # without its image, the line is not the one in the file
    text = quoted(text).replace("{", "{{").replace("}", "}}")
    return f"Adds {text} to {{}}." if new else f"Removes {text} from {{}}."
