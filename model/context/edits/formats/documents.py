"""Markdown and reStructuredText: sections that come and go, and the words that differ in them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from rapidfuzz.distance import Indel

from patchexplainer.model.context.edits.formats.markdown_blocks import BlockReader
from patchexplainer.model.context.edits.formats.texts import (
    Text,
    action_of,
    differing,
    first_sentence,
    short,
)
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.context.syntax.trees import Run, runs_of
from patchexplainer.model.records import Action, Edit, FileChange
from patchexplainer.model.text.markup import plain

MAX_SECTIONS = 8  # told of a document that is wholly new
_UNDERLINES = "=-~^\"'*+#"


@dataclass(frozen=True, slots=True)
class _Heading:
    title: str
    level: int
    first: int
    last: int


class _Document:
    """A document's headings, and which of its lines are code."""

    def __init__(self, file: FileChange, mark: str, reader: BlockReader) -> None:
        self.text = Text(file, mark)
        self.code: set[int] = set()
        is_rst = file.path.lower().endswith(".rst")
        self.headings = [*(self._underlined() if is_rst else self._markdown(reader))]
        self.left = {number for number in self.text.changed if self.text.line(number).strip()}

    def _markdown(self, reader: BlockReader) -> Iterator[_Heading]:
        lines = self.text.lines
        # Front matter would be read as a heading, since a row of dashes ends it.
        skipped = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
        for start, stop, level, title in reader.blocks([""] * skipped + lines[skipped:]):
            if not level:
                self.code.update(range(start + 1, stop + 1))
            elif title:
                yield _Heading(title, level, start + 1, stop)

    def _underlined(self) -> Iterator[_Heading]:
        styles: dict[tuple[str, bool], int] = {}
        for number, line in enumerate(self.text.lines, 1):
            title, rule = self.text.line(number - 1).rstrip(), line.rstrip()
            is_rule = len(rule) > 2 and rule[0] in _UNDERLINES and not rule.strip(rule[0])
            if is_rule and title.strip(_UNDERLINES) and len(title) <= len(rule):
                is_overlined = self.text.line(number - 2) == line
                level = styles.setdefault((rule[0], is_overlined), len(styles) + 1)
                yield _Heading(plain(title), level, number - 1 - is_overlined, number)

    def heading_over(self, number: int) -> str:
        place = bisect_right(self.headings, number, key=lambda heading: heading.first)
        return self.headings[place - 1].title if place else ""

    def take(self, first: int, last: int) -> list[int]:
        taken = [number for number in range(first, last + 1) if number in self.left]
        self.left.difference_update(taken)
        return taken

    def words(self, numbers: list[int]) -> str:
        return " ".join(word for number in numbers for word in self.text.line(number).split())

    def opening(self, heading: _Heading, last: int) -> str:
        """A section's first sentence, if it opens with prose."""
        numbers = range(heading.last + 1, min(last, heading.last + 12) + 1)
        body = "\n".join(self.text.line(number) for number in numbers).strip()
        is_prose = body[:1].isalpha() or (body[:1] in ("`", "[") and body[1:2].isalpha())
        return first_sentence(plain(body.partition("\n\n")[0].partition("\n```")[0])) * is_prose


def read(file: FileChange, budget: Budget) -> Iterator[Edit]:
    if file.status == "deleted":  # its sections go with it, and the file's own edit says so
        return
    reader = BlockReader(budget)
    old, new = _Document(file, "-", reader), _Document(file, "+", reader)
    if file.status == "added":
        yield from [*_sections(file.path, new, new.headings, True)][:MAX_SECTIONS]
        return
    runs = [run for hunk in file.hunks for run in runs_of(hunk)]
    yield from _outline(file.path, old, new, runs)
    passages = [
        (old.take(run.old.start + 1, run.old.stop), new.take(run.new.start + 1, run.new.stop))
        for run in runs
    ]
    moved = {old.words(gone) for gone, _ in passages} & {new.words(come) for _, come in passages}
    for removed, added in passages:
        budget.check()
        if bool(removed) != bool(added) and old.words(removed) + new.words(added) in moved:
            edit = Edit("upkeep", "changed", file.path, what="order")
            yield replace(edit, old_lines=spans(removed), new_lines=spans(added))
        else:
            yield from _texts(file.path, old, removed, new, added)


def _outline(path: str, old: _Document, new: _Document, runs: list[Run]) -> Iterator[Edit]:
    gone, come = _only_in(old, new), _only_in(new, old)
    gone_at, come_at = ({heading.first - 1: heading for heading in side} for side in (gone, come))
    for run in runs:
        before = [gone_at[row] for row in run.old if row in gone_at]
        after = [come_at[row] for row in run.new if row in come_at]
        if len(before) == len(after) == 1 and _is_renamed(old, before[0], new, after[0]):
            del gone_at[before[0].first - 1], come_at[after[0].first - 1]
            yield Edit(
                "section",
                "renamed",
                path,
                after[0].title,
                old=before[0].title,
                old_lines=spans(old.take(before[0].first, before[0].last)),
                new_lines=spans(new.take(after[0].first, after[0].last)),
            )
    yield from _sections(path, new, [*come_at.values()], True)
    yield from _sections(path, old, [*gone_at.values()], False)


