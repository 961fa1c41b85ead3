"""Compose the description from the facts, the diff and the author's own words.

No model writes any of it: each sentence is the author's, or is read off the change.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.context.account.messages import says_something, written_words
from patchexplainer.model.context.account.subjects import own_commits
from patchexplainer.model.context.diff.roles import is_prose
from patchexplainer.model.context.secrets.quoting import without_possible_keys
from patchexplainer.model.description.behaviour import behaviour_points
from patchexplainer.model.description.documents import document_points
from patchexplainer.model.description.interfaces import interface_points
from patchexplainer.model.description.inventory import (
    coverage_points,
    dependency_points,
    file_points,
    whole_change_points,
)
from patchexplainer.model.description.layout import arrange
from patchexplainer.model.description.opening import author_points, write_opening
from patchexplainer.model.description.points import FROM_COMMITS, Point, plural
from patchexplainer.model.description.regions import changed_lines, read_regions, within_limit
from patchexplainer.model.description.remarks import comment_points
from patchexplainer.model.description.steps import main_steps
from patchexplainer.model.description.verbatim import verbatim_points
from patchexplainer.model.records import Context, Description, Fact, FileContext
from patchexplainer.model.text.body import without_ours
from patchexplainer.model.text.sentences import gives_reason
from patchexplainer.model.writers.breaking import breaking_notes
from patchexplainer.model.writers.closing import closing_paragraph

_TEST_CALL = re.compile(r"(?:^\s*+|[=|{(,] ?|self\.|await |return )(test_\w++)\(")
_TEST_MODULE = re.compile(r"(?:[a-z]+_)?tests$")
_READ_CLOSELY = (("source",), ("config", "test", "docs"), ("generated", "vendored"))


def describe(context: Context, title: str) -> Description:
    """The description that goes with `title`."""
    context = without_possible_keys(context)
    every = [commit for commit in context.words.commits if not commit.merge]
    # The body of a lone commit is about this change, however little its subject says.
    commits = own_commits(context) or every[: len(every) == 1]
    steps = main_steps(context, commits, title)
    opening = write_opening(context, steps, title)
    notes = breaking_notes(context)
    context = replace(context, facts=_telling_facts(context))
    code = _code_files(context)
    candidates = [
        *author_points(context, steps, title, f"{title} {opening.text}"),
        *_diff_points(context, code),
    ]
    text, points = arrange(opening.text, candidates, title, context.files)
    written = written_words(without_ours(context.words.body), context.template)
    explained = [point.text for point in points if point.source]
    sources = [*opening.sources, *(point.source for point in points if point.source)]
    sources += [FROM_COMMITS] if notes else []
    if unread := len(code) - len(list(within_limit(code))):
        sources.append(f"Left out: the edits in {unread} {plural('file', unread)} of a long diff")
    return Description(
        text="\n\n".join(filter(None, [*notes, text, closing_paragraph(context)])),
        improves=not says_something(written, context.words.title or title),
        lacks_reason=not (opening.has_reason or gives_reason(" ".join([written, *explained]))),
        based_on=tuple(dict.fromkeys(sources)),
    )


def _telling_facts(context: Context) -> tuple[Fact, ...]:
    """Without helpers: a test that the change calls, and the many private parts of a new file."""
    lines = (line for file in context.files for line in changed_lines(file, "+"))
    called = {name for line in lines if "test_" in line for name in _TEST_CALL.findall(line)}
    new = {file.path for file in context.files if file.status == "added"}
    parts = [f for f in context.facts if f.kind == "added" and f.path in new and not f.public]
    helpers = {f for f in context.facts if f.kind == "test_added" and f.name in called}
    added = [fact for fact in context.facts if fact.kind == "added"]
    helpers |= {f for f in added if _TEST_MODULE.match(f.name if f.what == "module" else f.owner)}
    hidden = {f.name for f in added if not f.public and f.what not in ("module", "namespace")}
    helpers |= {f for f in added if f.owner in hidden}  # a private type stands for its members
    helpers.update(parts if len(parts) > 3 else ())
    return tuple(fact for fact in context.facts if fact not in helpers)


def _code_files(context: Context) -> list[FileContext]:
    """Tests, examples and generated files are read closely only where they are the change."""
    roles = {file.role for file in context.files}
    wanted = {"config", *next((group for group in _READ_CLOSELY if roles.intersection(group)), ())}
    return [file for file in context.files if file.role in wanted and not is_prose(file.path)]


def _diff_points(context: Context, code: Sequence[FileContext]) -> Iterator[Point]:
    regions = read_regions(code)
    has_new_tests = any(fact.kind == "test_added" for fact in context.facts)
    # What new tests need goes without saying.
    paths = {file.path for file in code if not (has_new_tests and file.role == "test")}
    yield from whole_change_points(context.facts)
    yield from interface_points([fact for fact in context.facts if fact.path in paths], regions)
    yield from behaviour_points(regions, context.facts)
    yield from comment_points(regions, has_additions=any(f.kind == "added" for f in context.facts))
    yield from dependency_points(context.facts)
    yield from coverage_points(context)
    is_log = all(file.role == "changelog" and file.status == "modified" for file in context.files)
    documents = [file for file in context.files if file.role == "docs" or is_log]
    yield from document_points(documents, main=all(file.role != "source" for file in code))
    yield from file_points(context)
    yield from verbatim_points(context.files)
