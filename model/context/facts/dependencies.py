"""Facts about dependencies: which came, which went, and which changed version."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename

from patchexplainer.model.context.facts.manifests import Entry, Reader, actions, reader_for
from patchexplainer.model.context.syntax.trees import marked, side
from patchexplainer.model.records import Fact, FileChange, Role

_NAME = re.compile(r"[\w@][\w@/.-]*")


def distinct(facts: Sequence[Fact]) -> list[Fact]:
    """Each change once, in the first file that makes it."""
    first: dict[tuple[str, str, str], Fact] = {}
    for fact in facts:
        first.setdefault((fact.name, fact.old, fact.new), fact)
    return list(first.values())


def dependency_facts(files: Sequence[tuple[FileChange, Role]]) -> list[Fact]:
    """Each file's changes. A manifest's word on a package replaces its lock file's."""
    facts = [
        (fact, role)
        for file, role in files
        if role != "vendored" and (reader := reader_for(file.path))
        for fact in _compare(file, reader)
    ]
    if not facts:
        return []
    settings = [file for file, role in files if role == "config" or reader_for(file.path)]
    removed, added = (_names(settings, mark) for mark in "-+")
    declared = {fact.name for fact, role in facts if role != "lock"}
    sure = []
    for fact, role in facts:
        # A name on the other side of the diff may have moved to a place that is not read.
        name = normal_name(fact.name)
        moved = (not fact.old and name in removed) or (not fact.new and name in added)
        if not moved and (role != "lock" or fact.name not in declared):
            sure.append(fact)
    return sure


def normal_name(name: str) -> str:
    return name.lower().replace("_", "-").replace(".", "-")


def _names(files: Sequence[FileChange], mark: str) -> set[str]:
    # Lock files repeat a name wherever it is required, and `# via` comments do too.
    manifests = (
        file
        for file in files
        if "lock" not in basename(file.path) and not file.path.endswith(".sum")
    )
    lines = (line for file in manifests for line in marked(file, mark).split("\n"))
    return names_in("\n".join(line.partition("#")[0] for line in lines))


def names_in(text: str) -> set[str]:
    return set(_NAME.findall(normal_name(text)))


def _compare(file: FileChange, reader: Reader) -> Iterator[Fact]:
    if file.status in ("deleted", "copied"):
        return
    try:
        before, after = _entries(file, reader, "-"), _entries(file, reader, "+")
    except (ValueError, RecursionError):
        return  # a manifest that does not parse proves nothing
    what = "action" if reader is actions else "dependency"
    for name in {**after, **before}:
        olds, news = before.get(name, []), after.get(name, [])
        gone = {entry.version for entry in olds} - {entry.version for entry in news}
        come = {entry.version for entry in news} - {entry.version for entry in olds}
        direct = any(entry.direct for entry in (*olds, *news))
        if olds and news:
            same_commit = olds[0].pin and len({entry.pin for entry in (*olds, *news)}) == 1
            certain = len(gone) == len(come) == 1 and not same_commit
        else:
            certain = len(gone | come) == 1 and any(entry.listed for entry in (*olds, *news))
            certain = certain and (direct or file.status != "added")
        if certain:
            old, new = "".join(gone), "".join(come)
            group = (news or olds)[0].group
            yield Fact("dependency", file.path, name, what, group, old=old, new=new, public=direct)


def _entries(file: FileChange, reader: Reader, mark: str) -> dict[str, list[Entry]]:
    text = file.before if mark == "-" else file.after
    # A workflow may use one action at several versions, so its changed lines say more.
    if reader is actions:
        texts, text = [marked(file, mark)], None
    else:
        texts = (
            ["\n".join(side(hunk, mark)) + "\n" for hunk in file.hunks] if text is None else [text]
        )
    entries = defaultdict(list)
    for part in texts:
        for entry in reader(part, text is not None):
            entries[entry.name].append(entry)
    return entries
