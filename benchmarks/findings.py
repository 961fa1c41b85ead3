"""Measure the findings on the authors' own text, on merged pull requests whose message is the body.

    python -m benchmarks.findings draw --clones DIR OWNER/NAME... > ROWS
    python -m benchmarks.findings alarms --clones DIR      # on the pull requests as merged
    python -m benchmarks.findings spoiled --clones DIR     # on the same, made untrue
    python -m benchmarks.findings overtaken --clones DIR   # first commits against the final diff
    python -m benchmarks.findings audit --clones DIR       # with the configured chat model

DIR holds a clone at OWNER/NAME for each repository. `overtaken` needs their `refs/pull/*/head`.
Nothing here that makes a case uses the checker's own reading of a sentence.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

import click

from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.claims.findings import find, is_read_whole
from patchexplainer.model.context.build import build_context
from patchexplainer.model.context.style.history import read_landing
from patchexplainer.model.data.candidates import candidates
from patchexplainer.model.data.cleaning import clean_body
from patchexplainer.model.git.log import Logged, commits_between, read_commit
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.git.source import read_logged, words_of
from patchexplainer.model.records import FileChange, Finding, Hunk, Past, Snapshot, Words
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.text.template import own_words

ROWS = Path(__file__).with_name("labels") / "findings.tsv"
FEWEST_WORDS = 15  # of a real body

_LISTING = re.compile(r"```.*?```|https?://\S+|#\d+", re.DOTALL)
_NAME = r"`(?:[\w.:]+[.:])?([A-Za-z_][\w-]{2,})(?:\(\))?`|\b(\w+_\w+|\w*[a-z][A-Z]\w+)\b"
_ANNOUNCES = r"(?i:\b(?:add|introduc|remov|delet|drop+|renam)(?:e|e?s|ed)?) (?:[\w-]+ ){0,3}?"
_NEW_TESTS = re.compile(r"(?i)\badd(?:s|ed)? (?:[\w-]+ ){0,3}tests?\b")
_NUMBER = r"(?<![\w.-])v?({})(?!\w|\.\d)"


def merged(rows: Path, clones: Path) -> Iterator[tuple[str, Repository, Logged]]:
    listed = csv.DictReader(rows.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    for name, group in groupby(listed, lambda row: row["repository"]):
        with Repository(clones / name) as repository:
            for row in group:
                commit = read_commit(repository, row["commit"])
                yield f"{name} {commit.id[:10]}", repository, commit


def as_merged(repository: Repository, commit: Logged) -> Snapshot:
    landing = read_landing(commit.message)
    words = Words(title=landing.title, body=clean_body(landing.body, Words(), squashed=True))
    return replace(read_logged(repository, commit, commit.author, words), past=Past())


def without_named_hunks(snapshot: Snapshot) -> Snapshot | None:
    """Without each hunk that changes a name which the text has anywhere, background included."""
    return _without_names(snapshot, re.findall(_NAME, _prose(snapshot)))


def without_announced_hunks(snapshot: Snapshot) -> Snapshot | None:
    """The same for the first name that follows a verb such as `adds` or `removed`."""
    return _without_names(snapshot, re.findall(f"{_ANNOUNCES}(?:{_NAME})", _prose(snapshot))[:1])


def without_announced_work(snapshot: Snapshot) -> Snapshot | None:
    """And each hunk with that name in another spelling, or inside a longer name."""
    found = re.search(f"{_ANNOUNCES}(?:{_NAME})", _prose(snapshot))
    letters = re.findall(r"[^\W_]", found[1] or found[2]) if found else []
    named = re.compile("[_-]?".join(letters), re.IGNORECASE)
    return _without(snapshot, lambda _, h: bool(named.search(_changed(h)))) if found else None


def without_announced_tests(snapshot: Snapshot) -> Snapshot | None:
    is_test = re.compile(r"(?i)test|spec\b").search
    announced = _NEW_TESTS.search(_prose(snapshot))
    return _without(snapshot, lambda path, _: bool(is_test(path))) if announced else None


def with_another_value(snapshot: Snapshot) -> Snapshot | None:
    """A number that the text states and that only the added lines have becomes another."""
    hunks = [hunk for file in snapshot.files for hunk in file.hunks]
    added, removed = ("\n".join(_changed(hunk, mark) for hunk in hunks) for mark in "+-")
    for number in re.findall(_NUMBER.format(r"\d+(?:\.\d+)+|\d\d+"), _prose(snapshot)):
        stated = re.compile(_NUMBER.format(re.escape(number)))
        if stated.search(added) and not stated.search(removed):
            return _with_number(snapshot, stated)
    return None


SPOILERS = (
    without_announced_hunks,
    without_announced_work,
    without_announced_tests,
    with_another_value,
    without_named_hunks,
)


AUDITED = (without_announced_work, without_announced_tests, with_another_value)


def as_it_is(snapshot: Snapshot) -> Snapshot | None:
    """Of those with several hunks, like the spoiled ones."""
    return snapshot if sum(len(file.hunks) for file in snapshot.files) > 1 else None


def _with_number(snapshot: Snapshot, stated: re.Pattern[str]) -> Snapshot:
    def other(match: re.Match[str]) -> str:
        return re.sub(r"\d+$", lambda last: str(int(last[0]) + 3), match[0])

    def changed(hunk: Hunk) -> Hunk:
        lines = (stated.sub(other, line) if line[0] == "+" else line for line in hunk.lines)
        return replace(hunk, lines=tuple(lines))

    files = (_with_hunks(file, list(map(changed, file.hunks))) for file in snapshot.files)
    return replace(snapshot, files=tuple(files))


def _prose(snapshot: Snapshot) -> str:
    body = own_words(_LISTING.sub(" ", snapshot.words.body), snapshot.template)
    return " ".join(f"{snapshot.words.title}. {body}".split())


def _changed(hunk: Hunk, marks: str = "+-") -> str:
    return "\n".join(line[1:] for line in hunk.lines if line[0] in marks)


def _without_names(snapshot: Snapshot, found: list[tuple[str, str]]) -> Snapshot | None:
    named = re.compile(rf"\b(?:{'|'.join(map(''.join, found))})\b")
    return _without(snapshot, lambda _, h: bool(named.search(_changed(h)))) if found else None


def _without(snapshot: Snapshot, goes: Callable[[str, Hunk], bool]) -> Snapshot | None:
    """None unless some hunks go and some stay."""
    kept = [(f, [h for h in f.hunks if not goes(f.path, h)]) for f in snapshot.files]
    files = tuple(_with_hunks(file, hunks) for file, hunks in kept if hunks or not file.hunks)
    is_less = any(len(hunks) < len(file.hunks) for file, hunks in kept)
    return replace(snapshot, files=files) if files and is_less else None


def _with_hunks(file: FileChange, hunks: list[Hunk]) -> FileChange:
    """The file as it would be if these were its hunks."""
    if tuple(hunks) == file.hunks:
        return file
    lines, shift, placed = (file.before or "").split("\n"), 0, []
    for hunk in hunks:
        new = [line[1:] for line in hunk.lines if line[0] != "-"]
        start, size = max(hunk.old_start - 1, 0) + shift, sum(s[0] != "+" for s in hunk.lines)
        lines[start : start + size] = new
        placed.append(replace(hunk, new_start=start + 1))
        shift += len(new) - size
    after = None if file.after is None else "\n".join(lines)
    return replace(file, hunks=tuple(placed), after=after)


def _show(name: str, findings: list[Finding]) -> None:
    for each in findings:
        parts = (each.quote, each.reason, each.correction, each.overtaken_by)
        click.echo(f"{name} {each.rule}: {' | '.join(filter(None, parts))}")


def _report(met: Counter[str], tried: Counter[str]) -> None:
    for measure in tried:
        click.echo(f"{measure}: {met[measure]} of {tried[measure]}")


_clones = click.option("--clones", required=True, type=Path, metavar="DIR")
_rows = click.option("--rows", default=ROWS, type=Path, metavar="FILE")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@_clones
@click.option("--count", default=125, help="For each repository.")
@click.argument("names", nargs=-1, required=True)
def draw(clones: Path, count: int, names: tuple[str, ...]) -> None:
    """List the newest pull requests that people merged with a real body."""
    click.echo("repository\tcommit")
    for name in names:
        with Repository(clones / name) as repository:
            real = (
                each.commit.id
                for each in candidates(repository, repository.resolve("HEAD"))
                for body in [clean_body(each.landing.body, Words(), squashed=True)]
                if each.landing.number and len(own_words(body, "").split()) >= FEWEST_WORDS
            )
            for commit in islice(real, count):
                click.echo(f"{name}\t{commit}")


@main.command()
@_clones
@_rows
def alarms(clones: Path, rows: Path) -> None:
    """Print every finding on the pull requests as they were merged."""
    met, tried = Counter[str](), Counter[str]()
    for name, repository, commit in merged(rows, clones):
        findings = find(build_context(as_merged(repository, commit)))
        _show(name, findings)
        tried.update(("unsupported", "untold"))
        met.update({each.kind for each in findings})
    _report(met, tried)


@main.command()
@_clones
@_rows
def spoiled(clones: Path, rows: Path) -> None:
    """Count the spoiled pull requests that get an `unsupported` finding which they lacked."""
    met, tried = Counter[str](), Counter[str]()
    for _, repository, commit in merged(rows, clones):
        whole = as_merged(repository, commit)
        before = {each.quote for each in find(build_context(whole))}
        for spoil in SPOILERS:
            if case := spoil(whole):
                quotes = {f.quote for f in find(build_context(case)) if f.kind == "unsupported"}
                tried[spoil.__name__] += 1
                met[spoil.__name__] += bool(quotes - before)
    _report(met, tried)


@main.command()
@_clones
@_rows
def overtaken(clones: Path, rows: Path) -> None:
    """Print what a first commit's message says that was true of it, but not of the final diff."""
    met, tried = Counter[str](), Counter[str]()
    for name, repository, commit in merged(rows, clones):
        head = repository.find(f"refs/pull/{read_landing(commit.message).number}/head")
        commits = commits_between(repository, commit.parents[0], [head]) if head else []
        if sum(not each.is_merge for each in commits) < 2 or commits[0].is_merge:
            continue
        first = commits[0]
        words = Words(title=first.words.subject, body=first.words.body)
        then = find(build_context(read_logged(repository, first, first.author, words)))
        words = replace(words, commits=words_of(repository, commits, "").commits)
        now = find(build_context(read_logged(repository, commit, commit.author, words)))
        before = {"", *(each.quote for each in then)}
        _show(name, stale := [each for each in now if each.quote not in before])
        tried["overtaken"] += 1
        met["overtaken"] += bool(stale)
    _report(met, tried)


