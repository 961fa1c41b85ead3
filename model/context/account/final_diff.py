"""The final diff, indexed for holding the author's words and commits against it."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from patchexplainer.model.context.account.survival import NAME
from patchexplainer.model.records import Context, FileContext
from patchexplainer.model.text.safe import split_code
from patchexplainer.model.text.vocabulary import ADDS, REMOVES, content, opening_verb
from patchexplainer.model.text.words import stems

_LONGEST = 300_000  # characters of each kind of line
_AFTER_THE_OBJECT = frozenset("to in into from for on when if of with and as at after".split())


def marked_lines(file: FileContext, mark: str) -> list[str]:
    return [line[1:] for hunk in file.hunks for line in hunk.lines if line[:1] == mark]


def code_names(text: str) -> list[str]:
    """The names that a text quotes as code or spells as code, and its versions."""
    return [
        name
        for piece, is_code in split_code(text)
        for name in NAME.findall(piece)
        if is_code or "_" in name or "." in name or _is_camel_case(name)
    ]


def _is_camel_case(name: str) -> bool:
    return any(a.islower() and b.isupper() for a, b in zip(name, name[1:], strict=False))


class FinalDiff:
    """Each part is worked out when it is first needed. A lone commit needs hardly any."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.paths = tuple(file.path for file in context.files)
        self.files = {file.old_path: file for file in context.files if file.old_path}
        self.files |= {file.path: file for file in context.files}

    @cached_property
    def product(self) -> list[FileContext]:
        """The files that tests, docs and CI only accompany. None where those are the change."""
        files = self.context.files
        found = [f for f in files if f.role in ("source", "config") and not f.path.startswith(".")]
        # A chart's or package's version is raised for a change to its tests or docs, too.
        is_slight = all(file.role == "config" for file in found) and _lines(found) <= 2
        return [] if is_slight and _lines(files) > 10 else found

    @cached_property
    def main(self) -> dict[str, int]:
        """The changed lines of the product's files, or else of all that people wrote, by path."""
        files = self.context.files
        written = [file for file in files if file.role in ("source", "config", "test", "docs")]
        return {file.path: max(_lines([file]), 1) for file in self.product or written or files}

    @cached_property
    def main_lines(self) -> int:
        return max(sum(self.main.values()), 1)

    @cached_property
    def added(self) -> Counter[str]:
        return self._names("+")

    @cached_property
    def removed(self) -> Counter[str]:
        return self._names("-")

    @cached_property
    def places(self) -> Counter[str]:
        """The names in paths and of enclosing definitions."""
        headings = (hunk.heading for file in self.context.files for hunk in file.hunks)
        scopes = (scope for file in self.context.files for scope in file.scopes)
        return _count((*self.files, *scopes, *headings))

    @cached_property
    def names(self) -> set[str]:
        """Every name in the diff or near it, in lower case."""
        related = _count(line.text for file in self.context.files for line in file.related)
        counts = (self.added, self.removed, self.places, self._names(" "), related)
        return {name.lower() for count in counts for name in count}

    @cached_property
    def place_stems(self) -> set[str]:
        return set(stems(" ".join(self.places)))

    @cached_property
    def changed_stems(self) -> set[str]:
        return set(stems(" ".join({*self.added, *self.removed})))

    @cached_property
    def new_stems(self) -> set[str]:
        """Of the names that only one side of the diff has."""
        return set(stems(" ".join(self.added.keys() ^ self.removed.keys())))

    def support(self, text: str) -> float:
        """About the share of a text's telling words that the changed lines and places have."""
        about = content(text)
        shown = sum(each in self.changed_stems or each in self.place_stems for each in about)
        return shown / (len(about) + 1)

    def lacks_a_name(self, text: str) -> bool:
        return any(name.lower() not in self.names for name in code_names(text))

    def is_reversed(self, text: str) -> bool:
        """Whether a text adds what the diff only removes, or the other way round."""
        verb = opening_verb(text)
        if verb not in ADDS and verb not in REMOVES:
            return False
        said, other = (self.added, self.removed) if verb in ADDS else (self.removed, self.added)
        words = text.split()[1:]
        end = next((at for at, word in enumerate(words) if word in _AFTER_THE_OBJECT), None)
        names = code_names(" ".join(words[:end]))
        return bool(other and not said) or any(other[name] and not said[name] for name in names)

    def _names(self, mark: str) -> Counter[str]:
        return _count(line for file in self.context.files for line in marked_lines(file, mark))


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(NAME.findall("\n".join(texts)[:_LONGEST]))


def _lines(files: Iterable[FileContext]) -> int:
    return sum(file.added + file.removed for file in files)
