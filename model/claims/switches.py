"""The settings that a change's edits leave on or off, and those of them that a phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from patchexplainer.model.claims.edits import lines_of, parts
from patchexplainer.model.claims.evidence import Evidence, without_comment
from patchexplainer.model.context.edits.companions import showcase
from patchexplainer.model.context.edits.literals import truth_of
from patchexplainer.model.records import Edit, Lines
from patchexplainer.model.text.words import spelled_words, stem, stems

_KINDS = ("setting", "value", "definition", "parameter")
_PAIR = re.compile(r"(?P<indent> *)[\"']?(?P<key>[\w.-]+)[\"']? ?[:=] ?(?P<value>.*?),?")
_NEGATIONS = frozenset(
    map(stem, "disable skip ignore no not hide off without exclude suppress omit never".split())
)
# In a name or a phrase, these do not say which feature is meant.
_NEUTRAL = frozenset(
    stems(
        "enable use default value new option setting flag feature parameter variable field"
        " property input both now also"
    )
)
_MOST_SWITCHES = 500


@dataclass(frozen=True, slots=True)
class Switch:
    name: str  # its full path
    value: str  # as the file spells it
    edit: Edit
    lines: tuple[Lines, ...]
    is_shipped: bool  # not set by a test, an example or a document

    @property
    def own_name(self) -> str:
        """The end of the path that says what is switched: `tls.enabled` of `db.tls.enabled`."""
        path = self.name.split(".")
        start = max((at for at, part in enumerate(path) if _features(part)), default=0)
        return ".".join(path[start:])

    def leaves_on(self, phrase: str) -> bool:
        """Under `noCache: true`, "the cache" is off, and "`noCache`" is on."""
        is_inverse = len(negations(self.own_name) - negations(phrase)) % 2 == 1
        return truth_of(self.value) != is_inverse


def negations(text: str) -> frozenset[str]:
    """The stems by which a name such as `skipChecks` is true when its feature is off."""
    return _NEGATIONS.intersection(map(stem, spelled_words(text)))


def named_switches(phrase: str, evidence: Evidence) -> list[Switch]:
    """Those whose own name the phrase has in full, and whose path has all else that it says."""
    about, turned = _features(phrase), negations(phrase)
    return [
        switch
        for switch, own, whole in _indexed(evidence)
        if own and own <= about <= whole and turned <= negations(switch.own_name)
    ]


def only_new_switch(evidence: Evidence) -> list[Switch]:
    """What "it" stands for, if the change offers one new thing and that has one switch."""
    offered = [edit for edit in evidence.context.edits if edit.public and edit.kind != "schema"]
    found = [switch for switch, _, _ in _indexed(evidence) if [switch.edit] == offered]
    return found if len(found) == 1 and not negations(found[0].own_name) else []


def _features(text: str) -> frozenset[str]:
    return frozenset(stems(text)) - _NEUTRAL - _NEGATIONS


@lru_cache(maxsize=4)  # each sentence of a text asks about the same change
def _indexed(evidence: Evidence) -> list[tuple[Switch, frozenset[str], frozenset[str]]]:
    found = list(islice(_switches(evidence), _MOST_SWITCHES))
    if len(found) == _MOST_SWITCHES:
        return []  # the one that is meant may be among those that were not read
    return [(each, _features(each.own_name), _features(each.name)) for each in found]


def _switches(evidence: Evidence) -> Iterator[Switch]:
    roles = {file.path: file.role for file in evidence.context.files}
    for edit in evidence.context.edits:
        if edit.action in ("added", "changed"):
            is_shipped = roles.get(edit.path) in ("source", "config") and not showcase(edit.path)
            for name, value, lines in _values(edit, evidence):
                if truth_of(value := value.strip("\"'")) is not None and not value.isdigit():
                    yield Switch(name, value, edit, lines, is_shipped)


def _values(edit: Edit, evidence: Evidence) -> Iterator[tuple[str, str, tuple[Lines, ...]]]:
    name = ".".join(filter(None, (edit.owner, edit.name)))
    if edit.kind in ("entry", "argument") and (pair := _PAIR.fullmatch(edit.new)):
        yield f"{name}.{pair['key']}", pair["value"], lines_of(edit)
    elif edit.kind == "setting" and edit.action == "added" and edit.new[:1] in ("", "{"):
        yield from _within(name, edit, evidence)
    elif edit.kind in _KINDS:
        yield name, edit.new, lines_of(edit)


def _within(
    name: str, edit: Edit, evidence: Evidence
) -> Iterator[tuple[str, str, tuple[Lines, ...]]]:
    """A new subtree is one edit, which is often too long to quote. Indentation gives its keys."""
    above: list[tuple[int, str]] = []
    for first, last in edit.new_lines:
        for number in range(first, last + 1):
            line = evidence.added_lines.get((edit.path, number), "")
            if not (pair := _PAIR.fullmatch(without_comment(line).rstrip())):
                continue
            depth = len(pair["indent"])
            above = [*(each for each in above if each[0] < depth), (depth, pair["key"])]
            if parts(above[0][1]) == parts(name)[-1:]:
                path = ".".join([name, *(key for _, key in above[1:])])
                yield path, pair["value"], (Lines(edit.path, number, number),)
