"""The title of a release or merge-down, which needs no model."""

import re

from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.style.titles import HouseStyle
from patchexplainer.model.records import Context
from patchexplainer.model.writers.releases.bundle import Bundle, read_bundle
from patchexplainer.model.writers.releases.version import VERSION, names_version
from patchexplainer.model.writers.titles.restyle import finish, inert, printable
from patchexplainer.model.writers.titles.settled import authors_title
from patchexplainer.model.writers.titles.title import Title


def bundle_title(context: Context, style: HouseStyle) -> Title | None:
    """None for any other change. The author's title stays, and gets the version if it lacks it."""
    if not (bundle := read_bundle(context)):
        return None
    return _own_title(bundle, context, style) or _composed(bundle, context, style)


def _own_title(bundle: Bundle, context: Context, style: HouseStyle) -> Title | None:
    version, written = bundle.version, printable(context.words.title)
    own = authors_title(context, style)
    if _is_branch_name(written, bundle):
        return None
    if not version:
        return own
    if names_version(written, version):
        return Title(written, "author") if own or _fits(written, style) else None
    if own and not re.search(VERSION, written):  # another version there is out of date
        based_on = ("the author's title", "the new version")
        return Title(f"{inert(written).removesuffix('.')} ({version})", "words", based_on)
    # A release that is one commit was often made by the project's own tool, in its own words.
    subjects = [inert(commit.subject) for commit in context.words.commits]
    is_named = len(subjects) == 1 and names_version(subjects[0], version)
    if bundle.is_release and is_named and _fits(subjects[0], style):
        return Title(printable(subjects[0]), "words", ("commit messages",))
    return None


def _fits(title: str, style: HouseStyle) -> bool:
    """Releases often depart from the usual style, but not where a tool reads the type."""
    return style.form != "conventional" or style.accepts(split_title(title)[0])


def _composed(bundle: Bundle, context: Context, style: HouseStyle) -> Title:
    version = bundle.version
    if bundle.is_release:
        text = f"Release {version}"
    else:
        text = f"Merge {bundle.head}{f' ({version})' if version else ''} into {bundle.base}"
    prefix = "chore: " if style.form == "conventional" else ""
    based_on = ("the branches", "the new version" if version else "the merged pull requests")
    return Title(finish(prefix, inert(text), context, style), "facts", based_on)


def _is_branch_name(title: str, bundle: Bundle) -> bool:
    """GitHub's default title is the branch's name, with spaces for its hyphens."""
    return bool(title) and title.lower().replace(" ", "-") == bundle.head.lower()
