"""A repository's options, from `.github/patchexplainer.yml` on its default branch."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar, get_args

import yaml
from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from patchexplainer.model.check import RULE_NAMES
from patchexplainer.model.context.style.titles import CONVENTIONS
from patchexplainer.model.errors import SettingsError
from patchexplainer.model.records import FindingKind, Preferences
from patchexplainer.model.text.patterns import pattern_fault
from patchexplainer.model.text.safe import one_line

PATH = ".github/patchexplainer.yml"
MAX_CHARACTERS = 20_000

_LIKENESS = 0.75  # of a misspelt key to a real one: `titel` has 0.8
_YAML_TAG = "tag:yaml.org,2002:"
_QUOTE = "put a value that starts with `@`, `*`, `!`, `&` or `%` in quotes"


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    """One string stands for a list of its lines, or of its parts between commas."""
    if not isinstance(value, str):
        return value
    return [item.strip() for item in re.split(r"[,\n]", value) if item.strip()]


def _login(name: str) -> str:
    login = name.strip().removeprefix("@")
    if not re.fullmatch(r"[\w.-]+(\[bot\])?", login):
        raise ValueError(f"holds `{name[:60]}`, which is not a login")
    return login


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
    known = (*RULE_NAMES, *get_args(FindingKind))
    if name not in known:
        [near] = get_close_matches(name[:60], known, n=1, cutoff=0)
        raise ValueError(f"holds `{name[:60]}`, which is not a rule (the nearest is `{near}`)")
    return name


_Item = TypeVar("_Item")
_List = Annotated[list[_Item], BeforeValidator(_listed)]
_AnyCase = Annotated[_Item, BeforeValidator(_lower)]


class _Section(BaseModel):
    """Each value arrives as the text that was written, so that the branch `1.10` is no number."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Ignore(_Section):
    authors: _List[Annotated[str, AfterValidator(_login)]] = []
    labels: _List[str] = []
    branches: _List[str] = []
    base_branches: _List[str] = []
    paths: _List[Annotated[str, AfterValidator(_path_pattern)]] = []


class Check(_Section):
    volunteer: _List[_AnyCase[FindingKind]] = ["unsupported", "untold"]
    disable: _List[_AnyCase[Annotated[str, AfterValidator(_rule)]]] = []
    run: bool = False


class Options(_Section):
    version: Literal["1"] = "1"
    when: _AnyCase[Literal["useful", "always", "asked"]] = "useful"
    title: bool = True
    description: bool = True
    drafts: bool = False
    fill_empty_body: bool = False
    labels: _AnyCase[Literal["off", "suggest", "apply"]] = "off"
    convention: _AnyCase[Annotated[str, AfterValidator(_convention)]] | None = None
    language: Annotated[str, Field(max_length=60), AfterValidator(one_line)] = ""
    instructions: str = Field(default="", max_length=4_000)
    max_title_length: Annotated[int, Field(ge=20, le=256)] | None = None
    ticket_pattern: Annotated[str, AfterValidator(_ticket_pattern)] = ""
    required_sections: _List[Annotated[str, Field(max_length=100)]] = []
    check: Check = Check()
    include_authors: _List[Annotated[str, AfterValidator(_login)]] = []
    ignore: Ignore = Ignore()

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
    """`usable` holds all that could be read, so that a mistake does not undo `when: asked`."""

    def __init__(self, mistakes: list[str], usable: Options) -> None:
        self.mistakes, self.usable = list(dict.fromkeys(map(one_line, mistakes))), usable
        super().__init__("; ".join(self.mistakes))


def read_options(text: str) -> Options:
    """Raises OptionsError, which names every mistake."""
    mistakes: list[str] = []
    # Text that was copied from a web page has no-break spaces, which YAML takes for letters.
    entries = _entries(text[:MAX_CHARACTERS].replace("\xa0", " "), mistakes)
    options = Options.model_validate(_fields(Options, entries, "", mistakes))
    if len(text) > MAX_CHARACTERS:
        mistakes = [f"it is longer than {MAX_CHARACTERS:,} characters"]
    if mistakes:
        raise OptionsError(mistakes, options)
    return options


_Entries = list[tuple[yaml.Node, yaml.Node]]


def _entries(text: str, mistakes: list[str]) -> _Entries:
    """The top-level keys and values. Of a file that is not valid YAML, those that are."""
    try:
        return _parse(text, 0)
    except SettingsError as error:
        whole = str(error)
    entries, line = [], 0
    for piece in re.split(r"^(?=[\w-]+:)", text, flags=re.MULTILINE):
        try:
            entries += _parse(piece, line)
        except SettingsError as error:
            mistakes.append(str(error))
        line += piece.count("\n")
    if not mistakes:
        mistakes.append(whole)
    return entries


