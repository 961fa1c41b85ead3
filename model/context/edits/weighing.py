"""Which edit is the main change. The weights are learned from merged history."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from posixpath import basename, splitext

from patchexplainer.model.context.account.final_diff import marked_lines
from patchexplainer.model.context.ranker import Features, RankedContext, Rankers, mean, ranker_for
from patchexplainer.model.records import Context, Edit, FileContext, Role
from patchexplainer.model.text.words import stems

_LONGEST_TEXT = 10_000  # characters of tests, documents or messages that are read for mentions


def weighed(context: Context) -> tuple[Edit, ...]:
    """The edits with weights that add up to 1, the heaviest first."""
    chances = list(map(ranker_for(context, "edits").chance, edit_features(context)))
    total = sum(chances) or 1
    edits = (
        replace(edit, weight=round(chance / total, 5))
        for edit, chance in zip(context.edits, chances, strict=True)
    )
    return tuple(sorted(edits, key=lambda edit: -edit.weight))


def with_rankers(context: Context, rankers: Rankers) -> Context:
    """The change as an adapter's rankers see it. It was built with the shipped ones."""
    if not rankers:
        return context
    parts = {each.name: getattr(context, each.name) for each in fields(Context)}
    ranked = RankedContext(**parts, rankers=rankers)
    return replace(ranked, edits=weighed(ranked)) if "edits" in rankers else ranked


def edit_features(context: Context) -> Iterator[Features]:
    """What the ranker knows of each edit."""
    change = _Change(context)
    for edit in context.edits:
        yield dict.fromkeys(_labels(edit, change), 1.0) | _measures(edit, change)


def edit_stems(edit: Edit) -> set[str]:
    """The words by which a person would speak of the edit."""
    name = edit.name or (basename(edit.path) if edit.kind == "file" else "")
    return set(stems(f"{name} {edit.old[:100]} {edit.new[:100]} {edit.condition}"))


def role_of(edit: Edit, file: FileContext) -> Role:
    """Its file's, except that some languages keep their tests in the source."""
    return "test" if edit.kind == "test" else file.role


class _Change:
    """What the features of one edit are measured against."""

    def __init__(self, context: Context) -> None:
        files, words = context.files, context.words
        self.files = {file.path: (place, file) for place, file in enumerate(files)}
        self.leading_role = files[0].role if files else ""
        self.count = len(context.edits)
        self.role_sizes, self.file_sizes = Counter[str](), Counter[str]()
        for edit in context.edits:
            self.role_sizes[role_of(edit, self.files[edit.path][1])] += edit.size
            self.file_sizes[edit.path] += edit.size
        self.alike = Counter((edit.kind, edit.action) for edit in context.edits)
        self.stem_counts = Counter(each for edit in context.edits for each in edit_stems(edit))
        self.mentions = {
            "subjects": _stems([words.title, words.branch, *(c.subject for c in words.commits)]),
            "changelog": _stems(_added(files, "changelog")),
            "test": _stems(_added(files, "test")),
            "docs": _stems(_added(files, "docs")),
        }


def _labels(edit: Edit, change: _Change) -> Iterator[str]:
    place, file = change.files[edit.path]
    kind, role = edit.kind, role_of(edit, file)
    leads = role == change.leading_role
    yield from (kind, f"{kind} {edit.action}", f"{kind} {edit.action} {edit.what}")
    yield f"{role} in a {change.leading_role} change"
    yield f"{kind} in {'a leading' if leads else 'another'} file"
    yield f"{kind} in a file that is {file.status}"
    yield f"file number {min(place, 3)}"
    yield f"suffix {splitext(edit.path)[1]}" if file.role != "source" else "source"
    flags = {"public": edit.public, "breaking": edit.breaking, "explained": edit.note}
    yield from (f"{flag} {kind}" for flag, is_set in flags.items() if is_set)
    if kind in ("setting", "entry"):
        yield f"key {edit.name.rpartition('.')[2]}"
    if file.role == "config":
        yield f"file {basename(edit.path)}"


def _measures(edit: Edit, change: _Change) -> dict[str, float]:
    file, own = change.files[edit.path][1], edit_stems(edit)
    role = role_of(edit, file)
    role_size = max(change.role_sizes[role], 1)
    side = "leading" if role == change.leading_role else "other"
    measures = {
        "size": math.log1p(edit.size),
        "edits in all": math.log(change.count),
        "edits of its kind": math.log(change.alike[edit.kind, edit.action]),
        f"share of {side} lines": edit.size / role_size,
        f"file's share of {side} lines": min(change.file_sizes[edit.path] / role_size, 1),
        "words shared with other edits": mean(change.stem_counts[each] > 1 for each in own),
    }
    owner = set(stems(edit.owner.rpartition(".")[2]))
    for source, said in change.mentions.items():
        if said and source != role:
            measures[f"has {source}"] = 1.0
            measures[f"named in {source}"] = mean(each in said for each in own)
            measures[f"words in {source}"] = math.log1p(len(own & said))
            measures[f"owner named in {source}"] = mean(each in said for each in owner)
    return measures


def _added(files: Iterable[FileContext], role: str) -> Iterator[str]:
    return (line for file in files if file.role == role for line in marked_lines(file, "+"))


def _stems(texts: Iterable[str]) -> set[str]:
    return set(stems("\n".join(texts)[:_LONGEST_TEXT]))
