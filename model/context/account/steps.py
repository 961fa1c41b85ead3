"""The subjects of a branch, each measured against the final diff."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from patchexplainer.model.context.account.final_diff import FinalDiff, code_names
from patchexplainer.model.context.account.revising import revised
from patchexplainer.model.context.account.subjects import (
    is_informative,
    own_commits,
    subject_parts,
)
from patchexplainer.model.context.account.survival import NAME
from patchexplainer.model.records import MAX_SIZED_COMMITS, Commit, CommitFile
from patchexplainer.model.text.vocabulary import (
    MOVES,
    RENAMES,
    REPLACES,
    VAGUE,
    content,
    opening_verb,
)
from patchexplainer.model.text.words import overlap, stems

_UPKEEP = frozenset(
    "test testing spec coverage snapshot fixture changelog changeset doc docstring documentation "
    "readme comment typo lint linter linting clippy formatting fmt prettier nit wording".split()
)
_RAISES_THE_VERSION = frozenset(stems("bump update increase increment chart package version"))
_LEAST_SUPPORT = 0.25  # of a subject's words, those that the diff has
_LEAST_KEPT = 0.2  # of a commit's lines; with less, later commits did the work another way
_LEAST_MOVED = 0.6  # the same where its files are gone, as any file has some of its lines


@dataclass(frozen=True, slots=True)
class Step:
    """One subject, with the commits that carry it."""

    prefix: str
    text: str  # empty where the subject says nothing
    commits: tuple[Commit, ...]
    place: int  # among the branch's commits
    lost: frozenset[str] = frozenset()  # names in its messages whose edit was taken back
    paths: tuple[str, ...] = ()  # those that the final diff still changes
    share: float = 1.0  # of the final diff's main lines, those that it wrote
    reach: float = 1.0  # the same, counting lines that later commits rewrote
    kept: float | None = 1.0  # of its own lines, those that the final diff still has
    rework: float = 0.0  # of its own lines, those that remove the branch's earlier work
    stands: bool = True
    side: bool = False


def read_steps(diff: FinalDiff) -> list[Step]:
    """Oldest first, without merges, review rounds and the commits of other changes."""
    context = diff.context
    every = [commit for commit in context.words.commits if not commit.merge]
    own = set(own_commits(context))
    if len(every) == 1:
        return [Step(*_said(every[0], diff), (every[0],), 0, paths=diff.paths)]
    # An empty commit only opens a pull request or starts CI.
    every = [c for c in every if (c.added, c.removed) != (0, 0)] or every
    places: dict[tuple[str, str], list[int]] = {}
    for place, commit in enumerate(every):
        if commit in own or (place == 0 and not is_informative(commit.subject, context)):
            said = _said(commit, diff)
            if said[1] or place == 0:
                places.setdefault(said, []).append(place)
    chosen = list(places.items())[:MAX_SIZED_COMMITS]
    steps = [_measured(*said, found, every, diff) for said, found in chosen]
    steps = [replace(s, stands=s.stands and not _is_doubled(s, steps, diff)) for s in steps]
    # Doc comments are in source files too, so upkeep can be the point of a change to those.
    upkeep = sum(step.share for step in steps if step.paths and is_upkeep(step.prefix, step.text))
    is_to_product = bool(diff.product) and upkeep < 0.5
    return [replace(step, side=_is_side(step, diff, is_to_product)) for step in steps]


def size(commits: Sequence[Commit]) -> int:
    return sum((commit.added or 0) + (commit.removed or 0) for commit in commits)


def is_upkeep(prefix: str, text: str) -> bool:
    """Whether a subject is about tests, docs or lint, by its type or its first or last words."""
    kind, words = (NAME.findall(_spaced(each.lower())) for each in (prefix, text))
    telling = (*kind[:1], *words[:3], *words[-1:])
    return kind[:1] == ["style"] or any(word.removesuffix("s") in _UPKEEP for word in telling)


def _spaced(text: str) -> str:
    """Chinese and Japanese put no space around a Latin word, as in `READMEの誤字`."""
    runs = groupby(text.replace("_", " "), key=lambda letter: letter >= "\u3000")
    return " ".join("".join(run) for _, run in runs)


def _said(commit: Commit, diff: FinalDiff) -> tuple[str, str]:
    informative = is_informative(commit.subject, diff.context)
    return subject_parts(commit.subject) if informative else ("", "")


def _measured(
    prefix: str, text: str, places: list[int], every: Sequence[Commit], diff: FinalDiff
) -> Step:
    commits = tuple(every[place] for place in places)
    files = [file for commit in commits for file in commit.files]
    later = every[places[-1] + 1 :]
    lost = frozenset(name for commit in commits for name in commit.lost)
    now = revised(text, lost, [subject_parts(c.subject)[1] for c in later], diff) if lost else text
    step = Step(prefix, now, commits, places[0], lost)
    if files:
        paths = dict.fromkeys(diff.files[f.path].path for f in files if f.path in diff.files)
        share, reach, kept = _shares(files, diff)
        rework = _rework(files, diff) if step.place else 0.0
        step = replace(step, paths=tuple(paths), share=share, reach=reach, kept=kept, rework=rework)
    else:
        share = size(commits) / size(every) if size(every) else len(places) / len(every)
        is_intact = all(commit.removed == 0 or _is_upkeep_commit(commit) for commit in later)
        step = replace(step, share=share, reach=share, kept=1.0 if is_intact else None)
    return replace(step, stands=not _is_overtaken(step, later, diff))


def _is_upkeep_commit(commit: Commit) -> bool:
    return is_upkeep(*subject_parts(commit.subject))


def _is_side(step: Step, diff: FinalDiff, is_to_product: bool) -> bool:
    if step.paths and diff.main.keys().isdisjoint(step.paths):
        return True
    words = {word for word in stems(step.text) if not word.isdigit()}
    if step.place and step.share < 0.9 and len(words) > 1 and words <= _RAISES_THE_VERSION:
        return True
    if is_to_product and is_upkeep(step.prefix, step.text) and (step.reach < 0.5 or not step.paths):
        return True
    return step.rework >= 0.2 and (step.share < 0.5 or opening_verb(step.text) in RENAMES | MOVES)


def _is_overtaken(step: Step, later: Sequence[Commit], diff: FinalDiff) -> bool:
    # The author of a first commit that is still whole knows better than a count of names.
    is_whole = step.place == 0 and step.kept is not None and max(step.kept, step.share) >= 0.8
    if not is_whole and diff.is_reversed(step.text):
        return True
    if step.kept is None:
        return diff.lacks_a_name(step.text) or _is_outdone(step, later, diff)
    if not step.lost.isdisjoint(code_names(step.text)):
        return True
    if step.kept < 0.5 and any(_replaces(commit, step) for commit in later):
        return True
    if step.kept >= (_LEAST_KEPT if step.paths else _LEAST_MOVED):
        return False
    # A subject that tells of a fault outlives a new remedy. One that tells of its lines does not.
    is_about_them = not step.lost.isdisjoint(step.text.split())
    is_about_them |= step.share == 0 and diff.support(step.text) < _LEAST_SUPPORT
    texts = (
        subject_parts(commit.subject)[1]
        for commit in later
        if 2 * size([commit]) > size(step.commits)
    )
    is_reworded = any(text != step.text and overlap(text, step.text) >= 0.7 for text in texts)
    return not step.paths or is_about_them or is_reworded or _is_foreign(step, later)


def _replaces(commit: Commit, step: Step) -> bool:
    """Whether the commit says that it replaces something which the step's subject names."""
    text = subject_parts(commit.subject)[1]
    old = set(content(text.partition(" ")[2].partition(" with ")[0]))
    return opening_verb(text) in REPLACES and bool(old) and old.issubset(stems(step.text))


