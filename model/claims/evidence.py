"""What a change and its author's words hold, indexed for checking claims against."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from patchexplainer.model.claims.edits import EditIndex, squashed
from patchexplainer.model.records import Context, FileContext
from patchexplainer.model.text.words import stems

_LONGEST = 1_000_000  # characters of each kind of text; more than any writer reads
_NAME = re.compile(r"[A-Za-z0-9_]+|[^\WA-Za-z0-9_]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_DIGIT_GROUP = re.compile(r"(?<=\d)[_,](?=\d{3}(?!\d))")
_COMMENT = re.compile(r"(?:^|\s)(?://|#|/?\*|-- |<!--|\"\"\"|''')")


@dataclass(frozen=True, slots=True)
class Bag:
    """How often each identifier, stem and number occurs in some text."""

    text: str
    names: Counter[str]
    stems: Counter[str]
    numbers: frozenset[str]
    spelling: str  # the text as `squashed` spells it

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Bag":
        text = "\n".join(texts)[:_LONGEST]
        names = Counter(_NAME.findall(text))
        found: Counter[str] = Counter()
        for name, count in names.items():
            for each in stems(name):
                found[each] += count
        # `10_000` is a number, and `rule_5_3` is how a name spells 5.3.
        spellings = (text, _DIGIT_GROUP.sub("", text), text.replace("_", "."))
        numbers = {number for spelling in spellings for number in _NUMBER.findall(spelling)}
        return cls(text, names, found, frozenset(numbers), squashed(text))

    def has_number(self, number: str) -> bool:
        """`2.1` is also how people write `2.1.4`."""
        return number in self.numbers or any(n.startswith(f"{number}.") for n in self.numbers)


@dataclass(frozen=True, slots=True)
class Run:
    """Changed lines that follow each other in one file."""

    file: FileContext
    within: str  # the definition that holds it, as far as that is known
    old_start: int
    new_start: int
    removed: tuple[str, ...]
    added: tuple[str, ...]


class Evidence:
    """Each part is worked out when a rule first asks for it."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @cached_property
    def added(self) -> Bag:
        """The added lines, and the paths that are new."""
        files = self.context.files
        paths = [file.path for file in files if file.status in ("added", "renamed", "copied")]
        return Bag.of([*self._lines("+"), *paths])

    @cached_property
    def removed(self) -> Bag:
        """The removed lines, and the paths that are gone."""
        files = self.context.files
        paths = [f.old_path or f.path for f in files if f.status in ("deleted", "renamed")]
        return Bag.of([*self._lines("-"), *paths])

    @cached_property
    def edits(self) -> EditIndex:
        return EditIndex(self.context.edits)

    @cached_property
    def places(self) -> Bag:
        """Paths, enclosing definitions and the names of parsed facts."""
        context = self.context
        named = (name for fact in context.facts for name in (fact.name, fact.owner))
        return Bag.of([*map(place_of, context.files), *named])

    @cached_property
    def near(self) -> Bag:
        """Unchanged lines."""
        related = (line.text for file in self.context.files for line in file.related)
        return Bag.of([*self._lines(" "), *related])

    @cached_property
    def own_words(self) -> str:
        """What the author wrote. Anyone can write an issue, so that is left out."""
        words = self.context.words
        messages = (f"{commit.subject}\n{commit.body}" for commit in words.commits)
        return "\n".join([words.title, words.body, words.branch, *messages])

    @cached_property
    def words(self) -> Bag:
        """All that was written outside the diff."""
        issue = self.context.words.issue
        return Bag.of([self.own_words, *((issue.title, issue.body) if issue else ())])

    @property
    def bags(self) -> tuple[Bag, ...]:
        return self.added, self.removed, self.places, self.near, self.words

    @cached_property
    def spelling(self) -> str:
        """Everything, as `squashed` spells it."""
        return "\n".join(bag.spelling for bag in self.bags)

    @cached_property
    def statements(self) -> str:
        """Where a purpose can be stated: the author's words, and what the change touches."""
        return "\n".join(bag.text for bag in (self.words, self.added, self.removed, self.places))

    @cached_property
    def code(self) -> str:
        """The changed lines without their comments."""
        lines = (*self._lines("+"), *self._lines("-"))
        return "\n".join(map(without_comment, lines))

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        return tuple(run for file in self.context.files for run in _runs(file))

    @cached_property
    def added_lines(self) -> dict[tuple[str, int], str]:
        """By path and number."""
        return {
            (run.file.path, number): line
            for run in self.runs
            for number, line in enumerate(run.added, run.new_start)
        }

    @cached_property
    def new_lines(self) -> tuple[str, ...]:
        """All that is in sight of the new version."""
        return (*self._lines("+"), *self.near.text.split("\n"))

    def has_name(self, name: str) -> bool:
        return any(name in bag.names for bag in self.bags)

    def has_stem(self, stem: str) -> bool:
        return any(stem in bag.stems for bag in self.bags)

    def is_changed(self, stem: str) -> bool:
        return stem in self.added.stems or stem in self.removed.stems

    def gain(self, stem: str) -> int:
        """How many more times the new version has the stem than the old one."""
        return self.added.stems[stem] - self.removed.stems[stem]

    def _lines(self, mark: str) -> Iterator[str]:
        hunks = (hunk for file in self.context.files for hunk in file.hunks)
        return (line[1:] for hunk in hunks for line in hunk.lines if line[:1] == mark)


def identifiers(text: str) -> list[str]:
    return _NAME.findall(text)


def without_comment(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0]


def place_of(file: FileContext) -> str:
    return " ".join((file.path, *file.scopes, *(hunk.heading for hunk in file.hunks)))


def _runs(file: FileContext) -> Iterator[Run]:
    for hunk in file.hunks:
        marks = "".join(line[:1] or " " for line in hunk.lines)
        old, new, done = hunk.old_start, hunk.new_start, 0
        for match in re.finditer(r"[-+]+", marks):
            old, new = old + match.start() - done, new + match.start() - done
            lines = hunk.lines[match.start() : match.end()]
            removed, added = (tuple(each[1:] for each in lines if each[0] == m) for m in "-+")
            within = hunk.within[match.start()] if hunk.within else hunk.heading
            yield Run(file, within, old, new, removed, added)
            old, new, done = old + len(removed), new + len(added), match.end()
