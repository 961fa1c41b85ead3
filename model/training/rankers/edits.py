"""Labels a merged change's edits: the main one is the one that its title and body talk about."""

from collections import Counter
from posixpath import basename

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.edits.lines import numbered
from patchexplainer.model.context.edits.weighing import edit_features, edit_stems, role_of
from patchexplainer.model.data.example import Example
from patchexplainer.model.records import Context, Edit, Role
from patchexplainer.model.text import sentences
from patchexplainer.model.text.words import stems
from patchexplainer.model.training.rankers.fitting import Choice

_MOST_EDITS = 80  # past this, some edit matches the title by chance
_BODY_LENGTH, _BODY_WORTH = 300, 0.3
_LINE_WORTH = 0.5  # of a word that only stands somewhere in the edit's lines
_NEAR_BEST = 0.8
_LEAST_SCORE = 0.5
_ROLE_WORDS: dict[Role, str] = {
    "docs": "doc docs documentation readme typo example",
    "test": "test spec",
    "changelog": "changelog",
}


def choices(example: Example) -> Choice:
    """Empty where the title points at no edit, or at all alike."""
    context = example.context
    if not 2 <= len(context.edits) <= _MOST_EDITS:
        return []
    said = dict.fromkeys(sentences.stems(example.body[:_BODY_LENGTH]), _BODY_WORTH)
    said |= dict.fromkeys(sentences.stems(split_title(example.title)[1]), 1.0)
    words = _words(context, _roles_meant(example))
    holders = Counter(each for own in words for each in own)
    # A word that many edits have says little about which is meant.
    scores = [sum(said[s] * own[s] / holders[s] ** 0.5 for s in said if s in own) for own in words]
    labels = [score >= _NEAR_BEST * max(scores) for score in scores]
    if max(scores) < _LEAST_SCORE or all(labels):
        return []
    return list(zip(edit_features(context), labels, strict=True))


def _roles_meant(example: Example) -> set[Role]:
    """A test or a note that spells out the title only tells of the main change, and is not it."""
    said = set(stems(example.title))
    named = {role for role, words in _ROLE_WORDS.items() if said.intersection(stems(words))}
    return {example.context.files[0].role, "source", "config", *named}


def _words(context: Context, roles: set[Role]) -> list[dict[str, float]]:
    """For each edit, its stems and what a match on each is worth."""
    files = {file.path: file for file in context.files}
    lines = {
        (path, mark): {number: text for number, text, _ in numbered(file, mark)}
        for path, file in files.items()
        for mark in "-+"
    }

    def words(edit: Edit) -> dict[str, float]:
        # A changelog may be kept in another file, as in a Helm chart's annotations.
        is_changelog = (edit.kind, edit.what) == ("upkeep", "changelog")
        if ("changelog" if is_changelog else role_of(edit, files[edit.path])) not in roles:
            return {}
        texts = [
            lines[edit.path, mark].get(number, "")
            for mark, spans in (("-", edit.old_lines), ("+", edit.new_lines))
            for first, last in spans
            for number in range(first, min(last, first + 200) + 1)
        ]
        around = stems(" ".join([basename(edit.path), edit.owner, edit.note, *texts]))
        return dict.fromkeys(around, _LINE_WORTH) | dict.fromkeys(edit_stems(edit), 1.0)

    return list(map(words, context.edits))
