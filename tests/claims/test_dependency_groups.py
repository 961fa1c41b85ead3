"""A manifest's section is touched by a change to a package in it, however far from its heading."""

import json

import pytest

from patchexplainer.model.check import check
from patchexplainer.model.records import Preferences
from tests.cache_changes import change


def package_json(version):
    tools = {f"tool-{number}": "1.0.0" for number in range(9)} | {"zest": version}
    return json.dumps({"dependencies": {"left": "1.0.0"}, "devDependencies": tools}, indent=2)


@pytest.mark.parametrize(
    ("group", "reasons"),
    [
        ("devDependencies", []),
        ("peerDependencies", ["The diff does not touch `peerDependencies`."]),
    ],
)
def test_only_the_section_of_the_changed_package_may_be_named(group, reasons):
    files = {"package.json": (package_json("1.0.0"), package_json("2.0.0"))}
    found = check(change(files, title=f"Bump `{group}`"), Preferences())
    assert [finding.reason for finding in found] == reasons
