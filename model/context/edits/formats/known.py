"""Which module reads the edits of a file that is not code."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from importlib import import_module
from posixpath import basename

from patchexplainer.model.context.syntax.budget import Budget
from patchexplainer.model.records import Edit, FileChange

# It gets both whole texts, and raises ValueError if either does not parse.
Reader = Callable[[FileChange, Budget], Iterable[Edit]]

# Each module of this folder that has a `read`, with the lower-case names of its files.
_FORMATS: dict[str, str] = {
    "settings": "*.yaml *.yml *.json *.jsonc *.yaml.j2 *.yml.j2 *.yaml.tpl *.yaml.gotmpl _*.tpl "
    ".yamllint .ansible-lint .clang-format .clang-tidy",
    "toml": "*.toml",
    "terraform": "*.tf *.tfvars *.hcl",
    "documents": "*.md *.markdown *.mdx *.rst",
    "sql": "*.sql",
    "shell": "*.sh *.bash",
    "dockerfile": "dockerfile dockerfile.* dockerfile-* *.dockerfile containerfile",
    "make": "makefile gnumakefile *.mk",
    "cmake": "cmakelists.txt *.cmake",
}


def format_of(path: str) -> str:
    name = basename(path).lower()
    matching = (
        module
        for module, patterns in _FORMATS.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns.split())
    )
    return next(matching, "")


def reader_of(path: str) -> Reader | None:
    module = format_of(path)
    return import_module(f"{__package__}.{module}").read if module else None
