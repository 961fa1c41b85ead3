"""What the comments added by a change say."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise

from patchexplainer.model.context.account.messages import stands_alone
from patchexplainer.model.description.overlap import declares
from patchexplainer.model.description.points import DETAIL, FILLER, Point, names, quoted
from patchexplainer.model.description.regions import Region
from patchexplainer.model.description.replacements import corrections
from patchexplainer.model.description.statements import Comment, Statement
from patchexplainer.model.text.markup import plain
from patchexplainer.model.text.safe import code
from patchexplainer.model.text.sentences import (
    finished,
    gives_reason,
    news,
    sentences,
    stems,
)

_NOT_PROSE = re.compile(
    r"copyright|licen[cs]e|spdx|\b(?:todo|fixme|xxx|noqa|nolint|pragma|eslint|pylint|rubocop)\b"
    r"|^(?:type:|go:|@|:\w|[-=*#|<>$]|\d+\.)|[;{}]$|^(?:\.\.|…)|(?:\.\.|…)$"
    r"|\w\([\"']|https?://|inheritdoc| :?= |\{\{",
    re.IGNORECASE,
)
_DECLARED = re.compile(
    r"(?:[\w()]+ ){0,3}?(?:def|fn|func|function|fun|class|interface|enum|struct|trait|type)"
    r" (?:\([^()]*\) |self\.)?(\w+)"
    r"|export (?:const|let) (\w+)|(?:public|protected|internal) [^=(]*?(\w+)(?:\(| \{|$)"
)
# Away from its code, a sentence that points at it says nothing.
_POINTS_AT_CODE = re.compile(
    r"^\"|^(?:otherwise|and|but|so|then|it|they|these|this|that)\b"
    r"|\b(?:th(?:is|at) case|here|above|below|later)\b|\bthis (?:to|is|in|for|one)\b|\bthis\.",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#+ [A-Z][\w ]{2,40}")
_PLACE = "\0"  # stands for the places until all that share a sentence are known
_LONGEST = 280


def explanation(region: Region) -> tuple[str, int]:
    """The first sentence of a new comment on new code, and the line on which that code starts."""
    written = {s.line for s in (*region.added, *(new for _, new in region.edited))}
    found = [
        (finished(said), comment.line + 1)
        for comment, said in _new_sentences(region)
        if comment.line + 1 in written and not (comment.is_doc or _POINTS_AT_CODE.search(said))
        if len(said.split()) >= 6 and (region.scope or not _subject(comment, region.after))
        if not _is_inside(comment, region.after)
    ]
    is_narrow = region.scope or region.size <= 15
    reasons = [item for item in found if is_narrow and gives_reason(item[0])]
    return next(iter(reasons or (found if region.size <= 15 else ())), ("", 0))


def _is_inside(comment: Comment, statements: Sequence[Statement]) -> bool:
    """Whether it trails or interrupts a statement, and so is not about the next one."""
    return any(statement.line <= comment.line <= statement.last for statement in statements)


def documented_as(name: str, regions: Sequence[Region]) -> str:
    """The first sentence of the doc comment of a new definition, given its file's regions."""
    statements = sorted((s for region in regions for s in region.after), key=lambda s: s.line)
    added = {statement for region in regions for statement in region.added}
    declarations = [s for s in statements if s in added and declares(s, {name})]
    if len(declarations) != 1:
        return ""
    line = declarations[0].line
    floor = max((s.last for s in statements if s.line < line and s.text[0] not in "@#["), default=0)
    ceiling = min((s.line for s in statements if s.line > line), default=line + 100)
    for comment in (comment for region in regions for comment in region.new_comments):
        if regions[0].file.path.endswith((".py", ".pyi")):
            belongs = comment.is_doc and line < comment.line < ceiling
        else:
            touches = any(statement.line == comment.line + 1 for statement in statements)
            belongs = max(floor, line - 5) < comment.line < line and touches
        if belongs:
            first = first_sentence(comment)
            return "" if re.match(r"(?:This|It) (?:can|may|must|should) ", first) else first
    return ""


def comment_points(regions: Sequence[Region], *, has_additions: bool) -> Iterator[Point]:
    """Points for edited comments, which matter where the change is little else."""
    leading = [region for region in regions if region.file.role != "config"] or regions
    main = not has_additions and not any(region.size for region in leading)
    regions = [region for region in regions if region.file.status == "modified"]
    code_of: dict[str, list[Statement]] = {}
    for region in regions:
        code_of.setdefault(region.file.path, []).extend(region.after)
    for statements in code_of.values():
        statements.sort(key=lambda statement: statement.line)
    remarks: dict[tuple[str, bool], list[str]] = {}
    for region in regions:
        if change := _comment_change(region, code_of[region.file.path]):
            remarks.setdefault(change[:2], []).append(change[2] or region.place)
    subjects = [_subject(c, code_of[r.file.path]) for r in regions for c in r.new_comments[:20]]
    documented = list(dict.fromkeys(filter(None, subjects)))
    if main and len(documented) > 2 and not any(is_edit for _, is_edit in remarks):
        yield Point(f"Updates the comments on {names(documented, 4, 'others')}.", DETAIL + 12)
        return
    for rank, ((text, _), places) in enumerate(remarks.items()):
        weight = (DETAIL + 5 if main else FILLER) + len(places[:4]) - 4 * rank
        vague = not re.search("[`“]", text)
        yield Point(text.replace(_PLACE, names(places, 2, "elsewhere"), 1), weight - 22 * vague)


