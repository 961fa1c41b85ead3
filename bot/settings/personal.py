"""A person's own settings, which follow them into every repository."""

import os
from collections.abc import Mapping
from pathlib import Path

from patchexplainer.bot.settings.env_file import FILE_VARIABLE, PREFIX, read_variables

_ENDPOINT = f"{PREFIX}ENDPOINT"


def personal_file() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME", "")
    # A relative one would be looked up in whichever repository we run in.
    base = Path(folder) if os.path.isabs(folder) else Path.home() / ".config"
    return base / "patchexplainer/settings.env"


def with_personal(local: Mapping[str, str], endpoint: str | None) -> tuple[dict[str, str], ...]:
    """What counts of the folder's `.env`, and of the personal file, which comes before it.

    `endpoint` is the one that was named for this run. The two files never pool their settings for
    a server, so neither one's key goes to the other's address.
    """
    file = personal_file()
    if os.environ.get(FILE_VARIABLE) or not file.is_file():
        return dict(local), {}
    personal = {name.upper(): value for name, value in read_variables(file).items()}
    if not any(name.startswith(_ENDPOINT) for name in personal):
        return dict(local), personal
    own = personal.get(_ENDPOINT)
    if own and endpoint and own.rstrip("/") != endpoint.rstrip("/"):
        personal = _without_server(personal)
    return _without_server(local), personal


def _without_server(variables: Mapping[str, str]) -> dict[str, str]:
    names = (_ENDPOINT, f"{PREFIX}MODEL", f"{PREFIX}WRITER")
    return {name: value for name, value in variables.items() if not name.upper().startswith(names)}
