"""A repository's options, from `.github/patchexplainer.yml` and its organisation's defaults."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar, get_args

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from patchexplainer.bot.pulls.options_yaml import Mistake, Written, read_yaml
from patchexplainer.model.check import RULE_NAMES
from patchexplainer.model.context.style.titles import CONVENTIONS
from patchexplainer.model.errors import SettingsError
from patchexplainer.model.records import FindingKind, Preferences
from patchexplainer.model.text.patterns import LONGEST_PATTERN, pattern_fault
from patchexplainer.model.text.safe import one_line

PATH = ".github/patchexplainer.yml"
PATHS = (PATH, PATH.replace(".yml", ".yaml"))
DEFAULTS_FILE = "the options file of the organisation's `.github` repository"

_LOGIN = r"@?[\w.-]+(\[bot\])?"
_RULES = (*RULE_NAMES, *get_args(FindingKind))
_OFF = ("false", "no")  # YAML 1.1 takes a bare `off` for false, and a formatter may write it so


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _mode(value: Any) -> Any:
    return "off" if _lower(value) in _OFF else _lower(value)


def _listed(value: Any) -> Any:
    """One string stands for a list of its lines, or of its parts between commas."""
    if not isinstance(value, str):
        return value
    return [item.strip() for item in re.split(r"[,\n]", value) if item.strip()]


def _unquoted(text: str) -> str:
    """YAML takes a word processor's quotes for letters, and such a pattern would match nothing."""
    quoted = re.fullmatch("[“„‘]([^“”]+)[”“’]", text)
    return quoted[1] if quoted else text


def _login(name: str) -> str:
    if not re.fullmatch(_LOGIN, name.strip()):
        raise ValueError(f"holds `{name[:60]}`, which is not a login")
    return name.strip().removeprefix("@")


def _path_pattern(pattern: str) -> str:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        raise ValueError(f"holds `{pattern[:60]}`, which is not a pattern") from None
    return pattern


def _convention(name: str) -> str:
    if name not in CONVENTIONS:
        raise ValueError(f"should be one of {', '.join(CONVENTIONS)}")
    return name


def _ticket_pattern(pattern: str) -> str:
    if fault := pattern_fault(pattern):
        raise ValueError(fault)
    return pattern


def _rule(name: str) -> str:
    if name not in _RULES:
        [near] = get_close_matches(name[:60], _RULES, n=1, cutoff=0)
        raise ValueError(f"holds `{name[:60]}`, which is not a rule (the nearest is `{near}`)")
    return name


_Item = TypeVar("_Item")
_List = Annotated[list[_Item], BeforeValidator(_listed)]
_AnyCase = Annotated[_Item, BeforeValidator(_lower)]
_Text = Annotated[str, AfterValidator(_unquoted)]
_Login = Annotated[str, AfterValidator(_login), Field(json_schema_extra={"pattern": _LOGIN})]
_Rule = Annotated[str, AfterValidator(_rule), Field(json_schema_extra={"enum": [*_RULES]})]
_Convention = Annotated[
    str, AfterValidator(_convention), Field(json_schema_extra={"enum": [*CONVENTIONS]})
]


