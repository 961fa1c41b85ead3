"""YAML as people write it, held against a model: the values that are right, and every mistake."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from patchexplainer.model.text.safe import one_line

MAX_CHARACTERS = 20_000

_LIKENESS = 0.75  # of a misspelt key to a real one: `titel` has 0.8
_YAML_TAG = "tag:yaml.org,2002:"
_QUOTE = "put a value that starts with `@`, `*`, `!`, `&` or `%` in quotes"
_PLAINER = {"bool_parsing": "should be true or false", "int_parsing": "should be a whole number"}

_Entries = list[tuple[yaml.Node, yaml.Node]]


@dataclass(frozen=True, slots=True)
class Mistake:
    line: int
    text: str
    key: str = ""  # such as `ignore.paths`; empty for a mistake that belongs to none
    is_inherited: bool = False  # it is in the organisation's file

    def __str__(self) -> str:
        return self.text if self.key else f"line {self.line} {self.text}"


@dataclass(frozen=True, slots=True)
class Written:
    """What one file sets. A section is a dictionary, and None asks for a key's default."""

    values: dict[str, Any]
    mistakes: tuple[Mistake, ...]

    def sets(self, key: str) -> bool:
        """Whether it settles all of a key such as `ignore.paths`, as `ignore: null` does."""
        found: Any = self.values
        for name in key.split("."):
            if found is None:
                break
            if not isinstance(found, dict) or name not in found:
                return False
            found = found[name]
        return not isinstance(found, dict)


def read_yaml(text: str, model: type[BaseModel]) -> Written:
    reader = _Reader(model)
    # Text that was copied from a web page has no-break spaces, which YAML takes for letters.
    entries = reader.entries(text[:MAX_CHARACTERS].replace("\xa0", " "))
    values = reader.section(model, entries, "")
    if len(text) > MAX_CHARACTERS:
        line = _line_at(text, MAX_CHARACTERS)
        reader.mistakes = [Mistake(line, f"makes it longer than {MAX_CHARACTERS:,} characters")]
    return Written(values, tuple(dict.fromkeys(reader.mistakes)))


