"""The settings file, and whether it is the user's own.

Commands run inside other people's repositories. A `.env` that came with one could send the user's
diff and keys to any server, so a file has to show that it did not.
"""

import io
import logging
import os
import re
import stat
from functools import cache
from pathlib import Path

from dotenv import dotenv_values

from patchexplainer.model.context.syntax.languages import language_of
from patchexplainer.model.errors import SettingsError
from patchexplainer.model.git.tracked import tracking

PREFIX = "PATCHEXPLAINER_"
FILE_VARIABLE = f"{PREFIX}ENV_FILE"
_MENTION = re.compile(r"^[^#\n]*PATCH.?EXP", re.IGNORECASE | re.MULTILINE)  # even if misspelt
_PROJECT_FILE = re.compile(r"(?i)\.git|readme|licen[cs]e|copying|makefile|(?:src|lib|docs?)$")
_MAX_BYTES = 1_000_000
# These choose no server, model, folder or database. A new setting is taken to choose one.
_HARMLESS = re.compile(rf"{PREFIX}(APP_ID|PRIVATE_KEY|WEBHOOK_SECRET|\w+_SECONDS)", re.IGNORECASE)


def env_file() -> Path:
    return Path(os.path.expanduser(os.environ.get(FILE_VARIABLE) or ".env")).absolute()


def objection(file: Path) -> str:
    """Why the file may be someone else's, and what to do if it is not; empty for the user's own."""
    if os.environ.get(FILE_VARIABLE) or not os.path.lexists(file):
        return ""
    target = Path(os.path.realpath(file))
    known = {path: tracking(path, path.parent) for path in {file, target}}
    if "tracked" in known.values():
        return f"it comes from a git repository; if you trust it, set {FILE_VARIABLE}={file}"
    if known[target] == "untracked" or not target.is_file() or _is_private(target):
        return ""
    if not _is_a_project(target.parent):
        return ""
    names = [name for name in read_variables(target) if name.upper().startswith(PREFIX)]
    if all(map(_HARMLESS.fullmatch, names)):
        return ""
    return f"it may have come with a download; if it is yours, run chmod {private_mode():o} {file}"


def own_variables(file: Path) -> dict[str, str]:
    """The file's variables if it is the user's own, and otherwise none."""
    if not (os.environ.get(FILE_VARIABLE) or _mentions_settings(file)):
        return {}
    if reason := objection(file):
        _warn_once(f"passed over {file}, as {reason}")
        return {}
    return read_variables(file)


def read_variables(file: Path) -> dict[str, str]:
    values = dotenv_values(stream=io.StringIO(_text(file), newline=None))
    return {name: value for name, value in values.items() if value}


def private_mode() -> int:
    """A mode that lets only the owner in, and that a checkout or a download would not be given."""
    return 0o400 if _usual_mode() == 0o600 else 0o600


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("patchexplainer").warning(message)


def _mentions_settings(file: Path) -> bool:
    """Most such files are another program's, which we neither parse nor warn about."""
    return file.is_file() and bool(_MENTION.search(_text(file)))


def _is_a_project(folder: Path) -> bool:
    """Whether it holds code or a project's usual files, unlike a folder made for settings."""
    return any(
        _PROJECT_FILE.match(each.name) or language_of(each.name) for each in folder.iterdir()
    )


def _is_private(file: Path) -> bool:
    mode = stat.S_IMODE(file.stat().st_mode)
    return mode in (0o400, private_mode())


def _usual_mode() -> int:
    mask = os.umask(0o077)  # it can be read only by setting it
    os.umask(mask)
    return 0o666 & ~mask


def _text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(_MAX_BYTES)
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}") from None
    return data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig", errors="replace")