@main.command()
@_clones
@_rows
@click.option("--untouched", default=15)
@click.option("--each", default=10, help="Cases for each way of spoiling.")
@click.option("--endpoint", envvar="PATCHEXPLAINER_ENDPOINT", required=True)
@click.option("--model", envvar="PATCHEXPLAINER_MODEL")
def audit(clones: Path, rows: Path, untouched: int, each: int, endpoint: str, model: str) -> None:
    """Count what the rules and a chat model catch together, on the smallest changes.

    A pull request gives one case, so no request gives another away.
    """
    choice = ModelChoice(model, endpoint=endpoint, writer="model", fallback=False)
    writer = Suggester(choice).chat_writer()
    assert writer  # there is one for every endpoint
    wholes = [(name, as_merged(repo, commit)) for name, repo, commit in merged(rows, clones)]
    wholes.sort(key=lambda pair: sum(len(h.lines) for f in pair[1].files for h in f.hunks))
    wanted = dict.fromkeys(AUDITED, each) | {as_it_is: untouched}
    met, tried, shares = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for name, whole in wholes:
        origin = name.partition(" ")[0]
        # Otherwise one repository's version bumps are all the small changes that state a value.
        cases = (
            (spoil.__name__, spoil(whole))
            for spoil, most in wanted.items()
            if tried[spoil.__name__] < most and shares[spoil.__name__, origin] < most / 3
        )
        kind, case = next(((kind, case) for kind, case in cases if case), ("", None))
        if case and is_read_whole(context := build_context(case)):
            _show(f"{name} {kind}", findings := [*find(context), *writer.audit(context)])
            tried[kind] += 1
            shares[kind, origin] += 1
            met[kind] += any(f.kind == "unsupported" or kind == "as_it_is" for f in findings)
    _report(met, tried)


if __name__ == "__main__":
    main()
