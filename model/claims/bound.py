"""Rule: a value that a sentence gives to a key or a package is the one that its edit sets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from patchexplainer.model.claims.edits import squashed
from patchexplainer.model.claims.evidence import Bag, Evidence
from patchexplainer.model.claims.numbers import NUMBER, holds
from patchexplainer.model.claims.reading import actions
from patchexplainer.model.records import Edit

_VALUE = r"`?(?P<value>v?\d+(?:[.,]\d+)*|(?i:true|false)\b|(?<=`)[\"'][^`\s]*[\"'](?=`))`?"
_KEY = r"(?<![\w`./@-])`?(?P<key>[\w@][\w./@-]*)`?"
_NOUN = r"(?: (?:version|dependency|constant|value|option|parameter|setting|variable|default))?"
_FROM = r"(?: from `?[\w.]+`?)?"
_TOLD = re.compile(
    rf"{_KEY}{_NOUN}(?: \(default:?|,? (?:which )?(?:now )?defaults? to| (?:is|are) now"
    rf"| (?:is|are) (?:now |also )?(?:set|raised|lowered|bumped|up[dg]\w+ed){_FROM} to) {_VALUE}"
)
_DONE = re.compile(rf"{_KEY}{_NOUN}{_FROM} to {_VALUE}")
_LITERAL = re.compile(r"[\"']?[v^~=]*\d[\w.+-]*[\"']?|(?i:true|false)|\"[^\"{$]*\"|'[^'{$]*'")


@dataclass(frozen=True, slots=True)
class Misstated:
    value: str  # as the sentence gives it
    edit: Edit


def wrong_bound_value(sentence: str, evidence: Evidence) -> str:
    if not (wrong := next(misstated(sentence, evidence), None)):
        return ""
    return f"gives {wrong.edit.name} the value {wrong.value}, but the change has {wrong.edit.new}"


def misstated(sentence: str, evidence: Evidence) -> Iterator[Misstated]:
    setting = (a.clause for a in actions(sentence) if a.verb in ("change", "raise", "lower"))
    for match in (*_TOLD.finditer(sentence), *(m for c in setting for m in _DONE.finditer(c))):
        edits = [e for e in evidence.edits.named(match["key"]) if e.action in ("added", "changed")]
        if not edits or not all(_LITERAL.fullmatch(edit.new) for edit in edits):
            continue
        # Other lines may set the key too, such as those of a file that no parser reads.
        key = squashed(match["key"]).rpartition(".")[2]
        lines = [line for line in evidence.new_lines if key in squashed(line)]
        text = "\n".join((*lines, *(edit.new for edit in edits)))
        if not states(text, match["value"], match.string[match.end() :]):
            yield Misstated(match["value"], edits[0])


def states(text: str, value: str, rest: str) -> bool:
    """Whether some code has the value. `rest` is what follows it in the sentence, like a unit."""
    if number := NUMBER.fullmatch(value.removeprefix("v")):
        return holds(Bag.of([text]), number[1].replace(",", ""), rest)
    return value.strip("\"'").lower() in text.lower()