def _only_in(document: _Document, other: _Document) -> list[_Heading]:
    """The changed headings that the other version has fewer of."""
    spare = Counter(each.title for each in document.headings)
    spare.subtract(each.title for each in other.headings)
    found = []
    for heading in document.headings:
        if spare[heading.title] > 0 and {heading.first, heading.last - 1} & document.text.changed:
            spare[heading.title] -= 1
            found.append(heading)
    return found


def _is_renamed(old: _Document, before: _Heading, new: _Document, after: _Heading) -> bool:
    """The heading is nearly the same, or the text under it is."""
    openings = [
        document.words([*range(heading.last + 1, heading.last + 5)])[:80]
        for document, heading in ((old, before), (new, after))
    ]
    pairs = ((before.title, after.title), openings)
    return any(one and Indel.normalized_similarity(one, other) > 0.8 for one, other in pairs)


def _sections(
    path: str, document: _Document, headings: list[_Heading], is_new: bool
) -> Iterator[Edit]:
    """A section takes in those under it that come or go with it."""
    wanted, every = set(headings), document.headings
    for place, heading in enumerate(every):
        if heading not in wanted:
            continue
        end = place + 1
        while end < len(every) and every[end].level > heading.level and every[end] in wanted:
            wanted.remove(every[end])
            end += 1
        last = every[end].first - 1 if end < len(every) else len(document.text.lines)
        # Past the first line that was there already, changes are edits of the older text.
        lines = range(heading.last + 1, last + 1)
        kept = (
            n for n in lines if n not in document.text.changed and len(document.text.line(n)) > 20
        )
        last = next(kept, last + 1) - 1
        taken = spans(document.take(heading.first, last))
        yield Edit(
            "section",
            "added" if is_new else "removed",
            path,
            heading.title,
            note=document.opening(heading, last) if is_new else "",
            old_lines=() if is_new else taken,
            new_lines=taken if is_new else (),
        )


def _texts(
    path: str, old: _Document, removed: list[int], new: _Document, added: list[int]
) -> Iterator[Edit]:
    """One edit for a passage, or one for each line where each is changed a little."""
    pairs = [*zip(removed, added, strict=False)]
    is_by_line = len(removed) == len(added) and all(
        Indel.normalized_similarity(old.words([one])[:500], new.words([other])[:500]) > 0.8
        for one, other in pairs
    )
    if is_by_line and len(differing(old.words(removed), new.words(added))[1].split()) > 3:
        parts = [([one], [other]) for one, other in pairs]
    elif removed and added:
        parts = [(removed, added)]
    else:
        parts = [([*group], []) for _, group in groupby(removed, old.heading_over)]
        parts += [([], [*group]) for _, group in groupby(added, new.heading_over)]
    for gone, come in parts:
        edit = Edit("text", "changed", path, old_lines=spans(gone), new_lines=spans(come))
        before, after = differing(old.words(gone), new.words(come))
        is_code = old.code.issuperset(gone) and new.code.issuperset(come)
        if _unpadded(before) == _unpadded(after) and not (is_code and before + after):
            yield replace(edit, kind="upkeep", what="layout")
            continue
        owner = new.heading_over(come[0]) if come else old.heading_over(gone[0])
        yield _worded(
            replace(edit, owner=owner, what="example" if is_code else "text"), before, after
        )


def _unpadded(text: str) -> list[str]:
    """Without the rule under a table's head, which grows with its widest cell."""
    return [word for word in text.replace("|", " | ").split() if len(word) < 3 or word.strip("-:")]


def _worded(edit: Edit, before: str, after: str) -> Edit:
    action: Action = action_of(before, after)
    if edit.what == "text" and " " not in before + after and action == "changed":
        (label, _, was), (same, _, now) = before.partition("]("), after.partition("](")
        if was and label and label != same and was.replace(label, same) == now:
            before, after = label, same  # a badge, whose address repeats its words
        elif was and now and label == same and was.partition(")")[2] == now.partition(")")[2]:
            before, after = was.partition(")")[0], now.partition(")")[0]
            edit = replace(edit, what="link")
        elif all(form.startswith(("http://", "https://")) for form in (before, after)):
            edit = replace(edit, what="link")
    fits = short(before) == before and short(after) == after
    is_prose = action == "added" and edit.what == "text" and after[:1].isupper()
    note = first_sentence(plain(after[:1_000])) if is_prose and not fits else ""
    return replace(
        edit, action=action, old=before * fits, new=after * fits, note=note * note.endswith(".")
    )
