"""The operator's settings, from the environment or their own `.env` file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from patchexplainer.bot.settings.env_file import PREFIX as PREFIX
from patchexplainer.bot.settings.env_file import env_file, own_variables
from patchexplainer.bot.settings.misspelt import refuse_misspelt
from patchexplainer.bot.settings.personal import personal_file, with_personal
from patchexplainer.model.choice import ENDPOINT_TIMEOUT, ModelChoice, Writer
from patchexplainer.model.errors import SettingsError

MODEL_OPTIONS = ("model", "adapter", "endpoint", "writer")
_HOSTED = re.compile(r"(?:api\.|www\.)?(github\.com|[\w-]+\.ghe\.com)")


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "patchexplainer"


def rest_base(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("must be an address such as https://HOST/api/v3")
    if parts.username is not None or parts.query or parts.fragment or parts.port == 0:
        raise ValueError("must be a plain address such as https://HOST/api/v3")
    # Only Enterprise Server has its API under a path. GitHub's own sites have a host for it.
    if site := _HOSTED.fullmatch(parts.hostname):
        return f"https://api.{site[1]}"
    return url.rstrip("/")


class Settings(BaseSettings):
    """Build with `load_settings`, which turns a wrong value into one clear line."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="ignore", frozen=True
    )

    home: Path = Field(default_factory=_default_home)
    model: str | None = None
    adapter: Path | None = None
    endpoint: str | None = None
    endpoint_key: SecretStr | None = None
    endpoint_window: int | None = Field(default=None, ge=2_000)
    endpoint_timeout: float = Field(default=ENDPOINT_TIMEOUT, gt=0, le=1_200)
    writer: Writer = "auto"
    daily_tokens: int | None = Field(default=None, ge=1, le=10**15)  # the App's chat model's

    app_id: str | None = None
    private_key: SecretStr | None = None  # PEM text or a path
    webhook_secret: SecretStr | None = None
    github_url: str = "https://api.github.com"
    database_url: SecretStr | None = None
    metrics_host: str = "127.0.0.1"

    quiet_seconds: float = Field(default=5, ge=0, le=600)  # wait for a burst of pushes to end
    write_gap_seconds: float = Field(default=1, ge=0, le=60)  # GitHub asks for one second
    retry_seconds: float = Field(default=5, gt=0, le=600)  # the first wait after a failure
    takeover_seconds: float = Field(default=60, ge=1)  # a worker silent this long is dead
    recovery_seconds: float = Field(default=300, ge=1)  # between looks for missed deliveries

    @field_validator("home", "adapter")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        # Path.expanduser would raise RuntimeError for a user who does not exist.
        return path and Path(os.path.expanduser(path)).absolute()

    @field_validator("github_url")
    @classmethod
    def _rest_base(cls, url: str) -> str:
        return rest_base(url)

    @property
    def choice(self) -> ModelChoice:
        key = self.endpoint_key.get_secret_value() if self.endpoint_key else None
        return ModelChoice(
            self.model,
            self.adapter,
            self.endpoint,
            key,
            writer=self.writer,
            endpoint_window=self.endpoint_window,
            endpoint_timeout=self.endpoint_timeout,
            home=self.home,
        )

    def require(self, name: str) -> str:
        """The value of a setting that the App cannot run without."""
        value = getattr(self, name)
        text = value.get_secret_value() if isinstance(value, SecretStr) else value or ""
        if not text.strip():
            raise SettingsError(
                f"{PREFIX}{name.upper()} is not set; `patchexplainer setup` registers the App "
                "and writes it to .env"
            )
        return text

    def pem(self) -> str:
        """The App's private key as PEM text."""
        key = self.require("private_key")
        if "-----BEGIN" in key:
            return key.replace("\\n", "\n")  # how one-line environment files hold it
        try:
            return Path(os.path.expanduser(key)).read_text(errors="replace")
        except OSError as error:
            # The value is left out: it may be a mangled key.
            raise SettingsError(
                f"{PREFIX}PRIVATE_KEY is neither PEM text nor a readable file ({error.strerror})"
            ) from None


def choice_overrides(choice: ModelChoice) -> dict[str, Any]:
    """The settings that the command line's model options stand for."""
    return {name: str(value) for name in MODEL_OPTIONS if (value := getattr(choice, name))}


def load_settings(*, use_file: bool = True, personal: bool = False, **overrides: Any) -> Settings:
    """The overrides that are not None, then the environment, the personal file and `.env`.

    The App never reads the personal file: an organisation's code is not for its admin's own server.
    """
    file = env_file()
    values: dict[str, Any] = {}
    local, own = own_variables(file) if use_file else {}, dict[str, str]()
    if personal:
        endpoint = overrides.get("endpoint") or os.environ.get(f"{PREFIX}ENDPOINT")
        local, own = with_personal(local, endpoint)
    sources: dict[str, Mapping[str, str]] = {
        str(file): local,
        **({str(personal_file()): own} if own else {}),
        "the environment": os.environ,
    }
    for place, variables in sources.items():
        refuse_misspelt(variables, Settings.model_fields, place)
        for variable, value in variables.items():
            if value and variable.upper().startswith(PREFIX):
                values[variable[len(PREFIX) :].lower()] = value
    values |= {name: value for name, value in overrides.items() if value is not None}
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise SettingsError(f"{PREFIX}{str(first['loc'][0]).upper()}: {reason}") from None