def _is_doubled(step: Step, steps: Sequence[Step], diff: FinalDiff) -> bool:
    """Whether a later commit wrote the same lines, and only its subject is about them."""
    return diff.support(step.text) < _LEAST_SUPPORT and any(
        step.share + other.share > 1.5 and diff.support(other.text) >= 0.4
        for other in steps
        if other.place > step.place
    )


def _is_foreign(step: Step, later: Sequence[Commit]) -> bool:
    """Lines that are gone although no later commit undid them came with a stacked branch."""
    if any(size([commit]) and not commit.files for commit in later):
        return False
    own = [file for commit in step.commits for file in commit.files]
    paths = {file.path for file in own}
    after = [file for commit in later for file in commit.files if file.path in paths]
    undone = min(sum(f.added for f in own), sum(f.removed for f in after))
    undone += min(sum(f.removed for f in own), sum(f.added for f in after))
    return 4 * undone < size(step.commits)


def _is_outdone(step: Step, later: Sequence[Commit], diff: FinalDiff) -> bool:
    """Where only words are known: the diff shows nothing of it, and much of a later subject."""
    scope = stems(step.prefix.partition("(")[2])
    is_elsewhere = bool(scope) and (diff.place_stems | diff.changed_stems).isdisjoint(scope)
    texts = (subject_parts(c.subject)[1] for c in later if not _is_upkeep_commit(c))
    return (is_elsewhere or diff.support(step.text) == 0) and any(
        opening_verb(text) not in VAGUE and diff.support(text) >= 0.4 for text in texts
    )


def _shares(files: Sequence[CommitFile], diff: FinalDiff) -> tuple[float, float, float | None]:
    """A step's `share`, `reach` and `kept`."""
    written: Counter[str] = Counter()
    left: Counter[str] = Counter()
    for file in files:
        final = diff.files.get(file.path)
        path, lines = final.path if final else file.path, max(file.added + file.removed, 1)
        written[path] += lines
        uncompared = min(lines, max(final.added + final.removed, 1)) if final else 0
        left[path] += uncompared if file.kept is None else file.kept
    main = Counter(diff.main)
    # Tests and snapshots are rewritten without the commit's message going stale.
    counted = [path for path in written if path in main or path not in diff.files] or [*written]
    kept = sum(left[path] for path in counted) / sum(written[path] for path in counted)
    return (left & main).total() / diff.main_lines, (written & main).total() / diff.main_lines, kept


def _rework(files: Sequence[CommitFile], diff: FinalDiff) -> float:
    """A commit that removes more of a file than the final diff does removes the branch's own."""
    final = {path: file.removed for path, file in diff.files.items()}
    own = sum(max(file.removed - final.get(file.path, 0), 0) for file in files)
    return own / max(sum(file.added + file.removed for file in files), 1)
