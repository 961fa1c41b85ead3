"""The options' JSON schema, for editors.

Pydantic's own schema describes the values after reading. A file may also write keys and choices in
any case, any value as a string, and one string for a list, so each part is widened to allow that.
A keyword only binds values of its own type, which saves `anyOf` and its vague messages.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from patchexplainer.bot.pulls.options import Options

_Schema = dict[str, Any]
_SCALARS = ["string", "number", "boolean", "null"]
_SWITCHES = "true false yes no on off t f y n 1 0".split()


def options_schema() -> str:
    strict = Options.model_json_schema()
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "PatchExplainer options",
        "description": "A repository's options, or its organisation's defaults.",
        **_section(strict, strict["$defs"], "#"),
    }
    return json.dumps(schema, indent=2) + "\n"


def _section(strict: _Schema, sections: _Schema, pointer: str) -> _Schema:
    properties, spellings = {}, {}
    for name, key in strict["properties"].items():
        place = f"{pointer}/properties/{name}"
        if "$ref" in key:
            wide = _section(sections[key["$ref"].rpartition("/")[2]], sections, place)
        else:
            wide = {"default": key["default"], **_value(key | key.get("anyOf", [{}])[0])}
        properties[name] = {"description": key["description"], **wide}
        spellings[f"^(?!{name}$){_any_case(name).replace('_', '[_-]')}$"] = {"$ref": place}
    return {
        "type": ["object", "null"],
        "properties": properties,
        "patternProperties": spellings,
        "additionalProperties": False,
    }


def _value(strict: _Schema) -> _Schema:
    match strict["type"]:
        case "array":
            return _list(strict["items"])
        case "boolean":
            words = _matching(f"^({_either(_SWITCHES)})?$", "Should be true or false.")
            return {"type": ["boolean", "integer", "string", "null"], **words, **_between(0, 1)}
        case "integer":
            least, most = strict["minimum"], strict["maximum"]
            quoted = _matching(f"^({_numerals(least, most)})?$", f"Should be {least} to {most}.")
            return {"type": ["integer", "string", "null"], **quoted, **_between(least, most)}
    return _text(strict)


def _text(strict: _Schema) -> _Schema:
    pattern, message = _form(strict)
    wide: _Schema = {"type": _SCALARS}
    if pattern:
        wide |= _matching(rf"^(\s*({pattern})\s*)?$", message)
    if choices := _choices(strict):
        # YAML makes a number of `1` and a boolean of `false`.
        plain = [json.loads(word) for word in _spellings(strict) if word in ("1", "false")]
        wide |= {"examples": choices, **_only_strings_or(plain, choices)}
    return wide | {name: strict[name] for name in ("maxLength",) if name in strict}


def _list(item: _Schema) -> _Schema:
    pattern, message = _form(item)
    wide: _Schema = {"type": ["array", *_SCALARS], "items": _text(item)}
    if pattern:
        wide |= _matching(rf"^[\s,]*(({pattern})[^\S\n]*([,\n][\s,]*|$))*$", message)
    elif most := item.get("maxLength"):
        too_long = rf"[^,\s][^,\n]{{{most - 1},}}[^,\s]"
        wide |= _matching(rf"^(?![\s\S]*{too_long})", f"Each may have {most} characters.")
    return wide | {"type": ["array", "string", "null"]} if _choices(item) else wide


def _only_strings_or(plain: list[object], choices: list[str]) -> _Schema:
    if not plain:
        return {"type": ["string", "null"]}
    # The choices are there for the message, which lists the values.
    return {"if": {"type": ["number", "boolean"]}, "then": {"enum": [*choices, *plain]}}


def _form(strict: _Schema) -> tuple[str, str]:
    """The pattern of a value that is not free text, and what to say if it does not match."""
    if choices := _choices(strict):
        return _either(_spellings(strict)), f"Should be one of: {', '.join(choices)}."
    return strict.get("pattern", ""), "Should be a login."


def _choices(strict: _Schema) -> list[str]:
    return [strict["const"]] if "const" in strict else strict.get("enum", [])


def _spellings(strict: _Schema) -> list[str]:
    return [*_choices(strict), *strict.get("aliases", ())]


def _matching(pattern: str, message: str) -> _Schema:
    return {"pattern": pattern, "patternErrorMessage": message}


def _between(least: int, most: int) -> _Schema:
    return {"minimum": least, "maximum": most}


def _numerals(least: int, most: int) -> str:
    """20 to 34 gives `2[0-9]|3[0-4]`."""
    return "|".join(
        f"{tens}[{max(least - 10 * tens, 0)}-{min(most - 10 * tens, 9)}]"
        for tens in range(least // 10, most // 10 + 1)
    )


def _either(words: Iterable[str]) -> str:
    return "|".join(map(_any_case, words))


def _any_case(word: str) -> str:
    """A schema's patterns take no flags."""
    return re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", word)
