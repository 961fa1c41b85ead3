"""From a Snapshot to its Context."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from patchexplainer.model.context.account.survival import traced
from patchexplainer.model.context.edits.quotable import quotable
from patchexplainer.model.context.edits.read import read_edits
from patchexplainer.model.context.edits.weighing import weighed
from patchexplainer.model.context.facts.cosmetics import cosmetic_facts
from patchexplainer.model.context.facts.definitions import (
    WORD,
    Matched,
    code_facts,
    match_definitions,
)
from patchexplainer.model.context.facts.dependencies import dependency_facts, distinct
from patchexplainer.model.context.facts.summary import by_importance, file_facts, revert_facts
from patchexplainer.model.context.needs import history_paths
from patchexplainer.model.context.secrets import redact, redaction
from patchexplainer.model.context.secrets.echoes import hidden_values, without_values
from patchexplainer.model.context.style.history import choose_history
from patchexplainer.model.context.style.stated.files import title_rules
from patchexplainer.model.context.syntax.analysis import Analysed, analyse
from patchexplainer.model.context.syntax.budget import Budget, OutOfTime
from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.context.syntax.trees import marked
from patchexplainer.model.records import Context, Fact, FileContext, History, Snapshot
from patchexplainer.model.text.body import their_words

MAX_DIFF_CHARACTERS = 5_000_000
_HEADING_LENGTH = 80  # as git cuts it
_NAMED_FILES = 3


def build_context(snapshot: Snapshot, history: History | None = None) -> Context:
    """Analyse a change. Short of its time limit, the result depends on the snapshot alone.

    A caller that has already asked `history_of` can pass its answer.
    """
    budget = Budget()
    files = list(analyse(snapshot, budget))
    too_long = _too_long(files)
    left_out = [*snapshot.left_out, *_left_out(files, too_long)]
    commits = traced(snapshot.words, snapshot.files)
    words = replace(snapshot.words, commits=commits, body=their_words(snapshot.words.body))
    dependencies = dependency_facts([(file.change, file.role) for file in files])
    facts = [*revert_facts(words), *_file_facts(files), *distinct(dependencies)]
    try:
        # What was left out may be files that are not even listed.
        matched, found = _from_trees(files, budget, all_listed=not snapshot.left_out)
        facts += found
    except OutOfTime:
        matched = Matched()
        left_out.append("which definitions come, go or move (too slow to compare)")
    roles = {file.change.path: file.role for file in files}
    shown = tuple(_file_context(file, read=file not in too_long) for file in files)
    secrets = hidden_values(snapshot.files, shown)
    without_echoes = partial(without_values, values=secrets)
    context = Context(
        files=tuple(redaction.clean_file(f, without_echoes) for f in shown) if secrets else shown,
        facts=tuple(map(redaction.clean_fact, by_importance(facts, roles))),
        words=redaction.clean_words(words, lambda text: without_echoes(redact(text))),
        history=history or history_of(snapshot),
        template=redact(snapshot.template),
        left_out=redaction.clean_all(tuple(left_out)),
        title_rules=title_rules(snapshot.lint_settings),
        lacks_files=snapshot.lacks_files,
    )
    read = [file for file in files if file not in too_long]
    edits = read_edits(read, matched, dependencies, budget)
    context = replace(context, edits=tuple(quotable(edits, snapshot.files, context)))
    return replace(context, edits=weighed(context))


def history_of(snapshot: Snapshot) -> History:
    paths = history_paths(snapshot.files, snapshot.attributes)
    return redaction.clean_history(choose_history(snapshot.past, paths))


def _file_facts(files: Sequence[Analysed]) -> Iterator[Fact]:
    for file in files:
        yield from file_facts(file.change)


def _from_trees(
    files: Sequence[Analysed], budget: Budget, *, all_listed: bool
) -> tuple[Matched, list[Fact]]:
    # A copy's diff is against its original, which stays as it was.
    comparisons = [f.comparison for f in files if f.comparison and f.change.status != "copied"]
    unparsed = [f.change for f in files if not f.comparison and language_of(f.change.path)]
    unseen = {
        mark: {word for change in unparsed for word in WORD.findall(marked(change, mark))}
        for mark in "-+"
    }
    trees = [(file.change, file.role, file.parsed if file.comparison else None) for file in files]
    with budget.step():
        matched = match_definitions(comparisons, unseen)
        return matched, [*code_facts(matched), *(cosmetic_facts(trees) if all_listed else ())]


def _too_long(files: Sequence[Analysed]) -> set[Analysed]:
    """Those whose hunks there is no room for. Every line that is kept has to be redacted."""
    room, rest = MAX_DIFF_CHARACTERS, set()
    for file in files:
        size = sum(len(line) for hunk in file.change.hunks for line in hunk.lines)
        if size <= room:
            room -= size
        else:
            rest.add(file)
    return rest


def _left_out(files: Sequence[Analysed], too_long: set[Analysed]) -> Iterator[str]:
    if slow := [file for file in files if file.timed_out and file not in too_long]:
        yield f"the structure of {_named(slow)} (too slow to analyse, so only the diff was read)"
    if too_long:
        yield f"the lines of {_named([f for f in files if f in too_long])} (the diff is too long)"


def _named(files: Sequence[Analysed]) -> str:
    rest = len(files) - _NAMED_FILES
    paths = ", ".join(file.change.path for file in files[:_NAMED_FILES])
    return f"{paths} and {rest} more" if rest > 0 else paths


def _file_context(file: Analysed, *, read: bool) -> FileContext:
    change = file.change
    hunks, related = redaction.clean_code(change, file.related) if read else ((), ())
    marks = [line[:1] for hunk in change.hunks for line in hunk.lines]
    return FileContext(
        path=redact(change.path),
        status=change.status,
        role=file.role,
        old_path=change.old_path and redact(change.old_path),
        content=change.content if read else "unread",
        hunks=tuple(replace(hunk, heading=hunk.heading[:_HEADING_LENGTH]) for hunk in hunks),
        scopes=redaction.clean_all(file.scopes),
        related=related,
        added=marks.count("+"),
        removed=marks.count("-"),
    )
