"""The settings file that `setup` writes."""

import os
import tempfile
from pathlib import Path

from dotenv import set_key

from patchexplainer.bot.settings.env_file import PREFIX, objection, private_mode, read_variables
from patchexplainer.model.errors import SettingsError


def require_room(file: Path) -> None:
    """GitHub hands the key over once, so find out beforehand that it can be kept."""
    # Writing would make someone else's lines pass for the user's, or put the key in a commit.
    if reason := objection(file):
        raise SettingsError(f"run this in another folder: {file} is not used, as {reason}")
    try:
        if file.is_file() and read_variables(file).get(f"{PREFIX}PRIVATE_KEY"):
            raise SettingsError(
                f"{file} already holds an App's key; check it with `patchexplainer setup --check`, "
                "or move the file away to register another"
            )
        if file.is_dir():
            raise SettingsError(f"{file} is a folder")
        tempfile.TemporaryFile(dir=file.parent).close()
    except OSError as error:
        raise SettingsError(f"cannot write {file}: {error.strerror}") from None


def write_credentials(file: Path, values: dict[str, str]) -> None:
    """Set these settings and keep the file's other lines. Only its owner can read it."""
    file = file.resolve()
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=".env-")
    with os.fdopen(descriptor, "wb") as stream:
        stream.write(file.read_bytes() if file.exists() else b"")
    for name, value in values.items():
        # One unquoted line is what Docker's --env-file, Compose and dotenv all read alike.
        line = value.strip().replace("\n", "\\n")
        set_key(draft, f"{PREFIX}{name.upper()}", line, quote_mode="never")
    os.chmod(draft, private_mode())
    os.replace(draft, file)
