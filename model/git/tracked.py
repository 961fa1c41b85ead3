"""Whether a file came with a repository, or was put there by the user."""

import os
from pathlib import Path
from typing import Literal

from patchexplainer.model.errors import InputError
from patchexplainer.model.git import process

# "untracked" needs tracked files in or under the same folder. Without those, the whole folder may
# be a download that was unpacked inside a work tree, and git knows no more of it than of any other.
Tracking = Literal["tracked", "untracked", "unknown"]


def tracking(path: Path, around: Path) -> Tracking:
    """What the work tree that holds the folder `around` knows of `path`. Both are absolute.

    A path counts as tracked if it leads through a tracked link or a submodule.
    """
    # Not left to git, which would also believe a committed folder that is laid out as a repository.
    top = next((each for each in (around, *around.parents) if os.path.exists(each / ".git")), None)
    if top is None or not path.is_relative_to(top):
        return "unknown"
    try:
        listing = process.run_in(top, ["ls-files", "-z"], process.environment())
    except InputError:
        return "unknown"
    # Where the file system ignores case, a tracked `.ENV` opens as `.env`.
    names = set(os.fsdecode(listing).casefold().split("\0")[:-1])
    own = Path(str(path.relative_to(top)).casefold())
    if any(str(each) in names for each in (own, *own.parents)):
        return "tracked"
    folder = str(own).removesuffix(own.name)
    return "untracked" if any(name.startswith(folder) for name in names) else "unknown"
