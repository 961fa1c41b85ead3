"""The two texts of a file by line, and the short forms in which an edit quotes them."""

from collections.abc import Iterable
from os.path import commonprefix

from patchexplainer.model.context.diff.roles import is_test_path
from patchexplainer.model.context.edits.lines import numbered
from patchexplainer.model.records import Action, FileChange, Span
from patchexplainer.model.text.sentences import sentences

LONGEST_QUOTE = 120
LONGEST_NOTE = 240
# Parsers differ on whether these end a line. Git's line numbers say that they do not.
_ODD_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
_NOT_SHIPPED = frozenset(
    "example examples sample samples demo demos ci .ci .github .gitlab .circleci molecule hack "
    "docs doc benchmark benchmarks bench".split()
)


class Text:
    """A file before (`-`) or after (`+`) the change. Lines count from 1."""

    def __init__(self, file: FileChange, mark: str, comment_marks: tuple[str, ...] = ("#",)):
        text = (file.before if mark == "-" else file.after) or ""
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n") + "\n"
        for character in _ODD_BREAKS:
            text = text.replace(character, " ")
        self.whole = text
        self.lines = text.split("\n")
        self.changed = frozenset(number for number, _, _ in numbered(file, mark))
        self.comment_marks = comment_marks

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def is_comment(self, number: int) -> bool:
        line = self.line(number).lstrip()
        return line.startswith(self.comment_marks) and not line.startswith("#!")

    def comment(self, numbers: Iterable[int]) -> str:
        """The words of some comment lines, without their marks."""
        marks = "".join(self.comment_marks)
        return " ".join(self.line(number).strip().lstrip(marks).strip() for number in numbers)

    def comment_above(self, number: int) -> range:
        """A deeper comment is left out, as it is an example for the key before it."""
        first, depth = number, indent(self.line(number))
        while self.is_comment(first - 1) and indent(self.line(first - 1)) <= depth:
            first -= 1
        return range(first, number)

    def with_comments(self, first: int, last: int) -> Span:
        depth = indent(self.line(first))
        while self.is_comment(last + 1) and indent(self.line(last + 1)) > depth:
            last += 1
        return self.comment_above(first).start, last

    def note(self, number: int) -> str:
        """What the comment above a line says of it. In Helm values, `# --` opens that part."""
        lines = [self.comment([each]) for each in self.comment_above(number)]
        opened = [place for place, line in enumerate(lines) if line.startswith("-- ")]
        lines = lines[opened[-1] :] if opened else lines
        if not opened and not all(each in self.changed for each in self.comment_above(number)):
            return ""  # it was written for what stood there before
        said: list[str] = []
        for line in lines:
            key, marker, rest = line.partition("-- ")  # also as `# the.key -- Text`
            line = (rest if marker and len(key.split()) <= 1 else line).strip()
            if not _is_prose(line) or (said and line[0].isupper() and len(said[-1]) < 70):
                break
            said.append(line)
        words = " ".join(said)
        return first_sentence(words.partition(") ")[2] if words.startswith("(") else words)


def _is_prose(line: str) -> bool:
    """False for rulers, annotations, links and keys that are commented out."""
    opening = line.split(" ", 1)[0]
    is_code = opening.endswith(":") or "://" in opening or " = " in line
    return (line[:1].isalnum() or line[:1] in ("`", "(", "[")) and not is_code


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def short(text: str) -> str:
    """On one line, or empty if that is too long to quote."""
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_QUOTE else ""


def first_sentence(text: str) -> str:
    sentence = next(iter(sentences(text.strip().partition("\n\n")[0])), "")
    return sentence if " " in sentence and len(sentence) <= LONGEST_NOTE else ""


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`" else text


def differing(old: str, new: str) -> tuple[str, str]:
    """Each text without the words that both start and end with.

    A few words that are only put in or taken out keep a neighbour, which shows their place.
    """
    before, after = old.split(), new.split()
    start = len(commonprefix([before, after]))
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    fewer, more = sorted(len(words) - start - end for words in (before, after))
    if not fewer and 0 < more <= 6:
        start, end = (start - 1, end) if start else (0, max(end - 1, 0))
    return " ".join(before[start : len(before) - end]), " ".join(after[start : len(after) - end])


def quoted_change(old: str, new: str) -> tuple[Action, str, str]:
    """The action and the two forms for the words that differ. Both are quoted or neither is."""
    old, new = differing(old, new)
    action = action_of(old, new)
    fits = all(short(form) == form for form in (old, new))
    return (action, old, new) if fits else (action, "", "")


def action_of(old: object, new: object) -> Action:
    return "changed" if bool(old) == bool(new) else "added" if new else "removed"


def is_shipped(path: str) -> bool:
    """Whether users can depend on the file, unlike on a test, an example or a CI job."""
    return not is_test_path(path) and _NOT_SHIPPED.isdisjoint(path.lower().split("/")[:-1])
