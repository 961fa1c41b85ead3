"""The line that names where a backport comes from."""

import re

from patchexplainer.model.context.account.marks import read_marks
from patchexplainer.model.context.style.history import read_landing
from patchexplainer.model.records import Commit, Context
from patchexplainer.model.text.safe import code
from patchexplainer.model.writers.releases.branches import is_release_line, is_shared

_PICKED = re.compile(r"^\(cherry picked from commit ([0-9a-f]{7,64})\)$", re.MULTILINE)
_PORTING = re.compile(r"(?:^|/)(?:backports?|bp)[/_-]", re.IGNORECASE)
# The branches that backporting bots make: `backport-12-to-1.x`, `mergify/bp/1.x/pr-12`.
_NUMBERED = re.compile(r"(?:backport|cherry-pick)[/-](\d{1,9})-to-|/pr-(\d{1,9})$", re.IGNORECASE)
_MARKED = re.compile(r"back[ -]?port(?:ed)?(?: of| from)? #(\d{1,9})\b", re.IGNORECASE)
_MOST = 10


def backport_line(context: Context, linked: set[str], body: str) -> str:
    """Empty for any other change, and where `linked` or `body` already names each source."""
    words = context.words
    if is_shared(words.head) and words.head != words.base:
        return ""  # a release or a merge-down may hold backports, but is none
    labels = [mark.label for mark in read_marks(words.title) if mark.kind == "backport"]
    to_line = is_release_line(words.base)
    if not (to_line or _PORTING.search(words.branch) or any("back" in x.lower() for x in labels)):
        return ""
    numbers = [match[1] for label in labels if (match := _MARKED.search(label))]
    numbers += [match[1] or match[2] for match in _NUMBERED.finditer(words.branch)]
    commits = [commit for commit in words.commits if not commit.merge]
    sources = [f"#{number}" for number in numbers] or list(filter(None, map(_source, commits)))
    missing = [s for s in dict.fromkeys(sources) if s not in linked and not _names_commit(body, s)]
    if not missing:
        return ""
    *first, last = missing if len(missing) <= _MOST else [*missing[:_MOST], "more"]
    listed = f"{', '.join(first)} and {last}" if first else last
    return f"Backport of {listed}{f' to {code(words.base)}' if to_line else ''}."


def _source(commit: Commit) -> str:
    """What `git cherry-pick -x` recorded, by its pull request where the subject has the number."""
    if not (picked := _PICKED.findall(commit.body)):
        return ""
    number = read_landing(commit.subject).number
    return f"#{number}" if number else str(picked[-1][:10])


def _names_commit(body: str, source: str) -> bool:
    return not source.startswith("#") and source[:7] in body
