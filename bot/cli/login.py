"""Where a site's API is, and the user's token for that site and no other."""

import os
import subprocess
from urllib.parse import urlsplit

from patchexplainer.bot.github.client import FixedToken, web_url
from patchexplainer.bot.settings.load import PREFIX, load_settings, rest_base
from patchexplainer.model.errors import SettingsError

_PUBLIC = "github.com"
_ENTERPRISE_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", *_ENTERPRISE_VARIABLES)
_GH_SECONDS = 60  # a keyring may have to be unlocked


def log_in(host: str) -> tuple[str, FixedToken]:
    """The REST base and a token for `host`. A host that the user has no login for is refused.

    The host comes from a link or a clone, so it may be anyone's.
    """
    home = _home_api()
    site = urlsplit(web_url(home))
    is_home = host in (site.netloc.lower(), site.hostname)
    variables = ["GH_TOKEN"] if host == _PUBLIC else []
    if host != _PUBLIC and host == os.environ.get("GH_HOST", "").lower():
        variables += ["GH_TOKEN"] if host.endswith(".ghe.com") else _ENTERPRISE_VARIABLES
    variables += ["GITHUB_TOKEN"] if is_home else []
    token = next(filter(None, map(os.environ.get, variables)), "").strip()
    if not (token := token or _gh_token((site.hostname or host) if is_home else host)):
        also = "" if is_home else f" with {PREFIX}GITHUB_URL"
        raise SettingsError(
            f"no login for {host}; if you trust it, run `gh auth login --hostname {host}`, "
            f"or set GITHUB_TOKEN{also}"
        )
    return home if is_home else rest_base(f"https://{host}/api/v3"), FixedToken(token)


def _home_api() -> str:
    """That of the site which GITHUB_TOKEN is for. No `.env` has a say in it."""
    settings = load_settings(use_file=False, personal=True)
    if "github_url" not in settings.model_fields_set and os.environ.get("GITHUB_API_URL"):
        settings = load_settings(use_file=False, github_url=os.environ["GITHUB_API_URL"])
    return settings.github_url


def _gh_token(host: str) -> str:
    # With these set, gh would answer with one of them for whichever host it is asked about.
    env = {name: value for name, value in os.environ.items() if name not in _TOKEN_VARIABLES}
    command = ["gh", "auth", "token", f"--hostname={host}"]
    try:
        found = subprocess.run(
            command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GH_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if found.returncode else found.stdout.decode().strip()
