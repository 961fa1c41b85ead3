import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from patchexplainer.bot.pulls.options import Options, read_files
from patchexplainer.bot.pulls.options_schema import options_schema
from patchexplainer.bot.pulls.options_yaml import dotted_keys
from tests.repos import ROOT

SCHEMA = json.loads(options_schema())
VALIDATOR = Draft7Validator(SCHEMA)
KEYS = dotted_keys(Options)
SCALARS = [
    *(None, True, False, 0, 1, 2, -1, 19, 20, 256, 257, 1.5),
    *("", " ", "1", "19", "20", "99", "256", "257", "Yes", "OFF", "no", "maybe", " true"),
    *("asked", " Always ", "never", "apply", "conventional", "None", "untold", "Style"),
    *("style, untold", "style\nuntold,", "style untold", "style, nothing", ","),
    *("@ann", "ann, bo[bot]", "Ann Lee", "@", "docs/"),
    *("a" * length for length in (60, 61, 100, 101, 400, 401, 4000, 4001)),
    f"{'a' * 100} , {'b' * 100}",
]
VALUES = [*SCALARS, *([each] for each in SCALARS), [], [[]], [{}], {}, {"colour": 1}]


def nested(key, value):
    name, _, rest = key.partition(".")
    return {name: nested(rest, value) if rest else value}


def verdicts(data):
    return not read_files(yaml.safe_dump(data)).mistakes, VALIDATOR.is_valid(data)


def test_the_committed_schema_is_current():
    Draft7Validator.check_schema(SCHEMA)
    stored = (ROOT / "docs/options.schema.json").read_text()
    assert stored == options_schema(), "patchexplainer validate --schema > docs/options.schema.json"


@pytest.mark.parametrize("key", KEYS)
def test_each_key_is_explained_and_takes_the_same_values(key):
    part = SCHEMA
    for name in key.split("."):
        part = part["properties"][name]
    assert part["description"].endswith(".")
    found = [(value, *verdicts(nested(key, value))) for value in VALUES]
    assert [each for each in found if each[1] != each[2]] == []
    assert {accepted for _, accepted, _ in found} == {True, False}


_SPELLINGS = [str, str.upper, str.title, lambda key: key.replace("_", "-"), lambda key: key + "z"]


@given(st.sampled_from(KEYS), st.sampled_from(_SPELLINGS), st.sampled_from(VALUES))
def test_keys_are_spelt_alike(key, spell, value):
    product, schema = verdicts(nested(spell(key), value))
    assert product == schema


@pytest.mark.parametrize(("data", "is_right"), [(None, True), ([], False), ("when", False)])
def test_a_file_holds_keys_or_nothing(data, is_right):
    assert verdicts(data) == (is_right, is_right)


def test_the_documented_files_pass():
    files = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/options.md").read_text(), re.DOTALL)
    assert {verdicts(yaml.safe_load(text)) for text in files} == {(True, True)}
