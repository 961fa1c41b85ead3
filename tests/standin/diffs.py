"""Changed files and commits as GitHub's REST API lists them, with its limits."""

import re
from functools import lru_cache

from tests.standin.graph import commit_fields
from tests.standin.state import fixed_git, user

STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
PATCH_LINES = 3_000  # for one file
DIFF_LINES = 20_000  # for all of them


def merge_base(project, base, head):
    found = fixed_git(project.path, "merge-base", base, head)
    return found and found.decode().strip()


def commit(project, oid):
    parents, name, email, _, message = commit_fields(project, oid)
    return {
        "sha": oid,
        "commit": {"message": message, "author": {"name": name, "email": email}},
        "author": user(name),
        "parents": [{"sha": parent} for parent in parents],
    }


@lru_cache(maxsize=500)
def files(project, base, head):
    span = ("diff", "-M", f"{base}...{head}")
    names = iter(fixed_git(project.path, *span, "--name-status", "-z").decode().split("\0")[:-1])
    text = fixed_git(project.path, *span).decode(errors="replace")
    sections = iter(re.split(r"^diff --git ", text, flags=re.MULTILINE)[1:])
    listed, budget = [], DIFF_LINES
    for letter in names:
        entry = {"status": STATUSES[letter[0]]}
        if letter[0] == "R":
            entry["previous_filename"] = next(names)
        entry["filename"] = next(names)
        section = next(sections)
        if letter == "T":
            section = next(sections)
        patch = "".join(section.partition("\n@@")[1:]).removeprefix("\n").removesuffix("\n")
        lines = patch.split("\n")
        budget -= len(lines)
        if patch and budget >= 0:  # past the limit, even the counts are zero
            entry["additions"] = sum(line.startswith("+") for line in lines)
            entry["deletions"] = sum(line.startswith("-") for line in lines)
            if len(lines) <= PATCH_LINES:
                entry["patch"] = patch
        entry["changes"] = entry.get("additions", 0) + entry.get("deletions", 0)
        listed.append(entry)
    return listed
