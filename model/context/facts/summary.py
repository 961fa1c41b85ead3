"""The wording and order of facts, and those that need no parser."""

import re
from collections.abc import Iterable, Iterator

from patchexplainer.model.context.account.marks import without_status
from patchexplainer.model.records import Fact, FactKind, FileChange, Role, Words

_FILE_KINDS: dict[str, FactKind] = {
    "added": "file_added",
    "deleted": "file_deleted",
    "renamed": "file_renamed",
    "copied": "file_copied",
}
_REVERT = re.compile(r'(?i:revert)(?:\([\w/ -]+\))?(?::? "(.+)"|: (.+?))(?: \(#\d+\))?')
_MINOR = ("field", "variable", "constant", "macro")
_PHRASES: dict[FactKind, str] = {
    "file_added": "adds file {path}",
    "file_deleted": "deletes file {path}",
    "file_renamed": "renames file {old} to {path}",
    "file_copied": "copies file {old} to {path}",
    "added": "adds {what} {name}",
    "removed": "removes {what} {name}",
    "renamed": "renames {what} {old} to {name}",
    "moved": "moves {what} {name} from {old} to {new}",
    "signature": "changes the signature of {what} {name}",
    "test_added": "adds test {name}",
    "test_removed": "removes test {name}",
    "dependency": "changes {what} {name} from {old} to {new}",
    "comments_only": "changes only comments",
    "docs_only": "changes only documentation",
    "whitespace_only": "changes only whitespace",
    "revert": 'reverts "{name}"',
}


def state(fact: Fact) -> str:
    """One short plain phrase, such as `adds method Cache.clear`."""
    phrase = _PHRASES[fact.kind]
    if fact.kind == "dependency" and not (fact.old and fact.new):
        phrase = "adds {what} {name} {new}" if fact.new else "removes {what} {name}"
        phrase = phrase.removesuffix(" {new}") if fact.new == "*" else phrase
    is_member = fact.owner and fact.what not in ("test", "constructor", "dependency")
    owner = f"{fact.owner}." if is_member else ""
    return phrase.format(
        path=fact.path,
        what=fact.what,
        name=owner + fact.name,
        old=owner + fact.old if fact.kind == "renamed" else fact.old,
        new=fact.new or fact.path,
    )


def file_facts(file: FileChange) -> Iterator[Fact]:
    if kind := _FILE_KINDS.get(file.status):
        yield Fact(kind, file.path, old=file.old_path or "")


def by_importance(facts: Iterable[Fact], roles: dict[str, Role]) -> list[Fact]:
    """Facts on the whole change, then the main ones of each file in the order of `roles`."""
    places = {path: place for place, path in enumerate(roles)}

    def rank(fact: Fact) -> tuple[int, int, bool]:
        if not fact.path:
            return 0, 0, False
        if roles.get(fact.path) in ("source", "config") or fact.kind == "dependency":
            minor = fact.kind == "dependency" or fact.what in _MINOR
            tier = 2 if fact.what == "test" or (minor and not fact.public) else 1
        else:
            tier = 2 if fact.what in ("test", "") else 3
        return tier, places.get(fact.path, len(places)), bool(fact.what) and not fact.public

    return sorted(dict.fromkeys(facts), key=rank)


def revert_facts(words: Words) -> Iterator[Fact]:
    """A revert as git, GitHub or Conventional Commits word it, if it is the only commit."""
    subjects = [commit.subject for commit in words.commits if not commit.merge]
    for subject in [words.title, *(subjects if len(subjects) == 1 else ())]:
        if match := _REVERT.fullmatch(without_status(subject.strip())):
            yield Fact("revert", name=match[1] or match[2])
            return