def _comment_change(region: Region, statements: list[Statement]) -> tuple[str, bool, str] | None:
    """A sentence, whether it is a correction, and the definition that the comment is on."""
    olds, now = (_lines(comments) for comments in (region.old_comments, region.new_comments))
    lost, gained = [t for t in olds if t not in now], [t for t in now if t not in olds]
    if corrected := corrections(lost, gained):
        return f"In a comment in {_PLACE}, {corrected}.", True, ""
    if region.size > 2:
        return None  # the comment came with its code, and is not the change
    for comment, said in _new_sentences(region):
        subject = _subject(comment, statements)
        if not _POINTS_AT_CODE.search(said):
            if region.size and not subject:
                return f"Changes {_PLACE}, noting: {quoted(said)}", False, ""
            link = "Documents" if subject else "Adds a note to"
            return f"{link} {_PLACE}: {quoted(said)}", False, subject
    subject = _subject(region.new_comments[0], statements) if gained else ""
    if not lost and (heading := _HEADING.fullmatch("".join(gained[:1]))):
        return f"Adds a {code(heading[0])} section to the docs of {_PLACE}.", False, subject
    if "```" in " ".join(gained) and "```" not in " ".join(olds):
        return f"Adds a code example to the comments of {_PLACE}.", False, subject
    spans = (span for line in gained for span in re.findall(r"(?<!`)`([^`]{3,60})`", line))
    if not lost and (named := [span for span in spans if span not in " ".join(olds)]):
        return f"Documents {names(named, 3, 'more')} in {_PLACE}.", False, subject
    if lost and not (gained or region.size):
        return f"Removes comments from {_PLACE}.", False, ""
    # Documentation may hold examples that run, which are more than comments.
    noun = "documentation" if any(c.is_doc for c in region.new_comments) else "comments"
    return (f"Edits the {noun} of {_PLACE}.", False, subject) if lost or gained else None


def _subject(comment: Comment, statements: list[Statement]) -> str:
    """The name that is declared right below a comment."""
    start = bisect_right(statements, comment.line, key=lambda statement: statement.line)
    near = (s for s in statements[start : start + 3] if s.line - comment.line <= 3)
    below = (statement for statement in near if statement.text[0] not in "@#[")
    is_attached = any(s.line == comment.line + 1 for s in statements[start : start + 1])
    trails = _is_inside(comment, statements[max(start - 1, 0) : start])
    statement = next(below, None) if is_attached and not trails else None
    found = statement and _DECLARED.match(statement.text[:300])
    return next(filter(None, found.groups())) if found else ""


def _new_sentences(region: Region) -> Iterator[tuple[Comment, str]]:
    """Each new comment with its first sentence, unless that rewords an old comment."""
    olds = _lines(region.old_comments)
    old = " ".join(olds)
    for comment in region.new_comments[:20]:
        # Lines added below an old comment start a sentence of their own.
        rest = tuple(dropwhile(olds.__contains__, comment.lines))
        starts_anew = "".join(rest)[:1].isupper()
        said = first_sentence(replace(comment, lines=rest) if starts_anew else comment)
        # Lower case may be the rest of an old comment that starts above the hunk.
        if said and not (old and (said[0].islower() or 2 * news(said, old) < len(stems(said)))):
            yield comment, said


def _lines(comments: list[Comment]) -> list[str]:
    return [line for comment in comments[:20] for line in comment.lines[:60] if line]


def first_sentence(comment: Comment) -> str:
    """Empty unless it is whole prose. A later sentence would lean on the ones before it."""
    text = "\n".join(re.sub(r"^https?://\S+$", "", line) for line in comment.lines[:60]).strip()
    text = re.sub(
        r"<(?:see|paramref) \w+=\"([^\"]*)\" ?/>|\{@(?:link|code) ([^}]*)\}", r"`\1\2`", text
    )
    text = re.sub(r"</?(?:summary|remarks|p)>", "\n", re.sub(r"</?c(?:ode)?>", "`", text)).strip()
    text = re.sub(r"\[(`[^`\]]*`)\]", r"\1", re.split(r"\n(?:@|<|:\w|```)", text)[0])
    paragraph = re.split(r"\n(?:\n|(?:\d+[.)]|[-*]) )", text)[0]
    # Authors often end a sentence with the line, and without a full stop.
    paragraph = re.sub(r"(?<=[a-z)])\n(?=(?:The|This|If|We|It|Note) )", ". ", paragraph)
    first = "".join(sentences(plain(paragraph))[:1])
    # A capital at the start of a line may be a name, or may start another sentence.
    if any(f"{a} {b}" in first for a, b in re.findall(r"\b([a-z]{4,})\n([A-Z][a-z]+ )", paragraph)):
        return ""
    if not first.endswith(".") and _has_short_line(paragraph.split("\n")):
        return ""
    first = re.sub(r"^(?:NOTE|Note|NB): (?=\w)", "", first)
    if len(first) > _LONGEST or _NOT_PROSE.search(first) or not stands_alone(first):
        return ""
    return first if first.endswith((".", "!", ".)")) else f"{first}."


def _has_short_line(lines: list[str]) -> bool:
    """A line that had room for the next word was not wrapped: it ends a sentence of its own."""
    width = max(55, *map(len, lines))
    return any(len(f"{line} {rest.partition(' ')[0]}") <= width for line, rest in pairwise(lines))