@dataclass(slots=True)
class _Reader:
    root: type[BaseModel]
    mistakes: list[Mistake] = field(default_factory=list)

    def entries(self, text: str) -> _Entries:
        """The top-level keys and values. Of a file that is not valid YAML, those that are."""
        if not isinstance(whole := _parse(text, 0), Mistake):
            return whole
        entries, line = [], 0
        for piece in re.split(r"^(?=[\w-]+:)", text.removeprefix("\ufeff"), flags=re.MULTILINE):
            if isinstance(parsed := _parse(piece, line), Mistake):
                self.mistakes.append(parsed)
            else:
                entries += parsed
            line += piece.count("\n")
        self.mistakes = self.mistakes or [whole]
        return entries

    def section(self, model: type[BaseModel], entries: _Entries, prefix: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        seen = set()
        for key, node in entries:
            written = key.value if isinstance(key, yaml.ScalarNode) else "?"
            name = written.lower().replace("-", "_")
            if name not in model.model_fields:
                self._note(key, prefix + (written[:60] or "?"), self._unknown(prefix, written))
            elif name in seen:
                self._note(key, prefix + name, "is given twice")
            elif not _is_null(node):
                values |= self._value(model, name, node, prefix)
            elif node.value:  # `null` or `~`, whereas a key with nothing after it says nothing
                values[name] = None
            seen.add(name)
        return values

    def _value(
        self, model: type[BaseModel], name: str, node: yaml.Node, prefix: str
    ) -> dict[str, Any]:
        key, default = prefix + name, model.model_fields[name].default
        if isinstance(default, BaseModel):
            if isinstance(node, yaml.MappingNode):
                return {name: self.section(type(default), node.value, f"{key}.")}
            self._note(node, key, "should hold keys with values")
            return {}
        if isinstance(default, list) and isinstance(node, yaml.SequenceNode):
            texts = [(item, self._text(item, key)) for item in node.value if not _is_null(item)]
            return {name: [t for item, t in texts if t and self._fits(model, key, [t], item)]}
        if isinstance(node, yaml.SequenceNode) and (twin := self._nested(key)):
            self._note(node, key, f"takes no list (the nearest that does is `{twin}`)")
            return {}
        if (text := self._text(node, key)) == "":
            return {name: None}
        return {name: text} if text and self._fits(model, key, text, node) else {}

    def _nested(self, name: str) -> str:
        """A section's key of this name, which may have lost its indentation."""
        return next((key for key in dotted_keys(self.root) if key.endswith(f".{name}")), "")

    def _text(self, node: yaml.Node, key: str) -> str | None:
        if not node.tag.startswith(_YAML_TAG) or node.tag.startswith(f"{_YAML_TAG}python"):
            self._note(node, key, f"holds a YAML tag: {_QUOTE}")
        elif not isinstance(node, yaml.ScalarNode):
            self._note(node, key, "has a list or keys where a plain value belongs")
        elif "\ufffd" in node.value:
            self._note(node, key, "holds a character that was not saved as UTF-8")
        else:
            return str(node.value)
        return None

    def _fits(self, model: type[BaseModel], key: str, value: object, node: yaml.Node) -> bool:
        try:
            model.model_validate({key.rpartition(".")[2]: value})
        except ValidationError as invalid:
            for error in invalid.errors():
                reason = re.sub("^(Value error,|Input|String) ", "", error["msg"])
                self._note(node, key, _PLAINER.get(error["type"], reason))
            return False
        return True

    def _note(self, node: yaml.Node, key: str, fault: str) -> None:
        self.mistakes.append(Mistake(node.start_mark.line + 1, one_line(f"`{key}` {fault}"), key))

    def _unknown(self, prefix: str, written: str) -> str:
        if written == "_extends":  # Probot's word
            return "is not needed: an organisation's defaults apply without it"
        # A key may also be right but in the wrong place, as `paths` is outside `ignore`.
        known = dotted_keys(self.root)
        keys = {spelling: key for key in known for spelling in (key, key.rpartition(".")[2])}
        # Of two keys with one name, the one in this section is meant.
        keys |= {key.removeprefix(prefix): key for key in known if key.startswith(prefix)}
        near = get_close_matches(written[:60].lower(), keys, n=1, cutoff=_LIKENESS)
        if near and keys[near[0]] == prefix + written.lower():
            section, _, name = written.rpartition(".")
            return f"is not an option as written (indent `{name}` under `{section.lower()}:`)"
        return (
            f"is not an option (the nearest is `{keys[near[0]]}`)" if near else "is not an option"
        )


def dotted_keys(model: type[BaseModel]) -> list[str]:
    """Such as `when`, `ignore` and `ignore.paths`."""
    keys = []
    for name, each in model.model_fields.items():
        inner = dotted_keys(type(each.default)) if isinstance(each.default, BaseModel) else []
        keys += [name, *(f"{name}.{key}" for key in inner)]
    return keys


def _parse(text: str, lines_above: int) -> _Entries | Mistake:
    try:
        loader = yaml.SafeLoader(text)
        loader.line = lines_above
        documents = []
        while loader.check_node():
            documents.append(loader.get_node())
    except yaml.MarkedYAMLError as error:
        mistake = _syntax_mistake(error, len(text))
        last = lines_above + _line_at(text, len(text.rstrip()))
        return replace(mistake, line=min(mistake.line, last))
    except yaml.reader.ReaderError as error:
        return Mistake(lines_above + _line_at(text, error.position), "is not plain UTF-8 text")
    except (RecursionError, ValueError, OverflowError):  # too deep, or an escape past Unicode
        return Mistake(lines_above + 1, "is not valid YAML")
    entries: _Entries = []
    for node in documents:
        if isinstance(node, yaml.MappingNode):
            entries += node.value
        elif node and not _is_null(node):
            line = node.start_mark.line + 1
            return Mistake(line, "should hold a key with its value, such as `when: always`")
    return entries


def _syntax_mistake(error: yaml.MarkedYAMLError, length: int) -> Mistake:
    mark, problem = error.problem_mark, one_line(f"{error.problem}")
    if "'\\t'" in problem:
        problem = "use spaces, not tabs"
    elif re.search("character '[@%]'|alias|anchor", f"{error.context} {problem}"):
        problem = _QUOTE
    elif mark and mark.index >= length and re.search("flow|quoted", f"{error.context}"):
        mark, problem = error.context_mark, "a bracket or a quote is not closed"
    elif "<block end>" in problem:
        problem = "check its indentation and quotes"
    elif "mapping values" in problem:
        problem = "check its indentation, and put a value that holds `: ` in quotes"
    return Mistake((mark.line if mark else 0) + 1, f"is not valid YAML: {problem}")


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _is_null(node: yaml.Node) -> bool:
    return bool(node.tag == f"{_YAML_TAG}null")
