"""The rules that read edits to what a change declares: definitions, headers and dependencies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from patchexplainer.model.context.edits.declared.breaking import Callers
from patchexplainer.model.context.edits.declared.definitions import definition_edits, move_edits
from patchexplainer.model.context.edits.declared.dependencies import dependency_edits, lock_upkeep
from patchexplainer.model.context.edits.declared.deprecations import deprecation_edits
from patchexplainer.model.context.edits.declared.headers import changed_header, header_edits
from patchexplainer.model.context.edits.declared.implementations import implementation_edits
from patchexplainer.model.context.facts.definitions import Matched
from patchexplainer.model.context.facts.dependencies import distinct
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.records import Edit, Fact


class Declarations:
    """What was found across the files of a change, sorted by file."""

    def __init__(
        self, files: Sequence[Analysed], matched: Matched, dependencies: Sequence[Fact]
    ) -> None:
        self._callers = Callers(files)
        self._differences = {each.comparison.scope.parsed.new.path: each for each in matched.files}
        renamed = {
            file.change.old_path: file.change.path
            for file in files
            if file.change.status == "renamed"
        }
        self.renames = {(old.name, new.name) for each in matched.files for old, new in each.renamed}
        self._moves = defaultdict(list)
        for old, new in matched.moves:
            for path in {renamed.get(old.version.path, old.version.path), new.version.path}:
                self._moves[path].append((old, new))
        locks = {file.change.path for file in files if file.role == "lock"}
        # Beside a manifest's change, the rest of a lock file's is only its consequence.
        declared = [fact for fact in dependencies if fact.path not in locks]
        self._dependencies = defaultdict(list)
        for fact in declared or distinct(dependencies):
            self._dependencies[fact.path].append(fact)

    def packages(self, file: Analysed) -> Iterator[Edit]:
        yield from dependency_edits(file.change, self._dependencies[file.change.path])
        if file.role == "lock" and file.change.status == "modified":
            yield lock_upkeep(file.change)

    def definitions(self, file: Analysed) -> Iterator[Edit]:
        if (differences := self._differences.get(file.change.path)) is None:
            return
        yield from move_edits(self._moves[file.change.path], file.change.path)
        yield from implementation_edits(differences)
        yield from definition_edits(differences, self._callers)
        for old, new in differences.renamed:
            yield from changed_header(old, new, self._callers)
        yield from header_edits(differences.comparison, self._callers)
        if file.change.status != "added":
            yield from deprecation_edits(differences.comparison.scope)