class _Section(BaseModel):
    """Each value arrives as the text that was written, so that the branch `1.10` is no number."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def _key(default: Any, description: str, **more: Any) -> Any:
    """The description is what an editor shows."""
    return Field(default, description=description, **more)


class Ignore(_Section):
    authors: _List[_Login] = _key([], "Logins whose pull requests are skipped.")
    labels: _List[_Text] = _key([], "Labels whose pull requests are skipped, in any case.")
    branches: _List[_Text] = _key(
        [], "Patterns, such as release/*, for a pull request's own branch."
    )
    base_branches: _List[_Text] = _key([], "Patterns for the branch that a pull request targets.")
    paths: _List[Annotated[_Text, AfterValidator(_path_pattern)]] = _key(
        [], "Patterns as in .gitignore. A pull request is skipped when all of its files match."
    )


class Check(_Section):
    volunteer: _List[_AnyCase[FindingKind]] = _key(
        ["unsupported", "untold"], "The kinds of finding that the review shows unasked."
    )
    disable: _List[_AnyCase[_Rule]] = _key([], "Rules, or kinds of finding, to switch off.")
    run: bool = _key(False, "Whether the App writes a check run, which can be made required.")


class Options(_Section):
    version: _AnyCase[Literal["1"]] = _key("1", "The file's format.")
    when: _AnyCase[Literal["useful", "always", "asked"]] = _key(
        "useful",
        "useful: offer what improves on the author's text. "
        "always: also offer a description beside a good one. asked: wait for /explain.",
    )
    title: bool = _key(True, "Whether to offer a title.")
    description: bool = _key(True, "Whether to offer a description.")
    drafts: bool = _key(False, "Whether to suggest on drafts.")
    fill_empty_body: bool = _key(
        False, "Whether to write the description into an empty body without being asked."
    )
    labels: Annotated[Literal["off", "suggest", "apply"], BeforeValidator(_mode)] = _key(
        "off",
        "Whether to suggest or apply the repository's own labels.",
        json_schema_extra={"aliases": list(_OFF)},
    )
    convention: _AnyCase[_Convention] | None = _key(
        None, "The title's form, in place of the one learned from history."
    )
    language: Annotated[str, Field(max_length=60), AfterValidator(one_line)] = _key(
        "", "What a chat model writes in, such as German. By default, that of the merged titles."
    )
    instructions: str = _key("", "Instructions for a chat model.", max_length=4_000)
    max_title_length: Annotated[int, Field(ge=20, le=256)] | None = _key(
        None, "The most characters in a title."
    )
    ticket_pattern: Annotated[_Text, AfterValidator(_ticket_pattern)] = _key(
        "",
        "A regular expression that each title has to contain.",
        json_schema_extra={"maxLength": LONGEST_PATTERN},
    )
    required_sections: _List[Annotated[str, Field(max_length=100), AfterValidator(_unquoted)]] = (
        _key(
            [], "Headings, or their first words, under which the description has to say something."
        )
    )
    check: Check = _key(Check(), "Findings on the author's own title and description.")
    include_authors: _List[_Login] = _key([], "Bots to treat like people.")
    ignore: Ignore = _key(Ignore(), "The pull requests to leave alone unless someone asks.")

    @property
    def preferences(self) -> Preferences:
        return Preferences(
            self.convention,
            self.instructions,
            self.language,
            longest_title=self.max_title_length,
            ticket_pattern=self.ticket_pattern,
            required_sections=tuple(self.required_sections),
            disabled=tuple(self.check.disable),
        )


class OptionsError(SettingsError):
    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = [str(mistake) for mistake in mistakes]
        super().__init__("; ".join(self.mistakes))


@dataclass(frozen=True, slots=True)
class Reading:
    """`options` holds all that could be read, so that a mistake does not undo `when: asked`."""

    options: Options
    mistakes: list[Mistake]
    own: Written
    inherited: Written


def read_files(own_text: str, defaults_text: str = "") -> Reading:
    """A repository's file over its organisation's, key by key. A list is replaced whole."""
    own, inherited = read_yaml(own_text, Options), read_yaml(defaults_text, Options)
    mistakes = [
        replace(mistake, is_inherited=True)
        for mistake in inherited.mistakes
        if mistake.key == "version" or not own.sets(mistake.key)
    ]
    options = Options.model_validate(_merged(inherited.values, own.values))
    return Reading(options, [*own.mistakes, *mistakes], own, inherited)


def read_options(text: str) -> Options:
    """Raises OptionsError, which names every mistake."""
    reading = read_files(text)
    if reading.mistakes:
        raise OptionsError(reading.mistakes)
    return reading.options


def file_of(mistake: Mistake) -> str:
    return DEFAULTS_FILE if mistake.is_inherited else f"`{PATH}`"


def located(mistake: Mistake) -> str:
    return f"In {file_of(mistake)}: {mistake}"


def _merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = {}
    for name, value in (below | above).items():
        if isinstance(value, dict):
            merged[name] = _merged(below.get(name) or {}, above.get(name, {}))
        elif value is not None:
            merged[name] = value
    return merged
