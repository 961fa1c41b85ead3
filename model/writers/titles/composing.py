"""Titles composed from the main edits. They are true, though they may miss the point."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from patchexplainer.model.context.edits.companions import showcase, without_companions
from patchexplainer.model.context.secrets.quoting import has_hidden_value
from patchexplainer.model.records import Context, Edit
from patchexplainer.model.writers.titles.naming import files, owners
from patchexplainer.model.writers.titles.phrases import phrases

_ROOM = 72
_GROUPS = 2  # of like edits, that each get a title
_SLIGHT = 0.2  # an edit with less of the heaviest one's weight is not named beside it
_REWRITE = 40  # unread lines, beside which a far smaller edit is not the whole change


@dataclass(frozen=True, slots=True)
class Composed:
    text: str
    edits: tuple[Edit, ...] = ()  # those that it tells of; none if it only says where they are


def composed_titles(context: Context) -> list[Composed]:
    """The most telling first. The last only says where the change is."""
    found = (Composed(_text(group, context), group) for group in _groups(context))
    return [*(each for each in found if each.text), Composed(_whereabouts(context))]


def _groups(context: Context) -> Iterator[tuple[Edit, ...]]:
    """The heaviest groups of edits that one verb and one noun can tell."""
    edits, leading = context.edits, [file.role for file in context.files[:1]]
    incidental = ("upkeep", "comment") if leading == ["test"] else ("upkeep", "comment", "test")
    groups: dict[tuple[str, ...], list[Edit]] = defaultdict(list)
    for edit in without_companions(edits):
        groups[edit.kind, edit.action, edit.what].append(edit)
    heaviest = sorted(groups.values(), key=_weight, reverse=True)
    substance = [group for group in heaviest if group[0].kind not in incidental]
    # "Reformat" or "Add tests" would say that nothing else happens.
    if sum(map(_weight, substance)) > 0.1 * sum(map(_weight, heaviest)):
        heaviest = substance
    for group in heaviest[:_GROUPS]:
        if _weight(group) >= _weight(heaviest[0]) / 3:
            yield tuple(edit for edit in group if edit.weight >= _SLIGHT * group[0].weight)


def _text(group: Sequence[Edit], context: Context) -> str:
    """With what keeps it from reading as more than it is."""
    texts = list(phrases(group))
    if noun := _showcase(group):
        named = (text if noun in text.lower() else f"{text} ({noun}s)" for text in texts)
        return _first_that_fits(named)
    if group[0].breaking and (rewritten := _rewritten_beside(group, context)):
        return _first_that_fits(f"{text} and update {files(rewritten)}" for text in texts)
    return _first_that_fits(texts)


def _showcase(group: Sequence[Edit]) -> str:
    nouns = {showcase(edit.path) for edit in group}
    return nouns.pop() if len(nouns) == 1 else ""


def _rewritten_beside(group: Sequence[Edit], context: Context) -> list[str]:
    """The source files with unread lines, if those are many more than the group's."""
    sources = {file.path for file in context.files if file.role == "source"}
    sources -= {edit.path for edit in group}
    unread = [edit for edit in context.edits if edit.kind == "other" and edit.path in sources]
    least = max(_REWRITE, 5 * sum(edit.size for edit in group))
    return [edit.path for edit in unread] if sum(edit.size for edit in unread) >= least else []


def _weight(group: Sequence[Edit]) -> float:
    """Many slight edits outweigh one heavy edit only by being very many.

    What users can reach counts double: an option says more than the line that reads it.
    """
    return (group[0].weight + sum(edit.weight for edit in group)) * (1 + group[0].public)


def _first_that_fits(texts: Iterable[str]) -> str:
    for text in texts:
        is_whole = "``" not in text and text.count("`") % 2 == 0  # an edit may lack a name
        if is_whole and len(text.replace("`", "")) <= _ROOM and not has_hidden_value(text):
            return text
    return ""


def _whereabouts(context: Context) -> str:
    leading = [file for file in context.files if file.role == context.files[0].role]
    paths = dict.fromkeys(file.path for file in leading)
    statuses = {file.status for file in leading}
    verb = "Add" if statuses == {"added"} else "Remove" if statuses == {"deleted"} else "Update"
    edits = [edit for edit in context.edits if edit.path in paths and edit.kind != "upkeep"]
    where = files(paths) if paths else "files"
    named = list(owners(edits)) if verb == "Update" and edits else []
    names = [*(f"{name} in {where}" for name in named if len(paths) == 1), *named, where]
    return _first_that_fits(f"{verb} {name}" for name in names) or f"{verb} files"
