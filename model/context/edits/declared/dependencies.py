"""Dependencies, with the lines of their manifests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from patchexplainer.model.context.edits.lines import EVERY_LINE, numbered, spans
from patchexplainer.model.context.facts.dependencies import names_in, normal_name
from patchexplainer.model.context.facts.manifests import ANY_VERSION
from patchexplainer.model.records import Action, Edit, Fact, FileChange, Span


def dependency_edits(file: FileChange, facts: Sequence[Fact]) -> Iterator[Edit]:
    if not facts:
        return
    removed, added = _lines_by_word(file, "-"), _lines_by_word(file, "+")
    for fact in facts:
        action: Action = "changed" if fact.old and fact.new else "added" if fact.new else "removed"
        old, new = ("" if version == ANY_VERSION else version for version in (fact.old, fact.new))
        yield Edit(
            "dependency",
            action,
            file.path,
            name=fact.name,
            what=fact.what,
            old=fact.old if action == "changed" else old,
            new=fact.new if action == "changed" else new,
            public=fact.public,
            old_lines=_lines(removed, fact.name, old),
            new_lines=_lines(added, fact.name, new),
        )


def lock_upkeep(file: FileChange) -> Edit:
    """Hashes, addresses and indirect packages follow from the dependencies that were told."""
    return Edit(
        "upkeep", "changed", file.path, what="lock file", old_lines=EVERY_LINE, new_lines=EVERY_LINE
    )


def _lines_by_word(file: FileChange, mark: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for number, text, _ in numbered(file, mark):
        # An `@` also joins a name to its version.
        for word in names_in(text) | names_in(text.replace("@", " ")):
            found[word].append(number)
    return found


def _lines(lines: dict[str, list[int]], name: str, version: str) -> tuple[Span, ...]:
    """Those that name it. Failing that, its version has a line to itself."""
    by_version = (lines.get(word, []) for word in sorted(names_in(version)))
    return spans(lines.get(normal_name(name)) or next(by_version, [])[:1])