def _parse(text: str, lines_above: int) -> _Entries:
    try:
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not _is_null(node)]
    except yaml.MarkedYAMLError as error:
        raise SettingsError(_syntax_mistake(error, lines_above)) from None
    except yaml.reader.ReaderError:
        raise SettingsError("it is not plain UTF-8 text") from None
    except (RecursionError, ValueError, OverflowError):  # too deep, or an escape past Unicode
        raise SettingsError("it is not valid YAML") from None
    if not all(isinstance(node, yaml.MappingNode) for node in documents):
        raise SettingsError("it should hold keys with values, such as `when: always`")
    return [entry for node in documents for entry in node.value]


def _syntax_mistake(error: yaml.MarkedYAMLError, lines_above: int) -> str:
    mark, problem = error.problem_mark, f"{error.problem}"
    if "'\\t'" in problem:
        problem = "use spaces, not tabs"
    elif re.search("character '[@%]'|alias|anchor", f"{error.context} {problem}"):
        problem = _QUOTE
    return f"line {lines_above + (mark.line if mark else 0) + 1} is not valid YAML: {problem}"


def _fields(
    section: type[_Section], entries: _Entries, prefix: str, mistakes: list[str]
) -> dict[str, Any]:
    """The values that are right. One that is left empty keeps its default."""
    fields: dict[str, Any] = {}
    seen = set()
    for key, node in entries:
        written = key.value if isinstance(key, yaml.ScalarNode) else "?"
        name = written.lower().replace("-", "_")
        if name not in section.model_fields:
            mistakes.append(_unknown(prefix, written))
        elif name in seen:
            mistakes.append(f"`{prefix}{name}` is given twice")
        elif not _is_null(node):
            fields |= _field(section, name, node, prefix, mistakes)
        seen.add(name)
    return fields


def _field(
    section: type[_Section], name: str, node: yaml.Node, prefix: str, mistakes: list[str]
) -> dict[str, Any]:
    key, default = prefix + name, section.model_fields[name].default
    if isinstance(default, _Section):
        if isinstance(node, yaml.MappingNode):
            return {name: _fields(type(default), node.value, f"{key}.", mistakes)}
        mistakes.append(f"`{key}` should hold keys with values")
        return {}
    if isinstance(default, list) and isinstance(node, yaml.SequenceNode):
        items = [_text(item, key, mistakes) for item in node.value if not _is_null(item)]
        right = [item for item in items if item and _fits(section, key, [item], mistakes)]
        return {name: right}
    text = _text(node, key, mistakes)
    return {name: text} if text and _fits(section, key, text, mistakes) else {}


def _text(node: yaml.Node, key: str, mistakes: list[str]) -> str:
    if not node.tag.startswith(_YAML_TAG) or node.tag.startswith(f"{_YAML_TAG}python"):
        mistakes.append(f"`{key}` holds a YAML tag: {_QUOTE}")
    elif not isinstance(node, yaml.ScalarNode):
        mistakes.append(f"`{key}` has a list or keys where a plain value belongs")
    else:
        return str(node.value)
    return ""


def _fits(section: type[_Section], key: str, value: object, mistakes: list[str]) -> bool:
    try:
        section.model_validate({key.rpartition(".")[2]: value})
    except ValidationError as invalid:
        for error in invalid.errors():
            reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
            is_switch = error["type"].startswith("bool")
            mistakes.append(f"`{key}` {'should be true or false' if is_switch else reason}")
        return False
    return True


def _is_null(node: yaml.Node) -> bool:
    return bool(node.tag == f"{_YAML_TAG}null")


def _unknown(prefix: str, written: str) -> str:
    # A key may also be right but in the wrong place, as `paths` is outside `ignore`.
    sections: dict[str, type[_Section]] = {"check": Check, "ignore": Ignore}
    inner = (f"{key}.{name}" for key, section in sections.items() for name in section.model_fields)
    known = [*Options.model_fields, *inner]
    keys = {spelling: key for key in known for spelling in (key, key.rpartition(".")[2])}
    near = get_close_matches(written[:60].lower(), keys, n=1, cutoff=_LIKENESS)
    mistake = f"`{prefix}{written[:60]}` is not an option"
    if near and keys[near[0]] == prefix + written.lower():
        section, _, name = written.rpartition(".")
        return f"{mistake} as written (indent `{name}` under `{section.lower()}:`)"
    return f"{mistake} (the nearest is `{keys[near[0]]}`)" if near else mistake
