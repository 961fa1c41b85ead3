"""Points about dependencies, tests, whole files and the change as a whole."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, commonpath, dirname

from patchexplainer.model.description.new_files import purpose
from patchexplainer.model.description.points import (
    BEHAVIOUR,
    DEPENDENCY,
    DETAIL,
    FILLER,
    MINOR,
    REVERT,
    TESTS,
    Point,
    names,
    plural,
    quoted,
    series,
    short_path,
    shorten,
)
from patchexplainer.model.records import Context, Fact, FileContext
from patchexplainer.model.text.safe import code

_COMMIT = re.compile(r"([0-9a-f]{7})[0-9a-f]{25,}")
_RELEASE = re.compile(r"[v^~=]{0,2}(\d{1,9}(?:[.-]\d{1,14}){0,3})(?:-[0-9a-f]{12})?")


def whole_change_points(facts: Sequence[Fact]) -> Iterator[Point]:
    for fact in facts:
        if fact.kind == "revert":
            yield Point(f"Reverts {quoted(shorten(fact.name, 200))}.", REVERT)
        elif fact.kind == "whitespace_only":
            yield Point("Only whitespace changes.", BEHAVIOUR + 10)
        elif fact.kind == "comments_only":
            yield Point("Only comments change.", FILLER + 2)


def dependency_points(facts: Sequence[Fact]) -> Iterator[Point]:
    every = [fact for fact in facts if fact.kind == "dependency"]
    chosen = [fact for fact in every if fact.public] or every
    weight = DEPENDENCY + (8 if any(fact.public for fact in every) else -22)
    for verb in ("Updates", "Downgrades"):
        if changed := [fact for fact in chosen if fact.old and fact.new and _verb(fact) == verb]:
            moves = [f"{_package(f)} from {_version(f.old)} to {_version(f.new)}" for f in changed]
            paths = [short_path(fact.path) for fact in changed]
            listed = series(moves, 2 if len(moves[0]) > 70 else 3, "others")
            where = f" in {names(paths)}" if len(set(moves)) == 1 else ""
            yield Point(f"{verb} {listed}{where}.", weight)
    for verb, group in (
        ("Adds", [fact for fact in chosen if not fact.old]),
        ("Removes", [fact for fact in chosen if not fact.new]),
    ):
        if group:
            # A package that several manifests list is named once, with the first one's version.
            firsts = {fact.name: fact for fact in reversed(group)}
            group = [fact for fact in group if firsts[fact.name].new == fact.new]
            noun = plural("dependency", len(firsts))
            listed = series(
                f"{_package(f)} {_version(f.new)}" if f.new not in ("", "*") else _package(f)
                for f in group
            )
            where = names((short_path(fact.path) for fact in group), 1, "elsewhere")
            yield Point(
                f"{verb} the {noun} {listed} {'to' if verb == 'Adds' else 'from'} {where}.",
                weight + 1,
            )


def coverage_points(context: Context) -> Iterator[Point]:
    added, removed = (
        [fact for fact in context.facts if fact.kind == kind]
        for kind in ("test_added", "test_removed")
    )
    files = [file for file in context.files if file.role == "test"]
    weight = BEHAVIOUR + 5 if len(files) == len(context.files) else TESTS
    trails = len(files) < len(context.files)
    # In one sentence: tests that go while others come were often only rewritten.
    told = [
        f"{verb} {_tests(facts)}"
        for verb, facts in (("adds", added), ("removes", removed))
        if facts
    ]
    if text := ", and ".join(told):
        yield Point(f"{text[0].upper()}{text[1:]}.", weight + (24 if added else 8), trails=trails)
    edited = [short_path(file.path) for file in files if file.status == "modified"]
    if edited and not (added or removed):
        yield Point(f"Updates the tests in {names(edited, 2)}.", MINOR - 6, trails=True)


def file_points(context: Context) -> Iterator[Point]:
    """New, deleted and renamed files, unless a definition in them already stands for them."""
    defining = {fact.path for fact in context.facts if fact.name and fact.kind != "dependency"}
    defining |= {fact.old for fact in context.facts if fact.kind == "moved"}
    files = [file for file in context.files if file.role != "changelog"]
    has_source = any(file.role == "source" for file in files)
    yield from _relocations([file for file in files if file.status == "renamed"])
    for file in [file for file in files if file.status == "copied"][:1]:
        yield Point(f"Copies {_path(file.old_path or '')} to {_path(file.path)}.", DETAIL)
    for verb, status in (("Adds", "added"), ("Deletes", "deleted")):
        group = [file for file in files if file.status == status and file.path not in defining]
        if main := [file for file in group if file.role in ("source", "config", "docs")]:
            about = purpose(main[0]) if len(main) == 1 and status == "added" else "."
            is_fixture = all("test" in file.path.lower() for file in main)
            leads = main[0] is context.files[0] and (about != "." or len(files) == len(group))
            yield Point(
                f"{verb} {_files(main)}{about}",
                BEHAVIOUR + 2 if leads else MINOR - 1 if is_fixture else DETAIL - 2,
            )
        elif group and has_source and all(file.role == "test" for file in group):
            yield Point(f"{verb} {_files(group)}.", MINOR, trails=True)
        elif group:
            yield Point(f"{verb} {_files(group)}.", MINOR - 5)
    modified = [file for file in context.files if file.status == "modified"]
    for noun, content in (("binary file", "binary"), ("submodule", "submodule")):
        if group := [file for file in modified if file.content == content]:
            yield Point(f"Updates the {plural(noun, len(group))} {_files(group)}.", MINOR + 2)
    if generated := [file for file in modified if file.role == "generated"]:
        yield Point(f"Regenerates {_files(generated)}.", -1 if has_source else FILLER + 8)
    if every := [file for file in context.files if file.role != "test"] or list(context.files):
        verb = "Adds" if all(file.status == "added" for file in every) else "Changes"
        yield Point(f"{verb} {_files(every)}.", 0)  # only where there is nothing else to say


def _relocations(files: list[FileContext]) -> Iterator[Point]:
    if not files:
        return
    olds, news = [file.old_path or "" for file in files], [file.path for file in files]
    folders = [_folder(paths) for paths in (olds, news)]
    same_layout = [old.removeprefix(folders[0]) for old in olds] == [
        new.removeprefix(folders[1]) for new in news
    ]
    if same_layout and len(files) > 2 and all(folders):
        text = f"Moves {len(files)} files from {code(folders[0] + '/')} to {code(folders[1] + '/')}"
    else:
        pairs = (
            f"{code(old)} to {code(basename(new) if dirname(old) == dirname(new) else new)}"
            for old, new in zip(olds, news, strict=True)
        )
        text = f"Renames {series(pairs, 1 if len(olds[0]) > 50 else 2)}"
    yield Point(f"{text}.", BEHAVIOUR if files[0].role == "source" else DETAIL + 5)


def _files(files: list[FileContext]) -> str:
    """Without a count, as other points may have taken some of the same folder's files."""
    paths = [file.path for file in files]
    if len(paths) > 3 and (folder := _folder(paths)):
        return f"files under {code(shorten(folder, 100) + '/')}, including {_path(paths[0])}"
    return names(paths if len(paths) == 1 else map(short_path, paths), 2, "other files")


