"""A title's prefix: a proposed one that the change bears out, or else one from the paths."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from patchexplainer.model.context.account.title_parts import TICKET, TYPED, split_title
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context
from patchexplainer.model.text import vocabulary as words
from patchexplainer.model.text.words import stems
from patchexplainer.model.titles.evidence import Evidence

_CI = re.compile(
    r"\.(?:github/(?:workflows|actions)|circleci|buildkite|ci)/|\.(?:gitlab-ci|travis)\."
)
_CONTAINERS = frozenset(
    "src lib libs source pkg packages internal app main java kotlin crates modules "
    "include index mod __init__".split()
)
_SPELLINGS = (("refactor", "ref"), ("docs", "doc"), ("test", "tests"), ("feat", "feature"))
# Scopes that name a kind of file or work, not a place.
_KINDS = frozenset(stems("deps dev ci docs test build types release all misc core chore"))
_SPEED = frozenset(
    stems(
        "perf performance fast faster speed slow optimize optimise allocation alloc cache reuse "
        "lazy avoid reduce skip overhead"
    )
)


def choose_prefix(
    proposals: Iterable[str], text: str, evidence: Evidence, style: HouseStyle
) -> str:
    """The first of `proposals` that is in house style and true of the change."""
    if ticket := due_ticket(evidence.context, style):
        return style.ticket_layout.format(ticket)
    for proposal in proposals:
        prefix = _mended(proposal, text, evidence, style)
        if prefix is not None and style.accepts(prefix):
            return prefix
    return _composed(text, evidence, style)


def due_ticket(context: Context, style: HouseStyle) -> str:
    """Where titles carry tickets, the one that the draft, the branch or a commit names."""
    if style.form != "ticket" and not (style.ticket_keys and "ticket" in style.forms):
        return ""
    written = context.words
    keys = "|".join(sorted(style.ticket_keys))
    if keys and (
        match := re.search(rf"(?<![a-z0-9])({keys})[-_](\d{{1,7}})(?![\d.])", written.branch, re.I)
    ):
        branch = f"{match[1].upper()}-{match[2]}"
    else:
        branch = written.branch.replace("_", " ")
    sources = (written.title, branch, *(commit.subject for commit in reversed(written.commits)))
    found = [ticket for source in sources for ticket in TICKET.findall(source)]
    known = [ticket for ticket in found if ticket.partition("-")[0] in style.ticket_keys]
    return str(next(iter(known or found), ""))


def _mended(prefix: str, text: str, evidence: Evidence, style: HouseStyle) -> str | None:
    """The prefix without its unsupported parts; None if nothing of it is left."""
    form = style.form_of(prefix)
    if form == "ticket":
        return None
    if form == "none":
        return prefix
    if any(line.startswith(prefix) for line in evidence.said):
        own = TYPED.match(prefix) if form == "conventional" else None
        if own and not style.accepts(prefix):  # `Fix: ` where the house writes `fix: `
            return own["type"].lower() + prefix[own.end("type") :]
        return prefix
    if form != "conventional" or not (typed := TYPED.match(prefix)):
        if not _is_place(prefix, evidence):
            return None
        usual = [each for each in _used_here(evidence.context) if style.form_of(each) == form]
        return prefix if prefix in _earlier(evidence.context) or not usual else usual[0]
    kind, scope = typed["type"].lower(), typed["scope"]
    if not _type_fits(kind, evidence.context) or (kind == "perf" and not _is_fast(text, evidence)):
        kind = _type(text, evidence)
    if style.form == "area" and kind in ("feat", "fix", "refactor") and not scope:
        return None  # such repositories keep types for work that belongs to no area
    return _typed(kind, _scope(scope, evidence) if scope else "", evidence)


def _typed(kind: str, scope: str, evidence: Evidence) -> str:
    """A conventional prefix, with the type spelled as the repository does."""
    used = Counter(m["type"] for each in _earlier(evidence.context) if (m := TYPED.match(each)))
    spellings = next((group for group in _SPELLINGS if kind in group), (kind,))
    kind = max(spellings, key=lambda spelling: (used[spelling], spelling == kind))
    return f"{kind}{scope and f'({scope})'}: "


def _scope(proposed: str, evidence: Evidence) -> str:
    """The repository's own name for the place, ahead of one that it has never used."""
    context = evidence.context
    here = _scopes(_used_here(context))
    if not _is_place(proposed, evidence):
        return next(iter(here), "")
    known = [each for each in _scopes(_earlier(context)) if stems(each) == stems(proposed)]
    return next(iter(known or here), proposed)


