"""The edits in a work tree, read without writing to the repository."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from patchexplainer.model.git.repository import Repository


@contextmanager
def with_edits_staged(repository: Repository) -> Iterator[Repository]:
    """The repository as after `git add --update`, with a scratch index and object store."""
    index, objects = (
        repository.ask("rev-parse", "--path-format=absolute", "--git-path", name)
        for name in ("index", "objects")
    )
    with TemporaryDirectory(prefix="patchexplainer-") as scratch:
        Path(scratch, "info").mkdir()
        Path(scratch, "info/alternates").write_bytes(os.fsencode(objects))
        with suppress(FileNotFoundError):
            shutil.copy2(index, f"{scratch}/index")  # git weighs files' times against the index's
        variables = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_OBJECT_DIRECTORY": scratch}
        with Repository(repository.path, variables) as copy:
            copy.run_in_work_tree("add", "--update")
            yield copy


def untracked_files(repository: Repository) -> list[str]:
    """Those that git neither tracks nor ignores. They may be private, so they are never read."""
    options = ("--others", "--exclude-standard", "--full-name", "-z")
    listing = repository.run_in_work_tree("ls-files", *options, "--", ":/")
    return listing.decode(errors="replace").split("\0")[:-1]
