"""The App's manifest. The packaged `app.yaml` is a copy of the one at the project's root."""

from importlib.resources import files
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import yaml

from patchexplainer.model.errors import SettingsError

LONGEST_NAME = 34


def packaged_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = yaml.safe_load((files(__package__) / "app.yaml").read_bytes())
    return manifest


def webhook_address(address: str) -> str:
    """The public address of `serve`, with its route if it came without one."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise SettingsError(f"{address} is not an address such as https://bot.example.com")
    path = parts.path.rstrip("/")
    return parts._replace(path=path if path.endswith("/webhook") else f"{path}/webhook").geturl()


def is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return host == "localhost"


def build_manifest(webhook: str, name: str) -> dict[str, Any]:
    """All but `redirect_url`, which depends on how the browser reached us."""
    if not 0 < len(name) <= LONGEST_NAME:
        raise SettingsError(f"an App's name has 1 to {LONGEST_NAME} characters")
    home = webhook.removesuffix("/webhook")
    return packaged_manifest() | {"name": name, "url": home, "hook_attributes": {"url": webhook}}
