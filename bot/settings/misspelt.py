"""Refuse misspelt settings, such as PATCHEXPLAINER_ENDPONT."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from patchexplainer.bot.settings.env_file import FILE_VARIABLE, PREFIX
from patchexplainer.model.errors import SettingsError

_NOT_SETTINGS = (FILE_VARIABLE, f"{PREFIX}PARENT_PID")
# Kubernetes gives every container these for each service, and ours may be called patchexplainer.
_SERVICE_LINK = re.compile(r".*_(SERVICE_(HOST|PORT\w*)=|PORT_\d+_(TCP|UDP)\w*=|PORT=(tcp|udp)://)")


def refuse_misspelt(variables: Mapping[str, str], settings: Collection[str], place: str) -> None:
    """Going on would leave a default in force, such as the public GitHub's address."""
    names = [name.upper() for name in settings]
    faults = []
    for variable, value in sorted(variables.items()):
        name = _meant_name(variable.upper(), names)
        if not value or name is None or _SERVICE_LINK.match(f"{variable}={value}"):
            continue
        if variable.upper() not in (*_NOT_SETTINGS, *(PREFIX + each for each in names)):
            nearest = get_close_matches(name, names, n=1)
            hint = f" (did you mean {PREFIX}{nearest[0]}?)" if nearest else ""
            faults.append(f"{variable} is not a setting{hint}")
    if faults:
        raise SettingsError(f"in {place}, {'; '.join(faults)}")


def _meant_name(variable: str, names: Collection[str]) -> str | None:
    """What follows our prefix, even a misspelt one; None for another program's variable."""
    if variable.startswith(PREFIX):
        return variable.removeprefix(PREFIX)
    for name in names:
        start = variable.removesuffix(name)
        if start != variable and get_close_matches(start, [PREFIX], cutoff=0.9):
            return name
    return None
