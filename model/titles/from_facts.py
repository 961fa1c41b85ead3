"""Titles that are true by construction, though they may miss the point of a change."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, starmap

from patchexplainer.model.context.secrets.quoting import has_hidden_value, without_possible_keys
from patchexplainer.model.description.interfaces import outermost
from patchexplainer.model.records import Context, Fact, FileContext
from patchexplainer.model.titles.from_edits import edit_titles

_ROOM = 70
_MINOR = ("field", "variable", "constant", "macro", "constructor", "test")
_REOPENED = ("module", "namespace")  # a new file declares them again
_ANONYMOUS = ("index", "mod", "lib", "main", "__init__")


@dataclass(frozen=True, slots=True)
class Composed:
    text: str  # names are in backticks
    whole: bool = False  # it covers everything that the change does


def fact_titles(context: Context) -> list[Composed]:
    """Most telling first. There is always at least one."""
    context = without_possible_keys(context)
    files = _leading(context.files)
    if cosmetic := list(_cosmetic(context, files)):
        return cosmetic
    paths = {file.path for file in files}
    facts = [fact for fact in context.facts if fact.path in paths]
    found = [
        *_dependencies(context),
        *_files(files),
        *_definitions(facts, files),
        *_tests(facts, files),
        *starmap(Composed, edit_titles(files, facts)),
    ]
    fitting = [
        each for each in found if len(each.text) <= _ROOM + 10 and not has_hidden_value(each.text)
    ]
    return [*fitting, Composed(_touched(files, facts))]


def part_summaries(context: Context, most: int) -> list[str]:
    """A line on each of the main folders of a large change."""

    def folder(file: FileContext) -> str:
        return posixpath.dirname(file.path)

    order = {name: place for place, name in enumerate(dict.fromkeys(map(folder, context.files)))}
    parts = groupby(sorted(context.files, key=lambda file: order[folder(file)]), folder)
    facts = tuple(fact for fact in context.facts if fact.path)
    return [
        fact_titles(Context(tuple(files), facts))[0].text
        for _, (_, files) in zip(range(most), parts, strict=False)
    ]


def _leading(files: Sequence[FileContext]) -> list[FileContext]:
    """The source files, or else all but the changelog."""
    return (
        [file for file in files if file.role == "source"]
        or [file for file in files if file.role not in ("changelog", "lock")]
        or list(files)
    )


def _cosmetic(context: Context, files: Sequence[FileContext]) -> Iterator[Composed]:
    kinds = {fact.kind for fact in context.facts}
    if "whitespace_only" in kinds:
        yield Composed(f"Adjust whitespace in {_where(files)}", whole=True)
    elif "comments_only" in kinds:
        added, removed = any(f.added for f in files), any(f.removed for f in files)
        verb = "Update" if added and removed else "Add" if added else "Remove"
        yield Composed(f"{verb} comments in {_where(files)}")


def _dependencies(context: Context) -> Iterator[Composed]:
    paths = {file.path for file in context.files}
    every = [fact for fact in context.facts if fact.kind == "dependency" and fact.path in paths]
    facts = [fact for fact in every if fact.public] or every
    if not facts:
        return
    listing = {fact.path for fact in every}
    lines = sum(
        max(f.added, f.removed) for f in context.files if f.role not in ("lock", "changelog")
    )
    others = [
        f for f in context.files if f.path not in listing and f.role not in ("lock", "changelog")
    ]
    whole = not others and lines <= len(every) + 1
    names = list(dict.fromkeys(fact.name for fact in facts))
    moves = {(fact.old, fact.new) for fact in facts}
    if all(not old for old, _ in moves) or all(not new for _, new in moves):
        verb = "Add" if facts[0].new else "Remove"
        noun = "dependency" if len(names) == 1 else "dependencies"
        if facts[0].what == "dependency":
            yield Composed(f"{verb} the {_listed(names)} {noun}", whole and len(names) <= 2)
    elif len(names) == 1 and len({new for _, new in moves}) == 1 and len(facts[0].new) < 20:
        yield Composed(f"Update `{names[0]}` to {facts[0].new.lstrip('^~=')}", whole)
    elif all(old and new for old, new in moves) and len(names) <= 2:
        yield Composed(f"Update {_listed(names)}", whole)
    else:
        actions = all(fact.what == "action" for fact in facts)
        yield Composed("Update workflow actions" if actions else "Update dependencies", whole)


def _files(files: Sequence[FileContext]) -> Iterator[Composed]:
    statuses = {file.status for file in files}
    first = files[0]
    if statuses == {"renamed"} and first.old_path:
        whole = sum(file.added + file.removed for file in files) <= 2 * len(files)
        old_folder, old_name = posixpath.split(first.old_path)
        folders = {posixpath.dirname(file.path) for file in files}
        if len(files) == 1 and folders == {old_folder}:
            yield Composed(f"Rename `{old_name}` to `{posixpath.basename(first.path)}`", whole)
        elif len(folders) == 1 and not any(
            posixpath.dirname(f.old_path or "") in folders for f in files
        ):
            what = f"`{old_name}`" if len(files) == 1 else f"{len(files)} files"
            folder = folders.pop()
            yield Composed(f"Move {what} to {f'`{folder}`' if folder else 'the top level'}", whole)
    elif statuses in ({"added"}, {"deleted"}):
        verb = "Add" if first.status == "added" else "Remove"
        yield Composed(f"{verb} {_listed([_name(file) for file in files])}")


def _definitions(facts: Sequence[Fact], files: Sequence[FileContext]) -> Iterator[Composed]:
    if files[0].role != "source":
        return
    renamed = [fact for fact in facts if fact.kind == "renamed"]
    if len({(fact.old, fact.name) for fact in renamed}) == 1:
        yield Composed(f"Rename `{renamed[0].old}` to `{renamed[0].name}`")
    for kind, verb, joint in (("added", "Add", "to"), ("removed", "Remove", "from")):
        same = [fact for fact in outermost(facts, kind) if fact.what not in _REOPENED]
        major = [fact for fact in same if fact.what not in _MINOR]
        if chosen := [f for f in major if f.public] or [f for f in same if f.public] or major:
            names = list(dict.fromkeys(fact.name for fact in chosen))
            owners = {fact.owner for fact in chosen}
            owner = owners.pop() if len(owners) == 1 else ""
            what = f" {chosen[0].what}" if len(names) == 1 and not owner else ""
            yield Composed(f"{verb} {_listed(names)}{what}{owner and f' {joint} `{owner}`'}")
    moved = [fact for fact in facts if fact.kind == "moved"]
    if moved and len(targets := {fact.new or posixpath.basename(fact.path) for fact in moved}) == 1:
        yield Composed(f"Move {_listed([fact.name for fact in moved])} to `{targets.pop()}`")


def _tests(facts: Sequence[Fact], files: Sequence[FileContext]) -> Iterator[Composed]:
    added = [fact for fact in facts if fact.kind == "test_added"]
    removed = [fact for fact in facts if fact.kind == "test_removed"]
    if files[0].role != "test" or bool(added) == bool(removed):
        return
    verb, joint, tests = ("Add", "to", added) if added else ("Remove", "from", removed)
    if len(tests) == 1:
        yield Composed(f"{verb} test `{tests[0].name}`")
    paths = {fact.path for fact in tests}
    count = "a test" if len(tests) == 1 else "tests"
    yield Composed(f"{verb} {count} {joint} {_where([f for f in files if f.path in paths])}")


def _touched(files: Sequence[FileContext], facts: Sequence[Fact]) -> str:
    """Only where the change is."""
    edited = [file for file in files if file.status not in ("added", "deleted")]
    if not edited and len({file.status for file in files}) == 1:
        return f"{'Add' if files[0].status == 'added' else 'Remove'} {_where(files)}"
    come_or_go = {fact.name for fact in facts if fact.kind not in ("signature", "moved")}
    names = list(
        dict.fromkeys(
            name
            for file in files
            for hunk in file.hunks
            for line, name in zip(hunk.lines, hunk.within, strict=False)
            if name and line[:1] != " "
        )
    )
    if 0 < len(names) <= 2 and come_or_go.isdisjoint(n.rpartition(".")[2] for n in names):
        text = f"Update {_listed(names)}"
        if len(names) == 1 and "." not in names[0] and len(files) == 1:
            text += f" in {_where(files)}"
        if len(text) <= _ROOM:
            return text
    return f"Update {_where(edited if 0 < len(edited) < len(files) <= 2 else files)}"


def _where(files: Sequence[FileContext]) -> str:
    names = list(dict.fromkeys(map(_name, files)))
    folder = posixpath.commonpath([posixpath.dirname(file.path.lstrip("/")) for file in files])
    if len(files) > 2 and folder:
        return f"files in `{'/'.join(folder.split('/')[-2:])[:_ROOM]}`"
    return _listed(names, "file")


def _name(file: FileContext) -> str:
    folder, name = posixpath.split(file.path)
    if folder and name.partition(".")[0] in _ANONYMOUS:
        name = f"{posixpath.basename(folder)}/{name}"
    return re.sub(r"`", "'", name)[:_ROOM]


def _listed(names: Sequence[str], noun: str = "") -> str:
    names = list(dict.fromkeys(names))
    text = " and ".join(f"`{name}`" for name in names)
    if len(names) == 1 or (len(names) == 2 and len(text) <= _ROOM - 15):
        return text
    rest = len(names) - 1
    others = f"other {noun}{'s' * (rest > 1)}" if noun else "more"
    return f"`{names[0]}` and {rest} {others}"