def _folder(paths: list[str]) -> str:
    return commonpath([dirname(path).lstrip("/") for path in paths])


def _tests(facts: list[Fact]) -> str:
    every = list(dict.fromkeys(fact.name for fact in facts))
    # A short phrase, such as `returns an error`, leans on the group that it stands in.
    distinct = [name for name in every if 30 * (" " in name) < len(name) <= 100]
    if distinct == every and (len(distinct) <= 2 or len("".join(distinct)) <= 110):
        return f"the {plural('test', len(distinct))} {names(distinct)}"
    where = names((short_path(fact.path) for fact in facts), 1, "other files")
    if not distinct:
        return f"{'a test' if len(facts) == 1 else 'tests'} in {where}"
    examples = distinct[: 2 if len("".join(distinct[:2])) < 80 else 1]
    return f"tests in {where}, including {names(examples)}"


def _verb(fact: Fact) -> str:
    found = [_RELEASE.fullmatch(version) for version in (fact.old, fact.new)]
    old, new = (
        [int(part) for part in re.split("[.-]", match[1])] if match else [] for match in found
    )
    return "Downgrades" if len(old) == len(new) and new < old else "Updates"


def _package(fact: Fact) -> str:
    return code(shorten(fact.name, 100))


def _version(version: str) -> str:
    return "any version" if version == "*" else code(shorten(_COMMIT.sub(r"\1", version), 60))


def _path(path: str) -> str:
    return code(short_path(path))
