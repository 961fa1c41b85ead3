"""The subjects of a branch, each measured against the final diff."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from patchexplainer.model.context.account.final_diff import FinalDiff, code_names
from patchexplainer.model.context.account.subjects import (
    is_informative,
    own_commits,
    subject_parts,
)
from patchexplainer.model.records import MAX_SIZED_COMMITS, Commit, CommitFile
from patchexplainer.model.text.words import stems

_UPKEEP = frozenset(
    stems(
        "test spec coverage snapshot fixture changelog changeset doc docstring documentation "
        "readme comment typo lint linter linting clippy formatting fmt prettier nit wording style"
    )
)
_LEAST_KEPT = 0.2  # of a commit's lines; with less, later commits did the work another way


@dataclass(frozen=True, slots=True)
class Step:
    """One subject, with the commits that carry it."""

    prefix: str
    text: str  # empty where the subject says nothing
    commits: tuple[Commit, ...]
    place: int  # among the branch's commits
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
        return [Step(*_said(every[0], diff), (every[0],), 0, tuple(f.path for f in context.files))]
    # An empty commit only opens a pull request or starts CI.
    every = [c for c in every if (c.added, c.removed) != (0, 0)] or every
    places: dict[tuple[str, str], list[int]] = {}
    for place, commit in enumerate(every):
        if commit in own or (place == 0 and not is_informative(commit.subject, context)):
            said = _said(commit, diff)
            if said[1] or place == 0:
                places.setdefault(said, []).append(place)
    chosen = list(places.items())[:MAX_SIZED_COMMITS]
    return [_measured(*said, found, every, diff) for said, found in chosen]


def size(commits: Sequence[Commit]) -> int:
    return sum((commit.added or 0) + (commit.removed or 0) for commit in commits)


def is_upkeep(prefix: str, text: str) -> bool:
    """Whether a subject is about tests, docs or lint, by its type or its first or last words."""
    words = stems(text)
    return not _UPKEEP.isdisjoint((*stems(prefix)[:1], *words[:2], *words[-1:]))


def _said(commit: Commit, diff: FinalDiff) -> tuple[str, str]:
    informative = is_informative(commit.subject, diff.context)
    return subject_parts(commit.subject) if informative else ("", "")


def _measured(
    prefix: str, text: str, places: list[int], every: Sequence[Commit], diff: FinalDiff
) -> Step:
    commits = tuple(every[place] for place in places)
    files = [file for commit in commits for file in commit.files]
    paths = tuple(dict.fromkeys(diff.files[f.path].path for f in files if f.path in diff.files))
    later = every[places[-1] + 1 :]
    if files:
        share, reach, kept = _shares(files, diff)
        rework = _rework(files, diff) if places[0] else 0.0
        is_aside = diff.main.keys().isdisjoint(paths) and bool(paths)
        lost = {name for commit in commits for name in commit.lost}
        is_stale = not lost.isdisjoint(code_names(text)) or (kept == 0 and not paths)
        is_stale |= kept is not None and kept < _LEAST_KEPT and _is_about(text, lost, diff)
    else:
        share = reach = size(commits) / size(every) if size(every) else len(places) / len(every)
        kept, rework, is_aside = None if later else 1.0, 0.0, False
        is_stale = any(c.removed != 0 for c in later) and diff.lacks_a_name(text)
    # The author of a commit that is still whole knows better than a count of names.
    is_doubted = places[0] > 0 or kept is None or kept < 0.8
    stands = not (is_stale or (is_doubted and diff.is_reversed(text)))
    is_upkept = diff.has_product_code and is_upkeep(prefix, text) and (reach < 0.5 or not files)
    side = is_aside or is_upkept or (rework >= 0.2 and share < 0.5)
    return Step(prefix, text, commits, places[0], paths, share, reach, kept, rework, stands, side)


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


def _is_about(text: str, lost: set[str], diff: FinalDiff) -> bool:
    """Whether a subject tells of its lines. One that tells of a fault outlives a new remedy."""
    return not lost.isdisjoint(text.split()[1:]) or diff.support(text) == 0
