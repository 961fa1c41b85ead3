"""Files that Git LFS keeps elsewhere. Their diff shows only a hash and a size."""

import re

from patchexplainer.model.records import FileChange

_POINTER_LINE = re.compile(
    r"version https://\S+/spec/v1|(?:oid|ext-\d-\S+) sha256:[0-9a-f]{64}|size \d+|"
)
_MOST_LINES = 30


def without_pointer(file: FileChange) -> FileChange:
    """A pointer stands for content that cannot be read, as a binary file's cannot."""
    if len(file.hunks) != 1 or len(file.hunks[0].lines) > _MOST_LINES:
        return file
    lines = [line[1:].strip() for line in file.hunks[0].lines]
    if any(line.startswith("oid ") for line in lines) and all(map(_POINTER_LINE.fullmatch, lines)):
        return FileChange(file.path, file.status, file.old_path, content="binary")
    return file