def _scopes(prefixes: Iterable[str]) -> list[str]:
    return [typed["scope"] for each in prefixes if (typed := TYPED.match(each)) and typed["scope"]]


def _earlier(context: Context) -> list[str]:
    """The prefixes of earlier titles, those on the same files first."""
    history = context.history
    titles = (*history.files[::-1], *history.recent[::-1], *history.author[::-1])
    return [split_title(title)[0] for title in titles]


def _is_place(scope: str, evidence: Evidence) -> bool:
    """Whether each name in a scope is in the paths, or was used for these files before."""
    context = evidence.context
    paths = " ".join(file.path for file in context.files[:50]).lower()
    used = " ".join(split_title(title)[0] for title in (*context.history.files, *evidence.said))
    known = {*stems(used), *stems(paths), *evidence.places.stems, *_KINDS}
    return all(each in paths or (each in known and not each.isdigit()) for each in stems(scope))


def _type_fits(kind: str, context: Context) -> bool:
    roles = {file.role for file in context.files} - {"changelog"}
    kinds = {fact.kind for fact in context.facts}
    only_prose = bool(kinds & {"docs_only", "comments_only"})
    if kind in ("docs", "doc"):
        return only_prose or "docs" in roles or not roles
    if kind in ("test", "tests"):
        return "test" in roles or "source" not in roles
    if kind == "ci":
        return roles != {"source"} and not only_prose
    if kind == "revert":
        return "revert" in kinds
    if kind in ("refactor", "ref"):
        return not only_prose
    return kind not in ("feat", "perf", "fix") or not (only_prose or roles == {"test"})


def _is_fast(text: str, evidence: Evidence) -> bool:
    """`perf` claims an effect, which the title or the author must bear out."""
    return not _SPEED.isdisjoint((*stems(text), *evidence.words.stems))


def _type(text: str, evidence: Evidence) -> str:
    context, verb = evidence.context, words.opening_verb(text)
    files = [file for file in context.files if file.role != "changelog"]
    roles, kinds = {file.role for file in files}, {fact.kind for fact in context.facts}
    if kinds & {"docs_only", "comments_only"} or not files:
        return "docs"
    if "whitespace_only" in kinds:
        return "style"
    if all(_CI.match(file.path) for file in files):
        return "ci"
    if roles == {"test"}:
        return "test"
    if verb in words.FIXES | words.NEGATES:
        return "fix"
    if "source" not in roles:
        return "chore"
    if verb in words.ADDS | words.ALLOWS:
        return "feat"
    return "refactor" if verb in words.RENAMES | words.MOVES else "chore"


def _composed(text: str, evidence: Evidence, style: HouseStyle) -> str:
    if "none" in style.forms or style.form == "ticket":
        return ""
    used = [p for p in _used_here(evidence.context) if style.form_of(p) == style.form]
    if style.form == "conventional":
        return _typed(_type(text, evidence), next(iter(_scopes(used)), ""), evidence)
    if used:
        return used[0]
    area = _area(evidence.context)
    return f"[{area}] " if style.form == "bracket" else f"{area}: "


def _used_here(context: Context) -> Iterator[str]:
    """Earlier prefixes whose names are all in the main file's path, commonest first."""
    path = context.files[0].path.lower() if context.files else ""
    history = context.history
    on_files = Counter(split_title(title)[0] for title in history.files)
    for prefix, _ in (Counter(_earlier(context)) + on_files).most_common():
        typed = TYPED.match(prefix)
        names = stems(typed["scope"] if typed and typed["scope"] else prefix)
        if names and all(name in path for name in names):
            yield prefix
    # A name that the path lacks still counts when nearly every change to these files used it.
    for prefix, count in on_files.most_common(1):
        if prefix and count >= max(2, 0.8 * len(history.files)):
            yield prefix


def _area(context: Context) -> str:
    path = PurePosixPath(context.files[0].path if context.files else "all")
    names = [re.sub(r"[^\w.-]", "", part).strip(".") for part in (*path.parent.parts, path.stem)]
    return next((name[:30] for name in names if name and name not in _CONTAINERS), "all")
