"""The files of the base that bear on every change: the template, attributes and lint settings."""

import re

from patchexplainer.model.context.style.stated import files as stated
from patchexplainer.model.context.syntax.budget import MAX_FILE_BYTES
from patchexplainer.model.git.repository import Repository, TreeEntry
from patchexplainer.model.records import BaseFile

_TEMPLATE = re.compile(r"pull_request_template(?:\.md|\.txt)?", re.IGNORECASE)


def read_base_files(repository: Repository, commit: str | None) -> tuple[str, str]:
    """The pull request template and the root `.gitattributes`; empty where there is none."""
    if commit is None:
        return "", ""
    root = repository.tree(f"{commit}^{{tree}}")
    named = {entry.name: entry for entry in root}
    template = None
    for place in (".github", "", "docs"):  # the order in which GitHub looks
        if not template and (not place or place in named):
            template = _template_in(repository, repository.tree(named[place].id) if place else root)
    return _text(repository, template), _text(repository, named.get(".gitattributes"))


def read_lint_settings(repository: Repository, commit: str | None) -> tuple[BaseFile, ...]:
    if commit is None:
        return ()
    found = []
    for folder in ("", ".github/", f"{stated.WORKFLOWS}/"):
        for entry in repository.tree(f"{commit}:{folder}"):
            path = folder + entry.name
            if entry.is_file and (path in stated.PATHS or stated.WORKFLOWS in folder):
                found.append(BaseFile(path, _text(repository, entry)))
    return stated.stating_rules(found)


def _template_in(repository: Repository, entries: list[TreeEntry]) -> TreeEntry | None:
    matches = [entry for entry in entries if _TEMPLATE.fullmatch(entry.name)]
    files = [entry for entry in matches if entry.is_file]
    if matches and not files:
        choices = [entry for entry in repository.tree(matches[0].id) if entry.is_file]
        # With several templates, only the author knows which one applies.
        files = choices if len(choices) == 1 else []
    return files[0] if files else None


def _text(repository: Repository, entry: TreeEntry | None) -> str:
    return (entry and entry.is_file and repository.text(entry.id, MAX_FILE_BYTES)) or ""
