"""Whether a pull request gets a review, and which parts it offers. No I/O."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from pathspec import GitIgnoreSpec

from patchexplainer.bot.github.pull import Pull, plain
from patchexplainer.bot.pulls.agents import is_coding_agent, plain_login
from patchexplainer.bot.pulls.options import Options
from patchexplainer.bot.store.state import State
from patchexplainer.model.records import FileChange, Preferences
from patchexplainer.model.text.body import (
    has_ours,
    is_applied,
    unedited,
    with_seals,
    without_ours,
)
from patchexplainer.model.writers.offered import offered_text

_WAITING = "Waiting until this pull request is ready for review."


@dataclass(frozen=True, slots=True)
class Offer:
    """The text of each part on offer; empty for a part that is not."""

    title: str = ""
    description: str = ""

    def __bool__(self) -> bool:
        return bool(self.title or self.description)


def basis(pull: Pull, state: State) -> str:
    """A digest that changes when a suggestion has to be made again."""
    words = as_written(pull, state).body.split()  # GitHub may trim a body, or change its line ends
    return digest(pull.head, pull.base_branch, pull.title, words, *_settings(pull), pull.private)


def text_basis(pull: Pull) -> str:
    """A digest that changes when the title and body have to be checked again."""
    text = pull.title, plain(pull.body)
    return digest(pull.head, pull.base_branch, *text, *_settings(pull))


def _settings(pull: Pull) -> list[str]:
    # Without defaults the digest is the one that earlier releases stored.
    return [pull.template, pull.options, *filter(None, [pull.defaults])]


def wording(pull: Pull) -> str:
    """A digest that changes when anyone edits the title or body."""
    return digest(pull.title, pull.body.split())


def digest(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def sealed_body(pull: Pull, state: State) -> str:
    """The body, in which every block that is still as we applied it has its seal."""
    return with_seals(pull.body, state.edits["body"].text) if "body" in state.edits else pull.body


def as_written(pull: Pull, state: State) -> Pull:
    """The pull request without our own text, which is no evidence of what it does."""
    title = state.edits["title"].before if _has_our_title(pull, state) else pull.title
    return replace(pull, title=title, body=without_ours(sealed_body(pull, state)))


def applied_parts(pull: Pull, state: State) -> list[str]:
    """Those of "title" and "description" that hold our text, unedited."""
    held = {"title": _has_our_title(pull, state), "description": unedited(sealed_body(pull, state))}
    return [name for name, is_ours in held.items() if is_ours]


def holds_fill(pull: Pull, state: State) -> bool:
    """Whether the body holds unedited text of ours that nobody asked for."""
    edit = state.edits.get("body")
    return bool(edit and edit.filled_at and unedited(pull.body))


def _has_our_title(pull: Pull, state: State) -> bool:
    return "title" in state.edits and state.edits["title"].after.split() == pull.title.split()


def reason_for_silence(pull: Pull, options: Options, state: State) -> str:
    """The line that an existing review shrinks to; empty if a suggestion is wanted."""
    if pull.status == "OPEN" and not (state.off or options.title or options.description):
        return "This repository's options turn off both titles and descriptions."
    return reason_for_no_review(pull, options, state)


def reason_for_no_review(pull: Pull, options: Options, state: State) -> str:
    """Why not even findings are shown; empty if they are."""
    if pull.status != "OPEN":
        return f"This pull request is {pull.status.lower()}, so no suggestion is needed."
    if state.off:
        return "Suggestions are off for this pull request. `/explain on` turns them back on."
    if state.asked:
        return ""
    if pull.draft and not options.drafts:
        return _WAITING
    if options.when == "asked" or reason_to_skip(pull, options):
        return "No suggestion: this repository's options leave this pull request out."
    return ""


def reason_to_skip(pull: Pull, options: Options) -> str:
    """Why no check holds up its merge. No command counts, or an author could lift the check."""
    if pull.status != "OPEN":
        return f"This pull request is {pull.status.lower()}."
    if pull.draft and not options.drafts:
        return _WAITING
    if _is_ignored(pull, options):
        return "This repository's options leave this pull request out."
    is_included = is_coding_agent(pull.author) or _is_by(pull, options.include_authors)
    return "A bot opened this pull request." if pull.by_bot and not is_included else ""


def _is_by(pull: Pull, logins: Iterable[str]) -> bool:
    return plain_login(pull.author) in map(plain_login, logins)


def _is_ignored(pull: Pull, options: Options) -> bool:
    ignore = options.ignore
    return (
        _is_by(pull, ignore.authors)
        or _any_shared(pull.labels, ignore.labels)
        or any(fnmatchcase(pull.branch, pattern) for pattern in ignore.branches)
        or any(fnmatchcase(pull.base_branch, pattern) for pattern in ignore.base_branches)
    )


def _any_shared(names: Iterable[str], others: Iterable[str]) -> bool:
    return not {name.lower() for name in names}.isdisjoint(name.lower() for name in others)


def only_ignored_paths(files: Sequence[FileChange], options: Options) -> bool:
    # A change is ignored whole or not at all: hiding some files could make a suggestion false.
    spec = GitIgnoreSpec.from_lines(options.ignore.paths)
    paths = (path for file in files for path in (file.path, file.old_path) if path)
    return all(spec.match_file(path) for path in paths)


def preferences(pull: Pull, options: Options, state: State) -> Preferences:
    """A description is asked for only where `offer` could come to show it."""
    chosen = options.preferences
    if not options.description:
        return replace(chosen, describe="never")
    wanted = state.insist or options.when == "always" or "description" in applied_parts(pull, state)
    return chosen if wanted else replace(chosen, describe="if_lacking")


def offer(pull: Pull, options: Options, state: State) -> Offer:
    """The parts of the stored suggestion that would still improve the pull request."""
    if not state.advice or not (suggestion := state.advice.suggestion):
        return Offer()
    # What we applied is ours to keep true, however good the author's own text is.
    applied = applied_parts(pull, state)
    title, text = suggestion.title, offered_text(suggestion.description)
    new_title = title != pull.title and (suggestion.title_source != "author" or "title" in applied)
    wanted = suggestion.description.improves or state.advice.insisted or options.when == "always"
    new_text = (wanted or "description" in applied) and not _is_in_body(text, pull, state)
    return Offer(
        title if options.title and new_title else "",
        text if options.description and new_text else "",
    )


def has_no_description(options: Options, state: State) -> bool:
    """Whether descriptions are on, and the writer had nothing helpful to say."""
    suggestion = state.advice and state.advice.suggestion
    return bool(options.description and suggestion and not offered_text(suggestion.description))


def _is_in_body(text: str, pull: Pull, state: State) -> bool:
    body, edit = sealed_body(pull, state), state.edits.get("body")
    # Once our text is applied it is the author's to reword or trim, so it is not offered back.
    if edit and edit.text == text and has_ours(body):
        return unedited(body) <= unedited(with_seals(edit.after, text))
    return is_applied(body, text, pull.template)
