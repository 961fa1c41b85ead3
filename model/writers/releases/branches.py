"""What a branch's name says of its job."""

import re

from patchexplainer.model.writers.releases.version import VERSION

_DEVELOPMENT = ("dev", "devel", "develop", "development", "next", "canary")
_MAIN = ("main", "master", "trunk")
_DEPLOYED = ("staging", "stage", "beta", "prod", "production", "release", "stable")
_FOR_RELEASE = re.compile(
    rf"(?:(?:(?:prepare|chore)[/_-])?(?:releases?|rel|hotfix)[/_-]v?|v)({VERSION})", re.IGNORECASE
)
_LINE = re.compile(
    r"(?:(?:releases?|rel|stable|maint|maintenance|support|branch|lts)[/_-])?"
    r"v?\d+(?:\.(?:\d+|x)){0,2}(?:-(?:stable|lts|branch|maintenance))?|stable/[\w.-]+",
    re.IGNORECASE,
)


def release_of(branch: str) -> str:
    """The version in `release/1.4.0`; empty for another kind of branch."""
    return match[1] if (match := _FOR_RELEASE.fullmatch(branch)) else ""


def is_release_line(branch: str) -> bool:
    """Such as `1.x` or `release/2.4`, on which an earlier release is maintained."""
    return not branch.isdigit() and bool(_LINE.fullmatch(branch))


def is_shared(branch: str) -> bool:
    """Whether pull requests land on it, unlike a branch for one change."""
    is_named = branch.lower() in (*_DEVELOPMENT, *_MAIN, *_DEPLOYED)
    return is_named or is_release_line(branch) or bool(release_of(branch))


def flows_down(head: str, base: str) -> bool:
    """Whether it brings released work back to where the next release is being made."""
    head, base = head.lower(), base.lower()
    if base in _DEVELOPMENT:
        return is_shared(head) and head not in _DEVELOPMENT
    is_maintained = is_release_line(head) and not release_of(head)
    return base in _MAIN and (is_maintained or head in ("prod", "production", "stable"))
