"""What one SQL statement does to a schema.

No grammar reads every database's dialect, but they agree on how these statements begin.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlparse.lexer import tokenize
from sqlparse.tokens import Comment, Keyword, Name

from patchexplainer.model.context.edits.formats.texts import short, unquoted
from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Action, Edit

_OBJECTS = "TABLE INDEX VIEW TYPE FUNCTION PROCEDURE TRIGGER SEQUENCE SCHEMA EXTENSION".split()
_MODIFIERS = "UNIQUE MATERIALIZED UNLOGGED VIRTUAL FULLTEXT SPATIAL CLUSTERED NONCLUSTERED".split()
_NOISE = "IF NOT EXISTS CONCURRENTLY ONLY".split()
_NOT_COLUMNS = (
    "CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK INDEX KEY FULLTEXT SPATIAL EXCLUDE LIKE PARTITION"
).split()
_AFTER_TYPE = (
    "NOT NULL DEFAULT PRIMARY REFERENCES UNIQUE CHECK CONSTRAINT USING COLLATE GENERATED "
    "AUTO_INCREMENT COMMENT AFTER FIRST"
).split()


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    line: int
    is_spaced: bool  # from the word before it


@dataclass(frozen=True, slots=True)
class Phrase:
    """A statement, or a part of one."""

    words: Sequence[Word]

    def at(self, place: int = 0) -> str:
        return self.words[place].text.upper() if place < len(self.words) else ""

    def after(self, count: int, skipped: Sequence[str] = ()) -> "Phrase":
        while self.at(count) in skipped:
            count += 1
        return Phrase(self.words[count:])

    def find(self, *wanted: str) -> int:
        places = range(len(self.words))
        return next((place for place in places if self.at(place) in wanted), len(self.words))

    def name(self) -> tuple[str, "Phrase"]:
        """The name that it starts with, without its schema, and what follows."""
        rest = self.after(0, _NOISE)
        while rest.at(1) == ".":
            rest = rest.after(2)
        return unquoted(rest.words[0].text).strip("[]") if rest.words else "", rest.after(1)

    def split(self) -> list["Phrase"]:
        """At each comma outside brackets, and up to the bracket that closes the phrase."""
        parts: list[list[Word]] = [[]]
        depth = 0
        for word in self.words:
            depth += (word.text == "(") - (word.text == ")")
            if depth < 0:
                break
            if word.text == "," and not depth:
                parts.append([])
            else:
                parts[-1].append(word)
        return [Phrase(part) for part in parts if part]

    @property
    def text(self) -> str:
        return "".join(" " * word.is_spaced + word.text for word in self.words).strip()

    @property
    def lines(self) -> tuple[int, int]:
        last = self.words[-1]
        return self.words[0].line, last.line + last.text.count("\n")

    @property
    def type(self) -> str:
        return short(Phrase(self.words[: self.find(*_AFTER_TYPE)]).text)

    @property
    def is_column(self) -> bool:
        return self.at() not in _NOT_COLUMNS

    @property
    def is_required(self) -> bool:
        """Whether a row has to give this column a value."""
        text = self.text.upper()
        filled = ("DEFAULT", "GENERATED", "SERIAL", "AUTO_INCREMENT", "IDENTITY")
        return "NOT NULL" in text and not any(word in text for word in filled)


def statements(text: str, budget: Budget) -> Iterator[Phrase]:
    words: list[Word] = []
    line, is_spaced = 1, True
    for kind, token in tokenize(text):
        budget.check()
        if token == ";":
            yield from [Phrase(words)] if words else []
            words = []
        elif token.isspace() or kind in Comment:
            is_spaced = True
        else:
            # The lexer joins keywords such as `NOT NULL`.
            is_keyword = kind in Keyword or kind in Name.Builtin
            first, *others = token.split() if is_keyword else [token]
            words += [Word(first, line, is_spaced), *(Word(each, line, True) for each in others)]
            is_spaced = False
        line += token.count("\n")
    yield from [Phrase(words)] if words else []


def effects(phrase: Phrase, path: str) -> list[Edit]:
    """The edits that running a statement makes."""
    verb, rest = phrase.at(), phrase.after(1, _MODIFIERS)
    what, (name, tail) = rest.at().lower(), rest.after(1).name()
    plain = Edit("statement", "added", path, what="statement", new=short(phrase.text))
    plain = replace(plain, new_lines=(phrase.lines,))
    edit = replace(plain, kind="schema", name=name, what=what, new="")
    if rest.at() not in _OBJECTS or not name or name.upper() == "ON":
        return [plain]
    if verb == "CREATE":
        owner = tail.after(tail.find("ON") + 1).name()[0] if what in ("index", "trigger") else ""
        return [replace(edit, owner=owner)]
    if verb == "DROP":
        names = [part.name()[0] for part in rest.after(1).split()]
        edit = replace(edit, action="removed", breaking=what in ("table", "view"))
        return [replace(edit, name=each) for each in names]
    if verb != "ALTER" or not tail.words:
        return [plain]
    if (tail.at(), tail.at(1)) == ("RENAME", "TO"):
        edit = replace(edit, action="renamed", name=tail.after(2).name()[0], old=name)
        return [replace(edit, breaking=what in ("table", "view"))]
    if what == "type" and (tail.at(), tail.at(1)) == ("ADD", "VALUE"):
        return [replace(plain, kind="entry", name=name, what="value", new=tail.after(2).name()[0])]
    if what != "table" or not tail.split():
        return [plain]
    edits = [_clause(part, replace(plain, owner=name)) for part in tail.split()]
    return [replace(edits[0], new_lines=((phrase.lines[0], edits[0].new_lines[0][1]),)), *edits[1:]]


def _clause(clause: Phrase, plain: Edit) -> Edit:
    """One of the actions of an `ALTER TABLE`."""
    plain = replace(plain, new=short(clause.text), new_lines=(clause.lines,))
    verb, target = clause.at(), clause.after(1)
    what = target.at().lower() if target.at() in ("CONSTRAINT", "INDEX") else "column"
    is_marked = target.at() in ("COLUMN", "CONSTRAINT", "INDEX")
    name, tail = target.after(is_marked).name()
    if not (is_marked or target.is_column) or not name[:1].isidentifier():
        return plain

    def edit(action: Action, new: str = "", *, breaking: bool = False) -> Edit:
        told = replace(plain, kind="schema", action=action, name=name, what=what, new=new)
        return replace(told, breaking=breaking and what == "column")

    if verb == "ADD":
        return edit("added", tail.type * (what == "column"), breaking=tail.is_required)
    if verb == "DROP":
        return edit("removed", breaking=True)
    if verb == "RENAME" and tail.at() == "TO":
        return replace(edit("renamed", breaking=True), name=tail.after(1).name()[0], old=name)
    if verb == "CHANGE" and tail.name()[0] != name:
        return replace(edit("renamed", breaking=True), name=tail.name()[0], old=name)
    if verb == "ALTER" and "TYPE" in (tail.at(), tail.at(2)):
        return edit("changed", tail.after(tail.find("TYPE") + 1).type)
    return replace(plain, breaking=verb == "ALTER" and tail.text.upper() == "SET NOT NULL")
